//! Backtracking that fills the most constrained row first.
//!
//! On a sparse board most prefixes are doomed by a row or a column far below, which the search by
//! rows finds only on getting there. Here every row's free squares are kept up to date. A step
//! costs many times more, but dead ends show at once, and the tree branches as little as it can.

use fastrand::Rng;

use crate::board::{bits, low_bits};
use crate::simd::{Kernel, Vectors};
use crate::stop::{Stop, Work};

/// `DISTANCES[31 - row + other]` is the distance between two rows.
const DISTANCES: [u32; 63] = {
    let (mut distances, mut index) = ([0; 63], 0);
    while index < 63 {
        distances[index] = (index as u32).abs_diff(31);
        index += 1;
    }
    distances
};

/// A partly filled board. Its loops have a fixed length and no branch, so they compile to vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// The free squares of each row. A filled row has none.
    free: [u32; 32],
    /// The rows and the columns that lack a queen.
    rows: u32,
    columns: u32,
    middle: usize,
}

impl Grid {
    /// Rows with these `free` squares, which must between them take each of `columns`.
    pub fn new(free: impl Iterator<Item = u32>, columns: u32) -> Grid {
        let height = columns.count_ones() as usize;
        let mut grid = Grid { free: [0; 32], rows: low_bits(height), columns, middle: height / 2 };
        for (entry, free) in grid.free.iter_mut().zip(free) {
            *entry = free;
        }
        grid
    }

    /// A board with no queen yet, given each row's allowed squares.
    pub fn empty(allowed: &[u32]) -> Grid {
        Grid::new(allowed.iter().copied(), low_bits(allowed.len()))
    }

    /// The free squares of `row`.
    #[inline(always)]
    pub fn free(&self, row: usize) -> u32 {
        self.free[row]
    }

    /// The grid with a queen on a free square.
    #[inline(always)]
    pub fn place(&self, row: usize, column: usize) -> Grid {
        let queen = 1u32 << column;
        let mut free = self.free;
        for (free, &distance) in free.iter_mut().zip(distances_from(row)) {
            let attacked = queen | queen << distance | queen >> distance;
            *free &= if distance == 0 { 0 } else { !attacked };
        }
        Grid { free, rows: self.rows ^ 1 << row, columns: self.columns ^ queen, ..*self }
    }

    /// The row to fill next and the squares to try in it: none if some column has no free square.
    /// Among equally tight rows the central one goes first, since its queen attacks the most.
    #[inline(always)]
    pub fn tightest(&self) -> (usize, u32) {
        let (mut least, mut covered) = (u32::MAX, 0);
        for ((row, &free), &distance) in (0..32).zip(&self.free).zip(distances_from(self.middle)) {
            let filled = !self.rows >> row & 1;
            least = least.min(filled << 16 | free.count_ones() << 10 | distance << 5 | row);
            covered |= free;
        }
        let row = least as usize % 32;
        (row, if covered == self.columns { self.free[row] } else { 0 })
    }

    /// Puts a random queen on the tightest row, `depth` times. Returns the grid reached and the
    /// inverse of its probability, or nothing at a dead end.
    pub fn descend(self, depth: usize, rng: &mut Rng) -> Option<(Grid, f64)> {
        (0..depth).try_fold((self, 1.0), |(grid, odds), _| {
            let (row, squares) = grid.tightest();
            let choices = squares.count_ones() as usize;
            let column = bits(squares).nth(rng.usize(..choices.max(1)))?;
            Some((grid.place(row, column), odds * choices as f64))
        })
    }

    /// The ways to fill the other rows, counted no further than `enough`.
    #[inline(always)]
    pub fn completions(self, enough: u128, stop: &Stop) -> Work<u128> {
        if self.rows == 0 {
            return Ok(1);
        }
        // Each entry is a grid, its tightest row, and the squares still to try there: at least one.
        let (row, squares) = self.tightest();
        let mut stack = [(self, row, squares); 32];
        let (mut height, mut solutions) = (usize::from(squares != 0), 0);
        while height > 0 && solutions < enough {
            stop.check()?;
            let (parent, row, untried) = &mut stack[height - 1];
            let grid = parent.place(*row, untried.trailing_zeros() as usize);
            *untried &= *untried - 1;
            height -= usize::from(*untried == 0);
            solutions += u128::from(grid.rows == 0);

            let (row, squares) = grid.tightest();
            stack[height] = (grid, row, squares);
            height += usize::from(squares != 0);
        }
        Ok(solutions)
    }
}

#[inline(always)]
fn distances_from(row: usize) -> &'static [u32] {
    &DISTANCES[31 - row..][..32]
}

/// [`Grid::completions`], compiled for a back end.
pub(crate) struct TightestFirst<'a> {
    pub grid: Grid,
    pub enough: u128,
    pub stop: &'a Stop,
}

impl Kernel for TightestFirst<'_> {
    type Output = Work<u128>;

    #[inline(always)]
    fn run<V: Vectors>(self, _: V) -> Work<u128> {
        self.grid.completions(self.enough, self.stop)
    }
}
