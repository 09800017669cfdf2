//! What may stand above and below a board, and what may not.

use queens::{Board, Square};

const PICTURE: &str =
    "........\n........\n........\n.Q......\n...Q....\n........\n........\n........\n";
const FEN: &str = "8/8/8/1Q6/3Q4/8/8/8";

fn with_queens(size: usize, queens: &[[usize; 2]]) -> Board {
    let mut squares = queens.iter().map(|&[row, column]| Square::new(row, column));
    squares.try_fold(Board::new(size).unwrap(), Board::with_queen).unwrap()
}

fn nauck() -> Board {
    with_queens(8, &[[3, 1], [4, 3]])
}

fn spreadsheet() -> String {
    let row = |row: &str| Vec::from_iter(row.chars().map(String::from)).join(",") + "\n";
    String::from_iter(PICTURE.lines().map(row)).replace('.', "")
}

fn assert_reads(text: &str, board: &Board) {
    let read = text.parse::<Board>();
    assert!(read.as_ref().is_ok_and(|read| read == board), "{read:?}\n{text}");
}

fn assert_fault(text: &str, cause: &str) {
    let read = text.parse::<Board>();
    assert!(
        read.as_ref().is_err_and(|error| error.to_string().contains(cause)),
        "{read:?}\n{text}"
    );
}

#[test]
fn numbers_and_lists_in_a_title_are_not_about_the_picture() {
    for title in [
        "Centre 2x2 blocked",
        "8 queens, top-left 3x3 corner free",
        "Puzzle 3 by 2 authors",
        "2x2 hole in the 8x8 board",
        "Board 3",
        "2 queens",
        "(1)",
        "=== 1 ===",
        "Signs: [., Q, x]",
        "Legend {Q, x}",
        "Queens at (4,2) and (5,4)",
        "........ Title ........",
    ] {
        assert_reads(&format!("{title}\n{PICTURE}"), &nauck());
    }
}

#[test]
fn a_line_that_is_just_a_size_must_be_right() {
    for title in ["S,S", "8 S", "# S", "N S", "S,,,,,,,", "S queens", "S-queens problem", "S*S"] {
        for board in [PICTURE, &spreadsheet()] {
            assert_reads(&format!("{}\n{board}", title.replace('S', "8")), &nauck());
            assert_fault(
                &format!("{}\n{board}", title.replace('S', "9")),
                "× 9, but the board is 8",
            );
        }
    }
    let rows = Vec::from_iter(PICTURE.lines());
    assert_reads(&format!(r#"{{"board":{rows:?},"n":8}}"#), &nauck());
    assert_fault(&format!(r#"{{"board":{rows:?},"n":9}}"#), "given as 9 × 9");
}

#[test]
fn a_line_that_looks_like_a_row_is_not_dropped() {
    assert_fault(&format!("{PICTURE}*##**#*#"), "line 9: unknown signs");
    assert_fault(&format!("...Q.... <- given\n{PICTURE}"), "line 1: this is no row");
    assert_fault(&format!("{PICTURE}. . . Q . . . . queen given"), "line 9: this is no row");
    assert_fault(&format!("o,,,,,,,\n{}", spreadsheet()), "line 1: unknown sign 'o'");
    assert_fault(&format!("{FEN}\n{}", &PICTURE[9..]), "8 wide and 7 high");
}

#[test]
fn a_spreadsheet_may_have_a_padded_title_and_spare_rows() {
    for title in ["Ex 1", "No. 12", "#1", "棋盘"] {
        assert_reads(&format!("{title},,,,,,,\n{}", spreadsheet()), &nauck());
    }
    assert_reads(",Q,\n,,\n,,\n,,\n,,\n", &with_queens(3, &[[0, 1]]));
    for text in ["a,b,c\n,,\n,Q,\n,,\n,,\n", "1,,,\n2,,Q,\n3,,,\n,,,\n,,,\n"] {
        assert_reads(text, &with_queens(3, &[[1, 1]]));
    }
    // The spare row may as well be the first.
    assert_fault(&format!("{},,,,,,,\n", spreadsheet()), "take out any spare ones");
}

#[test]
fn a_board_on_one_line_takes_the_titles_of_a_picture() {
    let solution = with_queens(4, &[[0, 1], [1, 3], [2, 0], [3, 2]]);
    for form in ["No. 1\n@", "#1\n@", "*****\n@\n*****", "@\n2", "Set on 1/2/26\n@"] {
        assert_reads(&form.replace('@', FEN), &nauck());
        assert_reads(&form.replace('@', "2 4 1 3"), &solution);
        assert_reads(&form.replace('@', "(2, 4, 1, 3)"), &solution);
    }
    for form in ["FEN: @", r#"[FEN "@ w - - 0 1"]"#, r#"@ w - - id "nauck";"#] {
        assert_reads(&form.replace('@', FEN), &nauck());
    }
    for form in ["@\n@ # second", "@ w - - id one;\n@", "@ @"] {
        assert_fault(&form.replace('@', FEN), "this is a second board");
    }
}
