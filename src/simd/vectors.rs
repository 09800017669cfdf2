//! The few operations that kernels need beyond `fearless_simd`'s, or need faster.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

/// The bytes in the widest vector of any back end.
pub(crate) const MAX_BYTES: usize = 64;

/// The index for which [`Vectors::pick`] gives zero.
pub(crate) const NO_BYTE: u8 = 0x80;

/// The vector operations of one back end.
pub(crate) trait Vectors: Simd {
    /// The bytes in one vector: 16, 32 or 64.
    const BYTES: usize = Self::u8s::LEN;

    /// Within each 16 bytes, byte i of the result is byte `indices[i]`, or zero for [`NO_BYTE`].
    /// The byte shuffles of both x86 and Arm do exactly that.
    #[inline(always)]
    fn pick(bytes: Self::u8s, indices: Self::u8s) -> Self::u8s {
        bytes.swizzle_dyn_within_blocks(indices)
    }

    /// Writes the values that `keep` selects to the front of `out`, which is one vector long, and
    /// anything to the rest of it.
    #[inline(always)]
    fn store_kept_32(values: Self::u32s, keep: Self::mask32s, out: &mut [u32]) {
        values.compress(keep).store_slice(out);
    }

    /// Writes `item | add`, for each item that has no bit of `mask`, to the front of `out`, and
    /// anything to the rest of it. Returns how many there are.
    #[inline(always)]
    fn keep_clear(self, items: &[u64; 8], mask: u64, add: u64, out: &mut [u64; 8]) -> usize {
        let mut kept = 0;
        for items in items.chunks_exact(Self::u64s::LEN) {
            let items = Self::u64s::from_slice(self, items);
            let clear = (items & mask).simd_eq(0);
            (items | add).compress(clear).store_slice(&mut out[kept..kept + Self::u64s::LEN]);
            kept += clear.to_bitmask().count_ones() as usize;
        }
        kept
    }
}

#[cfg(target_arch = "x86_64")]
impl Vectors for fearless_simd::Avx512 {}

#[cfg(target_arch = "x86_64")]
impl Vectors for fearless_simd::Avx2 {}

#[cfg(target_arch = "aarch64")]
impl Vectors for fearless_simd::Neon {}

/// The library's own compress goes byte by byte here. These write every element and advance only
/// past the kept ones, which needs no branch.
impl Vectors for Fallback {
    #[inline(always)]
    fn pick(bytes: Self::u8s, indices: Self::u8s) -> Self::u8s {
        bytes.swizzle_dyn_precise(indices)
    }

    #[inline(always)]
    fn store_kept_32(values: Self::u32s, keep: Self::mask32s, out: &mut [u32]) {
        let mut kept = 0;
        for (lane, &value) in values.iter().enumerate() {
            out[kept] = value;
            kept += (keep.to_bitmask() >> lane & 1) as usize;
        }
    }

    #[inline(always)]
    fn keep_clear(self, items: &[u64; 8], mask: u64, add: u64, out: &mut [u64; 8]) -> usize {
        let mut kept = 0;
        for item in items {
            out[kept] = item | add;
            kept += usize::from(item & mask == 0);
        }
        kept
    }
}
