//! The solutions that a turn leaves unchanged, and the classes under rotation and reflection.
//!
//! From n = 2 no solution is its own reflection: a queen off the axis would attack its image, and
//! two on the axis each other. So a class has 2 members if a quarter turn leaves them unchanged,
//! 4 if only a half turn does, and otherwise 8.

mod search;

use std::time::Instant;

use crate::{Count, Counter, Error, Method, Square};

/// A turn of the board about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// By 180 degrees.
    HalfTurn,
    /// By 90 degrees.
    QuarterTurn,
}

impl Symmetry {
    /// The square and its images.
    fn orbit(self, square: Square, size: usize) -> Vec<Square> {
        let turns = std::iter::successors(Some(square), |square| Some(square.turned(size)));
        turns.take(4).step_by(if self == Symmetry::HalfTurn { 2 } else { 1 }).collect()
    }
}

/// The solutions of an open board, in classes whose members are rotations and reflections of each
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classes {
    /// All classes: the number of solutions up to rotation and reflection.
    pub unique: u128,
    /// The classes of 8 members, which have no symmetry.
    pub of_eight: u128,
    /// The classes of 4 members, which a half turn leaves unchanged.
    pub of_four: u128,
    /// The classes of 2 members, which a quarter turn leaves unchanged.
    pub of_two: u128,
    /// The classes of 1 member: the only solution of n = 0 and of n = 1.
    pub of_one: u128,
}

impl Classes {
    /// Nothing if the counts contradict each other.
    fn new(size: usize, all: u128, half_turn: u128, quarter_turn: u128) -> Option<Classes> {
        let reflective = u128::from(size < 2);
        let classes = |with: u128, without: u128, members: u128| {
            let solutions = with.checked_sub(without)?;
            solutions.is_multiple_of(members).then_some(solutions / members)
        };
        let of_eight = classes(all, half_turn, 8)?;
        let of_four = classes(half_turn, quarter_turn, 4)?;
        let of_two = classes(quarter_turn, reflective, 2)?;
        let unique = of_eight + of_four + of_two + reflective;
        Some(Classes { unique, of_eight, of_four, of_two, of_one: reflective })
    }
}

impl Counter<'_> {
    /// Counts the solutions that `symmetry` leaves unchanged, by a search on bit masks that visits
    /// no others.
    ///
    /// ```
    /// use queens::{Board, Counter, Symmetry};
    ///
    /// let count = Counter::new(Board::new(12)?).symmetric(Symmetry::QuarterTurn)?;
    /// assert_eq!(count.solutions, 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Unsupported`] if the board is not open or a
    /// method other than [`Method::Bitmask`] was chosen.
    pub fn symmetric(mut self, symmetry: Symmetry) -> Result<Count, Error> {
        if !matches!(self.method, Method::Auto | Method::Bitmask) {
            let method = self.method;
            let reason = format!("symmetric solutions are counted by bitmask, not by {method}");
            return Err(Error::Unsupported(reason));
        }
        self.run_symmetric(symmetry)
    }

    /// Sorts the board's `solutions`, counted earlier by any method, into classes. This counts only
    /// the symmetric solutions, which is quick beside counting all.
    ///
    /// ```
    /// use queens::{Board, Counter};
    ///
    /// let classes = Counter::new(Board::new(8)?).classes(queens::count(8)?)?;
    /// assert_eq!((classes.unique, classes.of_eight, classes.of_four), (12, 11, 1));
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), [`Error::Unsupported`] if the board is not open, and
    /// [`Error::ImpossibleTotal`] if `solutions` does not divide into classes.
    pub fn classes(mut self, solutions: u128) -> Result<Classes, Error> {
        let size = self.board.size();
        let quarter_turn = self.run_symmetric(Symmetry::QuarterTurn)?.solutions;
        let half_turn = self.run_symmetric(Symmetry::HalfTurn)?.solutions;
        Classes::new(size, solutions, half_turn, quarter_turn)
            .ok_or(Error::ImpossibleTotal { size, solutions })
    }

    fn run_symmetric(&mut self, symmetry: Symmetry) -> Result<Count, Error> {
        if !self.board.is_open() {
            let reason = "symmetries are counted only on boards without fixed queens or blocks";
            return Err(Error::Unsupported(reason.into()));
        }
        let began = Instant::now();
        let plan = search::plan(symmetry, self.board.size());
        self.run(began, Method::Bitmask, &plan, |_, _| {})
    }
}
