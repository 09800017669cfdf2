//! The rules of the puzzle, with nothing shared with the library's searches.

use queens::{Board, Square};

/// Whether a queen in `column` of the next row is safe from the queens above.
fn is_safe(above: &[usize], column: usize) -> bool {
    let mut queens = above.iter().rev().zip(1..);
    queens.all(|(&other, rows_apart)| other != column && other.abs_diff(column) != rows_apart)
}

pub fn is_solution(columns: &[usize], size: usize) -> bool {
    let safe = |row: usize| columns[row] < size && is_safe(&columns[..row], columns[row]);
    columns.len() == size && (0..size).all(safe)
}

/// Every solution, in lexicographic order.
pub fn solutions(board: &Board) -> Vec<Vec<usize>> {
    let mut placements = vec![Vec::new()];
    for row in 0..board.size() {
        let allowed = |&column: &usize| {
            !board.blocked().any(|square| square == Square { row, column })
                && board.queens().all(|queen| queen.row != row || queen.column == column)
        };
        let columns: Vec<usize> = (0..board.size()).filter(allowed).collect();
        let mut longer = Vec::new();
        for above in &placements {
            let safe = columns.iter().filter(|&&column| is_safe(above, column));
            longer.extend(safe.map(|&column| [above, &[column][..]].concat()));
        }
        placements = longer;
    }
    placements
}

/// The eight rotations and reflections of a solution.
pub fn images(solution: &[usize]) -> Vec<Vec<usize>> {
    let mut images = vec![solution.to_vec()];
    // Transposing and turning upside down in turn pass through them all.
    for step in 0..7 {
        let last = &images[step];
        let row_of = |column| last.iter().position(|&other| other == column).unwrap();
        images.push(match step % 2 {
            0 => (0..last.len()).map(row_of).collect(),
            _ => last.iter().rev().copied().collect(),
        });
    }
    images
}
