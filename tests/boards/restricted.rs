use fastrand::Rng;
use queens::{Board, Counter, Method, Sampling, Simd, Square};

use crate::{assert_refused, count, list, oracle, output, outputs};

pub fn with_blocks(size: usize, mut blocked: impl FnMut(Square) -> bool) -> Board {
    let squares = (0..size * size).map(|at| Square::new(at / size, at % size));
    let mut blocked = squares.filter(|&square| blocked(square));
    blocked.try_fold(Board::new(size).unwrap(), Board::with_blocked).unwrap()
}

/// Larger boards get more blocks, to spare the oracle. Some rows lose a whole colour, which rules
/// out row sets, and the fixed queens may attack each other.
pub fn random_board(rng: &mut Rng) -> Board {
    let size = rng.usize(1..=14);
    let percent = rng.usize(..=20) + 6 * size.saturating_sub(9);
    let lost_colours: Vec<usize> = (0..size).map(|_| rng.usize(..10)).collect();
    let mut board = with_blocks(size, |Square { row, column }| {
        rng.usize(..100) < percent || (row + column) % 2 == lost_colours[row]
    });
    for _ in 0..rng.usize(..=4).saturating_sub(2) {
        let square = Square::new(rng.usize(..size), rng.usize(..size));
        board = board.clone().with_queen(square).unwrap_or(board);
    }
    board
}

#[test]
fn both_fast_methods_and_the_lists_agree_with_the_oracle_on_random_boards() {
    let (mut rng, mut solvable) = (Rng::with_seed(1850), 0);
    for _ in 0..300 {
        let board = random_board(&mut rng);
        let expected = oracle::solutions(&board);
        solvable += usize::from(!expected.is_empty());
        for method in [Method::Bitmask, Method::ColourSplit] {
            for simd in Simd::available() {
                let counter = Counter::new(board.clone()).method(method).simd(simd).threads(2);
                let solutions = counter.count().unwrap().solutions;
                assert_eq!(solutions, expected.len() as u128, "{method}, {simd}, {board:?}");
            }
        }
        assert_eq!(list(&board, Method::Auto), expected, "{board:?}");
        assert_eq!(list(&board, Method::Bits), expected, "{board:?}");
    }
    assert!(solvable > 100, "only {solvable} boards had a solution");
}

#[test]
fn a_large_sparse_board_is_counted_and_listed_alike() {
    for (size, percent) in [(28, 75), (32, 81)] {
        // Keeping the squares of one known solution open makes sure that there is one.
        let known = |row| knights_moves(size, row);
        let mut rng = Rng::with_seed(7);
        let board = with_blocks(size, |at| rng.u8(..100) < percent && at.column != known(at.row));

        let solutions = list(&board, Method::Auto);
        assert!(solutions.contains(&(0..size).map(known).collect()));
        assert!(solutions.is_sorted_by(|a, b| a < b));
        for solution in &solutions {
            assert!(oracle::is_solution(solution, size));
            assert!(board.blocked().all(|square| solution[square.row] != square.column));
        }
        assert_eq!(count(&board, Method::Auto), solutions.len() as u128);
    }
}

/// Some queens of a known solution stay, so that about a dozen rows are left to fill.
#[test]
fn an_easy_large_board_has_few_units_that_add_up_to_the_plain_count() {
    let mut rng = Rng::with_seed(27);
    for size in [20, 22, 26, 28, 32].repeat(4) {
        let known = |row| Square::new(row, knights_moves(size, row));
        let blocks = with_blocks(size, |at| rng.u8(..100) < 5 && at != known(at.row));
        let fixed = size - rng.usize(..=14);
        let mut queens = rng.choose_multiple(0..size, fixed).into_iter().map(known);
        let board = queens.try_fold(blocks, Board::with_queen).unwrap();

        let solutions = count(&board, Method::Bits);
        assert!(solutions > 0);
        assert_eq!(count(&board, Method::Auto), solutions, "{board:?}");
        assert!(Counter::new(board).shard_sizes(1, None).unwrap().units < 600);
    }
}

/// The first board is searched by rows, and the second tightest row first.
#[test]
fn the_probes_of_a_sparse_board_find_its_solutions() {
    for (size, percent) in [(18, 35), (26, 69)] {
        let mut rng = Rng::with_seed(3);
        let board = with_blocks(size, |_| rng.u8(..100) < percent);
        let solutions = count(&board, Method::Bitmask) as f64;
        let counter = Counter::new(board).method(Method::Bitmask);
        let estimate = counter.estimate(Sampling::samples(200).seed(1)).unwrap();
        assert!(
            (estimate.solutions.value / solutions - 1.0).abs() < 0.3,
            "{solutions}, {estimate:?}"
        );
    }
}

/// A solution for even sizes that 6 does not divide: two staircases, a half turn apart.
fn knights_moves(size: usize, row: usize) -> usize {
    let column = |row: usize| (2 * row + size / 2 - 1) % size;
    if row < size / 2 { column(row) } else { size - 1 - column(size - 1 - row) }
}

#[test]
fn one_row_set_counts_the_same_by_both_methods() {
    for size in [17, 18] {
        let board = with_blocks(size, |Square { row, column }| {
            (row + column + row / 2 + size / 2) % 2 == 1
        });
        let solutions = count(&board, Method::Bitmask);
        assert!(solutions > 0);
        assert_eq!(count(&board, Method::ColourSplit), solutions);
    }
}

#[test]
fn classic_puzzles_have_their_known_answers() {
    assert_eq!(output("8 --queen 4,2 --queen 5,4"), "2\n");
    let by_first_queen: String = (1..=8).map(|k| output(&format!("8 --queen 1,{k}"))).collect();
    assert_eq!(by_first_queen, "4\n8\n16\n18\n18\n16\n8\n4\n");
    assert_eq!(output("8 --block 1,1 --block 1,8"), "84\n");
    assert_eq!(output("list 4 --block 1,2 --format line"), "3 1 4 2\n");
}

#[test]
fn queens_that_attack_each_other_give_zero_and_a_note() {
    for method in ["auto", "bits", "bitmask", "colour-split"] {
        let (count, note) = outputs(&format!("30 -m {method} --queen 29,1 --queen 30,2"), "");
        assert_eq!(count, "0\n");
        assert!(note.contains("29,1 and 30,2 attack each other"), "{note}");
    }
    assert_eq!(output("list 30 --queen 30,1 --queen 30,9"), "");
}

#[test]
fn bad_squares_and_methods_for_open_boards_are_refused() {
    assert_refused("8 --queen 9,1", "", "9,1 is off the 8 × 8 board");
    assert_refused("list 8 --block 1,9", "", "1,9 is off the 8 × 8 board");
    assert_refused("8 --queen 2,2 --block 2,2", "", "2,2 is blocked");
    for square in ["0,1", "-1,1", "3", "a,b", "1,2,3"] {
        assert_refused(&format!("8 --queen {square}"), "", "counted from 1");
    }
    assert_refused("8 --queen 1,1 --method flags", "", "use the method auto or bits");
    assert_refused("list 8 --block 1,1 --method mirror", "", "use the method auto or bits");
}
