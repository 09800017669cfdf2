//! The operations that x86 does better than the general forms in [`Spans`].

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u16x16, u32x16, u64x4};

use super::{Ymm, Zmm};
use crate::simd::{Bundle, Planes, Sieve, Span, Spans, Vectors, unrolled};

/// The shuffles that put like bytes of four words together, and a plane's bytes, forwards or backwards.
static SHUFFLES: Planes = {
    let (mut bytes, mut at) = ([0; _], 0);
    while at < 64 {
        bytes[at] = (at % 4 * 4 + at / 4 % 4) as u8;
        bytes[64 + at] = (at % 4 * 16 + at / 4) as u8;
        bytes[128 + at] = bytes[64 + at] ^ 15;
        at += 1;
    }
    Planes(bytes)
};

impl Spans for Zmm {
    /// Few words are kept, so one permutation of both vectors nearly always finds them all.
    #[inline(always)]
    fn keep_words(
        self,
        [first, second]: [Span<Self>; 2],
        keep: u64,
        add: [u32; 2],
        [a, b]: [&mut [u32]; 2],
    ) {
        let (low, high) = indices(self.0, keep as u32);
        self.take(first, low, add[0], &mut a[..16]);
        self.take(second, low, add[1], &mut b[..16]);
        if keep.count_ones() > 16 {
            self.take(first, high, add[0], &mut a[16..32]);
            self.take(second, high, add[1], &mut b[16..32]);
        }
    }

    #[inline(always)]
    fn turn(self, spans: [Span<Self>; 2], planes: &mut Planes) {
        // Hidden from the compiler, which would make each of these shuffles into a dozen.
        let shuffles = std::hint::black_box(&SHUFFLES);
        let shuffle = |which: usize| u8x64::from_slice(self.0, &shuffles.0[64 * which..][..64]);
        unrolled!(for span in 0..(2) {
            let [a, b] = spans[span];
            let (a, b) =
                (Self::pick(a.to_bytes(), shuffle(0)), Self::pick(b.to_bytes(), shuffle(0)));
            let (low, high) = transpose(self.0, a.into(), b.into());
            for (half, first) in [(low, 48 * span), (high, 16 + 16 * span)] {
                let half: u8x64<_> = half.simd_into(self.0);
                half.swizzle_dyn(shuffle(1 + span)).store_slice(&mut planes.0[4 * first..][..64]);
            }
        });
    }

    /// A plane is one word, so it is counted whole.
    #[inline(always)]
    fn add_ones(self, sums: Self::u8s, part: Self::u8s) -> Self::u8s {
        (u32x16::from_bytes(sums) + u32x16::from_bytes(part).count_ones()).to_bytes()
    }

    #[inline(always)]
    fn totals(self, sums: Self::u8s) -> u16x16<Self::Token> {
        narrow(self.0, sums.into()).simd_into(self.0)
    }
}

impl Zmm {
    #[inline(always)]
    fn take(self, [low, high]: Span<Self>, indices: __m128i, add: u32, out: &mut [u32]) {
        let words: u32x16<_> =
            permute_both(self.0, low.into(), high.into(), indices).simd_into(self.0);
        (words | add).store_slice(out);
    }
}

