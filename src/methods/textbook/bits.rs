//! The three flag arrays become three bit masks, which hold the attacked squares of the next row.
//! One expression then tests the whole row, and a shift carries the diagonals one row down.

use super::Found;
use crate::stop::{Stop, Work};

/// Bit c of `allowed[row]` says whether a queen may stand in column c. An open board has all n set.
pub fn search(allowed: &[u32], stop: &Stop, found: Found) -> Work<()> {
    fill(allowed, &mut Vec::new(), (0, 0, 0), stop, found)
}

fn fill(
    allowed: &[u32],
    board: &mut Vec<usize>,
    (columns, left, right): (u32, u32, u32),
    stop: &Stop,
    found: Found,
) -> Work<()> {
    stop.check()?;
    let row = board.len();
    if row == allowed.len() {
        found(board);
        return Ok(());
    }
    let mut free = allowed[row] & !(columns | left | right);
    while free != 0 {
        let queen = free & free.wrapping_neg(); // The lowest set bit.
        free ^= queen;
        board.push(queen.trailing_zeros() as usize);
        let below = (columns | queen, (left | queen) >> 1, (right | queen) << 1);
        fill(allowed, board, below, stop, found)?;
        board.pop();
    }
    Ok(())
}
