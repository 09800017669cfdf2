//! Plan 2 of `bitmask`, for restricted boards that are soon counted.
//!
//! A *piece* is the board with more queens fixed. Pieces are split in the order in which they were
//! made, each on its row with the fewest squares. That branches least, and a piece with a row that
//! has no square left is dropped at once, so planning takes a few thousand steps at most.

use std::collections::VecDeque;

use super::{Position, Searches};
use crate::Board;
use crate::board::bits;
use crate::plan::UnitId;

/// Splitting ends when there are this many pieces.
const LEAST_UNITS: usize = 512;

/// The units, each as the allowed squares of all rows.
pub(crate) struct Pieces(Vec<Vec<u32>>);

impl Pieces {
    pub fn new(board: &Board) -> Self {
        // Each piece comes with the mask of the rows on which it was split.
        let mut pieces = VecDeque::from([(board.allowed(), 0u32)]);
        while pieces.len() < LEAST_UNITS
            && let Some((allowed, split)) = pieces.front()
            && let rows = (0..board.size()).filter(|row| split >> row & 1 == 0)
            && let Some(row) = rows.min_by_key(|&row| allowed[row].count_ones())
        {
            let parts = bits(allowed[row]).map(|column| with_queen(allowed, row, column));
            let parts = parts.filter(|part| !part.contains(&0));
            pieces.extend(Vec::from_iter(parts.map(|part| (part, split | 1 << row))));
            pieces.pop_front();
        }
        Pieces(pieces.into_iter().map(|(allowed, _)| allowed).collect())
    }
}

fn with_queen(allowed: &[u32], row: usize, column: usize) -> Vec<u32> {
    let queen = 1 << column;
    let left = |(other, allowed): (usize, &u32)| match other.abs_diff(row) {
        0 => queen,
        distance => allowed & !(queen | queen << distance | queen >> distance),
    };
    allowed.iter().enumerate().map(left).collect()
}

impl Searches for Pieces {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn start(&self, UnitId(unit): UnitId) -> (Position, &[u32]) {
        (Position::default(), &self.0[unit])
    }
}
