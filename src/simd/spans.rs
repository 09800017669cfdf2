//! Operations on a *span*: as many 32-bit words as two vectors hold, which is 8, 16 or 32.
//!
//! A span's words are turned on their side into *planes*: plane q has bit q of each word. Sixteen
//! planes fill a vector. Which word has which bit is the same in all planes, and else is bound only by
//! [`Spans::PARTS`]. A *group* is 16 bytes of a vector.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::{MAX_BYTES, Vectors, Width, unrolled};

pub(crate) type Span<V> = [<V as Width>::u32s; 2];

/// Two spans that are sifted together, by their [`marks`](Spans::marks).
#[derive(Clone, Copy)]
pub(crate) struct Bundle<V: Width> {
    pub words: [Span<V>; 2],
    pub marks: V::u8s,
}

/// Keeps the words that one `mark` of sixteen selects, and adds some bits to those of each span.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sieve {
    pub mark: usize,
    pub add: [u32; 2],
}

/// Room for 64 planes.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes(pub [u8; 4 * MAX_BYTES]);

/// How many vectors fit in registers, which decides how far loops are written out.
pub(crate) enum Registers {
    None,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    Sixteen,
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    ThirtyTwo,
}

/// In the general forms, the bytes of a plane are neighbours.
pub(crate) trait Spans: Width {
    /// The words in a span, and the bytes in a plane.
    const SPAN: usize = Self::u16s::LEN;
    const PLANE: usize = Self::SPAN / 8;

    const REGISTERS: Registers = Registers::None;

    /// [`sift`](Spans::sift) takes a span in this many *packs*.
    const PACKS: usize = 1;

    /// [`add_ones`](Spans::add_ones) takes a vector in this many parts. If they are two, the first has the
    /// first half of a span's words.
    const PARTS: usize = 1;

    /// The mask with which [`totals`](Spans::totals) keeps a sum.
    const KEEP: u16 = u16::MAX;

    /// Turns sixteen bits of each word of a span into sixteen *marks*, each with a bit for each word.
    ///
    /// In the general form, byte b of each group has bit b of its eight words.
    #[inline(always)]
    fn marks(self, bits: Self::u16s) -> Self::u8s
    where
        Self: Vectors,
    {
        let little = |words: Self::u64s| {
            if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
        };
        let low = usize::from(cfg!(target_endian = "big"));
        let low_bytes_first =
            Self::u8s::from_fn(self.token(), |at| (at % 8 * 2 + (at / 8 + low) % 2) as u8);
        let mut squares =
            little(Self::u64s::from_bytes(Self::pick(bits.to_bytes(), low_bytes_first)));
        // Each square of 8 × 8 bits is transposed by swapping corners of 1, 2 and 4 bits a side.
        unrolled!(for round in 0..(3) {
            let corners = [0x00aa_00aa_00aa_00aa, 0x0000_cccc_0000_cccc, 0xf0f0_f0f0_u64][round];
            let swap = (squares ^ squares >> (7 << round)) & corners;
            squares ^= swap ^ swap << (7 << round);
        });
        little(squares).to_bytes()
    }

    /// Appends what a `sieve` keeps of some `bundles` to `out`, from `end` on, and returns the new end.
    /// There must be room for all their words, and anything may be written to it. It is fetched ahead
    /// if it is `COLD`.
    ///
    /// The room is checked once, since a check for each bundle costs about 4% of a count.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn sift<const COLD: bool>(
        self,
        bundles: &[Bundle<Self>],
        sieve: Sieve,
        [first, second]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        assert!(first.len().min(second.len()).checked_sub(end) >= Some(bundles.len() * Self::SPAN));
        let len = Self::SPAN / Self::PACKS;
        for bundle in bundles {
            unrolled!(for pack in 0..(Self::PACKS) {
                // SAFETY: `end` began with room for all words of each bundle, as asserted, and below each
                // pack moves it on by at most its own words.
                let out = unsafe {
                    [
                        first.get_unchecked_mut(end..end + len),
                        second.get_unchecked_mut(end..end + len),
                    ]
                };
                if COLD && pack == 0 {
                    self.prefetch(out[0]);
                    self.prefetch(out[1]);
                }
                end +=
                    self.pack(bundle, pack, Sieve { mark: sieve.mark % 16, ..sieve }, out).min(len);
            });
        }
        end
    }

    /// Writes what a `sieve` keeps of one `pack` of each span to the front of its `out`, which is one pack
    /// long, and anything to the rest. Returns how many words that is.
    #[inline(always)]
    fn pack(
        self,
        Bundle { words, marks }: &Bundle<Self>,
        pack: usize,
        Sieve { mark, add }: Sieve,
        [first, second]: [&mut [u32]; 2],
    ) -> usize {
        let (half, len, mut kept) = (Self::SPAN / 2, Self::SPAN / Self::PACKS, 0);
        for at in pack * len..(pack + 1) * len {
            first[kept] = words[0][at / half][at % half] | add[0];
            second[kept] = words[1][at / half][at % half] | add[1];
            kept += usize::from(marks.as_slice()[at / 8 * 16 + mark] >> (at % 8) & 1);
        }
        kept
    }

    /// Asks for the cache line that is four on from the first of these words. The CPU would not, since it
    /// follows only a few streams at a time. Only the back ends for x86 do ask.
    #[inline(always)]
    fn prefetch(self, _words: &[u32]) {}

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

    /// Each plane's sum if its mask is [`KEEP`](Spans::KEEP), and 0 if that is 0.
    #[inline(always)]
    fn totals(self, sums: Self::u8s, masks: u16x16<Self::Token>) -> u16x16<Self::Token> {
        if Self::PLANE == 1 {
            let (low, high) = u8x16::from_slice(self.token(), sums.as_slice()).widen();
            return masks & low.combine(high);
        }
        let plane = |at: usize| &sums.as_slice()[at * Self::PLANE..][..Self::PLANE];
        let total = |at| plane(at).iter().map(|&sum| u16::from(sum)).sum();
        masks & u16x16::from_fn(self.token(), total)
    }
}
