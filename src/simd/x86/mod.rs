//! The operations that x86 does better than the general forms in [`Vectors`].

mod spans;

use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};

use fearless_simd::prelude::*;
use fearless_simd::{mask64x8, u32x8, u64x4, u64x8};

use super::vectors::width;
use super::{Mask32, Vectors};

width!(Zmm(fearless_simd::Avx512): u8x64, u16x32, u32x16, u64x8);
width!(Ymm(fearless_simd::Avx2): u8x32, u16x16, u32x8, u64x4);

impl Vectors for Zmm {
    #[inline(always)]
    fn keep(self, items: &[u64; 8], kept: u8, add: u64, out: &mut [u64; 8]) {
        let items = u64x8::from_slice(self.0, items) | add;
        items.compress(mask64x8::from_bitmask(self.0, kept.into())).store_slice(out);
    }

    /// Here a select of bits is one instruction.
    #[inline(always)]
    fn swap_fields(a: Self::u64s, b: Self::u64s, shift: u32, low: u64) -> (Self::u64s, Self::u64s) {
        (a & low | b << shift & !low, a >> shift & low | b & !low)
    }
}

impl Vectors for Ymm {
    /// The library's compress would also clear the rest.
    #[inline(always)]
    fn store_kept_32(values: Self::u32s, keep: Mask32<Self>, out: &mut [u32]) {
        Ymm(values.simd).store_by_bits(values, keep.to_bitmask() as u8, out);
    }

    #[inline(always)]
    fn keep(self, items: &[u64; 8], kept: u8, add: u64, out: &mut [u64; 8]) {
        let (low, high) = (usize::from(kept & 15), usize::from(kept >> 4));
        for (items, kept, at) in
            [(&items[..4], low, 0), (&items[4..], high, low.count_ones() as usize)]
        {
            let (items, order) =
                (u64x4::from_slice(self.0, items) | add, u32x8::from_slice(self.0, &WORDS.0[kept]));
            let items: u64x4<_> = permute(self.0, items.into(), order.into()).simd_into(self.0);
            items.store_slice(&mut out[at..at + 4]);
        }
    }
}

impl Ymm {
    #[inline(always)]
    fn store_by_bits(self, values: u32x8<fearless_simd::Avx2>, keep: u8, out: &mut [u32]) {
        let order = u32x8::from_slice(self.0, &HALF_WORDS.0[usize::from(keep)]);
        let values: u32x8<_> = permute(self.0, values.into(), order.into()).simd_into(self.0);
        values.store_slice(out);
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn permute(avx2: Avx2, halves: __m256i, order: __m256i) -> __m256i {
        _mm256_permutevar8x32_epi32(halves, order)
    }
);

/// For each mask, the permutation that brings the elements that it selects to the front.
#[repr(align(32))]
struct Orders<const MASKS: usize>([[u32; 8]; MASKS]);

static HALF_WORDS: Orders<256> = Orders::new();
static WORDS: Orders<16> = Orders::new();

impl<const MASKS: usize> Orders<MASKS> {
    const fn new() -> Self {
        let halves_each = 8 / MASKS.ilog2();
        let (mut orders, mut mask) = ([[0; 8]; MASKS], 0);
        while mask < MASKS {
            let (mut half, mut kept) = (0, 0);
            while half < 8 {
                orders[mask][kept] = half;
                kept += mask >> (half / halves_each) & 1;
                half += 1;
            }
            mask += 1;
        }
        Orders(orders)
    }
}
