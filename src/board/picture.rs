//! Reads a board from a picture.

use std::str::FromStr;

use crate::{Board, Error, Square};

#[derive(Clone, Copy)]
enum Sign {
    Open,
    Queen,
    Blocked,
}

impl Sign {
    fn of(character: char) -> Option<Sign> {
        match character {
            '.' | '·' => Some(Sign::Open),
            'Q' | 'q' | '♛' | '♕' => Some(Sign::Queen),
            'X' | 'x' => Some(Sign::Blocked),
            _ => None,
        }
    }
}

/// A line that is not empty, without its spacing.
struct Line {
    number: usize,
    characters: Vec<char>,
}

impl Line {
    fn signs(&self) -> Result<Vec<Sign>, Error> {
        let sign = |&character: &char| {
            Sign::of(character).ok_or_else(|| {
                self.error(format!(
                    "unknown sign {character:?}; use . for an open square, Q for a queen and x for \
                     a blocked square"
                ))
            })
        };
        self.characters.iter().map(sign).collect()
    }

    fn is_mostly_signs(&self) -> bool {
        2 * self.characters.iter().copied().filter_map(Sign::of).count() > self.characters.len()
    }

    fn error(&self, cause: String) -> Error {
        Error::Picture { line: self.number, cause }
    }
}

/// Reads a picture, one row a line: `.` is open, `Q` a queen and `x` blocked.
///
/// Letter case, spacing, empty lines, the kind of line end and a title above the picture make no
/// difference, and `♛` and `♕` are queens too.
///
/// ```
/// let board: queens::Board = "
///     . Q . .
///     . . . .
///     . . x .
///     . . . .".parse()?;
/// assert_eq!((board.size(), board.queens().count(), board.blocked().count()), (4, 1, 1));
/// # Ok::<(), queens::Error>(())
/// ```
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        let lines = lines(text);
        let width = usual_width(&lines);
        let rows = without_title(&lines, width);
        let signs = rows.iter().map(Line::signs).collect::<Result<Vec<_>, _>>()?;
        let size = usual_width(rows);
        check_shape(rows, size)?;

        let mut board = Board::new(size)?;
        for (row, signs) in signs.into_iter().enumerate() {
            for (column, sign) in signs.into_iter().enumerate() {
                board = match sign {
                    Sign::Open => board,
                    Sign::Queen => board.with_queen(Square { row, column })?,
                    Sign::Blocked => board.with_blocked(Square { row, column })?,
                };
            }
        }
        Ok(board)
    }
}

fn lines(text: &str) -> Vec<Line> {
    // A byte-order mark, a zero-width space, and the selectors that editors put after a glyph.
    const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\u{fe0e}', '\u{fe0f}'];
    let visible = |character: &char| !character.is_whitespace() && !INVISIBLE.contains(character);
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    lines
        .map(|(line, number)| Line { number, characters: line.chars().filter(visible).collect() })
        .filter(|line| !line.characters.is_empty())
        .collect()
}

/// The median, so that an error blames the odd line out.
fn usual_width(lines: &[Line]) -> usize {
    let mut widths: Vec<usize> = lines.iter().map(|line| line.characters.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// A leading line with an unknown sign is a title. If it is as wide as a row, it must also be one
/// line too many for the square, and must not be mostly signs.
fn without_title(mut lines: &[Line], width: usize) -> &[Line] {
    while let [first, rest @ ..] = lines
        && !rest.is_empty()
        && first.signs().is_err()
        && (first.characters.len() != width || rest.len() == width && !first.is_mostly_signs())
    {
        lines = rest;
    }
    lines
}

fn check_shape(rows: &[Line], width: usize) -> Result<(), Error> {
    let Some(last) = rows.last() else {
        return Err(Error::Picture { line: 1, cause: "the picture is empty".into() });
    };
    if let Some(row) = rows.iter().find(|row| row.characters.len() != width) {
        let length = row.characters.len();
        return Err(row.error(format!("this row is {length} wide, but others are {width} wide")));
    }
    if width > Board::MAX_SIZE {
        return Err(rows[0].error(Error::BoardTooLarge(width).to_string()));
    }
    if rows.len() != width {
        let cause = format!("the picture is not square: {width} wide and {} high", rows.len());
        return Err(rows.get(width).unwrap_or(last).error(cause));
    }
    Ok(())
}
