//! A partly filled board, as the three masks that its next row needs.

use fastrand::Rng;

use super::grid::Grid;
use crate::board::{bits, low_bits};
use crate::stop::{Stop, Work};

/// The squares of the next row that the queens above attack, along each kind of line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    pub columns: u32,
    pub left: u32,
    pub right: u32,
}

impl Position {
    /// The squares among `allowed` that no queen attacks.
    pub fn free(self, allowed: u32) -> u32 {
        allowed & !(self.columns | self.left | self.right)
    }

    /// The position one row further down, with a queen in `column` of this row.
    pub fn place(self, column: usize) -> Position {
        let queen = 1 << column;
        Position {
            columns: self.columns | queen,
            left: (self.left | queen) >> 1,
            right: (self.right | queen) << 1,
        }
    }

    /// The free squares of the remaining `rows`, each given as its allowed squares.
    pub fn free_below(self, rows: &[u32]) -> impl Iterator<Item = u32> {
        rows.iter().zip(0..).map(move |(&allowed, down): (&u32, u32)| {
            Position { left: self.left >> down, right: self.right << down, ..self }.free(allowed)
        })
    }

    /// The same as a grid, on a board of `size`.
    pub fn grid(self, rows: &[u32], size: usize) -> Grid {
        Grid::new(self.free_below(rows), low_bits(size) & !self.columns)
    }

    /// The ways to fill `rows`, by plain recursion.
    pub fn completions(self, rows: &[u32], stop: &Stop) -> Work<u128> {
        let Some((&allowed, below)) = rows.split_first() else { return Ok(1) };
        stop.check()?;
        bits(self.free(allowed)).map(|column| self.place(column).completions(below, stop)).sum()
    }

    /// Fills `rows` with random queens. Returns the position reached and the inverse of its
    /// probability, or nothing at a dead end.
    pub fn descend(self, rows: &[u32], rng: &mut Rng) -> Option<(Position, f64)> {
        rows.iter().try_fold((self, 1.0), |(position, odds), &allowed| {
            let free = position.free(allowed);
            let choices = free.count_ones() as usize;
            let column = bits(free).nth(rng.usize(..choices.max(1)))?;
            Some((position.place(column), odds * choices as f64))
        })
    }
}
