//! How a board is drawn in text: chequered on a terminal, and in plain signs elsewhere.

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Plain,
    Chequered,
}

/// The colour of a sign on a chequered board.
#[derive(Clone, Copy)]
pub enum Ink {
    Black = 16,
    Grey = 241,
    Blue = 20,
    Red = 124,
}

impl Look {
    /// Follows `NO_COLOR` and `CLICOLOR_FORCE`.
    pub fn of_stdout() -> Look {
        match AutoStream::choice(&std::io::stdout()) {
            ColorChoice::Never => Look::Plain,
            _ => Look::Chequered,
        }
    }

    pub fn queen(self) -> char {
        if self == Look::Plain { 'Q' } else { '♛' }
    }

    /// Never a space, so that a board copied from the terminal reads back.
    pub fn empty(self) -> char {
        if self == Look::Plain { '.' } else { '·' }
    }

    /// One row of a board, given each square's sign.
    pub fn row(self, row: usize, signs: impl Iterator<Item = (char, Ink)>) -> String {
        const LIGHT_AND_DARK: [u8; 2] = [230, 180];
        let mut text = String::new();
        for (column, (sign, ink)) in signs.enumerate() {
            if self == Look::Plain {
                text.extend((column > 0).then_some(' ').into_iter().chain([sign]));
            } else {
                let ground = Ansi256Color(LIGHT_AND_DARK[(row + column) % 2]);
                let style: Style = Ansi256Color(ink as u8).on(ground);
                text += &format!("{style}{sign} {style:#}");
            }
        }
        text
    }
}
