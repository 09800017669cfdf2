//! The ways to count, and the choice among them.

pub(crate) mod bitmask;
pub(crate) mod colour_split;

use std::fmt;

use crate::plan::Plan;
use crate::{Board, Error};

/// A way to count. All give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest method for the board. The choice is the same on every machine.
    #[default]
    Auto,
    /// Backtracking on bit masks, a vector of positions at a time.
    Bitmask,
    /// Counts the queens on black and on white squares apart, and multiplies.
    ColourSplit,
}

/// Below this size the colour split's set-up takes longer than backtracking does.
const COLOUR_SPLIT_PAYS_FROM: usize = 12;

impl Method {
    /// Every method.
    pub const ALL: &[Method] = &[Method::Auto, Method::Bitmask, Method::ColourSplit];

    /// The name on the command line and in journals.
    pub fn name(self) -> &'static str {
        match self {
            Method::Auto => "auto",
            Method::Bitmask => "bitmask",
            Method::ColourSplit => "colour-split",
        }
    }

    /// The method of this name, in either letter case. `color-split` is accepted too.
    pub fn from_name(name: &str) -> Option<Method> {
        let name = name.to_ascii_lowercase().replace("color", "colour");
        Self::ALL.iter().copied().find(|method| method.name() == name)
    }

    /// The largest board that the method takes.
    pub fn max_size(self) -> usize {
        match self {
            Method::Auto | Method::Bitmask => Board::MAX_SIZE,
            Method::ColourSplit => colour_split::MAX_SIZE,
        }
    }

    /// The method that counts `board`: this one, or the one that [`Method::Auto`] picks.
    pub(crate) fn resolve(self, board: &Board) -> Method {
        let pays = COLOUR_SPLIT_PAYS_FROM..=colour_split::MAX_SIZE;
        match self {
            Method::Auto if pays.contains(&board.size()) => Method::ColourSplit,
            Method::Auto => Method::Bitmask,
            chosen => chosen,
        }
    }

    pub(crate) fn plan(self, board: &Board) -> Result<Box<dyn Plan>, Error> {
        if board.size() > self.max_size() {
            return Err(Error::BeyondMethod { method: self, size: board.size() });
        }
        Ok(match self {
            Method::Auto => return self.resolve(board).plan(board),
            Method::Bitmask => Box::new(bitmask::BitmaskPlan::new(board)),
            Method::ColourSplit => colour_split::plan(board)?,
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
