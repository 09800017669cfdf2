//! The adding of one row to lists.

use fearless_simd::prelude::*;

use super::level::{PADDING, Placements, Places, load, store};
use super::queue::Queue;
use super::{Columns, Row};
use crate::board::bits;
use crate::methods::halves::{HalfSet, MAX_WIDTH};
use crate::simd::Vectors;

/// An index needs no check once it is taken modulo this.
const COLUMNS: usize = MAX_WIDTH + 1;

/// Its columns are counted among those of the growth.
#[derive(Default)]
pub struct Step {
    row: Row,
    /// For each column: the square's two diagonals, and its bit in the attacks of two placements.
    squares: [[u32; COLUMNS]; 3],
    pub queues: [Queue; COLUMNS],
    /// No segment in the queues is longer.
    pub longest_sent: usize,
}

/// The lists that a step reads.
#[derive(Clone, Copy)]
pub struct Parents<'a> {
    words: Placements<'a>,
    attacks: &'a [u16],
}

impl Parents<'_> {
    /// Appends to `out`, from `end` on, the placements of a list that leave a square free, with the
    /// bits of `add`. Returns the new end. This is the hot loop.
    #[inline(always)]
    fn sift<V: Vectors>(
        self,
        vectors: V,
        (start, len): (usize, usize),
        (square, add): (u32, [u32; 2]),
        [out_sums, out_differences]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        // Equal lengths let one check serve for all.
        let (attacks, out_differences) = (self.attacks, &mut out_differences[..out_sums.len()]);
        let (sums, differences) =
            (&self.words[0][..attacks.len()], &self.words[1][..attacks.len()]);
        let square: V::u16s = V::u32s::splat(vectors.token(), square).bitcast();
        let mut at = start;
        while at < start + len {
            let attacked =
                V::u16s::from_slice(vectors.token(), &attacks[at..at + V::SPAN]) & square;
            let keep = attacked.simd_eq(0).to_bitmask() as u32;
            let spans = [load(vectors, sums, at), load(vectors, differences, at)];
            let out = [&mut out_sums[end..end + V::SPAN], &mut out_differences[end..end + V::SPAN]];
            vectors.sift(spans, keep, add, out);
            // The mask tells the compiler that no sum wraps. A level is shorter than that.
            (at, end) = (at + V::SPAN, (end + keep.count_ones() as usize) & (usize::MAX >> 1));
        }
        end
    }
}

impl Step {
    pub fn begin(&mut self, row: Row, columns: Columns) {
        if std::mem::take(&mut self.longest_sent) > 0 {
            self.queues.iter_mut().for_each(Queue::clear);
        }
        self.row = row;
        for (squares, first) in
            self.squares.iter_mut().zip([1 << row.0[0], 1 << row.0[1], 0x1_0001])
        {
            squares
                .iter_mut()
                .zip(bits(columns))
                .for_each(|(square, column)| *square = first << column);
        }
    }

    /// Notes which squares of this row each placement attacks.
    #[inline(always)]
    pub fn mark<'a, V: Vectors>(
        &self,
        vectors: V,
        (words, attacks): (Placements<'a>, &'a mut [u16]),
    ) -> Parents<'a> {
        let Row([sum, difference]) = self.row;
        for (index, out) in attacks.chunks_exact_mut(V::SPAN).enumerate() {
            let sums = load(vectors, words[0], index * V::SPAN);
            let differences = load(vectors, words[1], index * V::SPAN);
            let low = sums[0] >> sum | differences[0] >> difference;
            low.narrow(sums[1] >> sum | differences[1] >> difference).store_slice(out);
        }
        Parents { words, attacks }
    }

    /// Queues what each far one of `columns` leaves of the lists of `sets`. The reader adds the queen.
    #[inline(always)]
    pub fn send<V: Vectors>(
        &mut self,
        vectors: V,
        parents: Parents,
        places: &Places,
        sets: &[HalfSet],
        columns: Columns,
    ) {
        for &set in sets {
            let list @ (_, len) = places.get(set);
            self.longest_sent = self.longest_sent.max(len.max(1));
            for column in bits(columns).map(|column| column % COLUMNS) {
                let square = (self.squares[2][column], [0; 2]);
                // The reader loads whole spans.
                self.queues[column].push(
                    len + V::SPAN,
                    #[inline(always)]
                    |out| parents.sift(vectors, list, square, out, 0),
                );
            }
        }
    }

    /// Writes the list of some near and some `far` columns to `out`, from `start` on, and pads it.
    /// Returns its length.
    #[inline(always)]
    pub fn make<V: Vectors>(
        &mut self,
        vectors: V,
        (parents, places): (Parents, &Places),
        (near, far): (HalfSet, Columns),
        [sums, differences]: [&mut [u32]; 2],
        start: usize,
    ) -> usize {
        let ([sum, difference, square], mut end) = (&self.squares, start);
        for column in bits(far).map(|column| column % COLUMNS) {
            let (len, words) = self.queues[column].pop();
            let mut at = 0;
            while at < len {
                store::<V>(load(vectors, words[0], at), sum[column], sums, end + at);
                store::<V>(load(vectors, words[1], at), difference[column], differences, end + at);
                at += V::SPAN;
            }
            end += len;
        }
        for column in near.bits() {
            let (list, column) = (places.get(near ^ HalfSet::only(column)), column % COLUMNS);
            let square = (square[column], [sum[column], difference[column]]);
            end = parents.sift(vectors, list, square, [sums, differences], end);
        }
        sums[end..end + V::SPAN].fill(PADDING);
        differences[end..end + V::SPAN].fill(PADDING);
        end - start
    }
}
