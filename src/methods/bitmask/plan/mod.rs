//! The plans of `bitmask`. Journals freeze everything in this folder.

mod pieces;
mod prefixes;

use super::position::Position;
use crate::plan::{Digest, UnitId};
pub(super) use pieces::Pieces;
pub use prefixes::Branch;
pub(super) use prefixes::Prefixes;

/// Units that are each one search.
pub(crate) trait Searches: Send + Sync {
    fn len(&self) -> usize;

    /// Where a unit starts, and the allowed squares of the rows that it has left.
    fn start(&self, unit: UnitId) -> (Position, &[u32]);

    /// How many solutions each one that is found stands for.
    fn weight(&self) -> u128 {
        1
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest(self.weight() as u64);
        for (start, rows) in (0..self.len()).map(|unit| self.start(UnitId(unit))) {
            digest.add(start.free_below(rows).map(|free| free as usize));
        }
        digest
    }
}
