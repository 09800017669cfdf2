//! Counts the last two queens of all partners, without placing them.
//!
//! A span of a list is turned into planes, so that each diagonal has a bit for each placement. A
//! column's squares lie on consecutive diagonals, so two loads and an AND NOT give its free squares in
//! every row. From those, `U[c]` has for each partner the placements that leave its first row free in
//! column c, and `V[c]` the same for its second row. Then for all partners at once
//!
//! ```text
//! table[S + c + d] += ones(U[c] & V[d]) + ones(U[d] & V[c])
//! ```
//!
//! unless those two queens attack each other, which is when their rows are as far apart as c and d.

use fearless_simd::prelude::*;

use super::COLUMNS;
use super::bench::Handful;
use super::ends::{Column, Ends};
use super::level::load;
use super::pairs::{Cells, Pairs, SPANS, Sums};
use super::tables::Rows;
use crate::simd::{Planes, Vectors};

/// Working memory.
pub struct Tally<V: Vectors> {
    /// For each span of a handful: the sum diagonals, and then the difference diagonals backwards, so
    /// that both follow the rows. The latter are inverted, which makes a column's free squares one
    /// instruction.
    planes: Vec<Planes>,
    cells: Cells<V>,
    sums: Sums<V>,
}

impl<V: Vectors> Tally<V> {
    pub fn new(vectors: V) -> Self {
        let zero = V::u8s::splat(vectors.token(), 0);
        Tally { planes: Vec::new(), cells: [zero; _], sums: [[zero; _]; _] }
    }

    /// Adds some of a family's lists to its `table`.
    #[inline(always)]
    pub fn count(
        &mut self,
        vectors: V,
        handful: Handful,
        (ends, choices): (&Ends, [V::u8s; 2]),
        table: &mut Rows,
    ) {
        let Tally { planes, cells, sums } = self;
        let [sum_spans, difference_spans] = handful.words.map(|words| words.chunks_exact(V::SPAN));
        if planes.len() < sum_spans.len() {
            planes.resize(sum_spans.len(), Planes([0; _]));
        }
        for ((sum, difference), planes) in sum_spans.zip(difference_spans).zip(&mut *planes) {
            let [low, high] = load(vectors, difference, 0);
            vectors.turn([load(vectors, sum, 0), [!low, !high]], planes);
        }

        let columns = [Column::default(); COLUMNS];
        let mut pairs =
            Pairs { vectors, ends, choices, cells, sums, table, planes: &[], taken: 0, columns };
        for (list, &[start, end]) in handful.lists.iter().zip(handful.ranges) {
            pairs.taken = list.taken;
            ends.list_columns(list.onward, &mut pairs.columns);
            let (mut first, end) = (start as usize, end as usize);
            while first < end {
                let len = (end - first).min(SPANS * V::SPAN);
                pairs.planes = &planes[first / V::SPAN..][..len.div_ceil(V::SPAN)];
                pairs.count(list.onward.count_ones() as usize, len);
                first += len;
            }
        }
    }
}
