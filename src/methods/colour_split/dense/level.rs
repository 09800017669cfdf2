//! The placements of a tile's lanes that a prefix leaves.

use std::ops::Range;

use crate::methods::colour_split::lanes::{Lanes, chunk_at, room};
use crate::simd::{MAX_BYTES, Vectors};

/// The lanes follow each other without a gap, in the order of their [`seat`]s.
pub struct Level {
    /// Anything may follow the last lane, and at least a chunk does.
    pub items: Vec<u64>,
    /// Where each seat's lane starts, and where the last one ends.
    pub bounds: [usize; MAX_BYTES + 1],
    /// For each chunk of the level above: the items kept before it, times 256, and its kept mask.
    marks: Vec<u64>,
}

/// A vector is made of *groups* of 16 bytes, and each lane has a seat in one. Neighbouring lanes are
/// alike, so they go to different groups to keep those equally full.
pub fn seat(lane: usize, bytes: usize) -> usize {
    let groups = bytes / 16;
    lane % groups * 16 + lane / groups
}

impl Default for Level {
    fn default() -> Self {
        Level { items: Vec::new(), bounds: [0; _], marks: Vec::new() }
    }
}

impl Level {
    #[inline(always)]
    pub fn is_empty<V: Vectors>(&self) -> bool {
        self.bounds[V::BYTES] == 0
    }

    /// Takes all placements of `slots`. Lane 0 is the slot `origin`.
    pub fn fill(&mut self, lanes: &Lanes, slots: Range<usize>, origin: usize, bytes: usize) {
        let mut seated = [&[][..]; MAX_BYTES];
        slots.for_each(|slot| seated[seat(slot - origin, bytes)] = lanes.lane(slot));
        self.items.clear();
        for (lane, end) in seated.iter().zip(&mut self.bounds[1..]) {
            self.items.extend_from_slice(lane);
            *end = self.items.len();
        }
        self.items.extend([0; 8]);
    }

    /// Takes the placements of `above` that avoid `diagonals`. It is one loop over all lanes: most
    /// are so short that a loop for each would mostly be mispredicted.
    #[inline(always)]
    pub fn filter<V: Vectors>(&mut self, vectors: V, above: &Level, diagonals: u64) {
        let chunks = &above.items.as_chunks().0[..=above.bounds[V::BYTES] / 8];
        let items = room(&mut self.items, 8 * chunks.len() + 8);
        let (marks, mut end) = (room(&mut self.marks, chunks.len()), 0);
        for (chunk, mark) in chunks.iter().zip(&mut *marks) {
            let kept = vectors.clear(chunk, diagonals);
            vectors.keep(chunk, kept, 0, chunk_at(items, end));
            *mark = (end as u64) << 8 | u64::from(kept);
            end += kept.count_ones() as usize;
        }
        for (bound, &old) in self.bounds.iter_mut().zip(&above.bounds[..=V::BYTES]) {
            let mark = marks[old / 8];
            *bound = (mark >> 8) as usize + (mark & ((1 << (old % 8)) - 1)).count_ones() as usize;
        }
    }
}
