//! Reads a board from text, in the forms that people and programs write.
//!
//! Every line is accounted for. One form takes its lines out of the text: FEN, a solution or a
//! picture. What is left must be prose that says nothing which the board does not show.

mod doubts;
mod labels;
mod lines;
mod lists;
mod notation;
mod picture;
mod prose;
mod signs;
mod words;

use std::collections::BTreeMap;

use crate::{Board, Error};
use lines::{Line, cells, has_word, is_square};
pub use signs::Signs;

/// A board that was read from text, and how that text names its squares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board. Labels never turn it: its top row is that of the text.
    pub board: Board,
    /// Whether `a1` is at the bottom left by the text's labels, or the text has none.
    pub is_as_chess: bool,
}

impl Reading {
    /// Reads a text as [`Board::from_text`] does, with the same errors.
    pub fn new(text: &str, signs: &Signs) -> Result<Reading, Error> {
        let mut lines = lists::lines(text, signs);
        let (rows, is_as_chess) = match notation::take(&mut lines, signs) {
            Some(rows) => (rows?, true),
            None => picture::take(&mut lines, signs)?,
        };
        let board = to_board(&rows, signs)?;
        prose::check(&lines, &rows[0], &board, signs)?;
        doubts::check_crosses(&rows, &board, signs)?;
        doubts::check_open(&rows[0], &board, text, lines.len())?;
        Ok(Reading { board, is_as_chess })
    }
}

impl Board {
    /// Reads a picture, FEN or one solution. A text that may mean another board too is refused.
    ///
    /// ```
    /// let board = queens::Board::from_text("[[0, 1], [0, 0]]", &"open=0,queen=1".parse()?)?;
    /// assert_eq!(board, ".Q\n..".parse()?);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownSigns`] or [`Error::DoubtfulSigns`] if `signs` must say more, and
    /// [`Error::Picture`] for any other fault.
    pub fn from_text(text: &str, signs: &Signs) -> Result<Board, Error> {
        Ok(Reading::new(text, signs)?.board)
    }
}

/// As [`Board::from_text`] with the default [`Signs`], but every fault is an [`Error::Picture`].
/// A text that is exactly as a board displays is always that board, wherever its crosses are.
impl std::str::FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        let signs = Signs::default();
        match to_board(&lists::lines(text, &signs), &signs) {
            Ok(board) if board.to_string().lines().eq(text.lines()) => Ok(board),
            _ => Board::from_text(text, &signs).map_err(Error::into_picture),
        }
    }
}

/// The board of `rows`, if they are a square of known signs.
fn to_board(rows: &[Line], signs: &Signs) -> Result<Board, Error> {
    if let Some(text) = rows.iter().find(|row| has_word(&row.cells, signs)) {
        return Err(text.error("this is no row of a board; give one board, with no text in it"));
    }
    if let Some(first) = rows.iter().find(|row| !signs.has_all(&row.cells)) {
        let mut counts = BTreeMap::<char, isize>::new();
        cells(rows).for_each(|(_, sign)| *counts.entry(sign).or_default() += 1);
        let mut unknown = Vec::from_iter(counts.keys().copied().filter(|&sign| !signs.has(sign)));
        unknown.sort_by_key(|sign| -counts[sign]);
        return Err(Error::UnknownSigns { line: first.number, signs: unknown });
    }
    let none = Error::Picture { line: 1, cause: "the text is empty or has no board".into() };
    let last = rows.last().ok_or(none)?;
    // The median, so that an error blames the odd row out.
    let mut widths = Vec::from_iter(rows.iter().map(Line::width));
    let width = *widths.select_nth_unstable((rows.len() - 1) / 2).1;
    if let Some(row) = rows.iter().find(|row| row.width() != width) {
        let odd = row.width();
        return Err(row.error(format_args!("this row is {odd} wide, but others are {width} wide")));
    }
    if !is_square(rows) {
        let has_gap = last.cells.ends_with(signs::EMPTY) && !last.text.contains('|');
        let hint = if has_gap { "; empty cells count, so take out any spare ones" } else { "" };
        let cause = format!("the picture is not square: {width} wide and {} high", rows.len());
        return Err(rows.get(width).unwrap_or(last).error(cause + hint));
    }
    let board = Board::new(width).map_err(|error| rows[0].error(error))?;
    cells(rows).try_fold(board, |board, (square, sign)| match signs.meaning(sign) {
        Some(signs::Meaning::Queen) => board.with_queen(square),
        Some(signs::Meaning::Blocked) => board.with_blocked(square),
        _ => Ok(board),
    })
}
