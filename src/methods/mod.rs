//! The ways to count, and the choice among them.

mod auto;
pub(crate) mod bitmask;
pub(crate) mod colour_split;
mod plain_plan;
mod solutions;
pub(crate) mod symmetric;
mod textbook;

use std::fmt;

use crate::plan::Plan;
use crate::{Board, Error};
pub use solutions::Solutions;
use textbook::Textbook;

/// A way to count. All give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest method for the board. The choice is the same on every machine.
    #[default]
    Auto,
    /// Tries every choice of n squares out of n².
    BruteForce,
    /// Fills a board by rows, and scans it for attacking queens.
    BoardScan,
    /// Fills a board by rows, and keeps a count of the attacks on each square.
    BoardMark,
    /// Keeps one column for each row, and compares a new queen with each earlier one.
    Array,
    /// The same as array, without recursion.
    ArrayLoop,
    /// Searches half the board by array-loop, and mirrors each solution.
    Mirror,
    /// Goes column by column, with a flag for each row, diagonal and anti-diagonal.
    Flags,
    /// Plain recursion on three bit masks.
    Bits,
    /// Backtracking on bit masks, a vector of positions at a time.
    Bitmask,
    /// Counts the queens on black and on white squares apart, and multiplies.
    ColourSplit,
}

impl Method {
    /// Every method: [`Method::Auto`], and then from the plainest to the fastest.
    pub const ALL: &[Method] = &[
        Method::Auto,
        Method::BruteForce,
        Method::BoardScan,
        Method::BoardMark,
        Method::Array,
        Method::ArrayLoop,
        Method::Mirror,
        Method::Flags,
        Method::Bits,
        Method::Bitmask,
        Method::ColourSplit,
    ];

    /// The name on the command line and in journals.
    pub fn name(self) -> &'static str {
        match self {
            Method::Auto => "auto",
            Method::BruteForce => "brute-force",
            Method::BoardScan => "board-scan",
            Method::BoardMark => "board-mark",
            Method::Array => "array",
            Method::ArrayLoop => "array-loop",
            Method::Mirror => "mirror",
            Method::Flags => "flags",
            Method::Bits => "bits",
            Method::Bitmask => "bitmask",
            Method::ColourSplit => "colour-split",
        }
    }

    /// How the method works, in a few words.
    pub fn summary(self) -> &'static str {
        match self {
            Method::Auto => "the faster of bitmask and colour-split",
            Method::BruteForce => "tries every choice of n squares out of n²",
            Method::BoardScan => "fills a board by rows, scanning it for attacks",
            Method::BoardMark => "fills a board by rows, marking attacked squares",
            Method::Array => "one array; compares a queen with each earlier one",
            Method::ArrayLoop => "the same as array, without recursion",
            Method::Mirror => "array-loop on half the board, and mirror images",
            Method::Flags => "by columns, with a flag for each row and diagonal",
            Method::Bits => "plain recursion on three bit masks",
            Method::Bitmask => "bit masks, a vector at a time, on every core",
            Method::ColourSplit => "counts black and white squares apart; multiplies",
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
            Method::BruteForce => 8,
            Method::ColourSplit => colour_split::MAX_SIZE,
            _ => Board::MAX_SIZE,
        }
    }

    /// Whether this is one of the plain methods, which run on one thread and can list solutions.
    /// The others are [`Method::Bitmask`], [`Method::ColourSplit`] and [`Method::Auto`].
    pub fn is_textbook(self) -> bool {
        Textbook::of(self).is_some()
    }

    /// Refuses a textbook method for a `purpose` that needs units, such as "a journal".
    pub(crate) fn require_fast(self, purpose: &str) -> Result<(), Error> {
        if self.is_textbook() {
            let reason =
                format!("{purpose} needs the method auto, bitmask or colour-split, not {self}");
            return Err(Error::Unsupported(reason));
        }
        Ok(())
    }

    /// The method that counts `board`: this one, or the one that [`Method::Auto`] picks.
    pub(crate) fn resolve(self, board: &Board) -> Method {
        if self == Method::Auto { auto::choose(board) } else { self }
    }

    pub(crate) fn plan(self, board: &Board) -> Result<Box<dyn Plan>, Error> {
        self.check(board)?;
        Ok(match (self.resolve(board), Textbook::of(self)) {
            (_, Some(textbook)) => Box::new(textbook.plan(board)),
            (Method::ColourSplit, _) => colour_split::plan(board)?,
            _ => Box::new(bitmask::BitmaskPlan::new(board)),
        })
    }

    /// Refuses a board that the method cannot take.
    fn check(self, board: &Board) -> Result<(), Error> {
        if board.size() > self.max_size() {
            return Err(Error::BeyondMethod { method: self, size: board.size() });
        }
        if self.is_textbook() && self != Method::Bits && !board.is_open() {
            let reason = format!(
                "{self} takes no fixed queens or blocked squares; use the method auto or bits"
            );
            return Err(Error::Unsupported(reason));
        }
        Ok(())
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
