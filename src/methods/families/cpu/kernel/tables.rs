//! From a table of partners to the product of two colours.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16};

use super::{Columns, PARTNERS};
use crate::simd::{Aligned, Kernel, Vectors, unrolled};

/// A table's row for a set of columns. All its sets have one size, so the first column can be left out.
#[inline(always)]
pub(super) fn row_of(columns: Columns) -> u16 {
    columns >> 1
}

/// Only the first 2¹⁵ rows are ever touched. A pair's row is found by adding two numbers of 16 bits, one in
/// single steps and one in double ones. The other rows leave room for any two, which spares the hot loop a check.
pub(super) type Rows = [[u16; PARTNERS]; (1 << 15) + (1 << 16) * 3 * STEP / PARTNERS];

/// Rows and masks are found in steps of this many entries, which a CPU's addressing multiplies for nothing.
pub(super) const STEP: usize = 4;

/// A family's table: for each set of columns, a row with each partner's entry. Entries saturate.
#[derive(Default)]
pub struct Table(Aligned<u16>);

impl Table {
    #[cfg(test)]
    pub fn row(&mut self, columns: Columns) -> &mut [u16; PARTNERS] {
        &mut self.rows()[usize::from(row_of(columns))]
    }

    /// Only these `sets` will have their right entries.
    pub fn clear(&mut self, sets: &[Columns]) {
        let rows = self.rows();
        sets.iter().for_each(|&set| rows[usize::from(row_of(set))] = [0; _]);
    }

    pub(super) fn rows(&mut self) -> &mut Rows {
        let entries = self.0.first(size_of::<Rows>() / size_of::<u16>());
        entries.as_chunks_mut().0.try_into().expect("the length is the array's")
    }
}

/// Tables are transposed in squares of eight slots.
pub fn padded(slots: usize) -> usize {
    slots.next_multiple_of(8)
}

/// Puts each partner's entries side by side in `out`, by slot and as far as that goes. Returns whether
/// each has one that saturated.
pub struct Transpose<'a> {
    pub table: &'a mut Table,
    /// The columns of each slot.
    pub order: &'a [Columns],
    pub out: &'a mut [u16],
}

impl Kernel for Transpose<'_> {
    type Output = [bool; PARTNERS];

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> [bool; PARTNERS] {
        let (token, slots, table) = (vectors.token(), self.order.len(), self.table.rows());
        let mut largest = u16x16::splat(token, 0);
        for (square, order) in self.order.as_chunks::<8>().0.iter().enumerate() {
            let mut rows = [&[0; PARTNERS]; 8];
            unrolled!(for slot in 0..(8) {
                rows[slot] = &table[usize::from(row_of(order[slot]))];
                largest = largest.max(u16x16::from_slice(token, rows[slot]));
            });
            for first in [0, 8] {
                let mut lines = [u16x8::splat(token, 0); 8];
                unrolled!(for slot in 0..(8) {
                    lines[slot] = u16x8::from_slice(token, &rows[slot][first..][..8]);
                });
                unrolled!(for _round in 0..(3) {
                    let old = lines;
                    unrolled!(for pair in 0..(4) {
                        (lines[2 * pair], lines[2 * pair + 1]) =
                            old[pair].interleave(old[pair + 4]);
                    });
                });
                unrolled!(for partner in 0..(8) {
                    let start = (first + partner) * slots + 8 * square;
                    if let Some(out) = self.out.get_mut(start..start + 8) {
                        lines[partner].store_slice(out);
                    }
                });
            }
        }
        largest.to_array().map(|entry| entry == u16::MAX)
    }
}

/// The sum of the products of two colours' entries. Each is below 2³², so it cannot wrap.
pub struct Dot<'a>(pub &'a [u16], pub &'a [u16]);

impl Kernel for Dot<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vectors>(self, _: V) -> u64 {
        assert!(u32::try_from(self.0.len()).is_ok());
        let mut sum = 0;
        for (&a, &b) in self.0.iter().zip(self.1) {
            sum = u64::from(u32::from(a) * u32::from(b)).wrapping_add(sum);
        }
        sum
    }
}
