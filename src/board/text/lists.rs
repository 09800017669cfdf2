//! Cuts a text into lines. Each row of a printed list gets a line, and each cell a sign.

use super::lines::{Line, SEPARATORS, has_word, is_cell, is_mark, marks};
use super::signs::{EMPTY, Signs};

pub(super) const QUOTES: [char; 6] = ['"', '\'', '‘', '’', '“', '”'];
pub(super) const OPENING: [char; 3] = ['[', '{', '('];
pub(super) const CLOSING: [char; 3] = [']', '}', ')'];
/// A byte-order mark, a zero-width space, and the selectors that editors put after a glyph.
const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}'];

/// The lines that have a mark or a separator.
pub(super) fn lines(text: &str, signs: &Signs) -> Vec<Line> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(INVISIBLE, "");
    // Python's triple quotes hold no empty cell.
    let text = text.replace(['│', '┃', '║'], "|").replace(r#"""""#, "").replace("'''", "");
    let text = with_empty_cells(&with_plain_values(&text), signs);
    let is_closed = |line: &str| line.matches(OPENING).count() == line.matches(CLOSING).count();
    let is_drawn = |mark| signs.has(mark) || SEPARATORS.contains(&mark);
    let is_row = |line: &&str| line.matches(is_drawn).count() > 2 && !has_word(line, signs);
    let has_picture = text.lines().filter(is_row).count() > 1;
    // Beside a picture, a list on a line with other text is part of that line.
    let is_aside = |l: &str| l.contains(',') && is_closed(l) && !signs.has_all(&marks(l));
    let flat = |line: &str| line.replace(OPENING, " ").replace(CLOSING, " ");
    let prepare = |line| if has_picture && is_aside(line) { flat(line) } else { line.into() };
    let text = Vec::from_iter(text.split('\n').map(prepare)).join("\n");
    let (mut lines, mut number) = (Vec::new(), 1);
    for piece in pieces(&text) {
        for (offset, line) in piece.split('\n').enumerate() {
            number += usize::from(offset > 0);
            if line.contains(is_mark) || line.contains(SEPARATORS) && is_closed(line) {
                lines.push(Line::new(number, line, signs));
            }
        }
    }
    lines
}

/// `None` and `null` become empty cells, and NumPy's `1.` becomes `1`.
fn with_plain_values(text: &str) -> String {
    let is_float = |it: &str| matches!(it.trim_end_matches(['0', 'e', '+']), "0." | "1." | "2.");
    // Up to three may be the labels of rows.
    let has_floats = text.split(|mark| !is_mark(mark)).filter(|word| is_float(word)).count() > 3;
    let plain = |piece: &str| match piece.trim_end_matches(|mark| !is_mark(mark)) {
        word @ ("None" | "null") => piece.replace(word, &EMPTY.to_string()),
        word if has_floats && is_float(word) => piece.replace(word, &word[..1]),
        _ => piece.into(),
    };
    text.split_inclusive(|mark| !is_mark(mark)).map(plain).collect()
}

/// Puts a mark in each empty pair of quotes or brackets. Blanks within quotes become marks too, if
/// they make n strings of n signs that draw no open square otherwise.
fn with_empty_cells(text: &str, signs: &Signs) -> String {
    let parts = text.split_inclusive('\n').flat_map(|row| row.split_inclusive(QUOTES).enumerate());
    let pieces = parts.map(|(at, part)| (part, part.strip_suffix(QUOTES).filter(|_| at % 2 == 1)));
    let is_row = |row: &&str| !has_word(row, signs) && (row.contains(' ') || signs.has_all(row));
    let rows = Vec::from_iter(pieces.clone().filter_map(|(_, quoted)| quoted).filter(is_row));
    let fits = |row: &&str| row.chars().count() == rows.len() && !signs.draws_open(row);
    let blank = if rows.iter().all(fits) { EMPTY.to_string() } else { " ".into() };
    let quoted = |(piece, quoted): (&str, Option<&str>)| match quoted.filter(is_row) {
        Some(inner) if inner.trim().is_empty() && blank == " " => format!("{EMPTY}{piece}"),
        Some(_) => piece.replace(' ', &blank),
        None => piece.into(),
    };
    let bracketed = |piece: &str| match piece.strip_suffix(CLOSING).map(str::trim_end) {
        Some(open) if open.ends_with(OPENING) => format!("{open}{EMPTY}{}", &piece[open.len()..]),
        _ => piece.into(),
    };
    String::from_iter(pieces.map(quoted)).split_inclusive(CLOSING).map(bracketed).collect()
}

/// Cuts the text around each list of cells, and around each entry of a list of rows. The pieces
/// have all of its line ends.
fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while let Some([before, list, after]) = first_list(text) {
        pieces.push(before.into());
        if list.split(',').all(is_cell) {
            // A last comma only ends the list, unless other cells are empty too.
            let ended = list.trim_end().strip_suffix(',');
            let cells = ended.filter(|cells| cells.split(',').all(|cell| cell.contains(is_mark)));
            let line_ends = "\n".repeat(list.matches('\n').count());
            pieces.push(format!("[{}]{line_ends}", cells.unwrap_or(list).replace('\n', " ")));
        } else {
            pieces.extend(list.split(',').map(|row| row.replace('\t', " ")));
        }
        text = after.trim_start_matches(|next| CLOSING.contains(&next) || ", ;".contains(next));
    }
    pieces.push(text.into());
    pieces
}

/// The text before, within and after the first brackets that hold a comma and no other brackets.
fn first_list(text: &str) -> Option<[&str; 3]> {
    text.match_indices(CLOSING).find_map(|(end, _)| {
        let (_, list) = text[..end].rsplit(CLOSING).next()?.rsplit_once(OPENING)?;
        list.contains(',').then(|| [&text[..end - list.len()], list, &text[end..]])
    })
}
