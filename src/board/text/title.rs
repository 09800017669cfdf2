//! The size that a title or a closing line states.

use super::lines::{Line, SEPARATORS};
use super::signs::EMPTY;
use crate::{Board, Error};

/// What may stand beside the numbers of a line that is just a size.
const FILLERS: [&str; 15] = [
    "a", "the", "of", "is", "board", "queens", "problem", "size", "n", "=", "==", ":", ",", ";",
    "|",
];

/// Refuses a stated size that is not the board's. One right title is enough, since an exercise may
/// give the number of its boards on a line before the size. Below the board, a bare number is a
/// count.
pub(super) fn check(titles: &[Line], closing: &[Line], board: &Board) -> Result<(), Error> {
    let size = board.size();
    let fixed_queens = format!("{}queens", board.queens().count());
    let wrong = |line: &Line| {
        let [rows, columns] = stated_size(line).filter(|&sides| sides != [size; 2])?;
        (!line.marks.eq_ignore_ascii_case(&fixed_queens)).then(|| {
            line.error(format_args!(
                "the size is given as {rows} × {columns}, but the board is {size} × {size}"
            ))
        })
    };
    let is_settled = titles.iter().any(|line| stated_size(line) == Some([size; 2]));
    let titles = titles.iter().rev().filter(|_| !is_settled);
    let closing = closing
        .iter()
        .filter(|line| line.marks.contains(|mark: char| mark.is_alphabetic() || mark == '×'));
    titles.chain(closing).find_map(wrong).map_or(Ok(()), Err)
}

/// The rows and columns of a line that is just a size, such as `8`, `8,8`, `8x8 board` or `n = 8`.
/// In any other line, numbers may be about something else.
pub(super) fn stated_size(line: &Line) -> Option<[usize; 2]> {
    let text = line.text.strip_prefix("# ").unwrap_or(&line.text);
    let text = text.to_lowercase().replace(['"', '\'', '[', ']', '{', '}', EMPTY], "");
    // Empty cells may pad a size. Before or between numbers they make a row.
    let text =
        text.trim_end_matches(|mark: char| mark.is_whitespace() || SEPARATORS.contains(&mark));
    let letters: Vec<char> =
        text.replace("-queens", " queens").replace("\t\t", ",,").chars().collect();
    let alike = |a: &char, b: &char| {
        a == b || a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit()
    };
    let words: Vec<String> = letters.chunk_by(alike).map(String::from_iter).collect();
    let mut words: Vec<&str> =
        words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()).collect();
    // `Board 3` is the third board.
    if let ["board", _] | ["board", _, ":"] = words[..] {
        return None;
    }
    words.retain(|word| !FILLERS.contains(word));
    match words[..] {
        [size] => Some([side(size)?; 2]),
        [rows, columns] | [rows, "x" | "×" | "*" | "by", columns] => {
            Some([side(rows)?, side(columns)?])
        }
        _ => None,
    }
}

/// Longer numbers, and those that start with a zero, are something else.
fn side(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| word.len() <= 2 && !word.starts_with('0'))
}
