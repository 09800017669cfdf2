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
//! [`lanes`] and those of the other as a [`tree`], and their [`join`] gives the colour's table.

mod batch;
mod class;
mod dense;
mod geometry;
mod lanes;
mod lists;
mod model;
mod plain;
mod sparse;
mod symmetry;
mod tile;
mod transpose;
mod units;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;

use crate::plan::*;
use crate::simd::Backend;
use crate::{Board, Error};
use class::Class;
use geometry::{EVEN, Geometry, ODD};
use symmetry::Symmetry;
use tile::Scratch;
use units::Unit;

/// A half set has 15 bits, and a placement's diagonals fit in 64.
pub(crate) const MAX_SIZE: usize = 30;

pub(crate) fn plan(board: &Board) -> Result<Box<dyn Plan>, Error> {
    Ok(Box::new(ColourSplit::new(board)))
}

pub(crate) struct ColourSplit {
    geometry: Geometry,
    allowed: Vec<u32>,
    symmetry: Symmetry,
    classes: Vec<Class>,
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
            geometry,
            allowed: board.allowed(),
            symmetry,
            classes,
            saturation: u16::MAX,
            idle_scratch: Mutex::default(),
        }
    }

    /// Lends working memory. Work that is stopped may leave tables unclean, so it gives none back.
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
    fn version(&self) -> u32 {
        1
    }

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

    fn cost(&self, unit: usize) -> f64 {
        self.units[unit].entries as f64 * 4e-9
    }

    fn schedule(&self, units: &[usize], resources: Resources) -> Result<Schedule, Error> {
        let batches = units
            .chunk_by(|&a, &b| self.units[a].class == self.units[b].class)
            .map(|u| u.to_vec())
            .collect();
        Ok(Schedule { batches, open_batches: 2, threads: resources.threads, memory: 0 })
    }

    fn open(&self, units: &[usize], backend: Backend) -> Box<dyn Batch + '_> {
        Box::new(batch::Tiles::new(self, units, backend))
    }

    fn probe(
        &self,
        _stratum: usize,
        _rng: &mut Rng,
        _backend: Backend,
        _stop: &Stop,
    ) -> Work<Probe> {
        Err(Stopped)
    }

    fn spot_check(
        &self,
        _unit: usize,
        _rng: &mut Rng,
        _backend: Backend,
        _stop: &Stop,
    ) -> Work<bool> {
        Err(Stopped)
    }
}
