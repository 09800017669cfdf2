//! The operations that x86 does better than the general forms in [`Spans`].

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u16x16, u32x16};

use super::{Ymm, Zmm};
use crate::simd::{Planes, Span, Spans, Vectors};

impl Spans for Zmm {
    /// Few words are kept, so one permutation of both vectors nearly always finds them all.
    #[inline(always)]
    fn sift(
        self,
        [first, second]: [Span<Self>; 2],
        keep: u32,
        add: [u32; 2],
        [a, b]: [&mut [u32]; 2],
    ) {
        let (low, high) = indices(self.0, keep);
        self.take(first, low, add[0], &mut a[..16]);
        self.take(second, low, add[1], &mut b[..16]);
        if keep.count_ones() > 16 {
            self.take(first, high, add[0], &mut a[16..32]);
            self.take(second, high, add[1], &mut b[16..32]);
        }
    }

    #[inline(always)]
    fn turn(self, [a, b]: Span<Self>) -> [u8x64<Self::Token>; 2] {
        let (low, high) = turn(self.0, a.into(), b.into());
        [low.simd_into(self.0), high.simd_into(self.0)]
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
    /// Gathers the same byte of eight words as a matrix, which times the unit vectors is its transpose.
    #[inline(always)]
    fn turn(avx512: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
        let (low, high) = (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b));
        let (low, high) = (_mm512_unpacklo_epi16(low, high), _mm512_unpackhi_epi16(low, high));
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

    #[inline(always)]
    fn store_chosen(self, words: Self::u32s, keep: u32, out: &mut [u32]) {
        self.store_by_bits(words, keep as u8, out);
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

    #[inline(always)]
    fn choice(self, planes: &[u8; 16]) -> Self::u8s {
        u8x32::block_splat(u8x16::from_slice(self.0, planes))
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
        let (low, high) = sums.widen();
        low + high
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn zip_groups(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
        (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
    }
);
