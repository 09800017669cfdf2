//! The colour split, which counts solutions without visiting them.
//!
//! It computes the sum of [`halves`](super::halves) by joining each colour's two quarters. The
//! placements of one are listed as [`lanes`], and joined with those of the other: by the [`dense`]
//! join, which fills the colour's table, or by the [`sparse`] one where that would be mostly zero.

mod batch;
mod checks;
mod dense;
mod lanes;
mod lists;
mod model;
mod plan;
mod probes;
mod schedule;
mod sparse;
#[cfg(test)]
mod tests;
mod tile;
mod transpose;

use std::ops::Range;

use fastrand::Rng;

use super::definition::{Definition, Kind, Parts};
use crate::methods::halves::{Colour, Even, MAX_SIZE, Odd, Pair, Parity, Slot, plain};
use crate::plan::{Digest, Plan, UnitId};
use crate::run::cpu::{Batch, Lender, Schedule, Workload};
use crate::run::{Probe, Probes, Resources};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error};
use model::Model;
use plan::Rectangles;
use tile::Scratch;

pub(super) const METHOD: Definition = Definition {
    name: "colour-split",
    summary: "counts black and white squares apart; multiplies",
    max_size: MAX_SIZE,
    takes_restricted: true,
    kind: Kind::Fast(&[|board| Parts::of(ColourSplit::new(board))]),
};

/// The last rows of a quarter on odd columns, whose queens a join matches with a whole vector of
/// placements at once. The rows before them are its prefix.
const SUFFIX: usize = 4;

/// The most half sets along a side of a unit that the joins take.
const MOST_HALVES: usize = 16;

pub(crate) struct ColourSplit {
    plan: Rectangles,
    board: Board,
    /// One for each class.
    models: Vec<Model>,
    scratch: Lender<Scratch>,
}

impl ColourSplit {
    pub fn new(board: &Board) -> Self {
        Self::with_plan(board, Rectangles::new(board))
    }

    fn with_plan(board: &Board, plan: Rectangles) -> Self {
        let mut sides = plan.units.iter().flat_map(|unit| &unit.rows);
        assert!(
            sides.all(|halves| halves.len() <= MOST_HALVES),
            "a unit is too large for the joins"
        );
        let model = |class| Model::new(&plan.geometry, &plan.symmetry, class);
        let models = plan.classes.iter().map(model).collect();
        ColourSplit { plan, board: board.clone(), models, scratch: Lender::default() }
    }

    /// A table entry by plain backtracking. `rows` and `slots` index the class's half sets.
    fn plain_entry(
        &self,
        class: usize,
        colour: Colour,
        rows: [usize; 2],
        slots: [Slot; 2],
        stop: &Stop,
    ) -> Work<u64> {
        let (class, geometry) = (&self.plan.classes[class], &self.plan.geometry);
        let rows = |parity: Parity| geometry.on_board(parity, class.rows[parity][rows[parity]].set);
        let columns = |parity: Parity| {
            geometry.on_board(parity, class.columns[parity][slots[parity].index()])
        };
        let pair = Pair::of_halves([rows(Even), rows(Odd), columns(Even), columns(Odd)]);
        plain::entry(&self.board.allowed(), colour, pair, stop)
    }
}

impl Plan for ColourSplit {
    fn units(&self) -> usize {
        self.plan.units.len()
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        self.plan.blocks()
    }

    fn digest(&self) -> Digest {
        self.plan.digest()
    }

    fn cost(&self, unit: UnitId) -> f64 {
        let unit = &self.plan.units[unit.0];
        unit.entries as f64 * self.models[unit.class].entry_seconds
    }

    fn class(&self, unit: UnitId) -> Option<usize> {
        Some(self.plan.classes[self.plan.units[unit.0].class].black.iter().sum())
    }
}

impl Workload for ColourSplit {
    /// The classes of very unequal colours hold little of the work, and their pace says little of the others'.
    /// So they come last, and the end is projected from the main ones. A class's units stay together and in order.
    fn order(&self, units: &[UnitId]) -> Vec<UnitId> {
        let mut units = units.to_vec();
        units.sort_by_key(|unit| self.models[self.plan.units[unit.0].class].excess);
        units
    }

    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        schedule::schedule(self, units, resources)
    }

    fn batch(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        Box::new(batch::Tiles::new(self, units, backend))
    }

    fn last_batch(
        &self,
        units: &[UnitId],
        backend: Backend,
        threads: usize,
    ) -> Box<dyn Batch + '_> {
        Box::new(batch::Tiles::new(self, units, backend).tapered(threads))
    }
}

impl Probes for ColourSplit {
    fn strata(&self) -> Vec<f64> {
        probes::strata(self)
    }

    fn probe(&self, class: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        probes::probe(self, class, rng, backend, stop)
    }

    fn list_share(&self, batches: &[&[UnitId]], class: usize) -> f64 {
        schedule::list_share(self, batches, class)
    }
}
