//! The operations that x86 does better than the general forms in [`Spans`].

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u16x16, u32x16};

use super::{Ymm, Zmm};
use crate::simd::{Bundle, Planes, Registers, Sieve, Span, Spans, Vectors, unrolled};

/// The words in four cache lines.
const AHEAD: usize = 64;

/// The shuffles that put together: like bytes of four words; a plane's bytes, forwards and then backwards;
/// and like bytes of eight numbers of 16 bits, last first.
static SHUFFLES: Planes = {
    let (mut bytes, mut at) = ([0; _], 0);
    while at < 64 {
        bytes[at] = (at % 4 * 4 + at / 4 % 4) as u8;
        bytes[64 + at] = (at % 4 * 16 + at / 4) as u8;
        bytes[128 + at] = bytes[64 + at] ^ 15;
        bytes[192 + at] = ((at / 16 * 8 + 7 - at % 8) * 2 + at / 8 % 2) as u8;
        at += 1;
    }
    Planes(bytes)
};

impl Spans for Zmm {
    const REGISTERS: Registers = Registers::ThirtyTwo;

    /// Each mark is a word.
    #[inline(always)]
    fn marks(self, bits: Self::u16s) -> Self::u8s {
        let shuffles = std::hint::black_box(&SHUFFLES);
        let squares = bits.to_bytes().swizzle_dyn(self.shuffle(shuffles, 3));
        let squares: u8x64<_> = transpose_squares(self.0, squares.into()).simd_into(self.0);
        squares.swizzle_dyn(self.shuffle(shuffles, 1))
    }

    /// Few words are kept, so one permutation of both vectors nearly always finds them all.
    #[inline(always)]
    fn pack(
        self,
        bundle: &Bundle<Self>,
        _: usize,
        Sieve { mark, add }: Sieve,
        [a, b]: [&mut [u32]; 2],
    ) -> usize {
        let keep = u32::from_le_bytes(bundle.marks.as_slice().as_chunks().0[mark]);
        let ((low, high), ones) = (indices(self.0, keep), u64::from(keep).count_ones() as usize);
        self.take(bundle.words[0], low, add[0], &mut a[..16]);
        self.take(bundle.words[1], low, add[1], &mut b[..16]);
        if ones > 16 {
            // The words are loaded again, so that the usual case need not keep a copy of them.
            let words = &std::hint::black_box(bundle).words;
            self.take(words[0], high, add[0], &mut a[16..32]);
            self.take(words[1], high, add[1], &mut b[16..32]);
        }
        ones
    }

    #[inline(always)]
    fn prefetch(self, words: &[u32]) {
        prefetch_on_avx512(self.0, words);
    }

    #[inline(always)]
    fn turn(self, spans: [Span<Self>; 2], planes: &mut Planes) {
        let shuffles = std::hint::black_box(&SHUFFLES);
        let shuffle = |which| self.shuffle(shuffles, which);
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
    fn totals(self, sums: Self::u8s, masks: u16x16<Self::Token>) -> u16x16<Self::Token> {
        let totals: u16x16<_> = narrow(self.0, sums.into()).simd_into(self.0);
        totals & masks
    }
}

impl Zmm {
    /// The `shuffles` must be hidden from the compiler, which would make each into a dozen.
    #[inline(always)]
    fn shuffle(self, shuffles: &Planes, which: usize) -> u8x64<fearless_simd::Avx512> {
        u8x64::from_slice(self.0, &shuffles.0[64 * which..][..64])
    }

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
    /// Takes each eight bytes as a matrix of bits, which times the unit vectors is its transpose.
    #[inline(always)]
    fn transpose_squares(avx512: Avx512, squares: __m512i) -> __m512i {
        let units = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        _mm512_gf2p8affine_epi64_epi8::<0>(units, squares)
    }
);

fearless_simd::kernel!(
    /// Transposes the squares that the same byte of eight words makes.
    #[inline(always)]
    fn transpose(avx512: Avx512, low: __m512i, high: __m512i) -> (__m512i, __m512i) {
        (
            transpose_squares(avx512, _mm512_unpacklo_epi32(low, high)),
            transpose_squares(avx512, _mm512_unpackhi_epi32(low, high)),
        )
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_on_avx512(avx512: Avx512, words: &[u32]) {
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(AHEAD).cast());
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

    /// It is a weight of 1 for each byte, so that one instruction both adds and masks.
    const KEEP: u16 = 0x0101;

    const REGISTERS: Registers = Registers::Sixteen;
    const PACKS: usize = 2;

    #[inline(always)]
    fn pack(
        self,
        Bundle { words, marks }: &Bundle<Self>,
        pack: usize,
        Sieve { mark, add }: Sieve,
        out: [&mut [u32]; 2],
    ) -> usize {
        let keep = usize::from(marks.as_slice()[16 * pack + mark]);
        unrolled!(for span in 0..(2) {
            self.store_by_bits(words[span][pack] | add[span], keep as u8, out[span]);
        });
        keep.count_ones() as usize
    }

    #[inline(always)]
    fn prefetch(self, words: &[u32]) {
        prefetch_on_avx2(self.0, words);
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

    /// The second group starts with the ninth plane, so that [`totals`](Spans::totals) crosses between the
    /// groups only once.
    #[inline(always)]
    fn choice(self, planes: &[u8; 16]) -> Self::u8s {
        u8x32::from_fn(self.0, |at| planes[(at + at / 16 * 8) % 16])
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
    fn totals(self, sums: Self::u8s, masks: u16x16<Self::Token>) -> u16x16<Self::Token> {
        weigh_bytes(self.0, sums.into(), masks.into()).simd_into(self.0)
    }
}

fearless_simd::kernel!(
    /// Puts the two bytes of each plane side by side, and adds them up with their `weights`. The quarters
    /// of `sums` have planes 0 to 7, 8 to 15, 8 to 15 and 0 to 7.
    #[inline(always)]
    fn weigh_bytes(avx2: Avx2, sums: __m256i, weights: __m256i) -> __m256i {
        let others = _mm256_permute4x64_epi64::<0b01_01_11_11>(sums);
        _mm256_maddubs_epi16(_mm256_unpacklo_epi8(sums, others), weights)
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn zip_groups(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
        (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_on_avx2(avx2: Avx2, words: &[u32]) {
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(AHEAD).cast());
    }
);
