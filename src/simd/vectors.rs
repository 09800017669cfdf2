//! The few operations that kernels need beyond `fearless_simd`'s, or need faster.

use fearless_simd::Fallback;
use fearless_simd::prelude::*;

/// The bytes in the widest vector of any back end.
pub(crate) const MAX_BYTES: usize = 64;

/// The index for which [`Vectors::pick`] gives zero.
pub(crate) const NO_BYTE: u8 = 0x80;

/// A `for` loop over at most eight indices, written out. Arrays of vectors stay in registers only
/// if every index is a constant, and the compiler does not unroll a long body by itself.
macro_rules! unrolled {
    (for $index:ident in 0..($end:expr) $body:block) => {
        unrolled!($index, $end, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $end:expr, $body:block, $($value:literal)*) => {
        $({
            let $index: usize = $value;
            if $index < $end $body
        })*
    };
}
pub(crate) use unrolled;

/// The vector operations of one back end.
pub(crate) trait Vectors: Simd {
    /// The bytes in one vector: 16, 32 or 64.
    const BYTES: usize = Self::u8s::LEN;

    /// Runs `work` as a function of its own, so that its loops have all the registers.
    #[inline(never)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    /// Within each 16 bytes, byte i of the result is byte `indices[i]`, or zero for [`NO_BYTE`].
    /// The byte shuffles of both x86 and Arm do exactly that.
    #[inline(always)]
    fn pick(bytes: Self::u8s, indices: Self::u8s) -> Self::u8s {
        bytes.swizzle_dyn_within_blocks(indices)
    }

    /// Bit w says whether word w is not zero.
    #[inline(always)]
    fn nonzero_words(words: Self::u64s) -> u8 {
        (!words.simd_eq(0)).to_bitmask() as u8
    }

    /// Writes the values that `keep` selects to the front of `out`, which is one vector long, and
    /// anything to the rest of it.
    #[inline(always)]
    fn store_kept_32(values: Self::u32s, keep: Self::mask32s, out: &mut [u32]) {
        values.compress(keep).store_slice(out);
    }

    /// A mask of the items that have none of `bits`.
    #[inline(always)]
    fn clear(self, items: &[u64; 8], bits: u64) -> u8 {
        let (mut clear, words) = (0, Self::u64s::LEN);
        for (index, items) in items.chunks_exact(words).enumerate() {
            let items = Self::u64s::from_slice(self, items);
            clear |= (items & bits).simd_eq(0).to_bitmask() << (index * words);
        }
        clear as u8
    }

    /// Writes `item | add`, for each item that `kept` selects, to the front of `out`, and anything
    /// to the rest of it.
    #[inline(always)]
    fn keep(self, items: &[u64; 8], kept: u8, add: u64, out: &mut [u64; 8]) {
        let mut len = 0;
        for (index, item) in items.iter().enumerate() {
            out[len] = item | add;
            len += usize::from(kept >> index & 1);
        }
    }

    /// Swaps the high fields of `a` with the low fields of `b`. Fields have `shift` bits, and `low`
    /// marks the low ones.
    #[inline(always)]
    fn swap_fields(a: Self::u64s, b: Self::u64s, shift: u32, low: u64) -> (Self::u64s, Self::u64s) {
        let swap = (a >> shift ^ b) & low;
        (a ^ swap << shift, b ^ swap)
    }

    /// Transposes each square of words: as many vectors as each has words.
    #[inline(always)]
    fn transpose_words(mut rows: [Self::u64s; 8]) -> [Self::u64s; 8] {
        let half = Self::u64s::LEN / 2;
        unrolled!(for _round in 0..(Self::u64s::LEN.ilog2() as usize) {
            let old = rows;
            unrolled!(for pair in 0..(4) {
                let row = pair / half * 2 * half + pair % half;
                (rows[2 * pair], rows[2 * pair + 1]) = old[row].interleave(old[row + half]);
            });
        });
        rows
    }
}

#[cfg(target_arch = "aarch64")]
impl Vectors for fearless_simd::Neon {}

impl Vectors for Fallback {
    #[inline(always)]
    fn pick(bytes: Self::u8s, indices: Self::u8s) -> Self::u8s {
        bytes.swizzle_dyn_precise(indices)
    }

    /// The library's own compress goes byte by byte here. This writes every element and advances
    /// only past the kept ones, which needs no branch.
    #[inline(always)]
    fn store_kept_32(values: Self::u32s, keep: Self::mask32s, out: &mut [u32]) {
        let mut kept = 0;
        for (lane, &value) in values.iter().enumerate() {
            out[kept] = value;
            kept += (keep.to_bitmask() >> lane & 1) as usize;
        }
    }
}
