//! The placements of the last rows of the quarters on odd columns.

use std::ops::Range;

use crate::methods::colour_split::SUFFIX;
use crate::methods::colour_split::lanes::{chunk_at, room};
use crate::methods::halves::{HalfSet, Quarter, Row};
use crate::simd::Vectors;

/// A suffix's [`cell`]s in its low four bytes, then 16 bits of columns, and then its partner.
#[derive(Clone, Copy)]
pub struct Label(pub u64);

impl Label {
    pub const COLUMNS_SHIFT: u32 = 32;
    pub const PARTNER_SHIFT: u32 = 48;

    #[inline(always)]
    pub fn columns(self) -> HalfSet {
        HalfSet((self.0 >> Self::COLUMNS_SHIFT) as u16)
    }
}

/// A square's number, which is the same in all partners.
#[inline(always)]
pub fn cell(row: &Row, column: usize) -> u8 {
    (row.bit * 16 + column) as u8
}

/// Suffixes in the order of their partners. A chunk of anything follows the last.
#[derive(Default)]
pub struct Suffixes {
    diagonals: Vec<u64>,
    labels: Vec<u64>,
    pub len: usize,
}

impl Suffixes {
    /// Lists every partner's suffixes. `spare` is working memory.
    #[inline(always)]
    pub fn list<V: Vectors>(
        &mut self,
        vectors: V,
        partners: &[Quarter],
        spare: &mut [Suffixes; 2],
    ) {
        self.len = 0;
        for (partner, quarter) in (0u64..).zip(partners) {
            let [shorter, longer] = spare;
            room(&mut shorter.diagonals, 9)[0] = 0;
            room(&mut shorter.labels, 9)[0] = partner << Label::PARTNER_SHIFT;
            shorter.len = 1;
            for (queen, row) in quarter.rows[quarter.rows.len() - SUFFIX..].iter().enumerate() {
                longer.len = 0;
                let out = if queen + 1 == SUFFIX { &mut *self } else { &mut *longer };
                for column in row.allowed.bits() {
                    let attacks = Self::attacks(row, column);
                    let label = attacks[1] | u64::from(cell(row, column)) << (8 * queen);
                    out.append(vectors, shorter, 0..shorter.len, attacks, [attacks[0], label]);
                }
                std::mem::swap(shorter, longer);
            }
        }
    }

    /// The bits of a suffix's diagonals and of its label that clash with a queen.
    #[inline(always)]
    pub fn attacks(row: &Row, column: usize) -> [u64; 2] {
        [row.diagonals[column], 1 << (Label::COLUMNS_SHIFT as usize + column)]
    }

    /// Appends those of a `range` of `from` that have no bit of `attacks`, with the bits of `add`.
    #[inline(always)]
    pub fn append<V: Vectors>(
        &mut self,
        vectors: V,
        from: &Suffixes,
        range: Range<usize>,
        attacks: [u64; 2],
        add: [u64; 2],
    ) {
        let (mut end, mut left) = (self.len, range.len());
        let (diagonals, labels) =
            (room(&mut self.diagonals, end + left + 8), room(&mut self.labels, end + left + 8));
        let chunks = range.start..range.start + left.next_multiple_of(8);
        let from_diagonals = from.diagonals[chunks.clone()].as_chunks().0;
        let from_labels = from.labels[chunks].as_chunks().0;
        for (from_diagonals, from_labels) in from_diagonals.iter().zip(from_labels) {
            let in_range = ((1u32 << left.min(8)) - 1) as u8;
            let kept = in_range
                & vectors.clear(from_diagonals, attacks[0])
                & vectors.clear(from_labels, attacks[1]);
            vectors.keep(from_diagonals, kept, add[0], chunk_at(diagonals, end));
            vectors.keep(from_labels, kept, add[1], chunk_at(labels, end));
            (end, left) = (end + kept.count_ones() as usize, left.saturating_sub(8));
        }
        self.len = end;
    }

    /// Where the suffixes of some partners are.
    pub fn of_partners(&self, partners: &Range<usize>) -> Range<usize> {
        let before = |partner: usize| {
            self.labels[..self.len]
                .partition_point(|label| ((label >> Label::PARTNER_SHIFT) as usize) < partner)
        };
        before(partners.start)..before(partners.end)
    }

    /// The diagonals and the label of each suffix.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u64, Label)> {
        self.diagonals
            .iter()
            .zip(&self.labels[..self.len])
            .map(|(&diagonals, &label)| (diagonals, Label(label)))
    }
}
