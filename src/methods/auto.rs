//! The choice among the fast methods.
//!
//! Backtracking pays for the nodes of its tree, which dwindle as squares are blocked. The colour
//! split pays at least for its table entries, one for each pair of a row set and a column set, and
//! those go only when a whole line loses a colour.
//!
//! Shards on different machines must agree on the method, so the choice uses only the board and
//! integers.

use super::definition::{Definition, Kind};
use super::{bitmask, colour_split, families};
use crate::board::bits;
use crate::{Board, Method};

pub(super) const METHOD: Definition = Definition {
    name: "auto",
    summary: "the fastest method for the board",
    max_size: Board::MAX_SIZE,
    takes_restricted: true,
    kind: Kind::Auto,
};

/// Below this size the colour split's set-up takes longer than backtracking does.
const COLOUR_SPLIT_PAYS_FROM: usize = 14;

/// Below this size the lists of families are too short to fill their vectors. From it on they win,
/// with AVX2 and with AVX-512.
const FAMILIES_PAY_FROM: usize = 22;

/// Where the methods are level, a table entry takes as long as this many steps of backtracking.
const ENTRY_STEPS: u128 = 3;
/// The colour split's set-up, in steps of backtracking.
const SET_UP_STEPS: u128 = 3_000_000;

pub(super) fn choose(board: &Board) -> Method {
    if board.is_open() && (FAMILIES_PAY_FROM..=families::METHOD.max_size).contains(&board.size()) {
        return Method::Families;
    }
    let split_is_faster = || {
        let split = SET_UP_STEPS + ENTRY_STEPS * table_entries(&board.allowed());
        split < bitmask::steps(board)
    };
    let in_range = (COLOUR_SPLIT_PAYS_FROM..=colour_split::METHOD.max_size).contains(&board.size());
    if in_range && (board.is_open() || split_is_faster()) {
        Method::ColourSplit
    } else {
        Method::Bitmask
    }
}

/// The pairs of black's rows and black's columns that leave each line a square of its colour.
fn table_entries(rows: &[u32]) -> u128 {
    let mut columns = vec![0; rows.len()];
    for (row, &allowed) in rows.iter().enumerate() {
        bits(allowed).for_each(|column| columns[column] |= 1 << row);
    }
    // With k black queens on odd lines, there are k on even lines, or k + 1 on an odd board.
    let line_sets = |lines: &[u32]| {
        let even = half_sets(lines, 0).into_iter().skip(lines.len() % 2);
        even.zip(half_sets(lines, 1)).map(|(even, odd)| even * odd)
    };
    line_sets(rows).zip(line_sets(&columns)).map(|(rows, columns)| rows * columns).sum()
}

/// For each k, the ways to give black k of the lines of one parity, and white the others.
fn half_sets(lines: &[u32], parity: usize) -> Vec<u128> {
    let black_squares = 0x5555_5555 << parity;
    let mut ways = vec![1];
    for &allowed in lines.iter().skip(parity).step_by(2) {
        let [black, white] = [black_squares, !black_squares].map(|squares| allowed & squares != 0);
        let mut next = vec![0; ways.len() + 1];
        for (k, ways) in ways.into_iter().enumerate() {
            next[k] += ways * u128::from(white);
            next[k + 1] += ways * u128::from(black);
        }
        ways = next;
    }
    ways
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    fn board(size: usize, mut blocked: impl FnMut(Square) -> bool) -> Board {
        let squares = (0..size * size).map(|at| Square::new(at / size, at % size));
        let mut blocked = squares.filter(|&square| blocked(square));
        blocked.try_fold(Board::new(size).unwrap(), Board::with_blocked).unwrap()
    }

    #[test]
    fn an_open_board_has_an_entry_for_every_pair_of_sets() {
        let entries = |size| table_entries(&Board::new(size).unwrap().allowed());
        // Σ C(4, k)⁴, and Σ (C(3, k + 1) C(2, k))².
        assert_eq!(entries(8), 1 + 256 + 1296 + 256 + 1);
        assert_eq!(entries(5), 9 + 36 + 1);
    }

    /// Shards that were begun with `auto` on different days must agree.
    #[test]
    fn an_open_board_goes_by_its_size() {
        use Method::{Bitmask, ColourSplit, Families};
        let choices = [13, 14, 21, 22, 30, 31].map(|size| choose(&Board::new(size).unwrap()));
        assert_eq!(choices, [Bitmask, ColourSplit, ColourSplit, Families, Families, Bitmask]);
        assert_eq!(choose(&board(25, |square| square == Square::new(0, 0))), ColourSplit);
    }

    #[test]
    fn a_single_row_set_goes_to_the_colour_split() {
        for size in 22..=colour_split::METHOD.max_size {
            let row_set =
                board(size, |Square { row, column }| (row + column + row / 2 + size / 2) % 2 == 1);
            assert!(table_entries(&row_set.allowed()) > 0);
            assert_eq!(choose(&row_set), Method::ColourSplit, "n = {size}");
        }
    }

    #[test]
    fn the_choice_follows_the_squares_that_are_left() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut choice = |size, percent| choose(&board(size, |_| rng.u8(..100) < percent));
        assert_eq!([choice(20, 10), choice(28, 5)], [Method::ColourSplit; 2]);
        assert_eq!([choice(20, 50), choice(28, 75), choice(32, 5)], [Method::Bitmask; 3]);

        let one_queen = Board::new(20).unwrap().with_queen(Square::new(0, 9)).unwrap();
        assert_eq!(choose(&one_queen), Method::ColourSplit);
    }
}
