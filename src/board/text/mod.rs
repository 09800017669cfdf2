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
mod rows;
mod signs;

pub use signs::Signs;

use crate::{Board, Error};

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
        let board = rows::to_board(&rows, signs)?;
        prose::check(&lines, rows[0].number, &board, signs)?;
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
        match rows::to_board(&lists::lines(text, &signs), &signs) {
            Ok(board) if board.to_string().lines().eq(text.lines()) => Ok(board),
            _ => Board::from_text(text, &signs).map_err(Error::into_picture),
        }
    }
}
