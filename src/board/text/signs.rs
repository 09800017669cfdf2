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

/// The meanings of the signs in a picture, for [`Board::from_text`](crate::Board::from_text).
///
/// By default `.`, `·`, `_` and `⭘` are open, `Q`, `♛` and `♕` are queens, and `x` is blocked.
/// Parsing a text such as `open=*o,blocked=.` adds to those, and overrides them. A letter has one
/// meaning in both cases, unless each is given its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    given: BTreeMap<char, Meaning>,
}

impl Signs {
    /// Whether `sign` was given a meaning, and so does not rely on the default.
    pub fn is_given(&self, sign: char) -> bool {
        self.given.keys().any(|given| given.eq_ignore_ascii_case(&sign))
    }

    pub(super) fn meaning(&self, sign: char) -> Option<Meaning> {
        let cases = [sign, sign.to_ascii_lowercase(), sign.to_ascii_uppercase()];
        cases.iter().find_map(|sign| self.given.get(sign).copied()).or(match sign {
            '.' | '·' | '_' | '⭘' | EMPTY => Some(Meaning::Open),
            'Q' | 'q' | '♛' | '♕' | QUEEN => Some(Meaning::Queen),
            'X' | 'x' => Some(Meaning::Blocked),
            _ => None,
        })
    }

    pub(super) fn has(&self, sign: char) -> bool {
        self.meaning(sign).is_some()
    }

    pub(super) fn is_open(&self, sign: char) -> bool {
        self.meaning(sign) == Some(Meaning::Open)
    }

    /// Whether the text has a sign for an open square, other than an empty cell.
    pub(super) fn draws_open(&self, text: &str) -> bool {
        text.chars().any(|sign| sign != EMPTY && self.is_open(sign))
    }

    pub(super) fn has_all(&self, text: &str) -> bool {
        text.chars().all(|sign| self.has(sign))
    }
}

impl std::str::FromStr for Signs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Signs, Error> {
        const SYNTAX: &str = "give open, queen or blocked and its signs, as in open=0,queen=1";
        let mut given = BTreeMap::new();
        for entry in text.split(',') {
            let (name, signs) = entry.split_once('=').unwrap_or_default();
            let meaning = match (&*name.trim().to_ascii_lowercase(), signs.trim().len()) {
                ("open", 1..) => Meaning::Open,
                ("queen", 1..) => Meaning::Queen,
                ("blocked", 1..) => Meaning::Blocked,
                _ => return Err(Error::Signs(SYNTAX.into())),
            };
            for sign in signs.trim().chars() {
                let fault = |fault| Err(Error::Signs(format!("{sign:?} {fault}")));
                if !is_mark(sign) {
                    return fault("parts cells, so it cannot be a sign");
                }
                if given.insert(sign, meaning).is_some_and(|other| other != meaning) {
                    return fault("is given two meanings");
                }
            }
        }
        Ok(Signs { given })
    }
}
