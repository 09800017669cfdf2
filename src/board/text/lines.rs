//! A line of the text, and how the kinds of line are told apart.

use std::rc::Rc;

use super::{Signs, labels, lists, signs::EMPTY};
use crate::{Error, Square};

pub(super) const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
const BITS: [char; 2] = ['0', '1'];

/// A line is a row unless it is known to be prose, or decoration: a rule or the columns' labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Row,
    Prose,
    Decoration,
}

#[derive(Clone)]
pub(super) struct Line {
    /// Its line in the text, from 1. The rows of a list may share one.
    pub number: usize,
    pub text: Rc<str>,
    /// At first all the marks of the text. In a row of the board, one sign for each cell.
    pub cells: String,
    pub kind: Kind,
}

impl Line {
    pub fn new(number: usize, text: &str, signs: &Signs) -> Line {
        // `Row 1:` before some cells is the label `1:`.
        let rest = ["Row ", "row ", "ROW "].iter().find_map(|row| text.trim().strip_prefix(row));
        let text = rest.filter(|rest| rest.len() > 5 && !has_word(rest, signs)).unwrap_or(text);
        let cells = marks(text);
        let draws = |mark| "-=+:~`‾| ".contains(mark) || ('─'..='╿').contains(&mark);
        let is_rule = cells.len() > 2 && text.trim().chars().all(draws) && !signs.has_all(&cells);
        let kind = match has_word(text, signs) || is_caption(text, signs) {
            _ if is_rule || labels::heading(text).is_some() => Kind::Decoration,
            true if !holds_row(text, signs) => Kind::Prose,
            _ => Kind::Row,
        };
        Line { number, text: text.into(), cells, kind }
    }

    pub fn with_cells(&self, cells: String) -> Line {
        Line { cells, text: Rc::clone(&self.text), ..*self }
    }

    pub fn width(&self) -> usize {
        self.cells.chars().count()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.chars().all(|sign| sign == EMPTY)
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Picture { line: self.number, cause: cause.to_string() }
    }
}

pub(super) fn is_square(rows: &[Line]) -> bool {
    !rows.is_empty() && rows.iter().all(|row| row.width() == rows.len())
}

/// Every cell, in reading order.
pub(super) fn cells(rows: &[Line]) -> impl Iterator<Item = (Square, char)> {
    rows.iter().enumerate().flat_map(|(row, Line { cells, .. })| {
        cells.chars().enumerate().map(move |(column, sign)| (Square { row, column }, sign))
    })
}

/// Whether three different letters stand together, of which at most one is a sign.
pub(super) fn has_word(text: &str, signs: &Signs) -> bool {
    Vec::from_iter(text.chars()).array_windows().any(|&[a, b, c]| {
        let are_letters = a != b && b != c && a != c && [a, b, c].iter().all(|l| l.is_alphabetic());
        are_letters && [a, b, c].iter().filter(|&&letter| signs.has(letter)).count() < 2
    })
}

/// Whether four signs stand together, as in `...Q.... <- given` and `0100`. Dots that trail off a
/// word are no row, and nor are those on both sides of a banner.
fn holds_row(text: &str, signs: &Signs) -> bool {
    let trim = |word| if has_word(word, signs) { word.trim_end_matches('.') } else { word };
    let marks = marks(&String::from_iter(text.split_whitespace().map(trim)));
    let is_banner = marks.starts_with("....") && marks.ends_with("....");
    let mut runs = marks.split(|mark: char| mark.is_ascii_digit() || !signs.has(mark));
    runs.any(|run| run.chars().count() >= 4 && !(is_banner && run.trim_matches('.').is_empty()))
        || text.split_whitespace().any(|word| word.len() >= 4 && word.trim_matches(BITS).is_empty())
}

/// Whether a line without a word is prose all the same, as `8x8`, `#1`, `OK` and `*****` are, and
/// the `None` that Python prints after a function's own output. A spreadsheet may have padded it.
fn is_caption(padded: &str, signs: &Signs) -> bool {
    let (text, marks) = (padded.trim_end_matches([' ', ',', ';', '\t']), marks(padded));
    let (words, is_unknown) = (|| padded.split(|mark| !is_mark(mark)), |mark| !signs.has(mark));
    let numbers = words().filter(|word| word.contains(char::is_numeric)).count();
    let has_gap = text.contains('|') || text.split(SEPARATORS).any(|cell| cell.trim().is_empty());
    let is_cell = |word: &str| word.len() <= 1 && (signs.has_all(word) || word.contains(BITS));
    let is_row = words().all(is_cell) && (marks.len() > 1 || padded.contains(SEPARATORS))
        || marks.split(is_unknown).any(|run| run.len() > 2 && !["10x10", "11x11"].contains(&run));
    match Vec::from_iter(text.trim().chars())[..] {
        [a, b] if a.is_alphabetic() && is_unknown(a) && is_unknown(b) => true,
        [a @ ('*' | '#'), _, _, ..] if text.trim().chars().all(|b| a == b) => is_unknown(a),
        ['`', '`', '`', ref language @ ..] => language.iter().all(char::is_ascii_lowercase),
        [EMPTY] => text == padded,
        _ => matches!(numbers, 1 | 2) && !has_gap && !is_row,
    }
}

/// Whether the text between two separators is one sign, none, or a number of two digits.
pub(super) fn is_cell(field: &str) -> bool {
    number(field.trim()).is_some() || marks(field).chars().count() <= 1
}

/// A number that may be a size, a row or a column. Those of more digits are something else.
pub(super) fn number(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| word.len() <= 2)
}

pub(super) fn marks(text: &str) -> String {
    text.chars().filter(|&character| is_mark(character)).collect()
}

pub(super) fn is_mark(character: char) -> bool {
    let punctuation: [&[char]; _] = [&SEPARATORS, &lists::QUOTES, &lists::OPENING, &lists::CLOSING];
    !character.is_whitespace() && !punctuation.iter().any(|kind| kind.contains(&character))
}
