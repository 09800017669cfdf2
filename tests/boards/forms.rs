//! Random boards, written in each form and read back.

use std::collections::HashSet;

use fastrand::Rng;
use queens::{Board, Error, Signs, Square};

/// The signs of an open square, a queen and a blocked square, and the `--signs` that they need.
const ALPHABETS: [([&str; 3], &str); 9] = [
    ([".", "Q", "x"], "open=."),
    (["_", "q", "X"], "open=."),
    (["·", "♛", "x"], "open=."),
    (["0", "1", "#"], "open=0,queen=1,blocked=#"),
    (["*", "X", "."], "open=*,queen=X,blocked=."),
    (["-", "Q", "*"], "open=-,blocked=*"),
    (["⭘", "♕", "x"], "open=."),
    // These need separators.
    (["None", "Q", "x"], "open=."),
    (["", "Q", "x"], "open=."),
];

type Cells = Vec<Vec<String>>;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// From all open to all taken.
fn random_board(rng: &mut Rng, size: usize) -> Board {
    let [queens, blocked] = pick(rng, &[[0, 0], [2, 0], [5, 10], [0, 50], [10, 85], [20, 80]]);
    let squares = (0..size * size).map(|at| Square::new(at / size, at % size));
    squares.fold(Board::new(size).unwrap(), |board, square| match rng.u8(..100) {
        draw if draw < queens => board.with_queen(square).unwrap(),
        draw if draw < queens + blocked => board.with_blocked(square).unwrap(),
        _ => board,
    })
}

fn cells(board: &Board, [open, queen, blocked]: [&str; 3]) -> Cells {
    let mut cells = vec![vec![open.to_string(); board.size()]; board.size()];
    board.queens().for_each(|at| cells[at.row][at.column] = queen.into());
    board.blocked().for_each(|at| cells[at.row][at.column] = blocked.into());
    cells
}

/// Whether each cell is one character, so that a row needs no separators.
fn are_signs(cells: &Cells) -> bool {
    cells.iter().flatten().all(|cell| cell.chars().count() == 1)
}

fn labels(rng: &mut Rng, size: usize) -> Vec<String> {
    let mut labels: Vec<String> = match rng.usize(..if size <= 26 { 4 } else { 2 }) {
        first @ 0..2 => (first..first + size).map(|label| label.to_string()).collect(),
        2 => ('a'..).take(size).map(String::from).collect(),
        _ => ('A'..).take(size).map(String::from).collect(),
    };
    if rng.bool() {
        labels.reverse();
    }
    labels
}

fn plain(rng: &mut Rng, cells: Cells) -> String {
    let mut gaps = vec![",", ", ", ";", "\t", "|", " | "];
    if are_signs(&cells) {
        gaps.extend(["", " "]);
    }
    let gap = pick(rng, &gaps);
    cells.iter().map(|row| row.join(gap) + "\n").collect()
}

fn labelled(rng: &mut Rng, mut cells: Cells) -> String {
    let (size, at_both_ends) = (cells.len(), rng.bool());
    let has_empty_cells = !are_signs(&cells);
    for (row, label) in cells.iter_mut().zip(labels(rng, size)) {
        row.extend(at_both_ends.then(|| label.clone()));
        row.insert(0, label);
    }
    let heading = [vec![String::new()], labels(rng, size)].concat();
    cells.insert(pick(rng, &[0, size]), heading);
    let gap = pick(rng, &[",", ";", "\t", " ", " | "][..if has_empty_cells { 3 } else { 5 }]);
    cells.iter().map(|row| row.join(gap) + "\n").collect()
}

fn framed(rng: &mut Rng, cells: Cells) -> String {
    let (bar, corner, dashes) =
        pick(rng, &[("|", "+", "---"), ("│", "┼", "───"), ("|", "|", "===")]);
    let rule = format!("{corner}{}\n", format!("{dashes}{corner}").repeat(cells.len()));
    let (labels, left, right) = (labels(rng, cells.len()), rng.bool(), rng.bool());
    let row = |(row, label): (&Vec<String>, String)| {
        let [left, right] = [left, right].map(|shown| if shown { &label[..] } else { "" });
        let cells = String::from_iter(row.iter().map(|cell| format!(" {cell:1} {bar}")));
        format!("{left} {bar}{cells} {right}\n")
    };
    let rows: Vec<String> = cells.iter().zip(labels).map(row).collect();
    format!("{rule}{}{rule}", rows.join(pick(rng, &["", &rule])))
}

