//! Blocks: a vector's worth of chunks, transposed so that one AND tests them all.
//!
//! Each byte of a block holds one chunk of any lane. Lanes differ in length several times over, so
//! giving each lane the same byte in every block would leave most bits empty. Instead the chunks
//! are dealt out evenly, and each block carries the shuffles that bring its bytes' counts back to
//! their lanes. Shuffles stay within 16 bytes, so a lane belongs to one such *group* of the vector.

use fearless_simd::prelude::*;

use super::geometry::PADDING;
use super::lanes::Chunk;
use crate::simd::{MAX_BYTES, NO_BYTE, Vectors};

/// The most chunks of one lane in one block.
const MAX_SHARE: usize = 4;

/// Where a lane's 16-bit count stands among the two vectors of a table row.
///
/// Neighbouring lanes are alike, so they go to different groups to keep those equally full.
pub fn word_of_lane(lane: usize, bytes: usize) -> usize {
    let (group, member) = (lane % (bytes / 16), lane / (bytes / 16));
    member / 8 * (bytes / 2) + group * 8 + member % 8
}

/// Which chunks make up a block.
#[derive(Clone)]
pub struct Deal {
    /// For each byte, the index of its chunk, or one past the end.
    chunks: [u32; MAX_BYTES],
    /// `picks[p]` is two shuffles. They put the bytes of each lane's (2p)-th and (2p + 1)-th chunk
    /// side by side, in the place of that lane's word.
    pub picks: [[u8; 2 * MAX_BYTES]; MAX_SHARE / 2],
}

/// Deals chunks, given by their lanes in ascending order, into as few blocks as will take them.
/// Returns how many of each block's `picks` are in use.
#[inline(always)]
pub fn deal<V: Vectors>(lanes: &[u8], deals: &mut Vec<Deal>) -> usize {
    let groups = V::BYTES / 16;
    let mut ends = [0; MAX_BYTES];
    for (index, &lane) in lanes.iter().enumerate() {
        ends[usize::from(lane) % MAX_BYTES] = index + 1;
    }
    let (mut start, mut longest, mut in_group) = (0, 0, [0; MAX_BYTES / 16]);
    for (lane, end) in ends[..V::BYTES].iter().enumerate() {
        let len = end.saturating_sub(start);
        in_group[lane % groups] += len;
        longest = longest.max(len);
        start += len;
    }
    let fullest = in_group.into_iter().fold(0, usize::max);
    let blocks = fullest.div_ceil(16).max(longest.div_ceil(MAX_SHARE));
    deals.clear();
    deals.resize(blocks, Deal { chunks: [u32::MAX; _], picks: [[NO_BYTE; _]; _] });

    // Each group deals round the blocks, so a lane's chunks are spread as evenly as they can be.
    let mut next = [(0, 0); MAX_BYTES / 16];
    let (mut last_lane, mut dealt) = (u8::MAX, (0, 0));
    let advance = |(block, round): (usize, usize)| {
        let wraps = block + 1 == blocks;
        (if wraps { 0 } else { block + 1 }, round + usize::from(wraps))
    };
    for (index, &lane) in lanes.iter().enumerate() {
        dealt = if lane == last_lane { advance(dealt) } else { (0, 0) };
        last_lane = lane;
        let (lane, share) = (usize::from(lane), dealt.1);
        let (block, byte) = next[lane % groups];
        next[lane % groups] = advance((block, byte));
        deals[block].chunks[lane % groups * 16 + byte] = index as u32;
        deals[block].picks[share / 2][2 * word_of_lane(lane, V::BYTES) + share % 2] = byte as u8;
    }
    longest.div_ceil(2 * blocks)
}

/// For each diagonal, a vector whose bits say which of the block's placements use it.
#[inline(always)]
pub fn transpose<V: Vectors>(vectors: V, chunks: &[Chunk], deal: &Deal, taken: &mut [V::u8s; 64]) {
    // First the bytes, in squares of a vector's length: `planes[8 * p + b]` gets byte b of
    // placement p of every chunk. Each round of interleaving moves one bit of a byte's row number
    // into its column number.
    let zero = V::u8s::splat(vectors, 0);
    let mut planes = [zero; 64];
    let words = V::u64s::LEN;
    for (square, planes) in planes.chunks_exact_mut(V::BYTES).enumerate() {
        for (plane, &index) in planes.iter_mut().zip(&deal.chunks) {
            let chunk = chunks.get(index as usize).unwrap_or(&[PADDING; 8]);
            let row = V::u64s::from_slice(vectors, &chunk[square * words..][..words]);
            *plane = row.to_bytes();
        }
        let spare = &mut taken[..V::BYTES];
        let rounds = V::BYTES.ilog2();
        for _ in 0..rounds / 2 {
            interleave_halves::<V>(planes, spare);
            interleave_halves::<V>(spare, planes);
        }
        if rounds % 2 == 1 {
            interleave_halves::<V>(planes, spare);
            planes.copy_from_slice(spare);
        }
    }

    // Then the bits: 8 × 8 at a time, by swapping ever smaller off-diagonal squares.
    for byte in 0..8 {
        let mut rows = [V::u16s::splat(vectors, 0); 8];
        for (placement, row) in rows.iter_mut().enumerate() {
            *row = V::u16s::from_bytes(planes[8 * placement + byte]);
        }
        for (shift, mask) in [(4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
            for upper in (0..8).filter(|upper| upper & shift == 0) {
                let swap = (rows[upper] >> shift as u32 ^ rows[upper + shift]) & mask;
                rows[upper + shift] ^= swap;
                rows[upper] ^= swap << shift as u32;
            }
        }
        for (bit, row) in rows.into_iter().enumerate() {
            taken[8 * byte + bit] = row.to_bytes();
        }
    }
}

#[inline(always)]
fn interleave_halves<V: Vectors>(from: &[V::u8s], to: &mut [V::u8s]) {
    let half = V::BYTES / 2;
    for row in 0..half {
        (to[2 * row], to[2 * row + 1]) = from[row].interleave(from[row + half]);
    }
}
