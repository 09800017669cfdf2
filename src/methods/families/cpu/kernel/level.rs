//! A stage's lists of one depth, in *bundles*: spans that are marked, and so ready to be sifted.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::bench::{Handful, PADDING};
use super::{COLUMNS, Columns, Placements, Row};
use crate::simd::{Bundle, Span, Vectors};

/// For each placement, the squares that it leaves free in a row.
#[inline(always)]
fn free<V: Vectors>([sums, differences]: [Span<V>; 2], Row([sum, difference]): Row) -> V::u16s {
    let low = sums[0] >> sum | differences[0] >> difference;
    !low.narrow(sums[1] >> sum | differences[1] >> difference)
}

/// The place of every empty list: bundle 0, which is all padding. Most short lists have one bundle, so sifting
/// that costs less than a branch round the loop, which the CPU would guess wrong.
const BLANK: [u32; 2] = [0, 1];

/// The lists of one depth.
pub struct Level<V: Vectors> {
    /// Their marks are the squares that are free in the next row. Those from `len` on are spare.
    pub bundles: Vec<Bundle<V>>,
    len: usize,
    /// No list has more placements.
    pub longest: usize,
}

impl<V: Vectors> Level<V> {
    pub fn new(vectors: V) -> Self {
        let token = vectors.token();
        let words = [[V::u32s::splat(token, PADDING); 2]; 2];
        Level {
            bundles: vec![Bundle { words, marks: V::u8s::splat(token, 0) }],
            len: BLANK[1] as usize,
            longest: 0,
        }
    }

    pub fn clear(&mut self) {
        (self.len, self.longest) = (BLANK[1] as usize, 0);
    }

    /// Adds whole spans, which are next to meet `row`.
    #[inline(always)]
    fn extend(&mut self, vectors: V, [sums, differences]: Placements, row: Row) {
        let end = self.len + sums.len() / V::SPAN;
        if self.bundles.len() < end {
            self.grow(end);
        }
        for (index, bundle) in self.bundles[self.len..end].iter_mut().enumerate() {
            let words =
                [load(vectors, sums, index * V::SPAN), load(vectors, differences, index * V::SPAN)];
            [[bundle.words[0][0], bundle.words[0][1]], [bundle.words[1][0], bundle.words[1][1]]] =
                words;
            bundle.marks = vectors.marks(free::<V>(words, row));
        }
        self.len = end;
    }

    /// Adds some lists, which are next to meet `row`, and notes their `places`.
    #[inline(always)]
    pub fn add_lists(
        &mut self,
        vectors: V,
        handful: Handful,
        row: Row,
        (places, near): (&mut Places, Columns),
    ) {
        for (list, &[start, end]) in handful.lists.iter().zip(handful.ranges) {
            let [start, end] = [start as usize, end as usize];
            let own = [start / V::SPAN, end.div_ceil(V::SPAN)].map(|at| (self.len + at) as u32);
            places[usize::from(list.taken & near)] = select_unpredictable(start == end, BLANK, own);
            self.longest = self.longest.max(end - start);
        }
        self.extend(vectors, handful.words, row);
    }

    /// Gets the lists ready to meet another row instead.
    #[inline(always)]
    pub fn mark(&mut self, vectors: V, row: Row) {
        for bundle in &mut self.bundles[..self.len] {
            bundle.marks = vectors.marks(free::<V>(bundle.words, row));
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        assert!(u32::try_from(len).is_ok(), "a place has 32 bits");
        self.bundles.resize(len + len / 4, self.bundles[0]);
    }
}

/// For each set of near columns, where its list's bundles start and end.
pub type Places = [[u32; 2]; 1 << COLUMNS];

/// A [`Level`]'s lists, to be looked up by their columns.
#[derive(Clone, Copy)]
pub struct Parents<'a, V: Vectors> {
    pub bundles: &'a [Bundle<V>],
    pub places: &'a Places,
    pub near: Columns,
}

impl<'a, V: Vectors> Parents<'a, V> {
    #[inline(always)]
    pub fn list(self, taken: Columns) -> &'a [Bundle<V>] {
        let [start, end] = self.places[usize::from(taken & self.near)];
        &self.bundles[start as usize..end as usize]
    }
}

#[inline(always)]
pub fn load<V: Vectors>(vectors: V, words: &[u32], at: usize) -> Span<V> {
    let (low, high) = words[at..at + V::SPAN].split_at(V::SPAN / 2);
    [V::u32s::from_slice(vectors.token(), low), V::u32s::from_slice(vectors.token(), high)]
}
