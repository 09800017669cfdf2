//! What the rest of the program knows of a method.

use fastrand::Rng;

use super::textbook::Textbook;
use crate::Board;
use crate::plan::UnitId;
use crate::run::Probes;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub name: &'static str,
    pub summary: &'static str,
    pub max_size: usize,
    /// Whether it takes fixed queens and blocked squares.
    pub takes_restricted: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Auto,
    Textbook(Textbook),
    /// Its plans, from version 1 on. A new count takes the last, and a journal its own.
    Fast(&'static [Planner]),
}

pub(super) type Planner = fn(&Board) -> Box<dyn Solver>;

/// A fast method on one board: a plan, and the means to compute, probe and check its units.
pub(crate) trait Solver: Probes {
    /// Whether the kernel and an independent, plain search agree on a random piece of `unit`.
    fn spot_check(&self, unit: UnitId, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool>;
}

impl Definition {
    /// Empty unless the method is a fast one.
    pub fn plans(self) -> &'static [Planner] {
        match self.kind {
            Kind::Auto | Kind::Textbook(_) => &[],
            Kind::Fast(plans) => plans,
        }
    }

    pub fn plan(self, version: u32) -> Option<Planner> {
        self.plans().get((version as usize).checked_sub(1)?).copied()
    }

    pub fn textbook(self) -> Option<Textbook> {
        match self.kind {
            Kind::Textbook(textbook) => Some(textbook),
            Kind::Auto | Kind::Fast(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::{bitmask, colour_split};

    #[test]
    fn each_version_selects_its_own_plan() {
        const PLANS: &[Planner] = &[
            |board| Box::new(bitmask::Bitmask::new(board)),
            |board| Box::new(colour_split::ColourSplit::new(board)),
        ];
        let (method, board) =
            (Definition { kind: Kind::Fast(PLANS), ..bitmask::METHOD }, Board::new(12));
        let units = |version| Some(method.plan(version)?(board.as_ref().unwrap()).units());
        assert_eq!([0, 1, 2, 3].map(units), [None, Some(55), Some(3), None]);
    }
}
