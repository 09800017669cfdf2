use queens::{Board, Square};

use crate::{assert_refused, output, outputs, queens, run};

const PICTURE: &str = ".Q...\n.....\n...x.\n.....\nx....\n";

#[test]
fn a_picture_reads_the_same_however_it_was_saved() {
    let expected = Board::new(5)
        .and_then(|board| board.with_queen(Square::new(0, 1)))
        .and_then(|board| board.with_blocked(Square::new(2, 3)))
        .and_then(|board| board.with_blocked(Square::new(4, 0)))
        .unwrap();
    let spaced =
        |gap: &str| -> String { PICTURE.chars().map(|sign| format!("{sign}{gap}")).collect() };
    let variants: [String; _] = [
        PICTURE.into(),
        PICTURE.replace('\n', "\r\n"),
        PICTURE.replace('\n', "\r"),
        format!("\u{feff}{PICTURE}"),
        PICTURE.to_lowercase(),
        PICTURE.to_uppercase(),
        spaced(" "),
        spaced("\t"),
        format!("\n\n    {}", PICTURE.replace('\n', "\n\n    ")),
        format!("Quixotic queens, 5 x 5\n{PICTURE}"),
        format!("Title\n\n{PICTURE}"),
        PICTURE.trim_end().into(),
        PICTURE.replace('Q', "♛"),
        PICTURE.replace('.', "⭘"),
        spaced(" ").replace('.', "None"),
        spaced(" ").replace('.', "null"),
        r#"char board[5][5] = {".Q...", ".....", "...x.", ".....", "x...."};"#.into(),
        "[ , Q,  ,  ,  ]\n[ ,  ,  ,  ,  ]\n[ ,  ,  , x,  ]\n[ ,  ,  ,  ,  ]\n[x,  ,  ,  ,  ]".into(),
        PICTURE.replace('\n', "\t\n\t\n\t"),
        PICTURE.replace('\n', ",\n"),
        format!("*****\n{PICTURE}*****"),
        format!("_____\nQ1.\n_____\n{PICTURE}"),
        format!("Solving......\n{PICTURE}"),
        format!("Ex. 1b\n{PICTURE}"),
        format!("1.2.3.\n{PICTURE}"),
        format!("1\n5\n{PICTURE}2"),
        format!("Puzzle 9, with 1 queen [of 5]\n{PICTURE}"),
        " _ _ _ _ _\n|_|Q|_|_|_|\n|_|_|_|_|_|\n|_|_|_|x|_|\n|_|_|_|_|_|\n|x|_|_|_|_|".into(),
        "+-----+\n|.Q...|\n|.....|\n|...x.|\n|.....|\n|x....|\n+-----+".into(),
        "| |a|b|c|d|e|\n|-|-|-|-|-|-|\n|5| |Q| | | |\n|4| | | | | |\n|3| | | |x| |\n|2| | | | | |\n|1|x| | | | |".into(),
        "1: .Q...\n2: .....\n3: ...x.\n4: .....\n5: x....".into(),
        "My board,,,,\n.,Q,,,\n,,,,\n,,.,x,\n,,,,\nx,,,,.".into(),
        "{\n \"n\": 5,\n \"board\": [\n  \".Q...\",\n  \".....\",\n  \"...x.\",\n  \".....\",\n  \"x....\",\n ]\n}".into(),
        "[.Q..., ....., ...x., ....., x....]".into(),
        "[['.' 'Q' '.' '.' '.']\n ['.' '.' '.' '.' '.']\n ['.' '.' '.' 'x' '.']\n ['.' '.' '.' '.' '.']\n ['x' '.' '.' '.' '.']]".into(),
        PICTURE.replace('Q', "♕\u{fe0e}"),
        format!("board = \"\"\"\n{PICTURE}\"\"\""),
        "[ ][Q][ ][ ][ ]\n[ ][ ][ ][ ][ ]\n[ ][ ][ ][x][ ]\n[ ][ ][ ][ ][ ]\n[x][ ][ ][ ][ ]".into(),
        "'' 'Q' '' '' ''\n'' '' '' '' ''\n'' '' '' 'x' ''\n'' '' '' '' ''\n'x' '' '' '' ''".into(),
        "' Q   '\n'     '\n'   x '\n'     '\n'x    '".into(),
        "(' Q   ', '     ', '   x ', '     ', 'x    ')".into(),
        "'. Q . . .'\n'. . . . .'\n'. . . x .'\n'. . . . .'\n'x . . . .'".into(),
        "1. .Q...\n2. .....\n3. ...x.\n4. .....\n5. x....".into(),
        "1.Q...\n2.....\n3...x.\n4.....\n5x....".into(),
    ];
    for text in variants {
        assert_eq!(text.parse::<Board>().unwrap(), expected, "{text:?}");
    }
}

