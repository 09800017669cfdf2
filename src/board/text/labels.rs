//! Labels of rows and columns. They are known by running in order, and never turn the board.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::lines::Line;
use super::rows::Row;
use super::signs::EMPTY;
use crate::Board;

/// Fewer labels than this may as well be signs, as `0` and `1` are.
pub(super) const FEWEST_CERTAIN: usize = 3;

/// The number of columns, if the line is their labels.
pub(super) fn heading(line: &Line) -> Option<usize> {
    static HEADINGS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
        let runs = (FEWEST_CERTAIN..=Board::MAX_SIZE).flat_map(runs);
        runs.map(|labels| (labels.concat(), labels.len())).collect()
    });
    HEADINGS.get(line.marks.trim_matches(EMPTY)).copied()
}

/// Takes off the labels at the left of the rows, and tells whether there were any.
pub(super) fn strip_left(rows: &mut [Row]) -> bool {
    // A full stop is a square, unless each row starts with a word such as `1.`.
    strip(rows, |row, label| {
        let word = row.line.text.split_whitespace().next()?;
        row.cells.strip_prefix(word).filter(|_| word.strip_suffix('.') == Some(label))
    }) || strip(rows, |row, label| Some(row.cells.strip_prefix(label)?.trim_start_matches(':')))
}

pub(super) fn strip_right(rows: &mut [Row]) -> bool {
    strip(rows, |row, label| row.cells.strip_suffix(label))
}

fn strip(rows: &mut [Row], without: for<'a> fn(&'a Row, &str) -> Option<&'a str>) -> bool {
    let height = rows.len();
    let may_be_signs = height < FEWEST_CERTAIN && rows.iter().any(|row| row.width() <= height);
    // One label alone runs in no order.
    if may_be_signs || !(2..=Board::MAX_SIZE).contains(&height) {
        return false;
    }
    let stripped = runs(height).find_map(|labels| {
        // A label is written in one piece: the cell `0` beside the label `1` is not `01`.
        let cells = rows
            .iter()
            .zip(labels)
            .map(|(row, label)| without(row, &label).filter(|_| row.line.text.contains(&label)));
        cells.map(|cells| cells.map(String::from)).collect::<Option<Vec<_>>>()
    });
    let Some(stripped) = stripped else { return false };
    rows.iter_mut().zip(stripped).for_each(|(row, cells)| row.cells = cells);
    true
}

/// Each way to label `count` lines: from 0, 1, 00, 01, `a` or `A`, in either direction.
fn runs(count: usize) -> impl Iterator<Item = Vec<String>> {
    let numbers = |first: usize, digits: usize| {
        (first..).take(count).map(|label| format!("{label:0digits$}")).collect()
    };
    let letters = |first: char| (first..).take(count).map(String::from).collect();
    let forwards: [Vec<String>; _] =
        [numbers(0, 2), numbers(1, 2), numbers(0, 1), numbers(1, 1), letters('a'), letters('A')];
    forwards.into_iter().flat_map(|run| [run.iter().rev().cloned().collect(), run])
}
