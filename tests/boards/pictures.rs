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
    let spaced = |gap: &str| PICTURE.chars().map(|sign| format!("{sign}{gap}")).collect();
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
        PICTURE.replace('Q', "♕\u{fe0e}"),
    ];
    for text in variants {
        assert_eq!(text.parse::<Board>().unwrap(), expected, "{text:?}");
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
        (" \n", "empty"),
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