fn numbered(rng: &mut Rng, cells: Cells) -> String {
    let label = pick(rng, &["N. ", "N) ", "N: ", "Row N: "]);
    let digits = pick(rng, &[1, 2]);
    let [before, after] = pick(rng, &[["[", "]"], ["'", "' "]]);
    let row = |(row, number): (&Vec<String>, usize)| {
        let cells = String::from_iter(row.iter().map(|cell| format!("{before}{cell:1}{after}")));
        format!("{}{cells}\n", label.replace('N', &format!("{number:0digits$}")))
    };
    cells.iter().zip(1..).map(row).collect()
}

fn listed(rng: &mut Rng, cells: Cells) -> String {
    let quote = pick(rng, &["\"", "'"]);
    let [inner, outer] = pick(rng, &[[",", ","], [", ", ", "], [", ", ",\n "], [",\n\t", ",\n"]]);
    let as_strings = rng.bool() && are_signs(&cells);
    let row = |row: &Vec<String>| {
        let quoted: Vec<String> = row.iter().map(|cell| format!("{quote}{cell}{quote}")).collect();
        if as_strings {
            format!("{quote}{}{quote}", row.concat())
        } else {
            format!("[{}]", quoted.join(inner))
        }
    };
    let rows = Vec::from_iter(cells.iter().map(row)).join(outer);
    let list = format!("{}[{rows}]\n", pick(rng, &["", "board = "]));
    if rng.bool() { list } else { list.replace('[', "(").replace(']', ")") }
}

fn fen(rng: &mut Rng, board: &Board) -> String {
    let row = |row: &Vec<String>| {
        let run =
            |run: &[String]| if run[0].is_empty() { run.len().to_string() } else { run.concat() };
        row.chunk_by(|a, b| a == b).map(run).collect::<String>()
    };
    let rows: Vec<String> = cells(board, ["", "Q", "x"]).iter().map(row).collect();
    rows.join("/") + pick(rng, &["\n", " w - - 0 1\n", " b KQkq e3 5 40\n"])
}

/// A board, a text of it, and the signs to read that with.
fn random_text(rng: &mut Rng) -> (Board, String, Signs) {
    let size = pick(rng, &[3, 4, 5, 8, 8, 9, 10, 11, 17, 24, 26, 32]);
    let board = random_board(rng, size);
    let (alphabet, mut signs) = pick(rng, &ALPHABETS);
    let form = pick(rng, &[plain, labelled, numbered, framed, listed]);
    let text = if rng.u8(..10) == 0 {
        signs = "open=.";
        fen(rng, &board)
    } else {
        form(rng, cells(&board, alphabet))
    };
    let title = pick(rng, &["", "", "N\n", "n = N\n\n", "Queens, NxN\n", "Solution 7:\n", "```\n"]);
    let closing =
        pick(rng, &["", "", "\nTwo queens are given.\n", "```\n", "1 solution, or none\n"]);
    let text = format!("{}{text}{closing}", title.replace('N', &size.to_string()));
    (board, text.replace('\n', pick(rng, &["\n", "\r\n"])), signs.parse().unwrap())
}

/// Whether the manual lets the board be refused: it has no open square or none at its edge, or its
/// blocked squares could be queens.
fn is_ambiguous(board: &Board, text: &str) -> bool {
    let (size, blocked) = (board.size(), Vec::from_iter(board.blocked()));
    let is_edge = |at: &&Square| [at.row, at.column].iter().any(|&i| i == 0 || i == size - 1);
    let lines = |at: &Square| [at.row, at.column, at.row + at.column, size + at.row - at.column];
    let are_apart = |line| {
        HashSet::<_>::from_iter(blocked.iter().map(|at| lines(at)[line])).len() == blocked.len()
    };
    let may_be_queens = blocked.len() == size || text.contains('X') && board.queens().count() == 0;
    board.queens().count() + blocked.len() == size * size
        || blocked.iter().filter(is_edge).count() == 4 * (size - 1)
        || may_be_queens && (0..4).all(are_apart)
}

#[test]
fn every_form_reads_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..4_000 {
        let (board, text, signs) = random_text(&mut rng);
        match Board::from_text(&text, &signs) {
            Ok(read) => assert_eq!(read, board, "{text}"),
            Err(error) => assert!(is_ambiguous(&board, &text), "{error}\n{text}"),
        }
    }
}

