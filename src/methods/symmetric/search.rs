//! Backtracking that places a queen together with its images under a turn.
//!
//! The rows are filled from the centre downwards, since central queens attack the most. The images
//! fill the upper half. The mirror image of a symmetric solution is another, so the first row below
//! the centre keeps its queen in the left half and counts twice.

use super::Symmetry;
use crate::Square;
use crate::board::{bits, low_bits};
use crate::methods::plain::Plain;
use crate::plan::Plan;
use crate::run::cpu::Workload;
use crate::stop::{Stop, Work};

/// The lines that some queens hold.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u32,
    columns: u32,
    /// Bit 31 + column − row.
    diagonals: u64,
    /// Bit column + row.
    anti_diagonals: u64,
}

impl Lines {
    fn through(Square { row, column }: Square) -> Lines {
        Lines {
            rows: 1 << row,
            columns: 1 << column,
            diagonals: 1 << (31 + column - row),
            anti_diagonals: 1 << (column + row),
        }
    }

    fn with(self, other: Lines) -> Lines {
        Lines {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            diagonals: self.diagonals | other.diagonals,
            anti_diagonals: self.anti_diagonals | other.anti_diagonals,
        }
    }

    /// The attacked squares of a row that holds no queen.
    fn attacked(self, row: usize) -> u32 {
        self.columns | (self.diagonals >> (31 - row) | self.anti_diagonals >> row) as u32
    }
}

struct Search {
    lower_rows: u32,
    /// For each row, the squares that attack none of their own images.
    allowed: [u32; 32],
    /// For each square, the lines of it and its images.
    orbits: [[Lines; 32]; 32],
}

impl Search {
    fn new(symmetry: Symmetry, size: usize) -> Search {
        let mut search = Search {
            lower_rows: low_bits(size) & !low_bits(size / 2),
            allowed: [0; 32],
            orbits: Default::default(),
        };
        for row in bits(search.lower_rows) {
            for column in 0..if row == size.div_ceil(2) { size / 2 } else { size } {
                let images = symmetry.orbit(Square { row, column }, size);
                if images.iter().all(|a| images.iter().all(|&b| !a.attacks(b))) {
                    search.allowed[row] |= 1 << column;
                    search.orbits[row][column] =
                        images.into_iter().map(Lines::through).fold(Lines::default(), Lines::with);
                }
            }
        }
        search
    }

    /// The ways to fill one more row, or nothing if all are full. The lines taken are symmetric, so
    /// the images of a safe square are safe.
    fn children(&self, taken: Lines) -> Option<impl Iterator<Item = Lines>> {
        let row = bits(self.lower_rows & !taken.rows).next()?;
        let free = self.allowed[row] & !taken.attacked(row);
        Some(bits(free).map(move |column| taken.with(self.orbits[row][column])))
    }

    fn completions(&self, taken: Lines, stop: &Stop) -> Work<u128> {
        stop.check()?;
        let Some(children) = self.children(taken) else { return Ok(1) };
        let mut solutions = 0;
        for child in children {
            solutions += self.completions(child, stop)?;
        }
        Ok(solutions)
    }
}

/// The units are the placements of the first few orbits. Journals freeze them.
pub(crate) fn workload(symmetry: Symmetry, size: usize) -> impl Plan + Workload {
    let search = Search::new(symmetry, size);
    let mut prefixes = vec![Lines::default()];
    // The costs are fits to measured runs.
    let (depth, seconds) = match symmetry {
        Symmetry::HalfTurn => (size / 7, 0.5 * 3.2f64.powi(size as i32 - 24)),
        Symmetry::QuarterTurn => (size / 12, 0.1 * 1.9f64.powi(size as i32 - 32)),
    };
    for _ in 0..depth {
        prefixes = prefixes.iter().filter_map(|&taken| search.children(taken)).flatten().collect();
    }
    let weight = if size < 2 { 1 } else { 2 };
    Plain::new(prefixes.len(), seconds, move |unit, stop| {
        Ok(weight * search.completions(prefixes[unit.0], stop)?)
    })
}
