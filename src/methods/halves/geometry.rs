//! The board as two halves of lines, and four quarters of squares.

use std::cmp::Reverse;

use super::{Black, Colour, Even, HalfSet, MAX_SIZE, MAX_WIDTH, Odd, Parity};
use crate::Board;
use crate::board::low_bits;

pub struct Geometry {
    pub size: usize,
    /// For each parity and bit, the line on the board.
    pub lines: [Vec<usize>; 2],
    /// For each row of the board and each parity of column, the squares that a queen may take.
    allowed: Vec<[HalfSet; 2]>,
}

impl Geometry {
    pub fn new(board: &Board) -> Self {
        assert!(board.size() <= MAX_SIZE, "a half set has at most {MAX_WIDTH} lines");
        Geometry::of(board.allowed())
    }

    /// Of the open board with one more row and column, whose half sets may have one more line.
    pub fn one_larger(board: &Board) -> Self {
        assert!(board.size() <= MAX_SIZE, "a half set has 16 bits");
        Geometry::of(vec![low_bits(board.size() + 1); board.size() + 1])
    }

    /// `allowed` has each row's squares.
    fn of(allowed: Vec<u32>) -> Self {
        let size = allowed.len();
        let lines = [Even, Odd].map(|parity| {
            let mut lines: Vec<usize> = (parity as usize..size).step_by(2).collect();
            lines.sort_by_key(|&line| Reverse((2 * line + 1).abs_diff(size)));
            lines
        });
        let halves = |row| lines.each_ref().map(|own| half_of(row, own));
        Geometry { size, allowed: allowed.into_iter().map(halves).collect(), lines }
    }

    pub fn width(&self, parity: Parity) -> usize {
        self.lines[parity].len()
    }

    pub fn all(&self, parity: Parity) -> HalfSet {
        HalfSet::first(self.width(parity))
    }

    /// A half set as the board numbers its lines.
    pub fn on_board(&self, parity: Parity, set: HalfSet) -> u32 {
        set.bits().map(|bit| 1 << self.lines[parity][bit]).sum()
    }

    /// The even half and the odd half of some of the board's lines.
    pub fn halves(&self, lines: u32) -> [HalfSet; 2] {
        self.lines.each_ref().map(|own| half_of(lines, own))
    }

    /// The lines of one parity that a colour takes when black takes `black`.
    pub fn share(&self, colour: Colour, parity: Parity, black: HalfSet) -> HalfSet {
        if colour == Black { black } else { black ^ self.all(parity) }
    }

    /// On an odd board, the mirror image of every half set of one parity.
    pub fn mirror_images(&self, parity: Parity) -> Vec<HalfSet> {
        self.images(parity, |line| self.size - 1 - line)
    }

    /// What every half set of one parity becomes when each line is `moved`.
    pub fn images(&self, parity: Parity, moved: impl Fn(usize) -> usize) -> Vec<HalfSet> {
        let (lines, mut images) = (&self.lines[parity], vec![HalfSet::EMPTY]);
        for &line in lines {
            let image = half_of(1 << moved(line), lines);
            images.extend(images.clone().into_iter().map(|set| set | image));
        }
        images
    }

    /// The rows and the columns of one parity in which a colour has an allowed square.
    pub fn reach(&self, colour: Colour, parity: Parity) -> (HalfSet, HalfSet) {
        let across = colour.across(parity);
        let usable = |&bit: &usize| self.allowed[self.lines[parity][bit]][across] != HalfSet::EMPTY;
        let crossing = self.lines[across].iter().map(|&row| self.allowed[row][parity]);
        (
            self.all(parity).bits().filter(usable).collect(),
            crossing.fold(HalfSet::EMPTY, |a, b| a | b),
        )
    }

    /// A colour's quarter on the columns of one parity, when black takes `black_rows` of the
    /// quarter's rows.
    pub fn quarter(&self, colour: Colour, columns: Parity, black_rows: HalfSet) -> Quarter {
        let (size, parity) = (self.size, colour.across(columns));
        let row = |bit: usize| {
            let line = self.lines[parity][bit];
            let mut diagonals = [0; MAX_WIDTH + 1];
            for (square, &column) in diagonals.iter_mut().zip(&self.lines[columns]) {
                *square = 1 << ((line + column) / 2) | 1 << (size + (line + size - 1 - column) / 2);
            }
            Row { bit, line, allowed: self.allowed[line][columns], diagonals }
        };
        let rows = self.share(colour, parity, black_rows).centre_first().map(row).collect();
        Quarter { rows, width: self.width(columns) }
    }
}

fn half_of(lines: u32, own: &[usize]) -> HalfSet {
    (0..own.len()).filter(|&bit| lines >> own[bit] & 1 == 1).collect()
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
            clear |= u16::from(square & prefix.diagonals == 0) << column;
        }
        (HalfSet(clear) & self.allowed) - prefix.columns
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
        Prefix {
            columns: self.columns | HalfSet::only(column),
            diagonals: self.diagonals | diagonals,
        }
    }
}
