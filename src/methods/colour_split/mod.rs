//! The colour split, which counts solutions without visiting them.
//!
//! Square (r, c) is black when r + c is even. A diagonal has one colour, so a black queen and a
//! white one can clash only by row or column. If the black queens take rows R and columns C, the
//! white ones take the rest:
//!
//! ```text
//! Q(n) = Σ over R, C of black(R, C) · white(not R, not C)
//! ```
//!
//! where `black(R, C)` counts the placements on black squares that use exactly those lines.
//!
//! Each colour splits again, into a quarter on even columns and one on odd columns. Those share no
//! row and no column, so they can clash only by diagonal. The placements of one are listed as
//! [`lanes`], and joined with those of the other: by the [`dense`] join, which fills the colour's
//! table, or by the [`sparse`] one where that table would be mostly zero.

mod batch;
mod check;
mod class;
mod dense;
mod geometry;
mod lanes;
mod lists;
mod model;
mod plain;
mod probe;
mod schedule;
mod sparse;
mod symmetry;
#[cfg(test)]
mod tests;
mod tile;
mod transpose;
mod units;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;

use super::definition::{Definition, Kind, Solver};
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Schedule, Workload};
use crate::run::{Probe, Probes, Resources};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error};
use class::Class;
use geometry::{EVEN, Geometry, ODD};
use model::Model;
use symmetry::Symmetry;
use tile::Scratch;
use units::Unit;

/// A half set has 15 bits, and a placement's diagonals fit in 64.
pub(crate) const MAX_SIZE: usize = 30;

pub(super) const METHOD: Definition = Definition {
    name: "colour-split",
    summary: "counts black and white squares apart; multiplies",
    max_size: MAX_SIZE,
    takes_restricted: true,
    kind: Kind::Fast(&[|board| Box::new(ColourSplit::new(board))]),
};

pub(crate) struct ColourSplit {
    geometry: Geometry,
    allowed: Vec<u32>,
    symmetry: Symmetry,
    classes: Vec<Class>,
    /// One for each class.
    models: Vec<Model>,
    units: Vec<Unit>,
    /// A table entry this large may have saturated. Tests lower it.
    saturation: u16,
    /// The working memory of threads that are between tasks.
    idle_scratch: Mutex<Vec<Scratch>>,
}

impl ColourSplit {
    pub fn new(board: &Board) -> Self {
        let geometry = Geometry::new(board);
        let symmetry =
            if board.is_open() { Symmetry::of_open_board(&geometry) } else { Symmetry::None };
        let classes = Class::all(&geometry, &symmetry);
        ColourSplit {
            units: units::units(geometry.size, &classes, &symmetry),
            models: classes.iter().map(|class| Model::new(&geometry, &symmetry, class)).collect(),
            geometry,
            allowed: board.allowed(),
            symmetry,
            classes,
            saturation: u16::MAX,
            idle_scratch: Mutex::default(),
        }
    }

    /// Lends working memory. Work that is stopped may leave matches in it, so it gives none back.
    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> Work<T>) -> Work<T> {
        let idle = || self.idle_scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = idle().pop().unwrap_or_default();
        let result = work(&mut scratch)?;
        idle().push(scratch);
        Ok(result)
    }

    /// A table entry by plain backtracking. `rows` and `slots` index the class's half sets.
    fn plain_entry(
        &self,
        class: usize,
        colour: usize,
        rows: [usize; 2],
        slots: [usize; 2],
        stop: &Stop,
    ) -> Work<u64> {
        let class = &self.classes[class];
        let rows = [EVEN, ODD].map(|parity| class.rows[parity][rows[parity]].set);
        let columns = [EVEN, ODD].map(|parity| class.columns[parity][slots[parity]]);
        plain::placements(&self.geometry, &self.allowed, colour, rows, columns, stop)
    }
}

impl Plan for ColourSplit {
    fn units(&self) -> usize {
        self.units.len()
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let range = |block: &[Unit]| {
            end += block.len();
            end - block.len()..end
        };
        self.units.chunk_by(|a, b| a.block == b.block).map(range).collect()
    }

    fn cost(&self, unit: UnitId) -> f64 {
        let unit = &self.units[unit.0];
        unit.entries as f64 * self.models[unit.class].entry_seconds
    }
}

impl Workload for ColourSplit {
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        schedule::schedule(self, units, resources)
    }

    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        Box::new(batch::Tiles::new(self, units, backend))
    }
}

impl Probes for ColourSplit {
    fn strata(&self) -> Vec<f64> {
        probe::strata(self)
    }

    fn probe(&self, class: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        probe::probe(self, class, rng, backend, stop)
    }

    fn list_share(&self, schedule: &Schedule, class: usize) -> f64 {
        schedule::list_share(self, schedule, class)
    }
}

impl Solver for ColourSplit {
    fn spot_check(&self, unit: UnitId, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool> {
        check::spot_check(self, unit, rng, backend, stop)
    }
}
