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
mod probes;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use super::definition::{Checks, Definition, Kind, Parts};
use crate::Board;
use crate::plan::{Digest, Plan, UnitId};
use crate::run::cpu::{Batch, Workload, whole_units};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use effort::Order;
use grid::TightestFirst;
use kernel::Search;
pub use plan::Branch;
use plan::{Pieces, Prefixes, Searches};
use position::Position;

pub(super) const METHOD: Definition = Definition {
    name: "bitmask",
    summary: "bit masks, a vector at a time, on every core",
    max_size: Board::MAX_SIZE,
    takes_restricted: true,
    kind: Kind::Fast(&[
        |board| Parts::of(Bitmask::new(board)),
        |board| Parts::of(Bitmask::in_pieces(board)),
    ]),
};

/// The rows that a spot check or an open board's probe searches: about a millisecond of the kernel.
const PROBED_ROWS: usize = 14;

/// The most random descents by which a spot check looks for a position that is no dead end.
const DESCENTS: usize = 1000;

/// The time of the search by rows for each queen that it places.
const STEP_SECONDS: f64 = 1e-9;

/// From this size, plan 1 has thousands of units however little work there is.
const PIECES_FROM: usize = 17;
/// About a minute of one core. A longer count is worth the many units of plan 1.
const PIECES_UP_TO_STEPS: u128 = 1 << 36;
/// That makes a sample of about eight.
const SAMPLED_PIECES_APART: usize = 67;

pub(crate) struct Bitmask<P> {
    plan: P,
    size: usize,
    is_open: bool,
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
    effort::cheaper_order(&[&board.allowed()], 0).0
}

/// The version of the plan that a new count takes. Shards on different machines must agree on it.
pub(super) fn plan_for(board: &Board) -> u32 {
    let is_short = || steps(board) < PIECES_UP_TO_STEPS;
    if !board.is_open() && board.size() >= PIECES_FROM && is_short() { 2 } else { 1 }
}

impl Bitmask<Prefixes> {
    pub fn new(board: &Board) -> Self {
        let plan = Prefixes::new(board);
        Self::with_plan(board, plan.depth, plan)
    }

    /// Every placement of the first two rows, given all units' values.
    pub fn branches(&self, values: &[u128]) -> Vec<Branch> {
        self.plan.branches(values)
    }
}

impl Bitmask<Pieces> {
    /// A piece's queens prune the search by rows most, so a few pieces choose the order.
    fn in_pieces(board: &Board) -> Self {
        let plan = Pieces::new(board);
        let units = (0..plan.len()).step_by(SAMPLED_PIECES_APART);
        let pieces: Vec<_> = units.map(|unit| plan.start(UnitId(unit)).1).collect();
        let (_, order) = effort::cheaper_order(&pieces, 0);
        Bitmask { order, ..Self::with_plan(board, 0, plan) }
    }
}

impl<P: Searches> Bitmask<P> {
    /// The units of `plan` start below the first `depth` rows.
    fn with_plan(board: &Board, depth: usize, plan: P) -> Self {
        let (size, is_open) = (board.size(), board.is_open());
        let (seconds, order) = if is_open {
            (open_board_seconds(size), Order::ByRows)
        } else {
            let (steps, order) = effort::cheaper_order(&[&board.allowed()], depth);
            (STEP_SECONDS * steps.max(1) as f64, order)
        };
        Bitmask { plan, size, is_open, order, seconds }
    }

    /// The ways to fill `rows`, the last of the board, from `start`.
    fn search(&self, start: Position, rows: &[u32], backend: Backend, stop: &Stop) -> Work<u128> {
        match self.order {
            Order::ByRows => backend.run(Search { start, rows, stop }),
            Order::TightestFirst => {
                let grid = start.grid(rows, self.size);
                backend.run(TightestFirst { grid, enough: u128::MAX, stop })
            }
        }
    }

    /// A random position below `unit` with few rows left, those rows, and its inverse probability.
    fn deep_prefix(&self, unit: UnitId, rng: &mut Rng) -> Option<(Position, &[u32], f64)> {
        let (start, rows) = self.plan.start(unit);
        let (skipped, searched) = rows.split_at(rows.len().saturating_sub(PROBED_ROWS));
        let (position, odds) = start.descend(skipped, rng)?;
        Some((position, searched, odds))
    }
}

impl<P: Searches> Plan for Bitmask<P> {
    fn units(&self) -> usize {
        self.plan.len()
    }

    fn digest(&self) -> Digest {
        self.plan.digest()
    }

    fn cost(&self, _unit: UnitId) -> f64 {
        self.seconds / self.units() as f64
    }
}

impl<P: Searches> Workload for Bitmask<P> {
    fn batch(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, move |unit, stop| {
            let (start, rows) = self.plan.start(unit);
            Ok(self.plan.weight() * self.search(start, rows, backend, stop)?)
        })
    }
}

impl<P: Searches> Checks for Bitmask<P> {
    fn definition(&self, unit: UnitId) -> String {
        let (start, rows) = self.plan.start(unit);
        let squares: String = start.free_below(rows).map(|free| format!(" {free:x}")).collect();
        format!("weight {}\nsquares{squares}\n", self.plan.weight())
    }

    fn spot_check(
        &self,
        unit: UnitId,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Option<bool>> {
        let drawn = (0..DESCENTS).find_map(|_| self.deep_prefix(unit, rng));
        let Some((start, rows, _)) = drawn else { return Ok(None) };
        Ok(Some(self.search(start, rows, backend, stop)? == start.completions(rows, stop)?))
    }
}
