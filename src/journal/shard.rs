//! The fixed shares of a plan's units.
//!
//! Neighbouring blocks cost about the same, so each round of K blocks gives one block to each of
//! the K shards. The order within a round is pseudo-random, so that no pattern in the costs falls
//! on one shard. Journals depend on this dealing: it must never change.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::time::Duration;

use crate::plan::UnitId;
use crate::{Error, Method, Simd};

/// One of K fixed shares of a count's units, written `I/K` with I from 1 to K.
///
/// ```
/// use queens::journal::Shard;
///
/// assert_eq!("3/8".parse::<Shard>()?, Shard::new(3, 8)?);
/// assert!(Shard::new(0, 8).is_err());
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl Shard {
    /// The most shards that a count can be cut into.
    pub const MAX_COUNT: usize = 1_000_000;

    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Shard `index` of `count`, counted from 1.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] unless 1 ≤ `index` ≤ `count` ≤ [`Shard::MAX_COUNT`].
    pub fn new(index: usize, count: usize) -> Result<Self, Error> {
        let valid = (1..=count).contains(&index) && count <= Self::MAX_COUNT;
        valid.then_some(Shard { index, count }).ok_or_else(no_such_shard)
    }

    /// Which shard this is, from 1 to [`count`](Shard::count).
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// This shard's units, ascending.
    pub(crate) fn units(self, blocks: &[Range<usize>]) -> Vec<UnitId> {
        let own = deal(blocks, self.count).filter(|(shard, _)| *shard == self);
        own.flat_map(|(_, block)| block).map(UnitId).collect()
    }
}

/// A shard whose units are all in its journal. It has no count: [`Records::status`](super::Records::status) gives that.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FinishedShard {
    /// How many units the shard has.
    pub units: usize,
    /// The method that counted: never [`Method::Auto`].
    pub method: Method,
    /// The threads of the last sitting.
    pub threads: usize,
    /// The GPUs that made units in this sitting.
    pub gpus: crate::Gpus,
    /// The instruction set of the last sitting.
    pub simd: Simd,
    /// The time on the clock, over all of the journal's sittings.
    pub elapsed: Duration,
}

/// Each block, with the one of `count` shards that takes it.
pub(super) fn deal(
    blocks: &[Range<usize>],
    count: usize,
) -> impl Iterator<Item = (Shard, Range<usize>)> {
    let mut random = SplitMix64(0);
    blocks.chunks(count).flat_map(move |round| {
        let mut order: Vec<usize> = (1..=count).collect();
        for last in (1..count).rev() {
            order.swap(last, (random.next() % (last as u64 + 1)) as usize);
        }
        order.into_iter().map(move |index| Shard { index, count }).zip(round.iter().cloned())
    })
}

/// Steele, Lea and Flood's generator. A library's generator could change with its version.
struct SplitMix64(u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}

fn no_such_shard() -> Error {
    let most = Shard::MAX_COUNT;
    Error::Unsupported(format!("a shard is I/K, with I from 1 to K and K at most {most}"))
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (index, count) = text.split_once('/').ok_or_else(no_such_shard)?;
        let number = |text: &str| text.trim().parse().map_err(|_| no_such_shard());
        Shard::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
