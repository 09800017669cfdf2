//! Labels of rows and columns. They are known by running in order, and never turn the board.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::rows::Row;
use crate::Board;

/// Fewer labels than this may as well be signs, as `0` and `1` are.
const FEWEST_CERTAIN: usize = 3;

/// Whether `marks` are the labels of the columns.
pub(super) fn is_heading(marks: &str) -> bool {
    static HEADINGS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        (FEWEST_CERTAIN..=Board::MAX_SIZE).flat_map(runs).map(|labels| labels.concat()).collect()
    });
    HEADINGS.contains(marks)
}

/// Takes off the labels at the left of the rows, and tells whether there were any.
pub(super) fn strip_left(rows: &mut [Row]) -> bool {
    strip(rows, |cells, label| Some(cells.strip_prefix(label)?.trim_start_matches([':', ')'])))
}

pub(super) fn strip_right(rows: &mut [Row]) -> bool {
    strip(rows, |cells, label| cells.strip_suffix(label))
}

fn strip(rows: &mut [Row], without: for<'a> fn(&'a str, &str) -> Option<&'a str>) -> bool {
    let height = rows.len();
    let may_be_signs = height < FEWEST_CERTAIN && rows.iter().any(|row| row.width() <= height);
    // One label alone runs in no order.
    if may_be_signs || !(2..=Board::MAX_SIZE).contains(&height) {
        return false;
    }
    let stripped = runs(height).find_map(|labels| {
        let cells = rows.iter().zip(labels).map(|(row, label)| without(&row.cells, &label));
        cells.map(|cells| cells.map(String::from)).collect::<Option<Vec<_>>>()
    });
    let Some(stripped) = stripped else { return false };
    rows.iter_mut().zip(stripped).for_each(|(row, cells)| row.cells = cells);
    true
}

/// Each way to label `count` lines: from 0, 1, `a` or `A`, in either direction.
fn runs(count: usize) -> impl Iterator<Item = Vec<String>> {
    let numbers = |first: usize| (first..).take(count).map(|label| label.to_string()).collect();
    let letters = |first: char| (first..).take(count).map(String::from).collect();
    let forwards: [Vec<String>; _] = [numbers(0), numbers(1), letters('a'), letters('A')];
    forwards.into_iter().flat_map(|run| [run.iter().rev().cloned().collect(), run])
}
