//! Fills a two-dimensional board by rows. A square is safe if a scan of its column and of both
//! diagonals above it finds no queen.

use super::Found;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    fill(&mut vec![vec![false; n]; n], 0, stop, found)
}

fn fill(board: &mut [Vec<bool>], row: usize, stop: &Stop, found: Found) -> Work<()> {
    stop.check()?;
    let n = board.len();
    if row == n {
        let columns = board.iter().filter_map(|row| row.iter().position(|&queen| queen));
        found(&columns.collect::<Vec<_>>());
        return Ok(());
    }
    for column in 0..n {
        if is_safe(board, row, column) {
            board[row][column] = true;
            fill(board, row + 1, stop, found)?;
            board[row][column] = false;
        }
    }
    Ok(())
}

fn is_safe(board: &[Vec<bool>], row: usize, column: usize) -> bool {
    let n = board.len();
    let above = || (0..row).rev();
    above().all(|r| !board[r][column])
        && above().zip((0..column).rev()).all(|(r, c)| !board[r][c])
        && above().zip(column + 1..n).all(|(r, c)| !board[r][c])
}
