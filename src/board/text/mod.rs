//! Reads a board from text, in the forms that people and programs write.
//!
//! ```text
//! text     = title* (picture | FEN | solution) closing*
//! picture  = (row | rule | column labels)+
//! row      = label? frame? cell+ frame? label?
//! ```
//!
//! A board is square, and that is the check on every reading: if a row were taken for a title, or a
//! label for a cell, the rest would not be square.

mod labels;
mod lines;
mod notation;
mod picture;
mod rows;
mod signs;
mod title;

use std::str::FromStr;

use lines::Blanks;
pub use signs::Signs;

use crate::{Board, Error};

impl Board {
    /// Reads a board as [`str::parse`] does, with other signs for its squares.
    ///
    /// ```
    /// use queens::{Board, Square};
    ///
    /// let board = Board::from_text("[[0, 1], [0, 0]]", &"open=0,queen=1".parse()?)?;
    /// assert_eq!(board, Board::new(2)?.with_queen(Square::new(0, 1))?);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownSigns`] if the picture has signs without a meaning, and [`Error::Picture`]
    /// for any other fault.
    pub fn from_text(text: &str, signs: &Signs) -> Result<Board, Error> {
        let read = |blanks| {
            let lines = lines::split(text, signs, blanks);
            let (board, body) = picture::read(&lines, signs)
                .or_else(|error| notation::read(&lines, signs).unwrap_or(Err(error)))?;
            title::check(&lines[..body.start], &lines[body.end..], &board)?;
            Ok(board)
        };
        read(Blanks::Spacing).or_else(|error| read(Blanks::Cells).map_err(|_| error))
    }
}

/// Reads a picture, one row a line: `.` or `_` is open, `Q` a queen and `x` blocked.
///
/// Letter case, spacing, separators, quotes, brackets, frames, labels, a title and a closing line
/// make no difference. The text may also be FEN, or one [`Solution`](crate::Solution) as it
/// displays. Every fault is an [`Error::Picture`].
///
/// ```
/// use queens::Board;
///
/// let board: Board = "
///     . Q . .
///     . . . .
///     . . x .
///     . . . .".parse()?;
/// assert_eq!((board.size(), board.queens().count(), board.blocked().count()), (4, 1, 1));
/// assert_eq!(board, r#"[".Q..", "....", "..x.", "...."]"#.parse()?);
/// assert_eq!(board, "1Q2/4/2x1/4".parse()?);
/// # Ok::<(), queens::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        Board::from_text(text, &Signs::default()).map_err(|error| match error {
            Error::UnknownSigns { line, signs } => {
                Error::Picture { line, cause: crate::error::unknown(&signs) }
            }
            error => error,
        })
    }
}
