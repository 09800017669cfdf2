use std::ops::Range;

use fastrand::Rng;
use queens::{Board, Counter, Error, Method, Square};
use serde_json::{Value, json};

use crate::restricted::{random_board, with_blocks};
use crate::{assert_refused, list, oracle, output, outputs};

fn tally(size: usize, solutions: &[Vec<usize>]) -> Vec<Vec<u128>> {
    let mut rows = vec![vec![0; size]; size];
    for solution in solutions {
        solution.iter().enumerate().for_each(|(row, &column)| rows[row][column] += 1);
    }
    rows
}

/// Open boards, random ones, and some that keep each kind of symmetry.
fn boards() -> Vec<Board> {
    let mut rng = Rng::with_seed(59_963);
    let random = std::iter::repeat_with(|| random_board(&mut rng));
    let mut boards: Vec<Board> = random.filter(|board| board.size() <= 10).take(25).collect();
    boards.extend((0..=10).map(|size| Board::new(size).unwrap()));
    boards.push(Board::new(9).unwrap().with_queen(Square::new(4, 4)).unwrap());
    let blocks: [&[[usize; 2]]; _] = [
        &[[0, 2], [0, 6]],
        &[[2, 0], [6, 0]],
        &[[0, 2], [2, 0]],
        &[[0, 2], [6, 8]],
        &[[0, 2], [8, 6]],
        &[[0, 2], [2, 8], [8, 6], [6, 0]],
    ];
    boards.extend(blocks.map(|blocks| with_blocks(9, |at| blocks.contains(&[at.row, at.column]))));
    boards
}

#[test]
fn the_squares_are_a_tally_of_the_solutions() {
    for board in boards() {
        let (size, solutions) = (board.size(), oracle::solutions(&board));
        assert_eq!(list(&board, Method::Auto), solutions);
        let expected = tally(size, &solutions);
        let all = Counter::new(board.clone()).squares(..).unwrap();
        assert_eq!((all.solutions, &all.rows), (solutions.len() as u128, &expected), "{board:?}");
        let rows = 2 * size / 3..size.min(2 * size / 3 + 1);
        assert_eq!(Counter::new(board).squares(rows.clone()).unwrap().rows, expected[rows]);
    }
}

#[test]
fn rows_off_the_board_are_refused() {
    let counter = || Counter::new(Board::new(4).unwrap());
    for refused in [
        counter().squares(..5),
        counter().squares(..=4),
        counter().squares(4..5),
        counter().squares(5..),
        counter().squares(..=usize::MAX),
    ] {
        assert!(matches!(refused, Err(Error::Unsupported(_))), "{refused:?}");
    }
    let backwards = counter().squares(Range { start: 3, end: 1 }).unwrap_err();
    assert_eq!(backwards.to_string(), "a range of rows must ascend");
    assert_eq!(counter().squares(3..=3).unwrap().rows, [[0, 1, 1, 0]]);
}

#[test]
fn one_square_of_each_symmetric_group_is_counted_and_a_total_only_if_none_is_published() {
    let steps = |line: &str| outputs(&format!("squares {line} --progress plain"), "").1;
    let open = steps("8");
    assert!(open.starts_with("square 1,1: 4 solutions (1 of 10)\n"), "{open}");
    assert!(open.ends_with("square 4,4: 8 solutions (10 of 10)\n"), "{open}");
    assert!(steps("8 --block 1,1 --row 1").ends_with("the total: 88 solutions (8 of 8)\n"));
    assert_eq!(Counter::new(Board::new(8).unwrap()).squares(..0).unwrap().solutions, 92);

    // Each count reports at its start, with the share of the counts that came before it.
    let mut fractions = Vec::new();
    let counter = Counter::new(Board::new(8).unwrap());
    counter.on_progress(|progress| fractions.push(progress.fraction)).squares(..).unwrap();
    fractions.dedup();
    assert!(fractions.is_sorted() && fractions.len() >= 10 && fractions[0] == 0.0, "{fractions:?}");
}

#[test]
fn the_b_file_has_the_terms_of_a059963_at_their_indices() {
    let terms = "1,0,0,0,0,0,0,1,1,0,2,2,2,2,2,0,1,1,1,1,0,4,7,6,6,6,7,4,4,8,16,18,18,16,8,4,28,30,\
                 47,44,54,44,47,30,28,64,48,65,93,92,92,93,65,48,64";
    let lines = (1..).zip(terms.split(',')).map(|(index, term)| format!("{index} {term}\n"));
    let rows = (0..=10).map(|size| output(&format!("squares {size} --format bfile")));
    assert_eq!(String::from_iter(rows), String::from_iter(lines));
    assert_eq!(output("squares 4 --row 4 --format bfile"), "7 0\n8 1\n9 1\n10 0\n");
    for other in ["--row 2", "--block 1,1"] {
        assert_refused(&format!("squares 4 {other} --format bfile"), "", "has the edge row");
    }
}

#[test]
fn each_format_has_the_counts() {
    assert_eq!(output("squares 8 --row 2"), " 8 16 14  8  8 14 16  8\n");
    assert_eq!(output("squares 4 --format csv"), "0,1,1,0\n1,0,0,1\n1,0,0,1\n0,1,1,0\n");
    assert_eq!(output("squares 0"), "");
    let object: Value =
        serde_json::from_str(&output("squares 4 --queen b4 --row 4 --json")).unwrap();
    let expected = json!({"n": 4, "restricted": {"queens": [[1, 2]], "blocked": []},
        "count": "1", "row": 4, "squares": [["0", "0", "1", "0"]]});
    assert_eq!(object, expected);
}

#[test]
fn a_heat_map_has_a_legend_unless_no_square_has_heat() {
    let map = output("squares 14 --row 14 --format svg");
    for part in ["<title>14,1: 11892</title>", ">3.3%<", ">11892</text>", ">36977</text>"] {
        assert!(map.contains(part), "{part}");
    }
    for board in ["0", "3", "1 --queen 1,1", "2 --block 1,1"] {
        let map = output(&format!("squares {board} --format svg"));
        assert!(map.ends_with("</svg>\n") && !map.contains("on the square"), "{map}");
    }
}

#[test]
fn a_row_off_the_board_and_a_method_for_open_boards_are_refused() {
    assert_refused("squares 8 --row 9", "", "the 8 × 8 board has no such row; it has 8\n");
    assert_refused("squares 8 --row 0", "", "from 1 to 32");
    assert_refused("squares 8 -m flags", "", "each square is counted with a queen on it");
    assert_refused("squares 31 -m colour-split", "", "up to 30");
}