fearless_simd::kernel!(
    /// The places of the first 16 ones of `mask`, and of the others.
    #[inline(always)]
    fn indices(avx512: Avx512, mask: u32) -> (__m128i, __m128i) {
        let places: __m256i = u8x32::from_fn(avx512, |place| place as u8).into();
        let kept = _mm256_mask_compress_epi8(places, mask, places);
        (_mm256_castsi256_si128(kept), _mm256_extracti128_si256::<1>(kept))
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn permute_both(avx512: Avx512, low: __m512i, high: __m512i, indices: __m128i) -> __m512i {
        _mm512_permutex2var_epi32(low, _mm512_cvtepu8_epi32(indices), high)
    }
);

fearless_simd::kernel!(
    /// Takes the same byte of eight words as a matrix, which times the unit vectors is its transpose.
    #[inline(always)]
    fn transpose(avx512: Avx512, low: __m512i, high: __m512i) -> (__m512i, __m512i) {
        let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        (
            _mm512_gf2p8affine_epi64_epi8::<0>(units, _mm512_unpacklo_epi32(low, high)),
            _mm512_gf2p8affine_epi64_epi8::<0>(units, _mm512_unpackhi_epi32(low, high)),
        )
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn narrow(avx512: Avx512, words: __m512i) -> __m256i {
        _mm512_cvtepi32_epi16(words)
    }
);

/// Bytes cannot cross between the two groups cheaply, so each group has one byte of every plane.
impl Spans for Ymm {
    /// There is no count of bits, only a look-up of four.
    const PARTS: usize = 2;

    /// Byte b of each group has bit b of its eight words. A span is sifted for many bits, and each time
    /// its masks are then one load, which takes far less long than to draw them from a vector.
    #[inline(always)]
    fn marks(self, bits: Self::u16s) -> Self::u8s {
        let low_bytes_first = u8x32::from_fn(self.0, |at| (at % 8 * 2 + at / 8 % 2) as u8);
        let mut squares = u64x4::from_bytes(Self::pick(bits.to_bytes(), low_bytes_first));
        // Each square of 8 × 8 bits is transposed by swapping corners of 1, 2 and 4 bits a side.
        unrolled!(for round in 0..(3) {
            let corners = [0x00aa_00aa_00aa_00aa, 0x0000_cccc_0000_cccc, 0xf0f0_f0f0_u64][round];
            let swap = (squares ^ squares >> (7 << round)) & corners;
            squares ^= swap ^ swap << (7 << round);
        });
        squares.to_bytes()
    }

    /// The room is checked once, since a check for each bundle costs about 4% of a count.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn sift(
        self,
        bundles: &[Bundle<Self>],
        sieve: &Sieve,
        out: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        let room = out[0].len().min(out[1].len()).checked_sub(end);
        assert!(room >= Some(bundles.len() * Self::SPAN));
        let (bit, add) = (sieve.bit as usize % 16, sieve.add);
        for Bundle { words, marks } in bundles {
            unrolled!(for half in 0..(2) {
                let keep = usize::from(marks.as_slice()[16 * half + bit]);
                unrolled!(for span in 0..(2) {
                    // SAFETY: `end` began with room for 8 words of each half, as asserted, and each
                    // half moves it on by the ones of a byte. So there is room for this half's 8.
                    let out = unsafe { out[span].get_unchecked_mut(end..end + 8) };
                    self.store_by_bits(words[span][half] | add[span], keep as u8, out);
                });
                end += keep.count_ones() as usize;
            });
        }
        end
    }

    #[inline(always)]
    fn zip_groups(self, a: Self::u8s, b: Self::u8s) -> [Self::u8s; 2] {
        let (low, high) = zip_groups(self.0, a.into(), b.into());
        [low.simd_into(self.0), high.simd_into(self.0)]
    }

    #[inline(always)]
    fn store_planes(self, turned: Self::u8s, reversed: bool, planes: &mut Planes, first: usize) {
        let backwards = u8x32::from_fn(self.0, |at| 15 - at as u8 % 16);
        let (low, high) = if reversed { Self::pick(turned, backwards) } else { turned }.split();
        low.store_slice(&mut planes.0[first..][..16]);
        high.store_slice(&mut planes.0[first + 64..][..16]);
    }

    #[inline(always)]
    fn load_planes(self, planes: &Planes, first: usize) -> Self::u8s {
        let bytes = &planes.0[first..][..80];
        u8x16::from_slice(self.0, &bytes[..16]).combine(u8x16::from_slice(self.0, &bytes[64..]))
    }

    /// Number k of each group has its own half's plane k in the low byte, and the other half's in the
    /// high one. Then [`totals`](Spans::totals) crosses between the groups only once.
    #[inline(always)]
    fn choice(self, planes: &[u8; 16]) -> Self::u8s {
        u8x32::from_fn(self.0, |at| planes[(at + at / 16) % 2 * 8 + at % 16 / 2])
    }

    #[inline(always)]
    fn choose(planes: Self::u8s, choice: Self::u8s) -> Self::u8s {
        Self::pick(planes, choice)
    }

    #[inline(always)]
    fn part(planes: Self::u8s, part: usize, exact: bool) -> Self::u8s {
        let shifted = (u16x16::from_bytes(planes) >> (4 * part as u32)).to_bytes();
        if exact { shifted & 15 } else { shifted }
    }

    #[inline(always)]
    fn add_ones(self, sums: Self::u8s, part: Self::u8s) -> Self::u8s {
        sums + Self::pick(u8x32::from_fn(self.0, |at| (at % 16).count_ones() as u8), part)
    }

    #[inline(always)]
    fn totals(self, sums: Self::u8s) -> u16x16<Self::Token> {
        let sums = u16x16::from_bytes(sums);
        let (first, second) = (sums >> 8).split();
        (sums & 0xff) + second.combine(first)
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn zip_groups(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
        (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
    }
);
