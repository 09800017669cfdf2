//! The array and the test of `array`, without recursion. The array is its own stack: after a step
//! back, `board[row] + 1` is the next column to try.

use std::ops::Range;

use super::Found;
use super::array::is_safe;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    search_from(n, 0..n, stop, found)
}

/// Finds the solutions whose first queen is in one of the columns `first`.
pub fn search_from(n: usize, first: Range<usize>, stop: &Stop, found: Found) -> Work<()> {
    let mut board = vec![0; n];
    let (mut row, mut next) = (0, first.start);
    loop {
        stop.check()?;
        if row == n {
            found(&board);
        } else {
            let end = if row == 0 { first.end } else { n };
            if let Some(column) = (next..end).find(|&column| is_safe(&board, row, column)) {
                board[row] = column;
                (row, next) = (row + 1, 0);
                continue;
            }
        }
        if row == 0 {
            return Ok(());
        }
        row -= 1;
        next = board[row] + 1;
    }
}
