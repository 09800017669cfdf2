//! The operations that x86 does better than the general forms in [`Vectors`].

use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, mask64x8, u32x8, u64x4, u64x8};

use super::Vectors;

impl Vectors for Avx512 {
    #[inline(always)]
    fn keep(self, items: &[u64; 8], kept: u8, add: u64, out: &mut [u64; 8]) {
        let items = u64x8::from_slice(self, items) | add;
        items.compress(mask64x8::from_bitmask(self, kept.into())).store_slice(out);
    }

    /// Here a select of bits is one instruction.
    #[inline(always)]
    fn swap_fields(a: Self::u64s, b: Self::u64s, shift: u32, low: u64) -> (Self::u64s, Self::u64s) {
        (a & low | b << shift & !low, a >> shift & low | b & !low)
    }
}

impl Vectors for Avx2 {
    /// One permutation for each half. The library's compress would also clear the rest.
    #[inline(always)]
    fn keep(self, items: &[u64; 8], kept: u8, add: u64, out: &mut [u64; 8]) {
        let (low, high) = (usize::from(kept & 15), usize::from(kept >> 4));
        for (items, kept, at) in
            [(&items[..4], low, 0), (&items[4..], high, low.count_ones() as usize)]
        {
            let (items, order) =
                (u64x4::from_slice(self, items) | add, u32x8::from_slice(self, &ORDERS.0[kept]));
            let items: u64x4<_> = permute(self, items.into(), order.into()).simd_into(self);
            items.store_slice(&mut out[at..at + 4]);
        }
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn permute(avx2: Avx2, halves: __m256i, order: __m256i) -> __m256i {
        _mm256_permutevar8x32_epi32(halves, order)
    }
);

#[repr(align(32))]
struct Orders([[u32; 8]; 16]);

/// For each mask of four words, the halves of the words that it selects.
static ORDERS: Orders = {
    let (mut orders, mut mask) = ([[0; 8]; 16], 0usize);
    while mask < 16 {
        let (mut rest, mut half) = (mask, 0);
        while rest != 0 {
            orders[mask][half] = 2 * rest.trailing_zeros();
            orders[mask][half + 1] = 2 * rest.trailing_zeros() + 1;
            (rest, half) = (rest & (rest - 1), half + 2);
        }
        mask += 1;
    }
    Orders(orders)
};
