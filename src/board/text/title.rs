//! The size that a title states.

use super::lines::Line;
use crate::Error;

/// Refuses titles that state a size, unless one of them states the right one: an exercise may give
/// the number of its boards on a line before the size.
pub(super) fn check(titles: &[Line], size: usize) -> Result<(), Error> {
    let stated: Vec<_> =
        titles.iter().filter_map(|line| Some((line, stated_size(line)?))).collect();
    match stated.last() {
        Some((line, [rows, columns])) if stated.iter().all(|(_, sides)| *sides != [size; 2]) => {
            Err(line.error(format_args!(
                "the size is given as {rows} × {columns}, but the board is {size} × {size}"
            )))
        }
        _ => Ok(()),
    }
}

/// The rows and columns of a line that is `8` or `8 8`, or has `8x8`, `n = 8` or `size 8` in it.
pub(super) fn stated_size(line: &Line) -> Option<[usize; 2]> {
    // Empty cells between tabs keep a row's labels apart.
    let text = line.text.to_lowercase().replace(['"', '\''], "").replace("\t\t", ",");
    let letters: Vec<char> = text.chars().collect();
    let alike = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit()
    };
    let words: Vec<String> = letters.chunk_by(alike).map(String::from_iter).collect();
    let words: Vec<&str> =
        words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()).collect();
    let sides = |rows, columns| Some([side(rows)?, side(columns)?]);
    match words[..] {
        [size] => sides(size, size),
        [rows, columns] if rows == columns => sides(rows, columns),
        _ => (0..words.len()).find_map(|start| match words[start..] {
            [rows, "x" | "×" | "by", columns, ..] => sides(rows, columns),
            ["n" | "size", "=" | ":", size, ..] | ["size", size, ..] => sides(size, size),
            _ => None,
        }),
    }
}

/// Longer numbers, and those that start with a zero, are something else.
fn side(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| word.len() <= 2 && !word.starts_with('0'))
}
