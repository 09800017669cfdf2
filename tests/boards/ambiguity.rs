//! Files that may mean more than one board. Each count comes from the oracle, for the board that is
//! spelled out beside the file.

use queens::{Board, Square};

use crate::{assert_refused, oracle, outputs, queens, run};

/// Squares count from 1.
fn board(size: usize, queens: &[[usize; 2]], blocked: &[[usize; 2]]) -> Board {
    let square = |&[row, column]: &[usize; 2]| Square::new(row - 1, column - 1);
    let board = queens.iter().map(square).try_fold(Board::new(size).unwrap(), Board::with_queen);
    blocked.iter().map(square).try_fold(board.unwrap(), Board::with_blocked).unwrap()
}

fn assert_lists(options: &str, text: &str, board: &Board) {
    let line = |columns: &Vec<usize>| {
        Vec::from_iter(columns.iter().map(|column| (column + 1).to_string())).join(" ") + "\n"
    };
    let expected = String::from_iter(oracle::solutions(board).iter().map(line));
    let found = outputs(&format!("list --format line --board - {options}"), text);
    assert_eq!(found, (expected, String::new()), "{options}\n{text}");
}

/// The lists of signs that the refusal of `text` offers.
fn offers(options: &str, text: &str) -> Vec<String> {
    let (status, _, message) = run(&mut queens(&format!("--board - {options}")), text.as_bytes());
    assert_eq!(status, 2, "{text}");
    let lists = message.split("--signs '").skip(1);
    lists.map(|rest| rest.split_once('\'').unwrap().0.into()).collect()
}

#[test]
fn crosses_that_may_be_queens_are_refused_with_both_meanings() {
    let solution = [[1, 2], [2, 4], [3, 1], [4, 3]];
    for (text, squares) in [
        (".X..\n....\n....\n....\n", &solution[..1]),
        (".X..\n...X\nX...\n..X.\n", &solution),
        (".x..\n...x\nx...\n..x.\n", &solution),
        ("1x2/3x/x3/2x1", &solution),
    ] {
        assert_eq!(offers("", text), ["queen=X", "blocked=x"]);
        assert_lists("--signs queen=X", text, &board(4, squares, &[]));
        assert_lists("--signs blocked=x", text, &board(4, &[], squares));
    }
    let mixed = ".X...\n.....\n...x.\n.....\n.....\n";
    assert_eq!(offers("", mixed), ["queen=X,blocked=x", "blocked=x"]);
    assert_lists("--signs queen=X,blocked=x", mixed, &board(5, &[[1, 2]], &[[3, 4]]));
    // The advice keeps the signs that were given.
    let dashes = "-X--\n----\n----\n----\n";
    assert_eq!(offers("--signs open=-", dashes), ["open=-,queen=X", "open=-,blocked=x"]);
}

#[test]
fn other_crosses_are_blocked() {
    assert_lists("", ".x..\n....\n....\n....\n", &board(4, &[], &[[1, 2]]));
    assert_lists("", "XX..\n....\n....\n....\n", &board(4, &[], &[[1, 1], [1, 2]]));
    assert_lists("", ".Q..\n....\n....\n...X\n", &board(4, &[[1, 2]], &[[4, 4]]));
}

#[test]
fn crosses_without_an_open_square_may_be_the_open_squares() {
    let text = "x Q x x x\n".to_string() + &"x x x x x\n".repeat(4);
    assert_eq!(offers("", &text), ["open=x", "blocked=x"]);
    assert_lists("--signs open=x", &text, &board(5, &[[1, 2]], &[]));
    assert_eq!(outputs("--board - --signs blocked=x", &text).0, "0\n");
}

#[test]
fn a_legend_is_settled_by_the_signs() {
    let text = ".x...\n.....\n.....\n.....\n.....\nx marks a queen\n";
    assert_refused("--board -", text, "line 6: this line may give 'x' a meaning");
    assert_lists("--signs queen=x", text, &board(5, &[[1, 2]], &[]));
}

