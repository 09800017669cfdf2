//! The join that fills a colour's tables: how many pairs of placements share no diagonal, for each
//! pair of column sets.
//!
//! One *tile* of lanes, at most as many as a vector has bytes, goes down a [`Tree`]. Each prefix
//! queen filters the lanes, and about a third survive. At a leaf the survivors are packed into
//! sheaves and meet the leaf's suffixes. Trees with the same prefix rows go down together, so the
//! filters and the packing are paid once for them all.

mod leaf;
mod level;
mod make_tree;
mod product;
mod sheaf;
mod tree;

use std::ops::Range;

use super::lanes::Lanes;
use crate::simd::{Kernel, Vectors};
use crate::stop::{Stop, Work};
use leaf::Leaf;
use level::Level;
pub use make_tree::MakeTree;
pub use product::{Multiply, Product};
pub use sheaf::entry_of_lane;
pub use tree::Tree;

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
    /// How many slots of odd column sets are wanted.
    pub slots: usize,
    /// For each of those, a row with one entry for each lane. The counts are added, and saturate.
    pub table: &'a mut [u16],
}

/// Buffers that outlive a join, to spare it their allocation.
#[derive(Default)]
pub struct JoinScratch {
    levels: Vec<Level>,
    /// The [`Leaf`] of the back end that last ran.
    leaf: Option<Box<dyn std::any::Any + Send>>,
}

impl Kernel for Join<'_, '_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let Join { lanes, slots, origin, partners, scratch, stop } = self;
        let Some(depth) = partners.first().map(|partner| partner.tree.depth) else { return Ok(()) };
        assert!(slots.end - origin <= V::BYTES, "a tile has one lane for each byte");
        let kept = scratch.leaf.take().and_then(|leaf| leaf.downcast().ok());
        // It is made apart, so that only a thread's first join has its large stack frame.
        let mut leaf: Box<Leaf<V>> = kept.unwrap_or_else(|| {
            Box::new(vectors.apart(
                #[inline(always)]
                || Leaf::new(vectors),
            ))
        });
        let levels = &mut scratch.levels;
        levels.resize_with(levels.len().max(depth + 1), Level::default);
        levels[0].fill(lanes, slots, origin, V::BYTES);

        for partners in partners.chunk_by_mut(|a, b| a.tree.prefix_rows().eq(b.tree.prefix_rows()))
        {
            let tree = partners[0].tree;
            leaf.prepare(partners);
            let mut index = 0;
            while let Some(node) = tree.nodes.get(index) {
                stop.check()?;
                let levels = &mut levels[..=usize::from(node.depth)];
                if let [.., above, level] = levels {
                    level.filter(vectors, above, node.diagonals);
                }
                let level = &levels[levels.len() - 1];
                if level.is_empty::<V>() {
                    index = node.next as usize;
                    continue;
                }
                if usize::from(node.depth) == depth {
                    leaf.join(level, node, index, partners);
                }
                index += 1;
            }
        }
        scratch.leaf = Some(leaf);
        Ok(())
    }
}
