//! Keeps for each square the number of queens that attack it. Placing a queen adds one to each
//! square that it attacks below, and removing it subtracts. A square is safe at zero.

use super::Found;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    fill(&mut vec![vec![0; n]; n], &mut Vec::new(), stop, found)
}

fn fill(attacks: &mut [Vec<i32>], queens: &mut Vec<usize>, stop: &Stop, found: Found) -> Work<()> {
    stop.check()?;
    let (n, row) = (attacks.len(), queens.len());
    if row == n {
        found(queens);
        return Ok(());
    }
    for column in 0..n {
        if attacks[row][column] == 0 {
            queens.push(column);
            mark(attacks, row, column, 1);
            fill(attacks, queens, stop, found)?;
            mark(attacks, row, column, -1);
            queens.pop();
        }
    }
    Ok(())
}

fn mark(attacks: &mut [Vec<i32>], row: usize, column: usize, change: i32) {
    let n = attacks.len();
    for distance in 1..n - row {
        let below = &mut attacks[row + distance];
        below[column] += change;
        if column >= distance {
            below[column - distance] += change;
        }
        if column + distance < n {
            below[column + distance] += change;
        }
    }
}
