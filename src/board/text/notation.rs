//! Boards that are written on one line: FEN, and a solution as its columns or its squares.

use super::lines::{Line, marks};
use super::rows::{Row, to_board};
use super::signs::EMPTY;
use super::{Signs, title};
use crate::{Board, Error, Square};

type Found<'a> = Result<(Board, &'a Line), Error>;

/// The board and its line, or `None` if the text is in neither notation. Beside a picture, such a
/// line is a title.
pub(super) fn read<'a>(lines: &'a [Line], signs: &Signs) -> Option<Found<'a>> {
    let body: Vec<&Line> =
        lines.iter().filter(|line| !line.has_word(signs) && !line.is_rule(signs)).collect();
    let first = body.iter().position(|line| title::stated_size(line).is_none());
    let read = |line| fen(line, signs).or_else(|| solution(line, signs));
    match &body[first.or(body.len().checked_sub(1))?..] {
        [line] => read(line),
        all @ [_, second, ..] if all.iter().all(|line| matches!(read(line), Some(Ok(_)))) => {
            Some(Err(second.error("this is a second board; give one at a time")))
        }
        _ => None,
    }
}

/// Rows between slashes, in which a number is that many open squares. The other fields of FEN say
/// nothing about the board.
fn fen<'a>(line: &'a Line, signs: &Signs) -> Option<Found<'a>> {
    let placement = line.text.split_whitespace().next().filter(|field| field.contains('/'))?;
    let row = |text: &str| {
        let marks: Vec<char> = marks(text).chars().collect();
        let runs = marks.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let cells =
            runs.map(String::from_iter).map(|run| match run.parse() {
                Ok(open @ 1..=Board::MAX_SIZE) => Ok(String::from(EMPTY).repeat(open)),
                _ if run.starts_with(|first: char| first.is_ascii_digit()) => Err(line
                    .error(format_args!("a number in FEN must be from 1 to {}", Board::MAX_SIZE))),
                _ => Ok(run),
            });
        Ok(Row { line, cells: cells.collect::<Result<_, _>>()? })
    };
    let rows = placement.split('/').map(row).collect::<Result<Vec<_>, _>>();
    Some(rows.and_then(|rows| to_board(&rows, signs)))
}

/// Each row's column, as in `2 4 1 3` or `[2,4,1,3]`, or each queen, as in `1,2 2,4 3,1 4,3`.
fn solution<'a>(line: &'a Line, signs: &Signs) -> Option<Found<'a>> {
    if signs.has_all(&line.marks) || !line.marks.chars().all(|mark| mark.is_ascii_digit()) {
        return None;
    }
    let pair = |word: &str| <[usize; 2]>::try_from(numbers(word).collect::<Vec<_>>()).ok();
    let pairs: Option<Vec<_>> = line.text.split_whitespace().map(pair).collect();
    let queens = pairs.unwrap_or_else(|| (1..).zip(numbers(&line.text)).map(Into::into).collect());
    Some(with_queens(&queens).map(|board| (board, line)).map_err(|cause| line.error(cause)))
}

/// A number that is too large is as wrong as 0.
fn numbers(text: &str) -> impl Iterator<Item = usize> {
    let runs = text.split(|character: char| !character.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).map(|run| run.parse().unwrap_or(0))
}

/// The rows and columns count from 1.
fn with_queens(queens: &[[usize; 2]]) -> Result<Board, Box<dyn std::error::Error>> {
    let size = queens.len();
    let board = Board::new(size)?;
    let uses_each =
        |axis: usize| (1..=size).all(|line| queens.iter().any(|queen| queen[axis] == line));
    if !uses_each(0) || !uses_each(1) {
        let cause = "this is no picture, and no solution with one queen in each row and column";
        return Err(format!("{cause} from 1 to {size}").into());
    }
    let mut squares = queens.iter().map(|[row, column]| Square::new(row - 1, column - 1));
    Ok(squares.try_fold(board, Board::with_queen)?)
}