#[test]
fn a_chequered_grid_may_draw_only_its_dark_squares() {
    let text = "| |Q| |.|\n|.| |.| |\n| |.| |.|\n|.| |.| |";
    assert_eq!(text.parse::<Board>().unwrap(), "1Q2/4/4/4".parse().unwrap());
}

#[test]
fn tabs_and_underscores_are_cells_only_where_the_picture_needs_them() {
    for (text, size) in [
        ("Q\t\t\n\t\t\n\t\t\n", 3),
        ("\t\t\n\t.\t.\n\t.\tQ\n", 2),
        ("\tx\t.\t\n\tx\tQ\t\n", 2),
        ("___\nxQx\n___\n", 3),
        ("___\nxQx\nx.x\nxx.\n", 3),
    ] {
        assert_eq!(text.parse::<Board>().unwrap().size(), size, "{text:?}");
    }
}

#[test]
fn a_bad_picture_is_refused_with_its_line_and_cause() {
    for (text, cause) in [
        ("....\n...\n....\n....\n", "line 2: this row is 3 wide, but others are 4"),
        (".....\n....\n....\n....\n", "line 1: this row is 5 wide"),
        ("....\n....\n....\n", "line 3: the picture is not square"),
        ("..\n..\n\n..\n", "line 4: the picture is not square"),
        ("Title\r\n\r\n...\r\n.#.\r\n...\r\n", "line 4: unknown sign '#'"),
        ("#..\n...\n...\n", "line 1: unknown sign '#'"),
        ("#..\n...\n...\n...\n", "line 1: unknown sign '#'"),
        ("##\n##\n", "line 1: unknown sign '#'"),
        ("####\n....\n....\n....\n", "line 1: unknown sign '#'"),
        ("..?..\n....\n....\n....\n....\n", "line 1: unknown sign '?'"),
        ("....\n....\n....\n....\n..?..\n", "line 5: unknown sign '?'"),
        ("..\n..\nSolution 2\n..\n..\n", "line 3: this is no row of a board"),
        ("[\n'...',\n'..',\n'...']", "line 3: this row is 2 wide"),
        ("[['.',\n'.'],\n['.',\n'#']]", "line 3: unknown sign '#'"),
        ("3\n..\n..\n", "line 1: the size is given as 3 × 3, but the board is 2 × 2"),
        ("Title\nN=3\n..\n..\n", "line 2: the size is given as 3 × 3"),
        ("A board of 2x3\n..\n..\n", "the size is given as 2 × 3"),
        ("size: 5\n2 4 1 3\n", "the size is given as 5 × 5"),
        ("4/4/1Q3/4", "this row is 5 wide"),
        ("4/4/1K2/4", "unknown sign 'K'"),
        ("4/4/99999999999999999999/4", "a number in FEN must be from 1 to 32"),
        ("[2.0,4.0,1.0,3.0]", "unknown sign"),
        ("1 3 5 2", "no whole solution"),
        ("1,2 1,1", "no whole solution"),
        ("2 4 1 3\n3 1 4 2\n", "line 2: this is a second board"),
        (&"1 ".repeat(33), "from 0 to 32, not 33"),
        (" \n", "empty"),
        (&"1/".repeat(100_000), "this row is 0 wide"),
        ("1. ...\n2. ...\n3. ...\n4. ...\n", "3 wide and 4 high"),
        (".,.,.,\n.,.,.,\n.,.,.,\n.,.,.,\n", "3 wide and 4 high"),
        ("'    '\n' Q  '\n'    '\n", "not square"),
        (&"| Q |   |   |   |\n".repeat(6), "4 wide and 6 high"),
        ("a b c d\n...\n...\n...\n", "line 1: 4 columns are labelled, but the board is 3 × 3"),
        (",a,b,c\n,,Q,\n,,,\n,,,\n,,,\n", "line 1: 3 columns are labelled"),
        (&format!("{}\n", ".".repeat(33)).repeat(33), "from 0 to 32, not 33"),
    ] {
        assert_refused("--board -", text, cause);
    }
    assert_refused("8 --board -", PICTURE, "N is 8, but standard input shows a 5 × 5 board");
    assert_refused("--board - --queen 3,4", PICTURE, "3,4 is blocked");
    assert_refused("list --board - --block 6,1", PICTURE, "off the 5 × 5 board");
    assert_refused("--board no-such-file", "", "cannot read no-such-file");
    assert_refused("--board -", &format!("{PICTURE}{}", " ".repeat(1_000_000)), "over 1 MB");
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    assert_refused("--board /dev/zero", "", "over 1 MB");
}

