//! The options that say which board is meant.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use queens::{Board, Square};

use crate::failure::{Failure, note};
use crate::options::parse_size;

const LARGEST_FILE: u64 = 1_000_000;

#[derive(clap::Args, Clone, Debug)]
pub struct BoardOptions {
    /// The size of the board, from 0 to 32; may be left out with --board
    #[arg(value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    #[arg(required_unless_present = "board")]
    size: Option<usize>,

    /// Fix a queen on a square, counted from 1 at the top left; may be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = parse_square, allow_hyphen_values = true)]
    queen: Vec<Square>,

    /// Allow no queen on a square; may be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = parse_square, allow_hyphen_values = true)]
    block: Vec<Square>,

    /// Read a picture of the board, one row a line: . open, Q a queen, x blocked (- for standard
    /// input)
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl BoardOptions {
    /// Reads the board, which may use up standard input, and notes queens that attack each other.
    pub fn board(&self) -> Result<Board, Failure> {
        let board = match &self.board {
            Some(path) => read_picture(path, self.size)?,
            None => Board::new(self.size.expect("clap requires N without --board"))?,
        };
        let board = self.queen.iter().copied().try_fold(board, Board::with_queen)?;
        let board = self.block.iter().copied().try_fold(board, Board::with_blocked)?;
        if let Some([first, second]) = board.attacking_queens() {
            note(format_args!(
                "queens: the queens on {first} and {second} attack each other, so there is no solution"
            ));
        }
        Ok(board)
    }
}

fn read_picture(path: &Path, size: Option<usize>) -> Result<Board, Failure> {
    let from_input = path == "-";
    let name = if from_input { "standard input".into() } else { path.to_string_lossy() };
    let bytes =
        if from_input { read_start(io::stdin()) } else { File::open(path).and_then(read_start) };
    let bytes =
        bytes.map_err(|error| Failure::usage(format_args!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Failure::usage(format_args!("{name} is over 1 MB, too large for a board")));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let board: Board =
        text.parse().map_err(|error| Failure::usage(format_args!("{name}, {error}")))?;
    match (size, board.size()) {
        (Some(given), drawn) if given != drawn => Err(Failure::usage(format_args!(
            "N is {given}, but {name} shows a {drawn} × {drawn} board; leave N out"
        ))),
        _ => Ok(board),
    }
}

/// Reads just enough to tell a file that is too large.
fn read_start(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse_square(text: &str) -> Result<Square, &'static str> {
    let index = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
    let square = |(row, column)| Some(Square::new(index(row)?, index(column)?));
    text.split_once(',')
        .and_then(square)
        .ok_or("give a row and a column, counted from 1, as in 4,2")
}
