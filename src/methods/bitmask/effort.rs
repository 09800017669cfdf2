//! How much work backtracking has with a board, from a sample of each level of its search tree. A
//! level has as many nodes as the one above, times the mean number of children in that one's sample.
//!
//! `auto` and the choice of plan depend on this, so it uses only integers, and nothing random.

use super::grid::Grid;
use crate::board::bits;

/// The most nodes in a level's sample. A prime, so that it falls in step with no pattern of rows.
const SAMPLE: usize = 251;
/// A step of the tightest-first search takes as long as this many of the search by rows.
const TIGHTEST_FIRST_STEP: u128 = 16;

/// The order in which a search fills the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    ByRows,
    TightestFirst,
}

/// The cheaper order for some boards whose first `depth` rows are filled by rows in any case, and
/// its work in steps of the search by rows.
pub(crate) fn cheaper_order(boards: &[&[u32]], depth: usize) -> (u128, Order) {
    let all = |by_rows| boards.iter().map(|allowed| nodes(allowed, by_rows)).sum::<u128>();
    (all(usize::MAX), Order::ByRows).min((TIGHTEST_FIRST_STEP * all(depth), Order::TightestFirst))
}

/// How many of the `height` rows of `grid` can be filled in `order`, so that each node there still
/// has `steps` of work below it on average.
pub(super) fn depth_leaving(steps: u128, grid: Grid, height: usize, order: Order) -> usize {
    let (by_rows, step) = match order {
        Order::ByRows => (height, 1),
        Order::TightestFirst => (0, TIGHTEST_FIRST_STEP),
    };
    let levels = levels(grid, height, by_rows);
    let most_nodes = step * levels.iter().sum::<u128>() / steps;
    levels.into_iter().take_while(|&nodes| nodes.max(1) <= most_nodes).count()
}

fn nodes(allowed: &[u32], by_rows: usize) -> u128 {
    levels(Grid::empty(allowed), allowed.len(), by_rows).into_iter().sum()
}

/// The nodes on each level of the tree that fills `by_rows` rows from the top, and then the tightest
/// first. A level has at most 32! nodes, which leaves 10 bits for the products here.
fn levels(grid: Grid, height: usize, by_rows: usize) -> Vec<u128> {
    let mut sample = vec![grid];
    let (mut level, mut levels) = (1, Vec::new());
    for depth in 0..height {
        let mut children = Vec::new();
        for grid in &sample {
            let (row, squares) =
                if depth < by_rows { (depth, grid.free(depth)) } else { grid.tightest() };
            children.extend(bits(squares).map(|column| (grid, row, column)));
        }
        if children.is_empty() {
            break;
        }
        level = level * children.len() as u128 / sample.len() as u128;
        levels.push(level);
        let size = children.len().min(SAMPLE);
        let evenly_spaced = (0..size).map(|k| children[(2 * k + 1) * children.len() / (2 * size)]);
        sample = evenly_spaced.map(|(grid, row, column)| grid.place(row, column)).collect();
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn the_estimate_is_close_to_the_true_size_of_the_tree() {
        // The safe placements of the first k rows, summed over k from 1 to n.
        for (size, exact) in [(4, 16), (8, 2_056), (12, 856_188), (16, 1_141_190_302)] {
            let estimate = nodes(&Board::new(size).unwrap().allowed(), size);
            assert!(estimate.abs_diff(exact) <= exact / 4, "{estimate} nodes at n = {size}");
        }
    }
}
