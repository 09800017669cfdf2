//! Reads the file of `--board`, and advises on signs that are in doubt.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::str::FromStr;

use queens::{Board, Error, Reading, Signs, Square};

use crate::failure::{Failure, note};
use crate::{human, text_file};

/// The value of `--signs`. Advice repeats its text, so that following it loses no meaning.
#[derive(Clone, Debug, Default)]
pub struct TypedSigns {
    text: String,
    signs: Signs,
}

impl FromStr for TypedSigns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(TypedSigns { text: text.into(), signs: text.parse()? })
    }
}

/// `size` is the N that was given beside the file.
pub fn read(path: &Path, typed: &TypedSigns, size: Option<usize>) -> Result<Reading, Failure> {
    let from_input = path == "-";
    let name = if from_input { "standard input".into() } else { path.to_string_lossy() };
    let text = match from_input {
        true => text_file::read(Ok(io::stdin()), &name, "a board")?,
        false => text_file::read(File::open(path), &name, "a board")?,
    };
    let reading = Reading::new(&text, &typed.signs).map_err(|error| {
        let advice = advice(&error, &typed.text).unwrap_or_default();
        Failure::usage(format_args!("{name}, {error}{advice}"))
    })?;
    let drawn = reading.board.size();
    if let Some(given) = size.filter(|&given| given != drawn) {
        return Err(Failure::usage(format_args!(
            "N is {given}, but {name} shows a {drawn} × {drawn} board"
        )));
    }
    if io::stderr().is_terminal() {
        note(format_args!("queens: {name} shows {}", summary(&reading.board)));
    }
    Ok(reading)
}

/// How to settle the signs. Only the user knows what an unknown one means, so none is dealt out.
fn advice(error: &Error, given: &str) -> Option<String> {
    let is_garbled = |&sign: &char| sign.is_control() || sign == char::REPLACEMENT_CHARACTER;
    // A quotation mark is never a sign, so none needs an escape.
    let comma = if given.is_empty() { "" } else { "," };
    let option = |reading| format!("--signs '{given}{comma}{reading}'");
    match error {
        Error::UnknownSigns { signs, .. } if signs.iter().any(is_garbled) => None,
        Error::DoubtfulSigns { readings, .. } if !readings.is_empty() => {
            Some(format!("; say which with {}", human::one_of(readings.iter().map(option))))
        }
        Error::UnknownSigns { .. } | Error::DoubtfulSigns { .. } => Some(
            "; say what the signs mean with --signs 'open=…,queen=…,blocked=…', where each meaning \
             takes one sign or more, or is left out"
                .into(),
        ),
        _ => None,
    }
}

/// The size, the queens and the blocked squares, short enough for one line.
fn summary(board: &Board) -> String {
    const MOST_NAMED: usize = 4;
    let part = |squares: Vec<Square>, noun| {
        let places = Vec::from_iter(squares.iter().map(Square::to_string)).join(" ");
        match squares.len() {
            count @ 1..=MOST_NAMED => format!("{} ({places})", human::plural(count, noun)),
            count => human::plural(count, noun),
        }
    };
    let queens = part(board.queens().collect(), "queen");
    let blocked = part(board.blocked().collect(), "blocked square");
    format!("{0} × {0} squares, with {queens} and {blocked}", board.size())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_names_a_few_squares_and_counts_many() {
        let summaries = ["1Q2/4/4/4", "xxx1/xx1Q/4/Q3"].map(|fen| summary(&fen.parse().unwrap()));
        let expected = [
            "4 × 4 squares, with 1 queen (1,2) and 0 blocked squares",
            "4 × 4 squares, with 2 queens (2,4 4,1) and 5 blocked squares",
        ];
        assert_eq!(summaries, expected);
    }
}
