//! What each sign in a picture means.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::lines::is_mark;
use crate::Error;

/// Stands for an empty cell. Unicode keeps this code point out of texts, for a program's own use.
pub(super) const EMPTY: char = '\u{ffff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Open,
    Queen,
    Blocked,
}

/// The meanings of the signs in a picture, for [`Board::from_text`](crate::Board::from_text).
///
/// By default `.`, `·` and `_` are open, `Q`, `♛` and `♕` are queens, and `x` is blocked. Parsing
/// a text such as `open=*o,blocked=.` adds to those, and overrides them. A letter has one meaning
/// in both cases, unless each is given its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    given: BTreeMap<char, Meaning>,
}

impl Signs {
    /// Whether `sign` was given a meaning, and so does not rely on the default.
    pub fn is_given(&self, sign: char) -> bool {
        self.given_meaning(sign).is_some()
    }

    fn given_meaning(&self, sign: char) -> Option<Meaning> {
        let cases = [sign, sign.to_ascii_lowercase(), sign.to_ascii_uppercase()];
        cases.iter().find_map(|sign| self.given.get(sign).copied())
    }

    pub(super) fn meaning(&self, sign: char) -> Option<Meaning> {
        self.given_meaning(sign).or(match sign {
            '.' | '·' | '_' | EMPTY => Some(Meaning::Open),
            'Q' | 'q' | '♛' | '♕' => Some(Meaning::Queen),
            'X' | 'x' => Some(Meaning::Blocked),
            _ => None,
        })
    }

    pub(super) fn has(&self, sign: char) -> bool {
        self.meaning(sign).is_some()
    }

    /// Whether `sign` is written for an open square, unlike an empty cell.
    pub(super) fn draws_open(&self, sign: char) -> bool {
        sign != EMPTY && self.meaning(sign) == Some(Meaning::Open)
    }

    pub(super) fn has_all(&self, text: &str) -> bool {
        text.chars().all(|sign| self.has(sign))
    }

    /// Whether `sign` means different things to different people, and has been given no meaning.
    pub(super) fn is_doubtful(&self, sign: char) -> bool {
        "*#01".contains(sign) && !self.has(sign)
    }
}

impl FromStr for Signs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Signs, Error> {
        let mut given = BTreeMap::new();
        for entry in text.split(',') {
            let (meaning, signs) = parse_entry(entry).ok_or_else(|| {
                Error::Signs(
                    "give open, queen or blocked and its signs, as in open=0,queen=1".into(),
                )
            })?;
            for sign in signs.chars() {
                if !is_mark(sign) {
                    return Err(Error::Signs(format!(
                        "{sign:?} parts cells, so it cannot be a sign"
                    )));
                }
                if given.insert(sign, meaning).is_some_and(|other| other != meaning) {
                    return Err(Error::Signs(format!("{sign:?} is given two meanings")));
                }
            }
        }
        Ok(Signs { given })
    }
}

fn parse_entry(entry: &str) -> Option<(Meaning, &str)> {
    let (name, signs) = entry.split_once('=').filter(|(_, signs)| !signs.trim().is_empty())?;
    let meaning = match &*name.trim().to_ascii_lowercase() {
        "open" => Meaning::Open,
        "queen" => Meaning::Queen,
        "blocked" => Meaning::Blocked,
        _ => return None,
    };
    Some((meaning, signs.trim()))
}
