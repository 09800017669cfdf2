//! Labels of rows and columns. They are known by running in order, and never turn the board.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::lines::{Line, marks};
use super::signs::EMPTY;
use crate::{Board, Error};

/// Fewer labels than this may as well be signs, as `0` and `1` are.
pub(super) const FEWEST_CERTAIN: usize = 3;

/// The labels of the columns, if the line is that. One as short as `210` may be a count.
pub(super) fn heading(line: &str) -> Option<&'static Vec<String>> {
    static HEADINGS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
        (FEWEST_CERTAIN..=Board::MAX_SIZE).flat_map(runs).map(|run| (run.concat(), run)).collect()
    });
    HEADINGS.get(marks(line).trim_matches(EMPTY)).filter(|_| line.trim().len() > FEWEST_CERTAIN)
}

/// Refuses labels for another number of columns, and tells whether they rise as in chess.
pub(super) fn check_columns(lines: &[Line], size: usize) -> Result<bool, Error> {
    let mut headings = lines.iter().filter_map(|line| Some((line, heading(&line.text)?)));
    headings.try_fold(true, |rise, (line, labels)| match labels.len() {
        n if n == size => Ok(rise && ["a", "A", "0", "1"].contains(&&*labels[0])),
        n => Err(line.error(format!("{n} columns are labelled, but the board is {size} × {size}"))),
    })
}

/// Takes the labels off each side that has them, and tells whether they fall to 1 as in chess.
pub(super) fn strip(rows: &mut Vec<Line>) -> [Option<bool>; 2] {
    // A full stop is a square, unless each row starts with a word such as `1.`.
    let left = strip_by(rows, |row, label| {
        let word = row.text.split_whitespace().next()?;
        row.cells.strip_prefix(word).filter(|_| word.strip_suffix('.') == Some(label))
    });
    let plain: Unlabel = |row, label| Some(row.cells.strip_prefix(label)?.trim_start_matches(':'));
    [left.or_else(|| strip_by(rows, plain)), strip_by(rows, |row, end| row.cells.strip_suffix(end))]
}

type Unlabel = for<'a> fn(&'a Line, &str) -> Option<&'a str>;

fn strip_by(rows: &mut Vec<Line>, without: Unlabel) -> Option<bool> {
    // Empty rows above the first label and below the last are spare.
    let top = rows.iter().position(|row| !row.is_empty())?;
    let height = rows.iter().rposition(|row| !row.is_empty())? + 1 - top;
    let is_certain = height >= FEWEST_CERTAIN || rows.len() == 2 && rows[0].width() > 2;
    // A label is written in one piece: the cell `0` beside the label `1` is not `01`.
    let stripped = |(row, label): (&Line, &String)| {
        let cells = without(row, label).filter(|_| row.text.contains(label))?;
        Some(row.with_cells(cells.into()))
    };
    runs(Some(height).filter(|_| is_certain && height <= Board::MAX_SIZE)?).find_map(|labels| {
        *rows = rows[top..].iter().zip(&labels).map(stripped).collect::<Option<_>>()?;
        Some(labels[0].parse() == Ok(height))
    })
}

/// Each way to label `count` lines: from 0, 1, 00, 01, `a` or `A`, in either direction.
fn runs(count: usize) -> impl Iterator<Item = Vec<String>> {
    let numbers = |from, width| (from..from + count).map(|n| format!("{n:0width$}")).collect();
    let letters = |first: char| (first..).take(count).map(String::from).collect();
    let forwards: [Vec<String>; _] =
        [numbers(0, 2), numbers(1, 2), numbers(0, 1), numbers(1, 1), letters('a'), letters('A')];
    forwards.into_iter().flat_map(|run| [run.iter().rev().cloned().collect(), run])
}
