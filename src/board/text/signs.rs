//! What each sign in a picture means.

use std::collections::BTreeMap;

use super::lines::is_mark;
use crate::Error;

/// Stands for an empty cell. Unicode keeps this code point out of texts, for a program's own use.
pub(super) const EMPTY: char = '\u{ffff}';
/// Stands for a queen of a solution, whatever the signs mean. It is kept out of texts too.
pub(super) const QUEEN: char = '\u{fffe}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Open,
    Queen,
    Blocked,
}

pub(super) const NAMES: [(&str, Meaning); 3] =
    [("open", Meaning::Open), ("queen", Meaning::Queen), ("blocked", Meaning::Blocked)];

/// The meanings of the signs in a picture, for [`Board::from_text`](crate::Board::from_text).
///
/// By default `.`, `·`, `_` and `⭘` are open, `Q`, `♛` and `♕` are queens, and `x` is blocked.
/// Parsing a text such as `open=*o,blocked=.` adds to those, and overrides them. A letter has one
/// meaning in both cases, unless each is given its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs(BTreeMap<char, Meaning>);

impl Signs {
    /// Whether `sign` was given a meaning, and so does not rely on the default.
    pub fn is_given(&self, sign: char) -> bool {
        self.0.keys().any(|given| given.eq_ignore_ascii_case(&sign))
    }

    pub(super) fn meaning(&self, sign: char) -> Option<Meaning> {
        let cases = [sign, sign.to_ascii_lowercase(), sign.to_ascii_uppercase()];
        cases.iter().find_map(|sign| self.0.get(sign).copied()).or(match sign {
            '.' | '·' | '_' | '⭘' | EMPTY => Some(Meaning::Open),
            'Q' | 'q' | '♛' | '♕' | QUEEN => Some(Meaning::Queen),
            'X' | 'x' => Some(Meaning::Blocked),
            _ => None,
        })
    }

    /// The meaning of a word that is one sign.
    pub(super) fn of(&self, word: &str) -> Option<Meaning> {
        self.meaning(word.parse().ok()?)
    }

    pub(super) fn has(&self, sign: char) -> bool {
        self.meaning(sign).is_some()
    }

    /// Whether the text has a sign for an open square, other than an empty cell.
    pub(super) fn draws_open(&self, text: &str) -> bool {
        text.chars().any(|sign| sign != EMPTY && self.meaning(sign) == Some(Meaning::Open))
    }

    pub(super) fn has_all(&self, text: &str) -> bool {
        text.chars().all(|sign| self.has(sign))
    }
}

impl std::str::FromStr for Signs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Signs, Error> {
        const SYNTAX: &str = "give open, queen or blocked and its signs, as in open=0,queen=1";
        let (mut given, syntax) = (BTreeMap::new(), || Error::Signs(SYNTAX.into()));
        for entry in text.split(',') {
            let (name, signs) = entry.split_once('=').unwrap_or_default();
            let known = NAMES.iter().find(|known| known.0.eq_ignore_ascii_case(name.trim()));
            let (_, meaning) = *known.filter(|_| !signs.trim().is_empty()).ok_or_else(syntax)?;
            for sign in signs.trim().chars() {
                let fault = match given.insert(sign, meaning) {
                    _ if !is_mark(sign) => "parts cells, so it cannot be a sign",
                    Some(other) if other != meaning => "is given two meanings",
                    _ => continue,
                };
                return Err(Error::Signs(format!("{sign:?} {fault}")));
            }
        }
        Ok(Signs(given))
    }
}