#[test]
fn a_border_of_one_sign_is_never_blocked_squares() {
    let framed = "######\n#.Q..#\n#....#\n#....#\n#....#\n######\n";
    for signs in ["", "--signs blocked=#", "--signs open=#"] {
        assert_refused(&format!("--board - {signs}"), framed, "may be a frame");
    }
    assert_refused("--board -", &framed.replace('#', "x"), "may be a frame");
    let two_signs = framed.replace("######", "xxxxxx");
    assert_refused("--board - --signs blocked=#", &two_signs, "may be a frame");
    let margin = ",,,,\n,.,Q,.,.\n,.,.,.,.\n,.,.,.,.\n,.,.,.,.\n";
    assert_refused("--board -", margin, "may be a margin");
}

#[test]
fn blanks_or_words_for_open_squares_never_leave_a_smaller_board() {
    for text in [
        "    \n Q  \n    \n    \n",
        "Q\n\n\n\n",
        "None",
        "\n  ##\n  ##\n\n",
        "[[False, 'Q', False], [False, False, False], [False, False, False]]",
    ] {
        assert_refused("4 --board - --signs blocked=#", text, "may stand for open squares");
    }
}

#[test]
fn unknown_signs_are_listed_and_not_dealt_out() {
    let chequered = "⬜👑⬜⬛\n⬛⬜⬛⬜\n⬜⬛⬜⬛\n⬛⬜⬛⬜\n";
    assert_refused("--board -", chequered, "unknown signs '⬜', '⬛', '👑'");
    assert_eq!(offers("", chequered), ["open=…,queen=…,blocked=…"]);
    assert_lists("--signs open=⬜⬛,queen=👑", chequered, &board(4, &[[1, 2]], &[]));
}

#[test]
fn numbers_are_a_board_only_if_they_are_a_solution() {
    let solution = board(4, &[[1, 2], [2, 4], [3, 1], [4, 3]], &[]);
    for text in ["[1, 3, 0, 2]", "0,1 1,3 2,0 3,2"] {
        assert_lists("", text, &solution);
    }
    assert_refused("--board -", "5 1 3 4 2", "the queens on 1,5 and 3,3 attack each other");
    for text in [
        r#"{"n":6,"restricted":{"queens":[[1,1]],"blocked":[]},"count":"0"}"#,
        "letting n = 6\nletting init = [[1, 2]]",
        "6\n1\n1 2\n1\n3 4\n",
    ] {
        assert_refused("--board -", text, "no whole solution");
    }
    assert_refused("--board -", "2,4,,1,3", "unknown signs");
}

#[test]
fn a_matrix_may_hold_floats() {
    for [zero, one] in [["0.", "1."], ["0.0", "1.0"], ["0.000000e+00", "1.000000e+00"]] {
        let text = "[[0 1 0 0]\n [0 0 0 0]\n [0 0 0 0]\n [0 0 0 0]]";
        let text = text.replace('0', zero).replace('1', one);
        assert_refused("--board -", &text, "unknown signs '0', '1'");
        assert_lists("--signs open=0,queen=1", &text, &board(4, &[[1, 2]], &[]));
    }
}

#[test]
fn a_chess_square_needs_labels_that_run_as_in_chess() {
    let labelled = |columns: &str, rows: &str| {
        format!(
            "{columns}\n{}",
            String::from_iter(rows.chars().map(|row| format!("{row} .....\n")))
        )
    };
    assert_lists("--queen b4", &labelled("a b c d e", "54321"), &board(5, &[[2, 2]], &[]));
    for (columns, rows) in
        [("a b c d e", "12345"), ("", "43210"), ("e d c b a", "54321"), ("1 2 3 4 5", "abcde")]
    {
        let text = labelled(columns, rows);
        assert_refused("--board - --queen b4", &text, "b4 may mean two squares");
        assert_refused("--board - --block b4", &text, "b4 may mean two squares");
        assert_lists("--queen 4,2", &text, &board(5, &[[4, 2]], &[]));
    }
}
