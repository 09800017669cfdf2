//! Backtracking on bit masks, with mirror halving.
//!
//! On a restricted board the rest of a unit is searched by rows or tightest row first, whichever
//! promises less work. The units and their values are the same either way.

mod effort;
mod grid;
mod kernel;
pub(super) mod look_ahead;
mod plan;
mod position;
#[cfg(test)]
mod tests;

use std::time::Instant;

use fastrand::Rng;

use super::definition::{Definition, Kind, Solver};
use crate::Board;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Workload, whole_units};
use crate::run::{Probe, Probes};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use effort::Order;
use grid::TightestFirst;
use kernel::Search;
pub use plan::Branch;
use plan::Prefixes;
use position::Position;

pub(super) const METHOD: Definition = Definition {
    name: "bitmask",
    summary: "bit masks, a vector at a time, on every core",
    max_size: Board::MAX_SIZE,
    takes_restricted: true,
    kind: Kind::Fast(&[|board| Box::new(Bitmask::new(board))]),
};

/// The rows that a probe or a spot check searches: about a millisecond of the kernel.
const PROBED_ROWS: usize = 14;

/// The time of the search by rows for each queen that it places.
const STEP_SECONDS: f64 = 1e-9;

pub(crate) struct Bitmask {
    plan: Prefixes,
    order: Order,
    /// The rough cost of all units together.
    seconds: f64,
}

/// A fit to measured runs: 0.4 s at n = 16, and each further row costs n / 2.45 times more.
pub(super) fn open_board_seconds(size: usize) -> f64 {
    let growth: f64 = (17..=size).map(|size| size as f64 / 2.45).product();
    0.4 * growth / 6f64.powi(16usize.saturating_sub(size) as i32)
}

/// The rough work of counting a restricted board, in steps of the search by rows.
pub(super) fn steps(board: &Board) -> u128 {
    effort::cheaper_order(&board.allowed(), 0).0
}

impl Bitmask {
    pub fn new(board: &Board) -> Self {
        let plan = Prefixes::new(board);
        if board.is_open() {
            let seconds = open_board_seconds(board.size());
            return Bitmask { plan, order: Order::ByRows, seconds };
        }
        let (steps, order) = effort::cheaper_order(&plan.allowed, plan.depth);
        Bitmask { plan, order, seconds: STEP_SECONDS * steps.max(1) as f64 }
    }

    /// Every placement of the first two rows, given all units' values.
    pub fn branches(&self, values: &[u128]) -> Vec<Branch> {
        self.plan.branches(values)
    }

    /// Where a unit starts, and the rows that it has left.
    fn start(&self, UnitId(unit): UnitId) -> (Position, &[u32]) {
        (self.plan.prefixes[unit].position, &self.plan.allowed[self.plan.depth..])
    }

    /// The ways to fill `rows`, the last of the board, from `start`.
    fn search(&self, start: Position, rows: &[u32], backend: Backend, stop: &Stop) -> Work<u128> {
        match self.order {
            Order::ByRows => backend.run(Search { start, rows, stop }),
            Order::TightestFirst => {
                let grid = start.grid(rows, self.plan.allowed.len());
                backend.run(TightestFirst { grid, enough: u128::MAX, stop })
            }
        }
    }

    /// A random position below `unit` with few rows left, those rows, and its inverse probability.
    fn deep_prefix(&self, unit: UnitId, rng: &mut Rng) -> Option<(Position, &[u32], f64)> {
        let (start, rows) = self.start(unit);
        let (skipped, searched) = rows.split_at(rows.len().saturating_sub(PROBED_ROWS));
        let (position, odds) = start.descend(skipped, rng)?;
        Some((position, searched, odds))
    }
}

impl Plan for Bitmask {
    fn units(&self) -> usize {
        self.plan.prefixes.len()
    }

    fn cost(&self, _unit: UnitId) -> f64 {
        self.seconds / self.units() as f64
    }
}

impl Workload for Bitmask {
    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, move |unit, stop| {
            let (start, rows) = self.start(unit);
            Ok(self.plan.weight() * self.search(start, rows, backend, stop)?)
        })
    }
}

impl Probes for Bitmask {
    fn probe(&self, _stratum: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        let unit = rng.choice(0..self.units()).map(UnitId);
        let Some((start, rows, odds)) = unit.and_then(|unit| self.deep_prefix(unit, rng)) else {
            return Ok(Probe::default());
        };
        let began = Instant::now();
        let solutions = self.search(start, rows, backend, stop)? * self.plan.weight();
        let scale = odds * self.units() as f64;
        Ok(Probe {
            count: scale * solutions as f64,
            seconds: scale * began.elapsed().as_secs_f64(),
            list_seconds: 0.0,
        })
    }
}

impl Solver for Bitmask {
    fn definition(&self, unit: UnitId) -> String {
        let (start, rows) = self.start(unit);
        let squares: String = start.free_below(rows).map(|free| format!(" {free:x}")).collect();
        format!("weight {}\nsquares{squares}\n", self.plan.weight())
    }

    fn spot_check(&self, unit: UnitId, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool> {
        let Some((start, rows, _)) = self.deep_prefix(unit, rng) else { return Ok(true) };
        Ok(self.search(start, rows, backend, stop)? == start.completions(rows, stop)?)
    }
}
