//! The options that say which board is meant, and the board in JSON.

mod file;
mod square;

use std::path::{Path, PathBuf};

use file::TypedSigns;
use queens::{Board, Square};
use serde_json::{Value, json};
use square::TypedSquare;

use crate::failure::{Failure, note};
use crate::options::parse_size;

#[derive(clap::Args, Clone, Debug)]
pub struct BoardOptions {
    /// The size of the board, from 0 to 32; may be left out with --board
    #[arg(value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    #[arg(required_unless_present = "board")]
    size: Option<usize>,

    /// Fix a queen on ROW,COL, counted from 1 at the top left, or on a chess square such as c2; may
    /// be repeated
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    queen: Vec<TypedSquare>,

    /// Allow no queen on a square; may be repeated
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    block: Vec<TypedSquare>,

    /// Read the board as a picture (. open, Q a queen, x blocked), as FEN, or as one solution; - is
    /// standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// Say what the picture's signs mean, as in 'open=0,queen=1' or 'blocked=#'
    #[arg(long, value_name = "LIST", requires = "board")]
    signs: Option<TypedSigns>,
}

impl BoardOptions {
    /// Reads the board, which may use up standard input, and notes queens that attack each other.
    pub fn board(&self) -> Result<Board, Failure> {
        let mut board = match &self.board {
            Some(path) => self.read(path)?,
            None => Board::new(self.size.expect("clap requires N without --board"))?,
        };
        let size = board.size();
        for square in &self.queen {
            board = board.with_queen(square.on(size)?)?;
        }
        for square in &self.block {
            board = board.with_blocked(square.on(size)?)?;
        }
        if let Some([first, second]) = board.attacking_queens() {
            note(format_args!(
                "queens: the queens on {first} and {second} attack each other, so there is no solution"
            ));
        }
        Ok(board)
    }

    fn read(&self, path: &Path) -> Result<Board, Failure> {
        let reading = file::read(path, &self.signs.clone().unwrap_or_default(), self.size)?;
        for square in self.queen.iter().chain(&self.block) {
            if let TypedSquare::Chess { file, rank } = square
                && !reading.is_as_chess
            {
                return Err(Failure::usage(format_args!(
                    "the board's labels do not run as in chess, so {file}{rank} may mean two \
                     squares; give ROW,COL, counted from 1 at the top left"
                )));
            }
        }
        Ok(reading.board)
    }
}

/// A result as JSON: the board that it is about, and then the object `fields`.
pub fn result_json(board: &Board, fields: Value) -> Value {
    let mut object = json!({ "n": board.size() });
    if !board.is_open() {
        let pair = |Square { row, column }| json!([row + 1, column + 1]);
        object["restricted"] = json!({
            "queens": board.queens().map(pair).collect::<Value>(),
            "blocked": board.blocked().map(pair).collect::<Value>(),
        });
    }
    for (key, value) in fields.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}
