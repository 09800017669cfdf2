//! The board: its size, its fixed queens and its blocked squares.

mod solution;
mod text;

use std::fmt;
use std::str::FromStr;

use crate::Error;
pub use solution::Solution;
pub use text::{Reading, Signs};

/// A square, counted from 0 at the top left. It displays as people write it, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// The row, from 0 at the top.
    pub row: usize,
    /// The column, from 0 at the left.
    pub column: usize,
}

impl Square {
    /// The square in `row` and `column`, both counted from 0.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Whether `other` is another square in the same row, column or diagonal.
    pub(crate) fn attacks(self, other: Square) -> bool {
        let (rows, columns) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        self != other && (rows == 0 || columns == 0 || rows == columns)
    }

    /// Where one of the board's eight symmetries takes the square. Numbers 0 to 3 are that many
    /// clockwise quarter turns, and 4 to 7 the same with a reflection after them.
    pub(crate) fn image(self, symmetry: usize, size: usize) -> Square {
        let turn = |Square { row, column }, _| Square::new(column, size - 1 - row);
        let turned = (0..symmetry % 4).fold(self, turn);
        if symmetry < 4 { turned } else { Square::new(turned.column, turned.row) }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// Reads a square as it displays: `4,2` is `Square::new(3, 1)`.
impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let line = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
        let square = |(row, column)| Some(Square::new(line(row)?, line(column)?));
        let form = "a square is a row and a column, counted from 1, as in 4,2";
        text.split_once(',').and_then(square).ok_or_else(|| Error::Unsupported(form.into()))
    }
}

/// An n × n board, open or with some queens fixed and some squares blocked.
///
/// ```
/// use queens::{Board, Counter, Square};
///
/// let nauck = Board::new(8)?.with_queen(Square::new(3, 1))?.with_queen(Square::new(4, 3))?;
/// assert_eq!(Counter::new(nauck).count()?.solutions, 2);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// For each row, bit c is set if column c holds a fixed queen.
    queens: Vec<u32>,
    /// For each row, bit c is set if column c is blocked.
    blocked: Vec<u32>,
}

impl Board {
    /// The largest size: a row is one 32-bit mask.
    pub const MAX_SIZE: usize = 32;

    /// The open board of `size` × `size` squares.
    ///
    /// # Errors
    ///
    /// [`Error::BoardTooLarge`] if `size` exceeds [`Board::MAX_SIZE`].
    pub fn new(size: usize) -> Result<Self, Error> {
        if size > Self::MAX_SIZE {
            return Err(Error::BoardTooLarge(size));
        }
        Ok(Self { queens: vec![0; size], blocked: vec![0; size] })
    }

    /// This board with a queen fixed on `square`. Queens may attack each other, which leaves the
    /// board without a solution.
    ///
    /// # Errors
    ///
    /// [`Error::OffBoard`] or [`Error::QueenOnBlockedSquare`].
    pub fn with_queen(mut self, square: Square) -> Result<Self, Error> {
        let bit = self.bit_of(square)?;
        self.queens[square.row] |= bit;
        self.checked_at(square)
    }

    /// This board with no queen allowed on `square`. Attacks still pass through the square.
    ///
    /// # Errors
    ///
    /// [`Error::OffBoard`] or [`Error::QueenOnBlockedSquare`].
    pub fn with_blocked(mut self, square: Square) -> Result<Self, Error> {
        let bit = self.bit_of(square)?;
        self.blocked[square.row] |= bit;
        self.checked_at(square)
    }

    /// The number of rows, of columns, and of queens in a solution.
    pub fn size(&self) -> usize {
        self.queens.len()
    }

    /// Whether the board has no fixed queen and no blocked square.
    pub fn is_open(&self) -> bool {
        self.queens.iter().chain(&self.blocked).all(|&row| row == 0)
    }

    /// The fixed queens, in reading order.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.queens)
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.blocked)
    }

    /// Two fixed queens that attack each other, if there are any. The board then has no solution.
    pub fn attacking_queens(&self) -> Option<[Square; 2]> {
        self.queens().find_map(|first| Some([first, self.queens().find(|&q| first.attacks(q))?]))
    }

    /// For each row, the columns that a solution may use: not blocked, and not attacked by a fixed
    /// queen. A fixed queen leaves only its own square in its row, so the methods need nothing else.
    pub(crate) fn allowed(&self) -> Vec<u32> {
        let all = low_bits(self.size());
        let mut allowed: Vec<u32> = self.blocked.iter().map(|blocked| all & !blocked).collect();
        for queen in self.queens() {
            let bit = 1 << queen.column;
            for (row, allowed) in allowed.iter_mut().enumerate() {
                *allowed &= match row.abs_diff(queen.row) {
                    0 => bit,
                    distance => !(bit | bit << distance | bit >> distance),
                };
            }
        }
        allowed
    }

    fn bit_of(&self, square: Square) -> Result<u32, Error> {
        let size = self.size();
        if square.row.max(square.column) >= size {
            return Err(Error::OffBoard { square, size });
        }
        Ok(1 << square.column)
    }

    fn checked_at(self, square: Square) -> Result<Self, Error> {
        if self.queens[square.row] & self.blocked[square.row] != 0 {
            return Err(Error::QueenOnBlockedSquare(square));
        }
        Ok(self)
    }
}

fn squares(rows: &[u32]) -> impl Iterator<Item = Square> + '_ {
    let in_row = |(row, &mask)| bits(mask).map(move |column| Square { row, column });
    rows.iter().enumerate().flat_map(in_row)
}

/// The mask of the `count` lowest bits, for `count` up to 32.
pub(crate) const fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The picture: a line for each row, with `Q` for a fixed queen, `x` for a blocked square and `.`
/// for an open one.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![vec!['.'; self.size()]; self.size()];
        self.queens().for_each(|square| rows[square.row][square.column] = 'Q');
        self.blocked().for_each(|square| rows[square.row][square.column] = 'x');
        f.write_str(&String::from_iter(rows.join(&'\n')))
    }
}

/// The positions of the set bits of `mask`, lowest first.
#[inline]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
