//! The adding of one row to lists.

use super::level::{Bundle, PADDING, Places, load, store};
use super::queue::Queue;
use super::{COLUMNS, Columns, Row, has_both};
use crate::board::bits;
use crate::methods::halves::HalfSet;
use crate::simd::Vectors;

/// Its columns are counted among those of the growth.
#[derive(Default)]
pub struct Step {
    pub row: Row,
    edges: Columns,
    /// For each column: the square's two diagonals, and the selector of its bit.
    squares: [[u32; COLUMNS]; 3],
    pub queues: [Queue; COLUMNS],
    /// No segment in the queues is longer. It is 0 only if they are unused.
    pub longest_sent: usize,
}

/// Appends to `out`, from `end` on, the placements of a list that leave a square free, with the bits
/// of `add`. Returns the new end. This is the hot loop.
#[inline(always)]
fn sift<V: Vectors>(
    vectors: V,
    list: &[Bundle<V>],
    (selector, add): (u32, [u32; 2]),
    [sums, differences]: [&mut [u32]; 2],
    mut end: u32,
) -> u32 {
    for Bundle { words, free } in list {
        let room = end as usize..end as usize + V::SPAN;
        end += vectors.sift(
            words,
            (*free, selector),
            add,
            [&mut sums[room.clone()], &mut differences[room]],
        );
    }
    end
}

impl Step {
    pub fn begin<V: Vectors>(&mut self, row: Row, columns: Columns, edges: Columns) {
        if std::mem::take(&mut self.longest_sent) > 0 {
            self.queues.iter_mut().for_each(Queue::clear);
        }
        (self.row, self.edges) = (row, edges);
        for (index, column) in bits(columns).enumerate() {
            let square = [1 << row.0[0] << column, 1 << row.0[1] << column, V::selector(column)];
            [self.squares[0][index], self.squares[1][index], self.squares[2][index]] = square;
        }
    }

    /// Queues what each far one of `columns` leaves of the lists of `sets` with the `far` columns.
    /// The reader adds the queen.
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
            if has_both(taken, self.edges) {
                continue;
            }
            let columns = if taken & self.edges == 0 { columns } else { columns & !self.edges };
            // The reader loads whole spans.
            let most = (list.len() + 1) * V::SPAN;
            self.longest_sent = self.longest_sent.max(most);
            for column in bits(columns).map(|column| column % COLUMNS) {
                let square = (self.squares[2][column], [0; 2]);
                self.queues[column].push(
                    most,
                    #[inline(always)]
                    |out| sift(vectors, list, square, out, 0),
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
        mut end: u32,
    ) -> u32 {
        if has_both(Columns::from(near.0) | far, self.edges) {
            return end;
        }
        let [sum, difference, selector] = &self.squares;
        for column in bits(far).map(|column| column % COLUMNS) {
            let (len, words) = self.queues[column].pop();
            let mut at = 0;
            while at < len as usize {
                store::<V>(load(vectors, words[0], at), sum[column], sums, end as usize + at);
                store::<V>(
                    load(vectors, words[1], at),
                    difference[column],
                    differences,
                    end as usize + at,
                );
                at += V::SPAN;
            }
            end += len;
        }
        let mut columns = u32::from(near.0);
        while columns != 0 {
            let (column, bit) =
                (columns.trailing_zeros() as usize % COLUMNS, columns & columns.wrapping_neg());
            let list = &parents[places.range(near ^ HalfSet(bit as u16))];
            let square = (selector[column], [sum[column], difference[column]]);
            end = sift(vectors, list, square, [sums, differences], end);
            columns ^= bit;
        }
        let padding = end as usize..end as usize + V::SPAN;
        sums[padding.clone()].fill(PADDING);
        differences[padding].fill(PADDING);
        end
    }
}
