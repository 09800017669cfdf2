//! Boards that are written on one line: FEN, and a solution as its columns or its squares.

use super::lines::{Kind, Line, SEPARATORS, is_mark, marks};
use super::signs::{EMPTY, QUEEN, Signs};
use crate::{Board, Error, Square};

/// A notation of fewer rows may be a size or a date, so it counts only where there is no other row.
const FEWEST_ROWS: usize = 4;

/// Takes the board out of `lines` and returns its rows, unless the text is a picture.
pub(super) fn take(lines: &mut [Line], signs: &Signs) -> Option<Result<Vec<Line>, Error>> {
    let is_row = |line: &Line| line.kind == Kind::Row;
    let index = (lines.iter().position(|line| is_board(line, signs)))
        .or_else(|| lines.iter().position(is_row))
        .or_else(|| lines.iter().position(|line| find_fen(&line.text, signs, 2).is_some()))
        .or_else(|| lines.iter().rposition(|line| queens(line, signs).is_some()))
        .filter(|_| lines.iter().filter(|l| is_row(l) && !is_board(l, signs)).count() < 2)?;
    let line = lines[index].clone();
    let (rows, rest) = match find_fen(&line.text, signs, 2) {
        Some((placement, rest)) => (fen(placement), rest),
        None => (solution(&queens(&line, signs)?), String::new()),
    };
    lines[index] = Line::new(line.number, &rest, signs);
    let rows = rows.map(|rows| rows.into_iter().map(|cells| line.with_cells(cells)).collect());
    Some(rows.map_err(|cause| line.error(cause)))
}

pub(super) fn is_board(line: &Line, signs: &Signs) -> bool {
    queens(line, signs).is_some_and(|all| all.len() >= FEWEST_ROWS && solution(&all).is_ok())
        || find_fen(&line.text, signs, FEWEST_ROWS).is_some()
}

/// A placement of at least `rows` rows, and the rest of the line without FEN's other five fields.
fn find_fen<'a>(text: &'a str, signs: &Signs, rows: usize) -> Option<(&'a str, String)> {
    let fits = |mark: char| mark == '/' || mark.is_ascii_digit() || signs.has(mark);
    let mut words = text.split(|mark| !is_mark(mark) || ":=".contains(mark) && !signs.has(mark));
    let mostly_fits = |word: &str| 2 * word.matches(fits).count() > word.chars().count();
    let placement = words.find(|word| word.split('/').count() >= rows && mostly_fits(word))?;
    let (before, after) = text.split_once(placement)?;
    // The marks of each field: whose turn it is, castling, en passant, and two counts of moves.
    let fields = ["wb", "-KQkq", "-abcdefgh36", "0123456789", "0123456789"];
    let is_field = |(word, field): &(&str, &str)| marks(word).chars().all(|c| field.contains(c));
    let rest = after.split_whitespace();
    let rest = rest.clone().skip(rest.zip(fields).take_while(is_field).count());
    Some((placement, rest.fold(before.into(), |rest, word| rest + " " + word)))
}

/// Rows between slashes, in which a number is that many open squares.
fn fen(placement: &str) -> Result<Vec<String>, String> {
    let cells = |run: &[char]| match String::from_iter(run).parse() {
        Ok(open @ 1..=Board::MAX_SIZE) if run[0] != '0' => Ok(EMPTY.to_string().repeat(open)),
        _ if !run[0].is_ascii_digit() => Ok(String::from_iter(run)),
        _ => Err(format!("a number in FEN must be from 1 to {}", Board::MAX_SIZE)),
    };
    let is_number = |a: &char, b: &char| a.is_ascii_digit() && b.is_ascii_digit();
    let row = |row: &str| Vec::from_iter(row.chars()).chunk_by(is_number).map(cells).collect();
    placement.split('/').map(row).collect()
}

/// Each row's column, as in `2 4 1 3` or `[1,3,0,2]`, or each queen, as in `1,2 2,4 3,1 4,3`. They
/// count from 0 if there is a 0.
fn queens(line: &Line, signs: &Signs) -> Option<Vec<Square>> {
    let numbers = |text: &str| -> Option<Vec<usize>> {
        let words = text.split(|mark| !is_mark(mark)).filter(|word| !word.is_empty());
        words.map(|word| word.parse().ok()).collect()
    };
    let is_whole = line.text.split(SEPARATORS).all(|field| field.contains(is_mark));
    let columns = numbers(&line.text).filter(|_| is_whole && !signs.has_all(&line.cells))?;
    let first = usize::from(!columns.contains(&0));
    let pair = |word: &str| numbers(word)?.try_into().ok().filter(|_| !word.starts_with('['));
    let pairs: Option<Vec<[usize; 2]>> = line.text.split_whitespace().map(pair).collect();
    let pairs = pairs.unwrap_or_else(|| (first..).zip(columns).map(Into::into).collect());
    Some(pairs.iter().map(|[row, column]| Square::new(row - first, column - first)).collect())
}

fn solution(queens: &[Square]) -> Result<Vec<String>, String> {
    let size = queens.len();
    let board = Board::new(size).map_err(|error| error.to_string())?;
    let board = queens.iter().copied().try_fold(board, Board::with_queen).ok();
    let board = board.filter(|board| board.queens().count() == size && !matches!(size, 2 | 3));
    let board = board.ok_or("these numbers are no whole solution; draw single squares instead")?;
    if let Some([a, b]) = board.attacking_queens() {
        return Err(format!("this is no solution: the queens on {a} and {b} attack each other"));
    }
    let sign = |row, column| if queens.contains(&Square { row, column }) { QUEEN } else { EMPTY };
    Ok((0..size).map(|row| (0..size).map(|column| sign(row, column)).collect()).collect())
}
