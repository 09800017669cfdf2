//! The column-by-column search, one step at a time.

use queens::Square;

/// A line along which one queen attacks a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Row,
    /// From the top left to the bottom right.
    Diagonal,
    AntiDiagonal,
}

/// A square that was tried and refused.
pub struct Rejection {
    pub row: usize,
    pub line: Line,
    pub attacker: Square,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A queen goes into the column, in this row.
    Place(usize),
    /// The column's queen moves on, between these rows.
    Move(usize, usize),
    /// The column has no safe square.
    DeadEnd,
    /// The column's queen, in this row, has no safe square left, and is taken off.
    Back(usize),
}

pub struct Step {
    pub column: usize,
    pub event: Event,
    pub rejections: Vec<Rejection>,
    /// The row of each column's queen, after the step.
    pub queens: Vec<usize>,
}

/// The steps of the whole search. It ends when the first queen is taken off.
pub struct Walk {
    size: usize,
    queens: Vec<usize>,
    /// Whether the last queen must move before the search can go on.
    stuck: bool,
}

impl Walk {
    pub fn new(size: usize) -> Walk {
        Walk { size, queens: Vec::new(), stuck: size == 0 }
    }
}

impl Iterator for Walk {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let lifted = if self.stuck { Some(self.queens.pop()?) } else { None };
        let column = self.queens.len();
        let first = lifted.map_or(0, |row| row + 1);
        let rejections: Vec<Rejection> = (first..self.size)
            .map_while(|row| attack(&self.queens, Square { row, column }))
            .collect();
        let safe = Some(first + rejections.len()).filter(|&row| row < self.size);
        let event = match (lifted, safe) {
            (None, Some(row)) => Event::Place(row),
            (Some(from), Some(to)) => Event::Move(from, to),
            (None, None) => Event::DeadEnd,
            (Some(row), None) => Event::Back(row),
        };
        self.queens.extend(safe);
        self.stuck = safe.is_none() || self.queens.len() == self.size;
        Some(Step { column, event, rejections, queens: self.queens.clone() })
    }
}

/// The first of `queens` that attacks `square`, which lies to the right of them all.
pub fn attack(queens: &[usize], square: Square) -> Option<Rejection> {
    queens.iter().enumerate().find_map(|(column, &row)| {
        let line = if row == square.row {
            Line::Row
        } else if row + square.column == square.row + column {
            Line::Diagonal
        } else if row + column == square.row + square.column {
            Line::AntiDiagonal
        } else {
            return None;
        };
        Some(Rejection { row: square.row, line, attacker: Square { row, column } })
    })
}

/// The nodes on each level of the search tree: the safe placements of the first k columns.
pub fn levels(size: usize) -> Vec<u64> {
    fn visit(levels: &mut [u64], all: u32, (rows, up, down): (u32, u32, u32)) {
        let [level, below @ ..] = levels else { return };
        *level += 1;
        let mut free = all & !(rows | up | down);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            visit(below, all, (rows | queen, (up | queen) >> 1, (down | queen) << 1));
        }
    }
    let mut levels = vec![0; size + 1];
    visit(&mut levels, (1 << size) - 1, (0, 0, 0));
    levels
}
