//! Boards that are written on one line: FEN, and a solution as its columns or its squares.

use super::lines::{Line, is_drawn, is_mark};
use super::rows::{Found, Row, to_board};
use super::signs::EMPTY;
use super::{Signs, title};
use crate::{Board, Error, Square};

/// Fewer numbers than this may be a size or a date, and fewer lines are hardly a picture.
const FEWEST_ROWS: usize = 4;

/// `None` if the text is in neither notation. Beside a picture, even a faulty one, such a line is a
/// title.
pub(super) fn read(lines: &[Line], signs: &Signs) -> Option<Found> {
    let body: Vec<&Line> = lines
        .iter()
        .filter(|line| !line.is_rule(signs))
        .filter(|line| !line.has_word(signs) || !boards(line, signs, 1).is_empty())
        .collect();
    let (certain, others): (Vec<&Line>, Vec<&Line>) =
        body.iter().partition(|line| !boards(line, signs, FEWEST_ROWS).is_empty());
    let mut found: Vec<(&Line, Found)> = if let Some(first) = certain.first() {
        let above = others.iter().filter(|line| line.index < first.index).count();
        if above.max(others.len() - above) >= FEWEST_ROWS
            || others.iter().any(|line| is_drawn(&line.text, signs))
        {
            return None;
        }
        certain.iter().flat_map(|line| boards(line, signs, FEWEST_ROWS)).collect()
    } else {
        let (last, above) = body.split_last()?;
        if !above.iter().all(|line| title::stated_size(line).is_some()) {
            return None;
        }
        boards(last, signs, 1)
    };
    match &found[..] {
        [_] => found.pop().map(|(_, board)| board),
        [_, (second, _), ..] if found.iter().all(|(_, board)| board.is_ok()) => {
            Some(Err(second.error("this is a second board; give one at a time")))
        }
        _ => None,
    }
}

/// The boards of at least `rows` rows on a line. FEN may be any word of it, since its other fields
/// and a caption say nothing about the board.
fn boards<'a>(line: &'a Line, signs: &Signs, rows: usize) -> Vec<(&'a Line, Found)> {
    let is_fen = |word: &&str| {
        let fits = |&mark: &char| mark == '/' || mark.is_ascii_digit() || signs.has(mark);
        word.split('/').count() >= rows.max(2)
            && 2 * word.chars().filter(fits).count() > word.chars().count()
    };
    let words = line.text.split(|mark| !is_mark(mark) || ":=".contains(mark) && !signs.has(mark));
    // Two are enough to refuse the text.
    let fens = words.filter(is_fen).take(2).map(|placement| fen(placement, line, signs));
    let solution = solution(line, signs).filter(|_| numbers(&line.text).count() >= rows);
    fens.chain(solution).map(|board| (line, board)).collect()
}

/// Rows between slashes, in which a number is that many open squares.
fn fen(placement: &str, line: &Line, signs: &Signs) -> Found {
    let row = |text: &str| {
        let marks: Vec<char> = text.chars().collect();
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
    let rows = placement.split('/').map(row).collect::<Result<Vec<_>, Error>>()?;
    to_board(&rows, signs)
}

/// Each row's column, as in `2 4 1 3` or `[2,4,1,3]`, or each queen, as in `1,2 2,4 3,1 4,3`.
fn solution(line: &Line, signs: &Signs) -> Option<Found> {
    if signs.has_all(&line.marks) || !line.marks.chars().all(|mark| mark.is_ascii_digit()) {
        return None;
    }
    let pair = |word: &str| <[usize; 2]>::try_from(numbers(word).collect::<Vec<_>>()).ok();
    let pairs: Option<Vec<_>> = line.text.split_whitespace().map(pair).collect();
    let queens = pairs.unwrap_or_else(|| (1..).zip(numbers(&line.text)).map(Into::into).collect());
    let board = with_queens(&queens).map_err(|cause| line.error(cause));
    Some(board.map(|board| (board, line.index..line.index + 1)))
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