#[test]
fn a_file_serves_with_or_without_the_size_and_with_more_squares() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // As Windows PowerShell saves it.
    let utf16 = format!("\u{feff}{PICTURE}");
    std::fs::write(&file, Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    for (line, expected) in [("count", "2\n"), ("5", "2\n"), ("count --block 2,4", "1\n")] {
        let (status, stdout, _) = run(queens(line).arg("--board").arg(file.path()), b"");
        assert_eq!((status, stdout.as_str()), (0, expected), "{line}");
    }
}

#[test]
fn a_listed_board_reads_back() {
    // "Solution 1" has nine signs, like a row at n = 9.
    for size in [1, 4, 8, 9, 10] {
        let board = output(&format!("list {size} --limit 1"));
        assert_eq!(outputs("list --board -", &board).0, board);
    }
}

#[test]
fn a_listed_solution_reads_back_from_each_format() {
    for size in [1, 4, 11, 20] {
        let line = output(&format!("list {size} --limit 1 --format line"));
        for format in ["board", "line", "pairs", "jsonl"] {
            let (solution, total) =
                outputs(&format!("list {size} --limit 1 --format {format}"), "");
            assert_eq!(outputs("list --board - --format line", &(solution + &total)).0, line);
        }
    }
}

#[test]
fn an_unknown_sign_is_refused_until_it_is_given_a_meaning() {
    for (text, signs, count) in [
        ("*...\n....\n....\n.*..\n", "blocked=*", "1\n"),
        (".***\n****\n****\n*.**\n", "open=*,blocked=.", "1\n"),
        ("*Q**\n****\n****\n****\n", "open=*", "1\n"),
        ("- Q - -\n- - - -\n- - - -\n- - - -\n", "open=-", "1\n"),
        ("  1 2 3 4\n1 0 1 0 0\n2 0 0 0 0\n3 0 0 0 0\n4 0 0 0 0\n", "open=0,queen=1", "1\n"),
        ("{{1, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}};", "open=0,blocked=1", "2\n"),
        ("\t1\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n", "queen=1", "1\n"),
    ] {
        assert_refused("--board -", text, "--signs 'open=…,queen=…,blocked=…'");
        assert_eq!(outputs(&format!("--board - --signs {signs}"), text), (count.into(), "".into()));
    }
    for (signs, cause) in [
        ("empty=0", "give open, queen or blocked"),
        ("open=", "give open, queen or blocked"),
        ("open=0,queen=0", "'0' is given two meanings"),
        ("open=|", "'|' parts cells"),
    ] {
        assert_refused(&format!("--board - --signs {signs}"), PICTURE, cause);
    }
    assert_refused("5 --signs open=0", "", "--board");
}

#[test]
fn chess_squares_count_from_the_bottom_left() {
    let list = |options| output(&format!("list --format line {options}"));
    assert_eq!(list("8 --queen c2 --block A8"), list("8 --queen 7,3 --block 1,1"));
    assert_eq!(list("10 --queen j10"), list("10 --queen 1,10"));
    assert_eq!(outputs("--board - --block d4", PICTURE).0, "1\n");
    for square in ["c9", "i1"] {
        assert_refused(&format!("8 --queen {square}"), "", &format!("{square} is off the 8 × 8"));
    }
    for square in ["c0", "c", "2c", "é1"] {
        assert_refused(&format!("8 --block {square}"), "", "a chess square such as c2");
    }
}
