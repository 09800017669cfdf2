//! The ways to count, and the choice among them.

mod auto;
pub(crate) mod bitmask;
mod colour_split;
mod definition;
mod families;
mod halves;
mod plain;
mod solutions;
pub(crate) mod symmetric;
mod textbook;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::plan::Plan;
use crate::run::cpu::Workload;
use crate::{Board, Error};
use definition::Definition;
pub(crate) use definition::{Checks, Parts};
pub use families::{Pool, Tables};
pub use solutions::Solutions;

/// The parts that even a textbook method has.
type PlannedWork = (Arc<dyn Plan>, Arc<dyn Workload>);

/// Makes [`Method`] from one list, so that no variant can lack its definition.
macro_rules! methods {
    ($($(#[$attribute:meta])* $variant:ident = $definition:expr,)*) => {
        /// A way to count. All give the same result.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$attribute])* $variant,)*
        }

        impl Method {
            /// Every method: [`Method::Auto`], and then from the plainest to the fastest.
            pub const ALL: &[Method] = &[$(Method::$variant),*];

            fn definition(self) -> Definition {
                match self {
                    $(Method::$variant => $definition,)*
                }
            }
        }
    };
}

methods! {
    /// The fastest method for the board. Without GPUs, the choice is the same on every machine.
    #[default]
    Auto = auto::METHOD,
    /// Tries every choice of n squares out of n².
    BruteForce = textbook::BRUTE_FORCE,
    /// Fills a board by rows, and scans it for attacking queens.
    BoardScan = textbook::BOARD_SCAN,
    /// Fills a board by rows, and keeps a count of the attacks on each square.
    BoardMark = textbook::BOARD_MARK,
    /// Keeps one column for each row, and compares a new queen with each earlier one.
    Array = textbook::ARRAY,
    /// The same as array, without recursion.
    ArrayLoop = textbook::ARRAY_LOOP,
    /// Searches half the board by array-loop, and mirrors each solution.
    Mirror = textbook::MIRROR,
    /// Goes column by column, with a flag for each row, diagonal and anti-diagonal.
    Flags = textbook::FLAGS,
    /// Plain recursion on three bit masks.
    Bits = textbook::BITS,
    /// Backtracking on bit masks, a vector of positions at a time.
    Bitmask = bitmask::METHOD,
    /// Counts the queens on black and on white squares apart, and multiplies.
    ColourSplit = colour_split::METHOD,
    /// The colour split for large open boards, in which sixteen row sets share their lists.
    Families = families::METHOD,
}

impl Method {
    /// The name on the command line and in journals.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// How the method works, in a few words.
    pub fn summary(self) -> &'static str {
        self.definition().summary
    }

    /// The method of this name, in either letter case. `color-split` is accepted too.
    pub fn from_name(name: &str) -> Option<Method> {
        let name = name.to_ascii_lowercase().replace("color", "colour");
        Self::ALL.iter().copied().find(|method| method.name() == name)
    }

    /// The largest board that the method takes.
    pub fn max_size(self) -> usize {
        self.definition().max_size
    }

    /// Whether this is one of the plain methods, which run on one thread and can list solutions.
    /// The others are the fast ones, and [`Method::Auto`].
    pub fn is_textbook(self) -> bool {
        self.definition().textbook().is_some()
    }

    /// Whether the method takes boards with fixed queens or blocked squares.
    pub fn takes_restricted(self) -> bool {
        self.definition().takes_restricted
    }

    /// Refuses a textbook method for a `purpose` that needs units, such as "a journal".
    pub(crate) fn require_fast(self, purpose: &str) -> Result<(), Error> {
        if self.is_textbook() {
            let fast = Self::names(|method| !method.is_textbook());
            return Err(Error::Unsupported(format!(
                "{purpose} needs the method {fast}, not {self}"
            )));
        }
        Ok(())
    }

    /// The method that counts `board`: this one, or the one that [`Method::Auto`] picks.
    pub(crate) fn resolve(self, board: &Board) -> Method {
        if self == Method::Auto { auto::choose(board) } else { self }
    }

    /// The same where a GPU takes part.
    pub(crate) fn resolve_for_gpu(self, board: &Board) -> Result<Method, Error> {
        let (own, size) = (Method::Families, board.size());
        let problem = if !board.is_open() {
            "a GPU takes no fixed queens or blocked squares; count this board without one".into()
        } else if size > own.max_size() {
            format!("a GPU takes boards up to {}, not {size}; count it without one", own.max_size())
        } else if ![Method::Auto, own].contains(&self) {
            format!("a GPU counts by {own}, not by {self}; use that method, or no GPU")
        } else {
            return Ok(own);
        };
        Err(Error::Unsupported(problem))
    }

    /// The highest version of its plans, or 0 unless the method is a fast one.
    pub(crate) fn newest_plan(self) -> u32 {
        self.definition().plans().len() as u32
    }

    /// The version of the plan that a new count of `board` takes.
    pub(crate) fn plan_for(self, board: &Board) -> u32 {
        match self {
            Method::Bitmask => bitmask::plan_for(board),
            _ => self.newest_plan(),
        }
    }

    /// The method on `board`, by one version of its plan.
    pub(crate) fn parts(self, board: &Board, version: u32) -> Result<Parts, Error> {
        self.check(board)?;
        let unknown = || {
            let known = match self.newest_plan() {
                0 => "none".into(),
                1 => "only plan 1".into(),
                newest => format!("plans 1 to {newest}"),
            };
            Error::Unsupported(format!("{self} has no plan {version}; it has {known}"))
        };
        Ok(self.definition().plan(version).ok_or_else(unknown)?(board))
    }

    /// The work of a new count, by a `version` of the plan if one is asked for.
    pub(crate) fn work(self, board: &Board, version: Option<u32>) -> Result<PlannedWork, Error> {
        let method = self.resolve(board);
        let Some(textbook) = method.definition().textbook().filter(|_| version.is_none()) else {
            let version = version.unwrap_or_else(|| method.plan_for(board));
            let Parts { plan, workload, .. } = method.parts(board, version)?;
            return Ok((plan, workload));
        };
        method.check(board)?;
        let search = Arc::new(textbook.workload(board));
        Ok((search.clone(), search))
    }

    /// Refuses a board that the method cannot take.
    pub(crate) fn check(self, board: &Board) -> Result<(), Error> {
        if board.size() > self.max_size() {
            return Err(Error::BeyondMethod { method: self, size: board.size() });
        }
        if !self.definition().takes_restricted && !board.is_open() {
            let others = Self::names(|method| {
                let alike = method == Method::Auto || method.is_textbook() == self.is_textbook();
                alike && method.definition().takes_restricted
            });
            return Err(Error::Unsupported(format!(
                "{self} takes no fixed queens or blocked squares; use the method {others}"
            )));
        }
        Ok(())
    }

    /// Some methods, as "a, b or c".
    fn names(wanted: impl Fn(Method) -> bool) -> String {
        let methods = Self::ALL.iter().copied().filter(|&method| wanted(method));
        let mut names: Vec<_> = methods.map(Method::name).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }
}

/// As [`Method::from_name`], with an error that lists the names.
impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::Unsupported(format!("a method is {}", Self::names(|_| true)));
        Self::from_name(name.trim()).ok_or_else(unknown)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
