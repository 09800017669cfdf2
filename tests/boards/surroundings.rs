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
        "Puzzle 3 by 2 authors",
        "Board 3",
        "2 queens",
        "(1)",
        "=== 1 ===",
        "Signs: [., Q, x]",
        "Legend {Q, x}",
        "Nauck, 1850",
        "Solutions found: 2",
        "8 queens, solution 1 of 2",
        "Saved 2024-03-05 10:30",
        "Q = queen, x = blocked, . = open",
        "No blocked squares",
        "No two queens are on one diagonal",
        "```text",
        "```txt",
        "........ Title ........",
        "Q(8) = 92",
        "8 queens: 92",
        "Eight queens",
        "N x N board",
        "8 rows, 8 columns",
        "n = 8, 2 solutions",
        "Found 2 solutions for 8 queens in 0.01 seconds",
        "Tue Mar  5 10:30:00 2024",
        "Exercise 4.2",
        "board8.txt",
        "Aufgabe 3",
        "8皇后问题",
        "One queen in each row",
        "8x8 board: Q marks a fixed queen",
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
    assert_fault(&format!("Q..!\n{PICTURE}"), "line 1: unknown sign '!'");
    assert_fault(&format!("{FEN}\n........"), "line 2: this is like a row");
}

#[test]
fn a_line_that_says_more_than_the_board_shows_is_refused() {
    let squares = [
        "Queens: b5, d4",
        "Qh8",
        "Queens at (4,2) and (5,4)",
        "Dame auf 1,1",
        "Row 3 stays empty",
        "the queen in the 4th row",
        "The corners are blocked",
        "One more queen is in the centre",
        r#""blocked": [17]"#,
        "No queen in the corners",
        "Keep the main diagonal free",
        "A queen in the second row, fourth column",
        "Queens only on white squares",
        "r4c2",
        "Db8",
        "5b",
        "4x",
        "Dame auf 4/2",
        "Start 4,2 (1850)",
        "Zeile 3 gesperrt",
        "第3行禁止",
        "True False False False False False False False",
    ];
    let legends = [
        "X marks a queen",
        "x = Dame",
        "Dots are walls",
        "queen: x, blocked: Q",
        "x marks the solution",
    ];
    for (lines, cause) in [
        (&squares[..], "may name squares"),
        (&legends, "a meaning"),
        (&["8/8/8/8/8/8/8/7Q", "3 6 8 2 4 1 7 5"], "a second board"),
        (
            &[
                "Part of a 9x9 board",
                "Solved for n = 7",
                "7x7 Schachbrett",
                "Size of the board: 9",
                "Nine queens",
                "8 queens, top-left 3x3 corner free",
            ],
            "the size is given as",
        ),
    ] {
        for line in lines {
            for board in [PICTURE, &spreadsheet(), FEN] {
                assert_fault(&format!("{line}\n{board}"), cause);
                assert_fault(&format!("{board}\n{line}"), cause);
            }
        }
    }
    assert_fault(&format!("{PICTURE}\"queens\": [\n  7\n]"), "line 10");
    assert_fault(&format!("{PICTURE}8,8"), "line 9: this line may name squares");
    assert_fault(&format!("{FEN} w - - 0 1 and a queen on h1"), "may name squares");
    assert_fault("Queens of an 8x8 board:\n1,2 2,4 3,1 4,3", "given as 8 × 8");
}

#[test]
fn a_line_may_speak_of_the_blocked_squares_that_are_drawn() {
    let [centre, corners] = ["8/8/8/3xx3/3xx3/8/8/8", "x6x/8/8/8/8/8/8/x6x"];
    for (title, drawn, other) in [
        ("Centre 2x2 blocked", centre, corners),
        ("2x2 hole in the 8x8 board", centre, "8/8/8/3x4/8/8/8/8"),
        ("Corners blocked", corners, "x7/8/8/8/8/8/8/8"),
        ("A blocked corner", corners, centre),
        ("4 blocked squares", centre, "8/8/8/3x4/8/8/8/8"),
    ] {
        assert_reads(&format!("{title}\n{drawn}"), &drawn.parse().unwrap());
        assert_fault(&format!("{title}\n{other}"), "line 1: ");
        assert_fault(&format!("{title}\n{PICTURE}"), "line 1: ");
    }
    assert_fault(&format!("Empty squares are blocked\n{centre}"), "may name squares");
}

#[test]
fn only_the_fields_of_fen_are_passed_over() {
    for rest in ["w - - bm Qh1;", "w blocked: a1 h8", "b 5"] {
        assert_fault(&format!("{FEN} {rest}"), "line 1: ");
    }
}

#[test]
fn numbers_that_may_only_begin_a_larger_board_are_refused() {
    for text in ["Eight queens\n2 4 1 3", "Brett 8\n2 4 1 3", "row,col\n1,1"] {
        assert_fault(text, "line 1: ");
    }
}

#[test]
fn a_count_or_the_end_of_a_program_may_close_the_board() {
    for closing in ["2", "2\nDone.", "None", "Solutions found: 2"] {
        assert_reads(&format!("{PICTURE}{closing}\n"), &nauck());
    }
}

#[test]
fn a_spreadsheet_may_have_a_padded_title_and_spare_rows() {
    for title in ["Ex 1", "No. 12", "#1", "棋盘"] {
        assert_reads(&format!("{title},,,,,,,\n{}", spreadsheet()), &nauck());
    }
    assert_reads(",Q,\n,,\n,,\n,,\n,,\n", &with_queens(3, &[[0, 1]]));
    for text in [
        "a,b,c\n,,\n,Q,\n,,\n,,\n",
        "1,,,\n2,,Q,\n3,,,\n,,,\n,,,\n",
        "Title,,,\n,,,\n,a,b,c\n3,,,\n2,,Q,\n1,,,\n",
    ] {
        assert_reads(text, &with_queens(3, &[[1, 1]]));
    }
    // A row with a label or with values is not spare.
    for text in
        [",a,b,c\n4,,Q,\n3,,,\n2,,,\n1,,,\n", &format!("Q,,\n{}", "None,None,None\n".repeat(3))]
    {
        assert_fault(text, "3 wide and 4 high");
    }
    assert_fault(&spreadsheet().replace('\n', ",\n"), "9 wide and 8 high; empty cells count");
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