#[test]
fn a_board_with_a_legend_a_frame_or_unknown_cells_is_read_or_refused() {
    let mut rng = Rng::with_seed(4);
    let mut read = 0;
    for _ in 0..4_000 {
        let size = rng.usize(4..=10);
        let board = random_board(&mut rng, size);
        let open = pick(&mut rng, &[".", "_", "", " ", "None", "null", "False", "empty", "0", "-"]);
        let (queen, legend) = pick(
            &mut rng,
            &[("Q", ""), ("Q", "Q = queen, x = blocked\n"), ("X", "X marks a queen\n"), ("1", "")],
        );
        // Crosses of one case cannot be both.
        let blocked = if queen == "X" { "#" } else { "x" };
        let mut cells = cells(&board, [open, queen, blocked]);
        let frame = pick(&mut rng, &["", "", "#", "x", "*"]);
        if !frame.is_empty() {
            let rule = vec![vec![frame.to_string(); size]];
            cells = [&rule[..], &cells, &rule].concat();
            cells.iter_mut().for_each(|row| *row = [&rule[0][..1], row, &rule[0][..1]].concat());
        }
        let blanks = |_: &mut Rng, cells: Cells| cells.iter().map(|r| r.concat() + "\n").collect();
        let forms: [fn(&mut Rng, Cells) -> String; _] =
            [plain, labelled, numbered, framed, listed, blanks];
        let picture =
            pick(&mut rng, &forms[..if open.is_empty() { 5 } else { 6 }])(&mut rng, cells);
        let title = pick(&mut rng, &["", "Nauck, 1850\n"]);
        let parts = if rng.bool() { [title, legend, &picture] } else { [title, &picture, legend] };
        let signs = pick(&mut rng, &["open=.", "blocked=#*", "open=0-,queen=1,blocked=#"]);
        if let Ok(found) = Board::from_text(&parts.concat(), &signs.parse().unwrap()) {
            assert_eq!(found, board, "{signs}\n{}", parts.concat());
            read += 1;
        }
    }
    assert!(read > 300, "only {read} were read");
}

#[test]
fn a_board_parses_from_its_display_wherever_its_crosses_are() {
    let mut rng = Rng::with_seed(5);
    let random = (1..=32).map(|size| random_board(&mut rng, size).to_string());
    let odd = ["x", "xQ\nxx", "xxxx\nx..x\nx.Qx\nxxxx", ".x..\n...x\nx...\n..x."];
    for text in random.chain(odd.map(String::from)) {
        for end in ["", "\n"] {
            assert_eq!(format!("{text}{end}").parse::<Board>().unwrap().to_string(), text);
        }
    }
}

#[test]
fn a_picture_with_a_row_too_many_or_too_few_is_refused() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2_000 {
        let size = rng.usize(4..=12);
        let (alphabet, signs) = pick(&mut rng, &ALPHABETS);
        let mut cells = cells(&random_board(&mut rng, size), alphabet);
        if rng.bool() {
            cells.pop();
        } else {
            cells.push(cells[0].clone());
        }
        let text = pick(&mut rng, &[plain, numbered, framed, listed])(&mut rng, cells);
        let read = Board::from_text(&text, &signs.parse().unwrap());
        assert!(read.is_err(), "{read:?}\n{text}");
    }
}

#[test]
fn noise_gives_a_board_or_blames_a_line_of_the_text() {
    let common: Vec<char> = "..QQx_,,;|\t\n\n\r \"'[]{}()/0123489-+*#ab♛─".chars().collect();
    let mut rng = Rng::with_seed(3);
    for round in 0..12_000 {
        let length = rng.usize(..40);
        let text = match round % 3 {
            0 => String::from_utf8_lossy(&Vec::from_iter((0..length).map(|_| rng.u8(..)))).into(),
            1 => (0..length).map(|_| pick(&mut rng, &common)).collect(),
            _ => {
                let mut text: Vec<char> = random_text(&mut rng).1.chars().collect();
                let at = rng.usize(..text.len());
                text[at] = pick(&mut rng, &common);
                String::from_iter(text)
            }
        };
        let lines = 1..=text.split(['\n', '\r']).count();
        match text.parse::<Board>() {
            Ok(board) => assert!(board.size() > 0, "{text:?}"),
            Err(Error::Picture { line, .. }) => assert!(lines.contains(&line), "{text:?}"),
            Err(error) => panic!("{error} for {text:?}"),
        }
    }
}
