//! Backtracking on bit masks, with mirror halving.
//!
//! Mirroring a solution left to right gives another, so on an open board the first queen stays in
//! the left half and counts twice. The middle column of an odd board is its own mirror image, and
//! there the second queen stays in the left half instead.
//!
//! Each placement of the first two rows is a *branch*. Up to n = 16 a branch is a unit and one
//! rayon task. Larger boards need more and shorter tasks, so their units are placements of more
//! rows, and a branch is the sum of its units.
//!
//! On a restricted board the rest of a unit is searched by rows or tightest row first, whichever
//! promises less work. The units and their values are the same either way.

mod effort;
mod grid;
pub(crate) mod kernel;
pub(super) mod look_ahead;
pub(crate) mod position;
#[cfg(test)]
mod tests;

use std::time::Instant;

use fastrand::Rng;

use crate::board::{bits, low_bits};
use crate::plan::{Batch, Plan, Probe, Stop, Task, Work};
use crate::simd::Backend;
use crate::{Board, Branch};
use effort::Order;
use grid::TightestFirst;
use kernel::Search;
use position::Position;

/// The rows that a probe or a spot check searches: about a millisecond of the kernel.
const PROBED_ROWS: usize = 14;

/// The time of the search by rows for each queen that it places.
const STEP_SECONDS: f64 = 1e-9;

pub(crate) struct BitmaskPlan {
    allowed: Vec<u32>,
    /// How many rows each prefix fills.
    depth: usize,
    prefixes: Vec<Prefix>,
    /// Whether each prefix stands for its mirror image too.
    halved: bool,
    order: Order,
    /// The rough cost of all units together.
    seconds: f64,
}

#[derive(Clone, Copy, Default)]
struct Prefix {
    position: Position,
    /// The columns of the first two queens.
    branch: [u8; 2],
}

/// Prefixes get deeper until there are this many. Part of the plan's version.
fn least_units(size: usize) -> usize {
    match size {
        0..=16 => 0,
        17 => 1_000,
        18..=24 => 10_000,
        _ => 100_000,
    }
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

impl BitmaskPlan {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let mut plan = BitmaskPlan {
            allowed: board.allowed(),
            depth: 0,
            prefixes: vec![Prefix::default()],
            halved: board.is_open() && size >= 2,
            order: Order::ByRows,
            seconds: open_board_seconds(size),
        };
        while plan.depth < size && (plan.depth < 2 || plan.prefixes.len() < least_units(size)) {
            plan.prefixes = plan.prefixes.iter().flat_map(|&prefix| plan.extend(prefix)).collect();
            plan.depth += 1;
        }
        if !board.is_open() {
            let (steps, order) = effort::cheaper_order(&plan.allowed, plan.depth);
            (plan.seconds, plan.order) = (STEP_SECONDS * steps.max(1) as f64, order);
        }
        plan
    }

    /// The prefixes that add one queen to `prefix`.
    fn extend(&self, prefix: Prefix) -> impl Iterator<Item = Prefix> {
        let (size, row) = (self.allowed.len(), self.depth);
        let half = match row {
            0 if self.halved => low_bits(size.div_ceil(2)),
            1 if self.halved && 2 * usize::from(prefix.branch[0]) + 1 == size => low_bits(size / 2),
            _ => u32::MAX,
        };
        bits(prefix.position.free(self.allowed[row] & half)).map(move |column| {
            let mut branch = prefix.branch;
            if let Some(entry) = branch.get_mut(row) {
                *entry = column as u8;
            }
            Prefix { position: prefix.position.place(column), branch }
        })
    }

    fn weight(&self) -> u128 {
        if self.halved { 2 } else { 1 }
    }

    /// The ways to fill `rows`, the last of the board, from `start`.
    fn search(&self, start: Position, rows: &[u32], backend: Backend, stop: &Stop) -> Work<u128> {
        match self.order {
            Order::ByRows => backend.run(Search { start, rows, stop }),
            Order::TightestFirst => {
                let grid = start.grid(rows, self.allowed.len());
                backend.run(TightestFirst { grid, enough: u128::MAX, stop })
            }
        }
    }

    /// Every placement of the first two rows, mirror images included, given all units' values.
    pub fn branches(&self, values: &[u128]) -> Vec<Branch> {
        let [first_row, second_row, ..] = self.allowed[..] else { return Vec::new() };
        let size = self.allowed.len();
        let mut solutions = vec![vec![0; size]; size];
        for (prefix, value) in self.prefixes.iter().zip(values) {
            let [first, second] = prefix.branch.map(usize::from);
            solutions[first][second] += value / self.weight();
            if self.halved {
                solutions[size - 1 - first][size - 1 - second] += value / self.weight();
            }
        }
        let mut branches = Vec::new();
        for first in bits(first_row) {
            for second in bits(Position::default().place(first).free(second_row)) {
                let solutions = solutions[first][second];
                branches.push(Branch { columns: [first, second], solutions });
            }
        }
        branches
    }

    /// A random position below `unit` with few rows left, those rows, and its inverse probability.
    fn deep_prefix(&self, unit: usize, rng: &mut Rng) -> Option<(Position, &[u32], f64)> {
        let rows = &self.allowed[self.depth..];
        let (skipped, searched) = rows.split_at(rows.len().saturating_sub(PROBED_ROWS));
        let (position, odds) = self.prefixes[unit].position.descend(skipped, rng)?;
        Some((position, searched, odds))
    }
}

impl Plan for BitmaskPlan {
    fn version(&self) -> u32 {
        1
    }

    fn units(&self) -> usize {
        self.prefixes.len()
    }

    fn cost(&self, _unit: usize) -> f64 {
        self.seconds / self.units() as f64
    }

    fn open(&self, units: &[usize], backend: Backend) -> Box<dyn Batch + '_> {
        Box::new(Searches { plan: self, units: units.to_vec(), backend })
    }

    fn probe(&self, _stratum: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        let unit = rng.choice(0..self.units());
        let Some((start, rows, odds)) = unit.and_then(|unit| self.deep_prefix(unit, rng)) else {
            return Ok(Probe::default());
        };
        let began = Instant::now();
        let solutions = self.search(start, rows, backend, stop)? * self.weight();
        let scale = odds * self.units() as f64;
        Ok(Probe {
            count: scale * solutions as f64,
            seconds: scale * began.elapsed().as_secs_f64(),
            list_seconds: 0.0,
        })
    }

    fn spot_check(&self, unit: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool> {
        let Some((start, rows, _)) = self.deep_prefix(unit, rng) else { return Ok(true) };
        Ok(self.search(start, rows, backend, stop)? == start.completions(rows))
    }
}

/// One task a unit: they share nothing.
struct Searches<'a> {
    plan: &'a BitmaskPlan,
    units: Vec<usize>,
    backend: Backend,
}

impl Batch for Searches<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.units.iter().map(|&unit| Task { unit, cost: self.plan.cost(unit) }).collect()
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        let plan = self.plan;
        let (start, rows) = (plan.prefixes[self.units[task]].position, &plan.allowed[plan.depth..]);
        Ok(plan.weight() * plan.search(start, rows, self.backend, stop)?)
    }
}
