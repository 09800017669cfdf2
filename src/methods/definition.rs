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
    /// Its plans, from version 1 on. A new count takes the newest that suits its board.
    Fast(&'static [Planner]),
}

pub(super) type Planner = fn(&Board) -> Box<dyn Solver>;

/// A fast method on one board: a plan, and the means to compute, probe and check its units.
pub(crate) trait Solver: Probes {
    /// What a unit counts, as lines of text that `docs/long-runs.md` defines.
    fn definition(&self, unit: UnitId) -> String;

    /// Black's queens in a unit, if the method splits the board by colour.
    fn class(&self, _unit: UnitId) -> Option<usize> {
        None
    }

    /// Whether the kernel and an independent, plain search agree on a random piece of `unit`.
    fn spot_check(&self, unit: UnitId, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool>;

    /// A random pair of black's rows and columns, if the units do not count it exactly once with its
    /// images. Only units that have a [`class`](Solver::class) are made of pairs.
    fn miscounted_pair(&self, _rng: &mut Rng, _stop: &Stop) -> Work<Option<[u32; 2]>> {
        Ok(None)
    }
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
