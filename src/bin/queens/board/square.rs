//! A square as it is typed.

use std::str::FromStr;

use queens::Square;

use crate::failure::Failure;

#[derive(Clone, Copy, Debug)]
pub enum TypedSquare {
    Numbered(Square),
    /// Ranks count from 1 at the bottom, so the row depends on the size of the board.
    Chess {
        file: char,
        rank: usize,
    },
}

impl TypedSquare {
    pub fn on(self, size: usize) -> Result<Square, Failure> {
        match self {
            TypedSquare::Numbered(square) => Ok(square),
            TypedSquare::Chess { file, rank } => match ('a'..file).count() {
                column if column < size && rank <= size => Ok(Square::new(size - rank, column)),
                _ => Err(Failure::usage(format_args!(
                    "square {file}{rank} is off the {size} × {size} board"
                ))),
            },
        }
    }
}

impl FromStr for TypedSquare {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<usize>().ok().filter(|&number| number > 0);
        let chess = || {
            let mut letters = text.trim().chars();
            let file = letters.next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
            Some(TypedSquare::Chess { file, rank: number(letters.as_str())? })
        };
        text.parse().ok().map(TypedSquare::Numbered).or_else(chess).ok_or(
            "give a row and a column, counted from 1, as in 4,2, or a chess square such as c2",
        )
    }
}
