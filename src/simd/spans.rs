//! Operations on a *span*: as many 32-bit words as two vectors hold, which is 8, 16 or 32.
//!
//! A span's words are turned on their side into *planes*: plane q has bit q of each word. Sixteen
//! planes fill a vector. Which word has which bit is left open, but is the same in all planes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::{MAX_BYTES, Mask32, Vectors, Width, unrolled};

pub(crate) type Span<V> = [<V as Width>::u32s; 2];

/// Two spans that are sifted together, by their [`marks`](Spans::marks).
#[derive(Clone, Copy)]
pub(crate) struct Bundle<V: Width> {
    pub words: [Span<V>; 2],
    pub marks: V::u8s,
}

/// Keeps the words whose marks have one `bit` of sixteen, and adds some bits to those of each span.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sieve {
    pub bit: u32,
    pub add: [u32; 2],
}

/// Room for 64 planes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes(pub [u8; 4 * MAX_BYTES]);

/// In the general forms, the bytes of a plane are neighbours.
pub(crate) trait Spans: Width {
    /// The words in a span, and the bytes in a plane.
    const SPAN: usize = Self::u16s::LEN;
    const PLANE: usize = Self::SPAN / 8;

    /// Whether a vector is one register, so that a loop over a few of them gains from being written out.
    const IN_REGISTERS: bool = true;

    /// [`add_ones`](Spans::add_ones) takes a vector in this many parts.
    const PARTS: usize = 1;

    /// Sixteen bits for each word of a span, in the form in which [`sift`](Spans::sift) reads them. It
    /// only moves bits, so marks may be ANDed.
    #[inline(always)]
    fn marks(self, bits: Self::u16s) -> Self::u8s {
        bits.to_bytes()
    }

    /// Appends what a `sieve` keeps of some `bundles` to `out`, from `end` on, and returns the new end.
    /// There must be room for all their words, and anything may be written to it.
    #[inline(always)]
    fn sift(
        self,
        bundles: &[Bundle<Self>],
        sieve: &Sieve,
        [first, second]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize
    where
        Self: Vectors,
    {
        let &Sieve { bit, add } = sieve;
        for &Bundle { words, marks } in bundles {
            let keep = (Self::u16s::from_bytes(marks) & 1 << bit).simd_ne(0).to_bitmask();
            let room = end..end + Self::SPAN;
            self.keep_words(words, keep, add, [&mut first[room.clone()], &mut second[room]]);
            end += keep.count_ones() as usize;
        }
        end
    }

    /// Writes the words that `keep` selects of each span, with the bits of its `add`, to the front of
    /// its `out`, which is one span long.
    #[inline(always)]
    fn keep_words(self, spans: [Span<Self>; 2], keep: u64, add: [u32; 2], out: [&mut [u32]; 2])
    where
        Self: Vectors,
    {
        let half = Self::SPAN / 2;
        let masks = [keep & !(!0 << half), keep >> half];
        let starts = [0, masks[0].count_ones() as usize];
        unrolled!(for at in 0..(2) {
            let keep = Mask32::<Self>::from_bitmask(self.token(), masks[at]);
            unrolled!(for span in 0..(2) {
                Self::store_kept_32(
                    spans[span][at] | add[span],
                    keep,
                    &mut out[span][starts[at]..][..half],
                );
            });
        });
    }

    /// Interleaves the bytes of each group of `a` and `b`: the low halves, and then the high ones.
    #[inline(always)]
    fn zip_groups(self, a: Self::u8s, b: Self::u8s) -> [Self::u8s; 2] {
        if Self::PLANE == 1 {
            return a.interleave(b).into();
        }
        let byte = |half: usize, at: usize| [a, b][at % 2][at / 16 * 16 + half + at % 16 / 2];
        [0, 8].map(|half| Self::u8s::from_fn(self.token(), |at| byte(half, at)))
    }

    /// Turns two spans into 64 planes: those of the first, and then those of the second backwards.
    ///
    /// A bit's place is its vector, its byte and its bit in the byte. Each round trades the vector
    /// for one digit of the bit, and then for one digit of the byte. That leaves planes 0 to 15 in one
    /// vector and the others in the other, with one byte of each in every group.
    #[inline(always)]
    fn turn(self, spans: [Span<Self>; 2], planes: &mut Planes)
    where
        Self: Vectors,
    {
        let little = |words: Self::u32s| {
            if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
        };
        unrolled!(for span in 0..(2) {
            let mut pair = [little(spans[span][0]).to_bytes(), little(spans[span][1]).to_bytes()];
            unrolled!(for round in 0..(3) {
                let shift = 4 >> round;
                let low = u64::MAX / ((1 << shift) + 1);
                let (a, b) = Self::swap_fields(pair[0].bitcast(), pair[1].bitcast(), shift, low);
                pair = self.zip_groups(a.to_bytes(), b.to_bytes());
            });
            self.store_planes(pair[0], span == 1, planes, 48 * span);
            self.store_planes(pair[1], span == 1, planes, 16 + 16 * span);
        });
    }

    /// Stores one vector of a [`turn`](Spans::turn), from plane `first` on.
    #[inline(always)]
    fn store_planes(self, turned: Self::u8s, reversed: bool, planes: &mut Planes, first: usize) {
        let flip = if reversed { 15 } else { 0 };
        let source = |at: usize| ((at % Self::PLANE * 16 + at / Self::PLANE) ^ flip) as u8;
        let order = Self::u8s::from_fn(self.token(), source);
        turned
            .swizzle_dyn(order)
            .store_slice(&mut planes.0[first * Self::PLANE..][..Self::u8s::LEN]);
    }

    /// Sixteen planes from `first` on.
    #[inline(always)]
    fn load_planes(self, planes: &Planes, first: usize) -> Self::u8s {
        Self::u8s::from_slice(self.token(), &planes.0[first * Self::PLANE..][..Self::u8s::LEN])
    }

    /// The argument for which [`choose`](Spans::choose) takes these of sixteen planes.
    #[inline(always)]
    fn choice(self, planes: &[u8; 16]) -> Self::u8s {
        let byte =
            |at: usize| planes[at / Self::PLANE] * Self::PLANE as u8 + (at % Self::PLANE) as u8;
        Self::u8s::from_fn(self.token(), byte)
    }

    #[inline(always)]
    fn choose(planes: Self::u8s, choice: Self::u8s) -> Self::u8s {
        planes.swizzle_dyn(choice)
    }

    /// A part of some planes. Unless it is `exact` it may have stray bits, which an AND with an
    /// exact one clears.
    #[inline(always)]
    fn part(planes: Self::u8s, _part: usize, _exact: bool) -> Self::u8s {
        planes
    }

    /// Adds the ones of an exact part to each plane's sum. A byte of `sums` gains at most eight for
    /// all parts together, and must not pass 255.
    #[inline(always)]
    fn add_ones(self, sums: Self::u8s, part: Self::u8s) -> Self::u8s {
        sums + part.count_ones()
    }

    /// Each plane's sum.
    #[inline(always)]
    fn totals(self, sums: Self::u8s) -> u16x16<Self::Token> {
        if Self::PLANE == 1 {
            let (low, high) = u8x16::from_slice(self.token(), sums.as_slice()).widen();
            return low.combine(high);
        }
        let plane = |at: usize| &sums.as_slice()[at * Self::PLANE..][..Self::PLANE];
        u16x16::from_fn(self.token(), |at| plane(at).iter().map(|&sum| u16::from(sum)).sum())
    }
}
