//! Goes column by column, without recursion, and keeps a flag for each line that holds a queen.
//! `row - column` is constant along a diagonal and `row + column` along an anti-diagonal, so a
//! square is tested in three look-ups, however many queens there are.

use super::Found;
use crate::stop::{Stop, Work};

struct Taken {
    n: usize,
    rows: Vec<bool>,
    diagonals: Vec<bool>,
    anti_diagonals: Vec<bool>,
}

impl Taken {
    fn is_safe(&self, row: usize, column: usize) -> bool {
        !self.rows[row]
            && !self.diagonals[self.n + row - column]
            && !self.anti_diagonals[row + column]
    }

    fn set(&mut self, row: usize, column: usize, taken: bool) {
        self.rows[row] = taken;
        self.diagonals[self.n + row - column] = taken;
        self.anti_diagonals[row + column] = taken;
    }
}

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    let (diagonals, anti_diagonals) = (vec![false; 2 * n], vec![false; 2 * n]);
    let mut taken = Taken { n, rows: vec![false; n], diagonals, anti_diagonals };
    let (mut row_of, mut column_of) = (vec![0; n], vec![0; n]);
    let (mut column, mut next) = (0, 0);
    loop {
        stop.check()?;
        if column == n {
            found(&column_of);
        } else if let Some(row) = (next..n).find(|&row| taken.is_safe(row, column)) {
            (row_of[column], column_of[row]) = (row, column);
            taken.set(row, column, true);
            (column, next) = (column + 1, 0);
            continue;
        }
        if column == 0 {
            return Ok(());
        }
        column -= 1;
        taken.set(row_of[column], column, false);
        next = row_of[column] + 1;
    }
}
