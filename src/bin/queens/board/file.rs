//! Reads the file of `--board`, and advises on signs that are in doubt.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;

use queens::{Board, Error, Signs};

use crate::failure::{Failure, note};
use crate::{human, text_file};

/// `size` is the N that was given beside the file.
pub fn read(path: &Path, signs: Option<&Signs>, size: Option<usize>) -> Result<Board, Failure> {
    let from_input = path == "-";
    let name = if from_input { "standard input".into() } else { path.to_string_lossy() };
    let text = match from_input {
        true => text_file::read(Ok(io::stdin()), &name, "a board")?,
        false => text_file::read(File::open(path), &name, "a board")?,
    };
    let signs = signs.cloned().unwrap_or_default();
    let board = Board::from_text(&text, &signs).map_err(|error| {
        Failure::usage(format_args!("{name}, {error}{}", advice(&error, &text).unwrap_or_default()))
    })?;
    let drawn = board.size();
    if let Some(given) = size.filter(|&given| given != drawn) {
        return Err(Failure::usage(format_args!(
            "N is {given}, but {name} shows a {drawn} × {drawn} board; leave N out"
        )));
    }
    if !signs.is_given('x') && has_one_block_in_each_line(&board) && only_x_blocks(&text, &signs) {
        note(format_args!(
            "queens: {name} has one x in each row and column; they count as blocked squares, so \
             give --signs queen=X if they are queens"
        ));
    }
    Ok(board)
}

/// The options that would read a picture with a few unknown signs, quoted for a shell.
fn advice(error: &Error, text: &str) -> Option<String> {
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
        let mut list = Vec::from_iter(entries).join(",");
        if meanings.contains(&"open") && !meanings.contains(&"blocked") {
            list = with_dots_blocked(&list, text).unwrap_or(list);
        }
        format!("--signs '{list}'")
    };
    Some(format!(", or give the meaning, as in {}", human::one_of(readings.iter().map(option))))
}

/// A picture with its own sign for open squares means something else by the usual one. `None` if it
/// has no such square.
fn with_dots_blocked(list: &str, text: &str) -> Option<String> {
    let read = |list: &str| Board::from_text(text, &list.parse().ok()?).ok();
    let as_open = read(list)?;
    let mut lists = ['.', '·', '_'].into_iter().map(|dot| format!("{list},blocked={dot}"));
    lists.find(|list| read(list).is_some_and(|board| board != as_open))
}

/// Whether no square is blocked by another sign than `x`.
fn only_x_blocks(text: &str, signs: &Signs) -> bool {
    let without_crosses = Board::from_text(&text.replace(['x', 'X'], "♛"), signs);
    !without_crosses.is_ok_and(|board| board.blocked().next().is_some())
}

fn has_one_block_in_each_line(board: &Board) -> bool {
    let (rows, columns): (HashSet<_>, HashSet<_>) =
        board.blocked().map(|square| (square.row, square.column)).unzip();
    [rows.len(), columns.len(), board.blocked().count()] == [board.size(); 3]
}
