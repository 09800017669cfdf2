//! What a class is expected to cost in time and memory, and which join suits it.
//!
//! Nothing here affects a unit's value, so it may be tuned within the limits noted.

use super::SUFFIX;
use super::plan::class::Class;
use super::plan::symmetry::Symmetry;
use crate::methods::halves::{Black, Colour, Even, Geometry, Odd, Parity, Quarter, White};

/// The heavier colour is joined sparsely when its extra queens are at least this share of the board's
/// size. The two joins then take about as long. The dense join needs quarters of at most nine
/// queens, so it must not be raised.
const SPARSE_EXCESS: f64 = 0.3;

/// The measured time of a table entry, over the geometric mean of the lengths of its two lists.
const DENSE_SECONDS: f64 = 6.5e-11;
const SPARSE_SECONDS: f64 = 4e-11;
/// The time of an entry even if its lists are empty.
const LEAST_SECONDS: f64 = 2e-10;

/// Covers the error of [`placements`], and the lanes' unequal lengths.
const MARGIN: f64 = 1.3;

pub struct Model {
    /// The colour with more queens, and how many more it has.
    pub heavier: Colour,
    pub excess: usize,
    /// Whether that colour takes the sparse join, which needs no shared lists.
    pub sparse: bool,
    /// By colour and parity of columns: a quarter's queens, and its placements on one column set,
    /// for the half set that has the most.
    pub queens: [[usize; 2]; 2],
    pub placements: [[f64; 2]; 2],
    /// The time of one entry of both colours.
    pub entry_seconds: f64,
}

impl Model {
    pub fn new(geometry: &Geometry, symmetry: &Symmetry, class: &Class) -> Self {
        let white = [Even, Odd].map(|parity| geometry.width(parity) - class.black[parity]);
        let queens = [class.black, white];
        let [in_black, in_white] = queens.map(|[even, odd]| even + odd);
        let heavier = if in_black > in_white { Black } else { White };
        let excess = in_black.abs_diff(in_white);
        let unequal = excess as f64 >= SPARSE_EXCESS * geometry.size as f64;
        let sparse = unequal && queens[heavier][Odd] >= SUFFIX;

        let most = |colour: Colour, columns: Parity| {
            // Half sets differ by tens of percent, so a few of them will do.
            let halves = &class.rows[colour.across(columns)];
            let sample = halves.iter().step_by(halves.len().div_ceil(16));
            let quarters = sample.map(|half| geometry.quarter(colour, columns, half.set));
            let most = quarters.map(|quarter| placements(&quarter)).fold(0.0, f64::max);
            // Symmetry drops column sets with their placements. A restricted board has fewer
            // column sets because its placements are on those alone.
            match symmetry {
                Symmetry::None => most / class.columns[columns].len() as f64,
                _ => most / choose(geometry.width(columns), queens[colour][columns]),
            }
        };
        let placements = [Black, White].map(|colour| [most(colour, Even), most(colour, Odd)]);
        let seconds = |colour: Colour| {
            let scale = if sparse && colour == heavier { SPARSE_SECONDS } else { DENSE_SECONDS };
            LEAST_SECONDS + scale * (placements[colour][Even] * placements[colour][Odd]).sqrt()
        };
        let entry_seconds = seconds(Black) + seconds(White);
        Model { heavier, excess, sparse, queens, placements, entry_seconds }
    }

    /// The colours that take the dense join.
    pub fn dense_colours(&self) -> impl Iterator<Item = Colour> + use<> {
        [!self.heavier, self.heavier].into_iter().take(if self.sparse { 1 } else { 2 })
    }

    /// The most that a quarter's list takes for `slots` column sets.
    pub fn list_bytes(&self, colour: Colour, columns: Parity, slots: usize) -> f64 {
        let placements = MARGIN * self.placements[colour][columns];
        if columns == Even {
            // Each lane has its end and its padding.
            return slots as f64 * (8.0 * placements + 72.0);
        }
        // A code for each suffix and at most one for each run. Nodes do not depend on the slots.
        let prefix = self.queens[colour][Odd].saturating_sub(SUFFIX);
        let width = self.queens[Black][Odd] + self.queens[White][Odd];
        let nodes: f64 = (0..prefix).map(|row| (width - row) as f64).product();
        slots as f64 * 4.0 * placements + 128.0 * nodes + 4096.0
    }
}

/// About how many placements a quarter has: its ways to choose distinct columns, times the chance
/// that no two queens share a diagonal, taking the pairs of rows as independent.
fn placements(quarter: &Quarter) -> f64 {
    let (width, mut placements) = (quarter.width as f64, 1.0);
    for (index, row) in quarter.rows.iter().enumerate() {
        placements *= row.allowed.len() as f64 * (1.0 - index as f64 / width);
        for other in &quarter.rows[..index] {
            // The squares that a fixed queen attacks are already not allowed.
            if row.allowed.len().min(other.allowed.len()) > 1 {
                let apart = (row.line.abs_diff(other.line) / 2) as f64;
                placements *= 1.0 - 2.0 * (width - apart).max(0.0) / (width * (width - 1.0));
            }
        }
    }
    placements
}

fn choose(all: usize, some: usize) -> f64 {
    (0..some).map(|taken| (all - taken) as f64 / (taken + 1) as f64).product()
}
