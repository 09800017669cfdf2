//! Tries every choice of n squares out of n², and tests a choice only when it is complete.

use super::Found;
use crate::stop::{Stop, Work};

pub fn search(n: usize, stop: &Stop, found: Found) -> Work<()> {
    let squares: Vec<_> = (0..n).flat_map(|row| (0..n).map(move |column| (row, column))).collect();
    choose(n, &squares, &mut Vec::new(), stop, found)
}

/// Completes `queens` from `squares` in every way.
fn choose(
    n: usize,
    squares: &[(usize, usize)],
    queens: &mut Vec<(usize, usize)>,
    stop: &Stop,
    found: Found,
) -> Work<()> {
    if queens.len() == n {
        if is_solution(queens) {
            found(&queens.iter().map(|&(_, column)| column).collect::<Vec<_>>());
        }
        return Ok(());
    }
    stop.check()?;
    for (index, &square) in squares.iter().enumerate() {
        queens.push(square);
        choose(n, &squares[index + 1..], queens, stop, found)?;
        queens.pop();
    }
    Ok(())
}

fn is_solution(queens: &[(usize, usize)]) -> bool {
    (0..queens.len()).all(|i| (0..i).all(|j| !attack(queens[i], queens[j])))
}

fn attack(a: (usize, usize), b: (usize, usize)) -> bool {
    a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
}
