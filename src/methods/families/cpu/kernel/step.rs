//! The adding of one row to lists.

use super::level::Parents;
use super::queue::{LONGEST, Queue, Spare};
use super::route::List;
use super::{COLUMNS, Columns, Row};
use crate::board::bits;
use crate::simd::{Bundle, Sieve, Vectors};

/// A list with so many placements has segments that are worth counting by themselves.
const LONG: usize = 512;

#[derive(Default)]
pub struct Step {
    pub row: Row,
    /// The sum diagonal of each column's square, and its difference diagonal.
    diagonals: [[u32; COLUMNS]; 2],
    queues: [Queue; COLUMNS],
    /// The columns whose segments of long lists are handed over at once, and not queued.
    unqueued: Columns,
    /// No list that it has met had more placements.
    pub longest: usize,
}

impl Step {
    pub fn begin(&mut self, row: Row, columns: Columns, unqueued: Columns) {
        assert!(self.queues.iter().all(Queue::is_empty), "the last growth has ended");
        (self.row, self.unqueued, self.longest) = (row, unqueued, 0);
        for column in bits(columns.into()) {
            [self.diagonals[0][column], self.diagonals[1][column]] =
                row.0.map(|first| 1 << first << column);
        }
    }

    /// It keeps the placements that leave a column's square free, and puts a queen there.
    #[inline(always)]
    pub fn sieve(&self, column: usize) -> Sieve {
        let column = column % COLUMNS;
        Sieve { mark: column, add: [self.diagonals[0][column], self.diagonals[1][column]] }
    }

    /// The columns whose segments of a list are not to be queued.
    #[inline(always)]
    pub fn unqueued<V: Vectors>(&self, list: List, bundles: &[Bundle<V>]) -> Columns {
        if bundles.len() * V::SPAN >= LONG { list.onward & self.unqueued } else { 0 }
    }

    /// Queues what each of their far onward columns leaves of some `lists`.
    #[inline(always)]
    pub fn send<V: Vectors>(
        &mut self,
        vectors: V,
        (parents, spare): (Parents<V>, &mut Spare),
        lists: &[List],
    ) {
        for &list in lists {
            let mut rest = parents.list(list.taken);
            let unqueued = self.unqueued(list, rest);
            for column in bits(unqueued.into()) {
                self.queues[column].push(spare, false, |_| 0);
            }
            loop {
                let piece;
                (piece, rest) = rest.split_at(rest.len().min(LONGEST / V::SPAN));
                for column in bits((list.onward & !parents.near & !unqueued).into()) {
                    let sieve = self.sieve(column);
                    self.queues[column % COLUMNS].push(
                        spare,
                        !rest.is_empty(),
                        #[inline(always)]
                        |out| vectors.sift::<true>(piece, sieve, out, 0),
                    );
                }
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    /// Writes the list of the `taken` columns to `out`, from `end` on, and returns its end.
    #[inline(always)]
    pub fn make<V: Vectors>(
        &mut self,
        vectors: V,
        (parents, spare): (Parents<V>, &mut Spare),
        taken: Columns,
        [sums, differences]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        for column in bits((taken & !parents.near).into()) {
            end = self.queues[column % COLUMNS].pop(vectors, spare, [sums, differences], end);
        }
        let near = taken & parents.near;
        for column in bits(near.into()) {
            let list = parents.list(near ^ 1 << column);
            end = vectors.sift::<false>(list, self.sieve(column), [sums, differences], end);
        }
        end
    }
}
