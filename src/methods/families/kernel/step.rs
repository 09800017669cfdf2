//! The adding of one row to lists.

use super::level::{PADDING, Places};
use super::queue::Queue;
use super::{COLUMNS, Columns, Reach, Row};
use crate::board::bits;
use crate::methods::halves::HalfSet;
use crate::simd::{Bundle, Sieve, Vectors};

/// Its columns are counted among those of the growth.
#[derive(Default)]
pub struct Step {
    pub row: Row,
    reach: Reach,
    /// For each column, it keeps the placements that leave its square free, and adds its diagonals.
    squares: [Sieve; COLUMNS],
    pub queues: [Queue; COLUMNS],
    /// No segment in the queues is longer. It is 0 only if they are unused.
    pub longest_sent: usize,
}

impl Step {
    pub fn begin(&mut self, row: Row, columns: Columns, reach: Reach) {
        if std::mem::take(&mut self.longest_sent) > 0 {
            self.queues.iter_mut().for_each(Queue::clear);
        }
        (self.row, self.reach) = (row, reach);
        for (index, column) in bits(columns).enumerate() {
            self.squares[index] =
                Sieve { bit: column as u32, add: row.0.map(|first| 1 << first << column) };
        }
    }

    /// Queues what each far one of `columns` leaves of the lists of `sets` with the `far` columns.
    #[inline(always)]
    pub fn send<V: Vectors>(
        &mut self,
        vectors: V,
        (parents, places): (&[Bundle<V>], &Places),
        (sets, far): (&[HalfSet], Columns),
        columns: Columns,
    ) {
        for &set in sets {
            let (list, taken) = (&parents[places.range(set)], Columns::from(set.0) | far);
            if !self.reach.holds(taken) {
                continue;
            }
            let columns = columns & self.reach.around(taken);
            // The reader loads whole spans.
            let most = (list.len() + 1) * V::SPAN;
            self.longest_sent = self.longest_sent.max(most);
            for column in bits(columns).map(|column| column % COLUMNS) {
                let square = &self.squares[column];
                self.queues[column].push(
                    most,
                    #[inline(always)]
                    |out| vectors.sift(list, square, out, 0),
                );
            }
        }
    }

    /// Writes the list of some near and some `far` columns to `out`, from `end` on, and pads it.
    /// Returns its end.
    #[inline(always)]
    pub fn make<V: Vectors>(
        &mut self,
        vectors: V,
        (parents, places): (&[Bundle<V>], &Places),
        (near, far): (HalfSet, Columns),
        [sums, differences]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        if !self.reach.holds(Columns::from(near.0) | far) {
            return end;
        }
        for column in bits(far).map(|column| column % COLUMNS) {
            let (len, words) = self.queues[column].pop();
            for at in (0..len).step_by(V::SPAN) {
                sums[end + at..][..V::SPAN].copy_from_slice(&words[0][at..][..V::SPAN]);
                differences[end + at..][..V::SPAN].copy_from_slice(&words[1][at..][..V::SPAN]);
            }
            end += len;
        }
        let mut columns = u32::from(near.0);
        while columns != 0 {
            let (column, bit) =
                (columns.trailing_zeros() as usize % COLUMNS, columns & columns.wrapping_neg());
            let list = &parents[places.range(near ^ HalfSet(bit as u16))];
            end = vectors.sift(list, &self.squares[column], [sums, differences], end);
            columns ^= bit;
        }
        let padding = end..end + V::SPAN;
        sums[padding.clone()].fill(PADDING);
        differences[padding].fill(PADDING);
        end
    }
}
