//! The mirror image of a solution is a solution, so half the search is enough: `array-loop` with
//! the first queen in the left half, and each solution followed by its image.

use super::Found;
use super::array_loop::search_from;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    search_from(n, 0..n / 2, stop, &mut |board| {
        found(board);
        // The empty board is its own image.
        if n > 0 {
            found(&board.iter().map(|column| n - 1 - column).collect::<Vec<_>>());
        }
    })?;
    // The mirror leaves the middle column in place, so this search meets both images by itself.
    if n % 2 == 1 {
        search_from(n, n / 2..n / 2 + 1, stop, found)?;
    }
    Ok(())
}
