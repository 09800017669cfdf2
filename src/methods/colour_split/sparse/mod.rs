//! The join for a colour with so many queens that few pairs of placements fit.
//!
//! A table of such a colour is mostly zero, so this join keeps none: it finds the pairs that fit,
//! and reports each. Placements then need not stay apart by column set. Those of many lanes and
//! row sets go down the prefixes together as one [`Flock`], and every sheaf is full.

mod flock;
mod suffix;
mod sweep;

use std::ops::Range;

use crate::methods::colour_split::lanes::{Chunk, append_clear, pad};
use crate::methods::colour_split::{MOST_HALVES, SUFFIX};
use crate::methods::halves::{HalfSet, Prefix, Quarter, Slot};
use crate::simd::{Kernel, Vectors};
use crate::stop::{Stop, Work};
pub use flock::Flock;
use suffix::Suffixes;
use sweep::{Sweep, SweepScratch};

/// A pair of placements that share no diagonal.
#[derive(Clone, Copy, Default)]
pub struct Match {
    /// The lane of the one on even columns, counted in the order in which the flock took them.
    pub lane: u16,
    /// The partner of the one on odd columns, and the slot of its column set.
    pub partner: u16,
    pub slot: Slot,
}

/// Joins a flock with several quarters on odd columns, its *partners*.
pub struct SparseJoin<'a> {
    pub flock: &'a Flock,
    /// Each has at least [`SUFFIX`] rows. Those with the same first rows should be adjacent.
    pub partners: &'a [Quarter],
    /// The column sets that are wanted of them. A slot is an index into these.
    pub sets: &'a [HalfSet],
    pub report: &'a mut dyn FnMut(&[Match]) -> Work<()>,
    pub scratch: &'a mut SparseScratch,
    pub stop: &'a Stop,
}

/// Buffers that outlive a join, to spare it their allocation.
#[derive(Default)]
pub struct SparseScratch {
    suffixes: Suffixes,
    spare: [Suffixes; 2],
    levels: Vec<Level>,
    sweep: SweepScratch,
}

/// What a prefix leaves of the flock and of the suffixes.
#[derive(Default)]
struct Level {
    items: Vec<u64>,
    suffixes: Suffixes,
}

/// One queen in each of the first `depth` rows, which `partners` have in common.
#[derive(Clone)]
struct Branch {
    partners: Range<usize>,
    depth: usize,
    prefix: Prefix,
}

impl Kernel for SparseJoin<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let SparseJoin { flock, partners, sets, report, scratch, stop } = self;
        let Some(first) = partners.first() else { return Ok(()) };
        assert!(partners.len() <= MOST_HALVES && first.rows.len() >= SUFFIX);
        scratch.levels.resize_with(first.rows.len() - SUFFIX, Level::default);
        let sweep = Sweep::new(vectors, flock, first.width, sets, report, &mut scratch.sweep);
        scratch.suffixes.list(vectors, partners, &mut scratch.spare);
        let mut walk = Walk { vectors, partners, sweep, stop };
        let root = Branch { partners: 0..partners.len(), depth: 0, prefix: Prefix::default() };
        walk.descend(root, flock.chunks(), &scratch.suffixes, &mut scratch.levels)?;
        walk.sweep.flush()
    }
}

struct Walk<'a, V: Vectors> {
    vectors: V,
    partners: &'a [Quarter],
    sweep: Sweep<'a, V>,
    stop: &'a Stop,
}

impl<V: Vectors> Walk<'_, V> {
    /// Finds the matches that start with `branch`, which leaves `chunks` and `suffixes`.
    fn descend(
        &mut self,
        branch: Branch,
        chunks: &[Chunk],
        suffixes: &Suffixes,
        levels: &mut [Level],
    ) -> Work<()> {
        self.vectors.enabled(
            #[inline(always)]
            || {
                self.stop.check()?;
                let partners = &self.partners[branch.partners.clone()];
                let Some((level, below)) = levels.split_first_mut() else {
                    return self.sweep.leaf(branch.prefix, partners, chunks, suffixes);
                };
                let mut first = branch.partners.start;
                let row_of = |partner: &Quarter| partner.rows[branch.depth].bit;
                for group in partners.chunk_by(|a, b| row_of(a) == row_of(b)) {
                    let (row, end) = (&group[0].rows[branch.depth], first + group.len());
                    let own = suffixes.of_partners(&(first..end));
                    for column in row.free(branch.prefix).bits() {
                        let square = row.diagonals[column];
                        let (kept, attacks) = (&mut level.suffixes, Suffixes::attacks(row, column));
                        kept.len = 0;
                        kept.append(self.vectors, suffixes, own.clone(), attacks, [0; 2]);
                        if kept.len == 0 {
                            continue;
                        }
                        let len =
                            append_clear(self.vectors, chunks, square, 0, &mut level.items, 0);
                        let len = pad(&mut level.items, len);
                        let longer = Branch {
                            partners: first..end,
                            depth: branch.depth + 1,
                            prefix: branch.prefix.with(column, square),
                        };
                        if len > 0 {
                            self.descend(longer, level.items[..len].as_chunks().0, kept, below)?;
                        }
                    }
                    first = end;
                }
                Ok(())
            },
        )
    }
}
