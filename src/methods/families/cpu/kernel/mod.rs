//! One colour's counts, for one set of fixed columns and all sets of loose ones.
//!
//! The kernel numbers the lines of one parity from the top left, so that neighbouring squares lie
//! on neighbouring diagonals. A placement is two words: a bit for each of its sum diagonals, and one
//! for each of its difference diagonals.

mod bench;
mod ends;
mod grow;
mod last_rows;
mod level;
mod lists;
mod pairs;
mod queue;
mod route;
mod step;
mod tables;
#[cfg(test)]
mod tests;

pub use bench::Handful;
pub use ends::Ends;
pub use grow::{FillTables, Grow, KernelScratch};
pub use lists::Growth;
pub use route::Route;
pub use tables::{Dot, Table, Transpose, padded};

use crate::methods::halves::{Geometry, HalfSet, Parity};

/// The row sets that one vector of planes serves.
pub const PARTNERS: usize = 16;

/// Columns of one parity: bit j is the j-th of them from the left.
pub type Columns = u16;

/// The most rows or columns of both parities together, whose diagonals of one colour fit in a word.
pub const MOST_LINES: usize = 31;

/// The most columns of one parity. An index needs no check once it is taken modulo this.
const COLUMNS: usize = 16;

/// The sum words and the difference words of some placements.
pub type Placements<'a> = [&'a [u32]; 2];

pub fn columns(geometry: &Geometry, parity: Parity, set: HalfSet) -> Columns {
    set.bits().map(|bit| 1 << (geometry.lines[parity][bit] / 2)).sum()
}

/// The diagonals of a row's first square on columns of one parity. Each further one adds 1 to both.
#[derive(Clone, Copy, Default)]
pub struct Row([u32; 2]);

impl Row {
    /// Within a colour, r + c and c − r each have one parity, so halving them loses nothing.
    pub fn new(line: usize, columns: Parity) -> Self {
        let column = columns as usize;
        Row([(column + line) / 2, (column + 31 - line) / 2].map(|diagonal| diagonal as u32))
    }
}
