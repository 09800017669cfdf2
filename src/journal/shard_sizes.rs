//! How evenly a plan's work falls on its shards.

use std::ops::Range;

use super::shard::deal;
use crate::plan::{Plan, UnitId};

/// Shards are very uneven if the shortest has less than this share of the longest one's work.
const UNEVEN: f64 = 0.6;
/// A suggestion must reach this share.
const EVEN: f64 = 0.8;

/// What [`Counter::shard_sizes`](crate::Counter::shard_sizes) finds. Each size is a share of the
/// whole count's time, from 0 to 1, by the method's cost model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShardSizes {
    /// How many units the whole count has.
    pub units: usize,
    /// How many shards get no unit.
    pub empty: usize,
    /// The size of the longest unit.
    pub longest_unit: f64,
    /// The size of the shortest shard.
    pub shortest: f64,
    /// The size of the longest shard.
    pub longest: f64,
    /// If the shortest shard has under 60% of the longest one's work, fewer shards that reach 80%.
    pub better_count: Option<usize>,
}

impl ShardSizes {
    pub(crate) fn new(plan: &dyn Plan, count: usize) -> Self {
        let costs: Vec<f64> = (0..plan.units()).map(|unit| plan.cost(UnitId(unit))).collect();
        let total = costs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let blocks = plan.blocks();
        let reaches = |count, share: f64| {
            let [shortest, longest] = extremes(&costs, &blocks, count);
            shortest > 0.0 && shortest >= share * longest
        };
        let better_count = (count > 1 && !reaches(count, UNEVEN)).then(|| {
            let mut counts = round_counts_from(blocks.len().min(count));
            counts.find(|&count| reaches(count, EVEN)).unwrap_or(1)
        });
        let [shortest, longest] = extremes(&costs, &blocks, count).map(|cost| cost / total);
        ShardSizes {
            units: costs.len(),
            empty: count.saturating_sub(blocks.len()),
            longest_unit: costs.iter().copied().fold(0.0, f64::max) / total,
            shortest,
            longest,
            better_count,
        }
    }
}

/// The costs of the shortest and the longest of `count` shards.
fn extremes(costs: &[f64], blocks: &[Range<usize>], count: usize) -> [f64; 2] {
    let mut shards = vec![0.0; count];
    for (shard, block) in deal(blocks, count) {
        shards[shard.index - 1] += costs[block].iter().sum::<f64>();
    }
    [f64::min, f64::max].map(|pick| shards.iter().copied().reduce(pick).unwrap_or(0.0))
}

/// `most`, and then each lower number that has zeros after its first digit, down to 2.
fn round_counts_from(most: usize) -> impl Iterator<Item = usize> {
    let next = |&count: &usize| {
        let step = 10usize.pow(count.checked_sub(1)?.checked_ilog10()?);
        Some((count - 1) / step * step)
    };
    std::iter::successors(Some(most), next).take_while(|&count| count > 1)
}
