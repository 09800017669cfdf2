//! Plan 1 of `bitmask`.
//!
//! Mirroring a solution left to right gives another, so on an open board the first queen stays in
//! the left half and counts twice. The middle column of an odd board is its own mirror image, and
//! there the second queen stays in the left half instead.
//!
//! Each placement of the first two rows is a *branch*. Up to n = 16 a branch is a unit and one
//! rayon task. Larger boards need more and shorter tasks, so their units are placements of more
//! rows, and a branch is the sum of its units.

use super::{Position, Searches};
use crate::Board;
use crate::board::{bits, low_bits};
use crate::plan::UnitId;

/// A placement of the first two rows, and the solutions that start with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The columns of the two queens, counted from 0.
    pub columns: [usize; 2],
    /// The number of solutions.
    pub solutions: u128,
}

/// The units: each placement of the first rows, in lexicographic order.
pub(crate) struct Prefixes {
    allowed: Vec<u32>,
    /// How many rows each prefix fills.
    pub depth: usize,
    prefixes: Vec<Prefix>,
    /// Whether each prefix stands for its mirror image too.
    halved: bool,
}

#[derive(Clone, Copy, Default)]
struct Prefix {
    position: Position,
    /// The columns of the first two queens.
    branch: [u8; 2],
}

/// Prefixes get deeper until there are this many.
fn least_units(size: usize) -> usize {
    match size {
        0..=16 => 0,
        17 => 1_000,
        18..=24 => 10_000,
        _ => 100_000,
    }
}

impl Prefixes {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let mut plan = Prefixes {
            allowed: board.allowed(),
            depth: 0,
            prefixes: vec![Prefix::default()],
            halved: board.is_open() && size >= 2,
        };
        while plan.depth < size && (plan.depth < 2 || plan.prefixes.len() < least_units(size)) {
            plan.prefixes = plan.prefixes.iter().flat_map(|&prefix| plan.extend(prefix)).collect();
            plan.depth += 1;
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
}

impl Searches for Prefixes {
    fn len(&self) -> usize {
        self.prefixes.len()
    }

    fn start(&self, UnitId(unit): UnitId) -> (Position, &[u32]) {
        (self.prefixes[unit].position, &self.allowed[self.depth..])
    }

    fn weight(&self) -> u128 {
        if self.halved { 2 } else { 1 }
    }
}
