//! A family's last two rows, in the form in which they are counted.

use super::tables::row_of;
use super::{COLUMNS, PARTNERS, Row};
use crate::methods::halves::Parity;
use crate::simd::Vectors;

/// The planes of a column's differences start this far on, or up to fifteen more.
const DIFFERENCES: usize = 33;

/// Masks are found in steps of this many entries, which a CPU's addressing multiplies for nothing.
const STEP: usize = 4;

/// The two last rows of each partner.
#[repr(C, align(32))]
pub struct Ends {
    /// For each gap between two columns: all ones for the partners whose queens are safe there. It is
    /// long enough for any two bytes as [`Column::steps`], which spares the hot loop a check.
    pub(super) safe: [u16; 2 * STEP * 256 + PARTNERS],
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
    pub(super) columns: [Column; COLUMNS],
}

/// Where to find what belongs to a column.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Column {
    /// Its share of the number of a table's row.
    row: u16,
    /// Its share of the place of a pair's mask, as the pair's right column and as its left one.
    steps: [u8; 2],
    /// Where its planes start, in four bits for each direction.
    planes: u8,
}

impl Column {
    /// Its shares of a row's number and of a mask's place, as a pair's left column.
    #[inline(always)]
    pub fn as_left(&self) -> [usize; 2] {
        [self.row.into(), STEP * usize::from(self.steps[1])]
    }

    #[inline(always)]
    pub fn as_right(&self) -> [usize; 2] {
        [self.row.into(), STEP * usize::from(self.steps[0])]
    }

    /// The two planes of its top square.
    #[inline(always)]
    pub fn first_planes(&self) -> [usize; 2] {
        [usize::from(self.planes % 16), DIFFERENCES + usize::from(self.planes / 16)]
    }
}

impl Ends {
    /// `lines` are rows of one parity, counted among all. They meet `width` columns of one `parity`.
    pub fn new(lines: &[[usize; 2]], parity: Parity, width: usize) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let mut ends = Ends { safe: [0; _], rows: Default::default(), columns: Default::default() };
        for (partner, &[first, second]) in lines.iter().enumerate() {
            (ends.rows[0][partner], ends.rows[1][partner]) = (first as u8 / 2, second as u8 / 2);
            for gap in (1..COLUMNS).filter(|gap| 2 * gap != first.abs_diff(second)) {
                ends.safe[(COLUMNS + gap) * PARTNERS + partner] = u16::MAX;
            }
        }
        let Row(top) = Row::new(lines[0][0] % 2, parity);
        for (index, column) in ends.columns[..width].iter_mut().enumerate() {
            let [sum, difference] = top.map(|diagonal| diagonal as usize + index);
            assert!(sum < 16 && difference < 31, "a column's planes start among sixteen");
            *column = Column {
                row: row_of(1 << index),
                steps: [index, COLUMNS - index].map(|gap| (gap * PARTNERS / STEP) as u8),
                planes: (sum + 16 * (63 - DIFFERENCES - difference)) as u8,
            };
        }
        ends
    }

    pub fn choices<V: Vectors>(&self, vectors: V) -> [V::u8s; 2] {
        self.rows.each_ref().map(|rows| vectors.choice(rows))
    }
}
