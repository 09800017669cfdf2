//! Turns a vector's worth of placements on their side, so that one AND tests them all.

use crate::simd::{Vectors, Width, unrolled};

/// For each diagonal, a vector whose bits say which of a sheaf's placements use it.
pub type Taken<V> = [<V as Width>::u64s; 64];

/// `rows(g)` gives eight vectors of placements, for g from 0 to 7. Word w of the k-th of them
/// becomes bit k of byte 8w + g.
///
/// Each word is thus a 64 × 64 matrix of bits, which is transposed by swapping off-diagonal squares
/// of each size. Three sizes are done at a time, on eight vectors, which stay in registers.
#[inline(always)]
pub fn transpose<V: Vectors>(mut rows: impl FnMut(usize) -> [V::u64s; 8], taken: &mut Taken<V>) {
    for (group, taken) in taken.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let rows = swap_squares::<V, 1>(rows(group));
        unrolled!(for bit in 0..(8) {
            taken[bit] = rows[bit];
        });
    }
    for bit in 0..8 {
        let mut rows = [taken[bit]; 8];
        unrolled!(for group in 0..(8) {
            rows[group] = taken[8 * group + bit];
        });
        let rows = swap_squares::<V, 8>(rows);
        unrolled!(for byte in 0..(8) {
            taken[8 * byte + bit] = rows[byte];
        });
    }
}

#[inline(always)]
fn swap_squares<V: Vectors, const SMALLEST: u32>(mut rows: [V::u64s; 8]) -> [V::u64s; 8] {
    unrolled!(for size in 0..(3) {
        let (apart, shift) = (4 >> size, SMALLEST * (4 >> size));
        let low = u64::MAX / ((1 << shift) + 1);
        unrolled!(for pair in 0..(4) {
            let upper = pair / apart * 2 * apart + pair % apart;
            (rows[upper], rows[upper + apart]) =
                V::swap_fields(rows[upper], rows[upper + apart], shift, low);
        });
    });
    rows
}
