//! A row holds one queen, so one array is the whole board: `board[row] = column`. The new queen is
//! compared with each earlier one.

use super::Found;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    fill(&mut vec![0; n], 0, stop, found)
}

fn fill(board: &mut [usize], row: usize, stop: &Stop, found: Found) -> Work<()> {
    stop.check()?;
    if row == board.len() {
        found(board);
        return Ok(());
    }
    for column in 0..board.len() {
        if is_safe(board, row, column) {
            board[row] = column;
            fill(board, row + 1, stop, found)?;
        }
    }
    Ok(())
}

/// Two queens share a diagonal when they are as many columns apart as rows.
pub fn is_safe(board: &[usize], row: usize, column: usize) -> bool {
    (0..row).all(|above| board[above] != column && board[above].abs_diff(column) != row - above)
}
