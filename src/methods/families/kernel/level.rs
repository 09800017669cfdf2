//! Where lists are kept: first side by side as they are made, and then in bundles to be sifted.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{COLUMNS, Row};
use crate::methods::halves::HalfSet;
use crate::simd::{Bundle, Span, Vectors};

/// Fills a list up to whole spans. It has every diagonal, so it leaves no square free.
pub const PADDING: u32 = u32::MAX;

/// The sum words and the difference words of some placements.
pub type Placements<'a> = [&'a [u32]; 2];

/// For each placement, the squares that it leaves free in a row.
#[inline(always)]
fn free<V: Vectors>([sums, differences]: [Span<V>; 2], Row([sum, difference]): Row) -> V::u16s {
    let low = sums[0] >> sum | differences[0] >> difference;
    !low.narrow(sums[1] >> sum | differences[1] >> difference)
}

/// Unmarks the free squares of `row` whose queen would leave none in any of the `next` rows.
///
/// That is sure if such a row has no free square among `columns`, or one that the queen attacks.
#[inline(always)]
pub fn look_ahead<V: Vectors>(
    vectors: V,
    bundle: &mut Bundle<V>,
    row: Row,
    next: &[Row],
    columns: u16,
) {
    let zero = V::u16s::splat(vectors.token(), 0);
    let mut useful = zero;
    for &next in next {
        let (left, gap) = (free::<V>(bundle.words, next) & columns, next.0[0].abs_diff(row.0[0]));
        let spared = left.simd_eq(0).select(zero, !(left | left << gap | left >> gap));
        useful |= (left & (left - 1)).simd_eq(0).select(spared, !zero);
    }
    bundle.marks &= vectors.marks(useful);
}

/// The lists of one depth.
pub struct Level<V: Vectors> {
    /// Their marks are the squares that are free in the next row. Those from `len` on are spare.
    pub bundles: Vec<Bundle<V>>,
    pub len: usize,
    /// No list has more placements.
    pub longest: usize,
}

impl<V: Vectors> Level<V> {
    pub const EMPTY: Self = Level { bundles: Vec::new(), len: 0, longest: 0 };

    pub fn clear(&mut self) {
        (self.len, self.longest) = (0, 0);
    }

    /// Adds whole spans, which are next to meet `row`.
    #[inline(always)]
    pub fn extend(&mut self, vectors: V, [sums, differences]: Placements, row: Row) {
        let end = self.len + sums.len() / V::SPAN;
        if self.bundles.len() < end {
            self.grow(vectors, end);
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

    /// Adds the `lists` of some `sets`, which are ranges of `words`, and notes their places.
    #[inline(always)]
    pub fn add_lists(
        &mut self,
        vectors: V,
        (sets, lists): (&[HalfSet], &[[u32; 2]]),
        words: Placements,
        row: Row,
        places: &mut Places,
    ) {
        for (&set, &[start, end]) in sets.iter().zip(lists) {
            let [start, end] = [start as usize, end as usize];
            places.set(set, self.len + start / V::SPAN, self.len + end.div_ceil(V::SPAN));
            self.longest = self.longest.max(end - start);
        }
        self.extend(vectors, words, row);
    }

    /// Gets the lists ready to meet another row instead.
    #[inline(always)]
    pub fn mark(&mut self, vectors: V, row: Row) {
        for bundle in &mut self.bundles[..self.len] {
            bundle.marks = vectors.marks(free::<V>(bundle.words, row));
        }
    }

    #[cold]
    fn grow(&mut self, vectors: V, len: usize) {
        assert!(u32::try_from(len).is_ok(), "a place has 32 bits");
        let zero = V::u32s::splat(vectors.token(), 0);
        self.bundles
            .resize(len + len / 4, Bundle { words: [[zero; 2]; 2], marks: zero.to_bytes() });
    }
}

/// For each set of columns, where its list's bundles start and end.
pub struct Places(Box<[[u32; 2]; 1 << COLUMNS]>);

impl Places {
    pub fn new() -> Self {
        Places(vec![[0; 2]; 1 << COLUMNS].try_into().expect("the length is the array's"))
    }

    #[inline(always)]
    pub fn range(&self, set: HalfSet) -> Range<usize> {
        let [start, end] = self.0[set.index()];
        start as usize..end as usize
    }

    #[inline(always)]
    pub fn set(&mut self, set: HalfSet, start: usize, end: usize) {
        self.0[set.index()] = [start as u32, end as u32];
    }
}

#[inline(always)]
pub fn load<V: Vectors>(vectors: V, words: &[u32], at: usize) -> Span<V> {
    let (low, high) = words[at..at + V::SPAN].split_at(V::SPAN / 2);
    [V::u32s::from_slice(vectors.token(), low), V::u32s::from_slice(vectors.token(), high)]
}
