//! The solutions that a turn leaves unchanged, and the classes under rotation and reflection.
//!
//! From n = 2 no solution is its own reflection: a queen off the axis would attack its image, and
//! two on the axis each other. So a class has 2 members if a quarter turn leaves them unchanged,
//! 4 if only a half turn does, and otherwise 8.

mod search;

use crate::Square;
pub(crate) use search::workload;

/// A turn of the board about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// By 180 degrees.
    HalfTurn,
    /// By 90 degrees.
    QuarterTurn,
}

impl Symmetry {
    /// The search's name, and the number of its plan in a journal of `bitmask`. No plan of a whole
    /// count has that number, so nothing takes the journal's sum for Q(n).
    pub(crate) fn plan(self) -> (&'static str, u32) {
        match self {
            Symmetry::HalfTurn => ("half-turn", 180),
            Symmetry::QuarterTurn => ("quarter-turn", 90),
        }
    }

    /// The square and its images.
    fn orbit(self, square: Square, size: usize) -> Vec<Square> {
        let step = if self == Symmetry::HalfTurn { 2 } else { 1 };
        (0..4).step_by(step).map(|turns| square.image(turns, size)).collect()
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
    pub(crate) fn new(
        size: usize,
        all: u128,
        half_turn: u128,
        quarter_turn: u128,
    ) -> Option<Classes> {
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
