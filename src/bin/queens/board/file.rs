//! Reads the file of `--board`, and advises on signs that are in doubt.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use queens::{Board, Error, Signs};

use crate::failure::{Failure, note};
use crate::human;

const LARGEST_FILE: u64 = 1_000_000;

/// `size` is the N that was given beside the file.
pub fn read(path: &Path, signs: Option<&Signs>, size: Option<usize>) -> Result<Board, Failure> {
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
    let board = Board::from_text(&text, signs.unwrap_or(&Signs::default())).map_err(|error| {
        Failure::usage(format_args!("{name}, {error}{}", advice(&error).unwrap_or_default()))
    })?;
    let drawn = board.size();
    if let Some(given) = size.filter(|&given| given != drawn) {
        return Err(Failure::usage(format_args!(
            "N is {given}, but {name} shows a {drawn} × {drawn} board; leave N out"
        )));
    }
    if signs.is_none() && has_one_block_in_each_line(&board) {
        note(format_args!(
            "queens: {name} has one x in each row and column; they count as blocked squares, so \
             give --signs queen=X if they are queens"
        ));
    }
    Ok(board)
}

/// Reads just enough to tell a file that is too large.
fn read_start(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The options that would read a picture with a few unknown signs, quoted for a shell.
fn advice(error: &Error) -> Option<String> {
    let Error::UnknownSigns { signs, .. } = error else { return None };
    let is_garbled = |&sign: &char| sign.is_control() || sign == char::REPLACEMENT_CHARACTER;
    let readings: &[&[&str]] = match signs.len() {
        _ if signs.iter().any(is_garbled) => return None,
        1 => &[&["blocked"], &["open"], &["queen"]],
        2 => &[&["open", "queen"], &["open", "blocked"], &["blocked", "queen"]],
        3 => &[&["open", "blocked", "queen"]],
        _ => return None,
    };
    // A quotation mark is never a sign, so none needs an escape.
    let option = |meanings: &&[&str]| {
        let entries = meanings.iter().zip(signs).map(|(meaning, sign)| format!("{meaning}={sign}"));
        format!("--signs '{}'", Vec::from_iter(entries).join(","))
    };
    Some(format!(", or give the meaning, as in {}", human::one_of(readings.iter().map(option))))
}

fn has_one_block_in_each_line(board: &Board) -> bool {
    let (rows, columns): (HashSet<_>, HashSet<_>) =
        board.blocked().map(|square| (square.row, square.column)).unzip();
    [rows.len(), columns.len(), board.blocked().count()] == [board.size(); 3]
}
