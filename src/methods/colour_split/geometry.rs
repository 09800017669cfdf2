//! The board as the colour split sees it: two halves of lines, and four quarters of squares.

use std::cmp::Reverse;

use crate::Board;
use crate::board::{bits, low_bits};

/// The most lines of one parity.
pub const MAX_WIDTH: usize = super::MAX_SIZE / 2;

/// The last rows of a quarter on odd columns, whose queens a join matches with a whole vector of
/// placements at once. The rows before them are its prefix.
pub const SUFFIX: usize = 4;

/// A set of the even lines or of the odd lines, be they rows or columns.
///
/// The nearer a line is to the centre, the higher its bit. Sets that are close as numbers thus
/// agree on their central lines, which is what lets neighbouring row sets share work.
pub type HalfSet = u16;

/// The parities, as indices.
pub const EVEN: usize = 0;
pub const ODD: usize = 1;

/// The colours, as indices: the parity of row + column.
pub const BLACK: usize = 0;
pub const WHITE: usize = 1;

/// The lines of a half set, nearest the centre first.
pub fn centre_first(set: HalfSet) -> impl Iterator<Item = usize> + Clone {
    bits(u32::from(set).reverse_bits()).map(|bit| 31 - bit)
}

pub struct Geometry {
    pub size: usize,
    /// For each parity and bit, the line on the board.
    pub lines: [Vec<usize>; 2],
    /// For each row of the board and each parity of column, the squares that a queen may take.
    allowed: Vec<[HalfSet; 2]>,
}

impl Geometry {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let lines = [EVEN, ODD].map(|parity| {
            let mut lines: Vec<usize> = (parity..size).step_by(2).collect();
            lines.sort_by_key(|&line| Reverse((2 * line + 1).abs_diff(size)));
            lines
        });
        let half = |row: u32, lines: &Vec<usize>| {
            lines.iter().enumerate().map(|(bit, line)| ((row >> line & 1) as HalfSet) << bit).sum()
        };
        let halves = |row| lines.each_ref().map(|lines| half(row, lines));
        Geometry { size, allowed: board.allowed().into_iter().map(halves).collect(), lines }
    }

    pub fn width(&self, parity: usize) -> usize {
        self.lines[parity].len()
    }

    pub fn all(&self, parity: usize) -> HalfSet {
        low_bits(self.width(parity)) as HalfSet
    }

    /// The lines of one parity that a colour takes when black takes `black`.
    pub fn share(&self, colour: usize, parity: usize, black: HalfSet) -> HalfSet {
        if colour == BLACK { black } else { black ^ self.all(parity) }
    }

    /// The rows and the columns of one parity in which a colour has an allowed square.
    pub fn reach(&self, colour: usize, parity: usize) -> (HalfSet, HalfSet) {
        let usable = |(bit, &row): (usize, &usize)| {
            HalfSet::from(self.allowed[row][parity ^ colour] != 0) << bit
        };
        let rows = self.lines[parity].iter().enumerate().map(usable).sum();
        let crossing = self.lines[parity ^ colour].iter();
        (rows, crossing.fold(0, |columns, &row| columns | self.allowed[row][parity]))
    }

    /// A colour's quarter on the columns of one parity, when black takes `black_rows` of the
    /// quarter's rows.
    pub fn quarter(&self, colour: usize, columns: usize, black_rows: HalfSet) -> Quarter {
        let (size, parity) = (self.size, columns ^ colour);
        let row = |bit: usize| {
            let line = self.lines[parity][bit];
            let mut diagonals = [0; MAX_WIDTH + 1];
            for (square, &column) in diagonals.iter_mut().zip(&self.lines[columns]) {
                *square = 1 << ((line + column) / 2) | 1 << (size + (line + size - 1 - column) / 2);
            }
            Row { bit, line, allowed: self.allowed[line][columns], diagonals }
        };
        let rows = centre_first(self.share(colour, parity, black_rows)).map(row).collect();
        Quarter { rows, width: self.width(columns) }
    }
}

/// The squares of one colour on the columns of one parity, in rows that each take one queen.
#[derive(Clone)]
pub struct Quarter {
    /// Nearest the centre first: those queens attack the most.
    pub rows: Vec<Row>,
    /// The number of columns.
    pub width: usize,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// The row's bit in a half set, and its line on the board.
    pub bit: usize,
    pub line: usize,
    pub allowed: HalfSet,
    /// For each column, the square's two diagonals. Within a colour, r + c and r − c each have one
    /// parity, so (r + c) / 2 and n + (r − c + n − 1) / 2 number them in the low 2n bits of a mask.
    pub diagonals: [u64; MAX_WIDTH + 1],
}

impl Row {
    /// The columns in which a queen may join `prefix`.
    #[inline(always)]
    pub fn free(&self, prefix: Prefix) -> HalfSet {
        let mut clear = 0;
        for (column, square) in self.diagonals.iter().enumerate() {
            clear |= HalfSet::from(square & prefix.diagonals == 0) << column;
        }
        clear & self.allowed & !prefix.columns
    }

    /// The bits of a square's two diagonals.
    #[inline(always)]
    pub fn diagonal_numbers(&self, column: usize) -> [u8; 2] {
        let diagonals = self.diagonals[column];
        [diagonals.trailing_zeros() as u8, 63u32.wrapping_sub(diagonals.leading_zeros()) as u8]
    }
}

/// The queens in the first rows of a quarter.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub columns: HalfSet,
    pub diagonals: u64,
}

impl Prefix {
    #[inline(always)]
    pub fn with(self, column: usize, diagonals: u64) -> Self {
        Prefix { columns: self.columns | 1 << column, diagonals: self.diagonals | diagonals }
    }
}

/// Fills lists up to whole chunks. It has every bit, so it clashes with everything.
pub const PADDING: u64 = u64::MAX;
