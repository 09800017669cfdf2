//! The join of a colour's two quarters: how many pairs of placements share no diagonal, for each
//! pair of column sets.
//!
//! One *tile* of lanes, at most as many as a vector has bytes, goes down a tree. Each prefix queen
//! filters the lanes, and about a third survive. At a leaf the survivors are packed into blocks
//! and meet the leaf's suffixes. Trees with the same prefix rows go down together, so the filters
//! and the packing are paid once for them all.

use std::ops::Range;

use super::geometry::PADDING;
use super::lanes::{Chunk, Lanes, chunk_at, room};
use super::leaf::Leaf;
use super::tree::Tree;
use crate::plan::{Stop, Work};
use crate::simd::{Aligned, Kernel, Vectors};

/// Joins one tile with several trees.
pub struct Join<'a, 'b> {
    pub lanes: &'a Lanes,
    /// The slots to join, and the slot of the tile's lane 0.
    pub slots: Range<usize>,
    pub origin: usize,
    /// Those with the same prefix rows should be adjacent.
    pub partners: &'a mut [Partner<'b>],
    pub scratch: &'a mut JoinScratch,
    pub stop: &'a Stop,
}

/// A tree, and the table that takes its counts.
pub struct Partner<'a> {
    pub tree: &'a Tree,
    /// The slots of the odd column sets that are wanted.
    pub slots: Range<usize>,
    /// For each of those, a row with one word for each lane. The counts are added, and saturate.
    pub table: &'a mut [u16],
}

/// Buffers that outlive a join, to spare it their allocation.
#[derive(Default)]
pub struct JoinScratch {
    levels: Vec<Level>,
    pairs: Aligned<u8>,
}

/// The placements that a prefix leaves: each lane padded to whole chunks, and each chunk's lane.
#[derive(Default)]
struct Level {
    items: Vec<u64>,
    lanes: Vec<u8>,
    chunks: usize,
}

impl Kernel for Join<'_, '_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let Join { lanes, slots, origin, partners, scratch, stop } = self;
        let root = lanes.chunks(slots.clone());
        if root.is_empty() {
            return Ok(());
        }
        let mut root_lanes = Vec::with_capacity(root.len());
        for slot in slots {
            let len = root_lanes.len() + lanes.chunks(slot..slot + 1).len();
            root_lanes.resize(len, (slot - origin) as u8);
        }
        let mut leaf = Leaf::new(vectors, &mut scratch.pairs);

        for partners in partners.chunk_by_mut(|a, b| a.tree.prefix_rows().eq(b.tree.prefix_rows()))
        {
            let tree = partners[0].tree;
            leaf.prepare(partners);
            if scratch.levels.len() < tree.depth {
                scratch.levels.resize_with(tree.depth, Level::default);
            }
            let mut index = 0;
            while index + 1 < tree.nodes.len() {
                stop.check()?;
                let node = &tree.nodes[index];
                let depth = usize::from(node.depth);
                if partners.iter().all(|partner| partner.tree.runs(index).is_empty()) {
                    index = node.next as usize;
                    continue;
                }
                let (chunks, lanes) = match &mut scratch.levels[..depth] {
                    [] => (root, &root_lanes[..]),
                    [level] => level.filter(vectors, (root, &root_lanes), node.diagonals),
                    [.., above, level] => level.filter(vectors, above.survivors(), node.diagonals),
                };
                if chunks.is_empty() {
                    index = node.next as usize;
                    continue;
                }
                if depth == tree.depth {
                    leaf.join(chunks, lanes, index, partners);
                }
                index += 1;
            }
        }
        Ok(())
    }
}

impl Level {
    #[inline(always)]
    fn survivors(&self) -> (&[Chunk], &[u8]) {
        (&self.items.as_chunks().0[..self.chunks], &self.lanes[..self.chunks])
    }

    /// Keeps the placements that avoid `diagonals`. It is one loop over all lanes, without a branch:
    /// most lanes are so short that a loop for each would mostly be mispredicted.
    #[inline(always)]
    fn filter<V: Vectors>(
        &mut self,
        vectors: V,
        (chunks, lanes): (&[Chunk], &[u8]),
        diagonals: u64,
    ) -> (&[Chunk], &[u8]) {
        let items = room(&mut self.items, 8 * chunks.len() + 8);
        if self.lanes.len() <= chunks.len() {
            self.lanes.resize(chunks.len() + 1, 0);
        }
        let kept_lanes = &mut self.lanes[..];
        let (mut end, mut last_lane) = (0, 0);
        for (chunk, &lane) in chunks.iter().zip(lanes) {
            let round_up = 7 * usize::from(lane != last_lane);
            end = (end + round_up) & !round_up;
            last_lane = lane;
            kept_lanes[end / 8..][..2].fill(lane);
            end += vectors.keep_clear(chunk, diagonals, 0, chunk_at(items, end));
            *chunk_at(items, end) = [PADDING; 8];
        }
        self.chunks = end.div_ceil(8);
        self.survivors()
    }
}
