//! The dot product of the two colours' tables.

use fearless_simd::prelude::*;

use crate::simd::{Kernel, MAX_BYTES, Vectors};

/// Multiplies two tables entry by entry, and adds up each column.
pub struct Multiply<'a>(pub [&'a [u16]; 2]);

/// For each entry of a table row: the sum of its products, and its largest factor.
pub struct Product {
    /// Fewer than 2¹⁶ rows of products below 2³² cannot overflow these.
    pub sums: [u64; MAX_BYTES],
    pub largest: [u16; MAX_BYTES],
}

impl Kernel for Multiply<'_> {
    type Output = Product;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Product {
        let Multiply([lighter, heavier]) = self;
        assert!(lighter.len() < V::BYTES << 16, "the sums of upper halves must not wrap");
        let mut product = Product { sums: [0; _], largest: [0; _] };
        let entries = V::u16s::LEN;
        for first in [0, entries] {
            let zero = V::u16s::splat(vectors.token(), 0);
            // The products of the even and of the odd entries, 32 bits each. Their sums may wrap, but
            // the sums of their upper halves cannot, and those give back what was lost.
            let mut wrapped = [V::u32s::splat(vectors.token(), 0); 2];
            let (mut upper, mut largest) = (wrapped, zero);
            for (lighter, heavier) in
                lighter.chunks_exact(V::BYTES).zip(heavier.chunks_exact(V::BYTES))
            {
                let (lighter, heavier) =
                    (&lighter[first..][..entries], &heavier[first..][..entries]);
                let (a, b) = (
                    V::u16s::from_slice(vectors.token(), lighter),
                    V::u16s::from_slice(vectors.token(), heavier),
                );
                largest = largest.max(a.max(b));
                let (a, b): (V::u32s, V::u32s) = (a.bitcast(), b.bitcast());
                for (parity, products) in
                    [(a & 0xffff) * (b & 0xffff), (a >> 16) * (b >> 16)].into_iter().enumerate()
                {
                    wrapped[parity] += products;
                    upper[parity] += products >> 16;
                }
            }
            largest.store_slice(&mut product.largest[first..][..entries]);
            for entry in 0..entries {
                let parity = (entry % 2) ^ usize::from(cfg!(target_endian = "big"));
                let (wrapped, upper) = (wrapped[parity][entry / 2], upper[parity][entry / 2]);
                let lower = wrapped.wrapping_sub(upper << 16);
                product.sums[first + entry] = (u64::from(upper) << 16) + u64::from(lower);
            }
        }
        product
    }
}
