//! Cuts a text into lines, so that a row of a list has a line of its own however it was laid out.

use super::Signs;
use crate::Error;

pub(super) const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
const QUOTES: [char; 6] = ['"', '\'', '‘', '’', '“', '”'];
const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];
/// A byte-order mark, a zero-width space, and the selectors that editors put after a glyph.
const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}'];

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

    /// Whether three different letters that are no signs stand together. Pictures have fewer.
    pub fn has_word(&self, signs: &Signs) -> bool {
        let is_letter = |&letter: &char| letter.is_alphabetic() && !signs.has(letter);
        let text: Vec<char> = self.text.chars().collect();
        text.array_windows()
            .any(|[a, b, c]| a != b && b != c && a != c && [a, b, c].into_iter().all(is_letter))
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Picture { line: self.number, cause: cause.to_string() }
    }
}

/// The lines that have a mark or a separator.
pub(super) fn split(text: &str) -> Vec<Line> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(INVISIBLE, "").replace(['│', '┃', '║'], "|");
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
