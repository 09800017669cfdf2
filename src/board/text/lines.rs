//! Cuts a text into lines, so that a row of a list has a line of its own however it was laid out.

use super::Signs;
use super::signs::EMPTY;
use crate::Error;

pub(super) const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
const QUOTES: [char; 6] = ['"', '\'', '‘', '’', '“', '”'];
const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
/// A byte-order mark, a zero-width space, and the selectors that editors put after a glyph.
const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}'];

/// A line with fewer signs may be text, as `Q1.` is.
pub(super) const FEWEST_SIGNS: usize = 3;

/// What the blanks are in a quoted text that draws no open square, such as `" Q "`.
#[derive(Clone, Copy)]
pub(super) enum Blanks {
    Spacing,
    Cells,
}

pub(super) struct Line {
    /// Its place in the result of [`split`].
    pub index: usize,
    /// Its line in the text, from 1. The rows of a list may share one.
    pub number: usize,
    pub text: String,
    /// The text without spacing, separators, quotes and brackets.
    pub marks: String,
}

impl Line {
    /// Whether the line only draws a frame or a rule.
    pub fn is_rule(&self, signs: &Signs) -> bool {
        let draws = |mark| "-=+:~`".contains(mark) || ('─'..='╿').contains(&mark);
        self.marks.chars().all(draws) && !signs.has_all(&self.marks)
    }

    pub fn has_word(&self, signs: &Signs) -> bool {
        has_word(&self.text, signs)
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Picture { line: self.number, cause: cause.to_string() }
    }
}

/// Whether three different letters that are no signs stand together. Pictures have fewer.
fn has_word(text: &str, signs: &Signs) -> bool {
    let is_letter = |&letter: &char| letter.is_alphabetic() && !signs.has(letter);
    let text: Vec<char> = text.chars().collect();
    text.array_windows()
        .any(|[a, b, c]| a != b && b != c && a != c && [a, b, c].into_iter().all(is_letter))
}

/// Whether a line, taken by itself, looks like a row of some picture.
pub(super) fn is_drawn(text: &str, signs: &Signs) -> bool {
    let others = marks(text).chars().filter(|&mark| !signs.has(mark)).count();
    let drawn = text.chars().filter(|mark| signs.has(*mark) || SEPARATORS.contains(mark)).count();
    drawn > others && (drawn >= FEWEST_SIGNS || drawn > 1 && others == 0) && !has_word(text, signs)
}

/// The lines that have a mark or a separator.
pub(super) fn split(text: &str, signs: &Signs, blanks: Blanks) -> Vec<Line> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(INVISIBLE, "").replace(['│', '┃', '║'], "|");
    // Python's triple quotes hold no empty cell.
    let text = text.replace(r#"""""#, "").replace("'''", "");
    let has_picture = text.lines().filter(|line| is_drawn(line, signs)).count() > 1;
    let prepare = |line| {
        let line = with_empty_cells(without_row_word(line), signs, blanks);
        if has_picture && has_aside(&line, signs) {
            line.replace(OPENING, " ").replace(CLOSING, " ")
        } else {
            line
        }
    };
    let text = Vec::from_iter(text.split('\n').map(prepare)).join("\n");
    let (mut lines, mut number) = (Vec::new(), 1);
    for piece in pieces(&text) {
        for (offset, text) in piece.split('\n').enumerate() {
            number += usize::from(offset > 0);
            let marks = marks(text);
            if !marks.is_empty() || text.contains(SEPARATORS) {
                lines.push(Line { index: lines.len(), number, text: text.into(), marks });
            }
        }
    }
    lines
}

/// `Row 1:` before some cells is the label `1:`.
fn without_row_word(line: &str) -> &str {
    let mut words = line.trim_start().splitn(3, ' ');
    match [words.next(), words.next(), words.next()] {
        [Some(row @ ("Row" | "row" | "ROW")), _, Some(_)] => &line.trim_start()[row.len()..],
        _ => line,
    }
}

/// Puts a mark in each pair of quotes or brackets that holds an empty cell.
fn with_empty_cells(line: &str, signs: &Signs, blanks: Blanks) -> String {
    let quoted = |(index, piece): (usize, &str)| match piece.strip_suffix(QUOTES) {
        Some(inner) if index % 2 == 1 && !inner.contains(|sign| signs.draws_open(sign)) => {
            let piece = match blanks {
                Blanks::Spacing => piece.into(),
                Blanks::Cells => piece.replace(' ', &String::from(EMPTY)),
            };
            if piece.trim_start().starts_with(QUOTES) { format!("{EMPTY}{piece}") } else { piece }
        }
        _ => piece.into(),
    };
    let bracketed = |piece: &str| match piece.strip_suffix(CLOSING) {
        Some(open) if open.trim_end().ends_with(OPENING) => {
            format!("{open}{EMPTY}{}", &piece[open.len()..])
        }
        _ => piece.into(),
    };
    let line: String = line.split_inclusive(QUOTES).enumerate().map(quoted).collect();
    line.split_inclusive(CLOSING).map(bracketed).collect()
}

/// Whether a line has text and a whole list, as `Signs: [., Q, x]` has. That list is no part of a
/// picture on other lines.
fn has_aside(line: &str, signs: &Signs) -> bool {
    let is_closed = line.matches(OPENING).count() == line.matches(CLOSING).count();
    is_closed && line.contains(',') && !signs.has_all(&marks(line))
}

/// Cuts the text around each list of cells, and around each entry of a list of rows. The pieces
/// have all of its line ends.
fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while let Some([before, list, after]) = first_list(text) {
        pieces.push(before.into());
        if list.split(',').all(is_cell) {
            let cells = list.trim_end().trim_end_matches(',').replace('\n', " ");
            pieces.push(cells + &"\n".repeat(list.matches('\n').count()));
        } else {
            pieces.extend(list.split(',').map(String::from));
        }
        text = after.trim_start_matches(|next| CLOSING.contains(&next) || ", ;".contains(next));
    }
    pieces.push(text.into());
    pieces
}

/// The text before, within and after the first brackets that hold a comma and no other brackets.
fn first_list(text: &str) -> Option<[&str; 3]> {
    let mut start = 0;
    for (end, _) in text.match_indices(CLOSING) {
        if let Some((_, list)) = text[start..end].rsplit_once(OPENING)
            && list.contains(',')
        {
            return Some([&text[..end - list.len()], list, &text[end..]]);
        }
        start = end;
    }
    None
}

/// Whether the text between two separators is one sign, none, or a number of two digits.
pub(super) fn is_cell(field: &str) -> bool {
    matches!(field.trim().as_bytes(), [b'0'..=b'9', b'0'..=b'9'])
        || marks(field).chars().count() <= 1
}

pub(super) fn marks(text: &str) -> String {
    text.chars().filter(|&character| is_mark(character)).collect()
}

pub(super) fn is_mark(character: char) -> bool {
    let punctuation: [&[char]; _] = [&SEPARATORS, &QUOTES, &OPENING, &CLOSING];
    !character.is_whitespace() && !punctuation.iter().any(|kind| kind.contains(&character))
}
