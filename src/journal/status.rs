//! How far a count has come, by its journals.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use super::shard::deal;
use super::{Records, Shard};
use crate::Error;
use crate::plan::{Plan, UnitId};

/// The count that some journals add up to, or what they lack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The number of solutions, if every unit is recorded and none is in doubt.
    pub solutions: Option<u128>,
    /// The share of the count's expected cost that is recorded beyond doubt, from 0 to 1.
    pub fraction: f64,
    /// The share that is confirmed: two records agree, from different machines, instruction sets or GPUs.
    pub confirmed: f64,
    /// The core time that the recorded units took.
    pub core_time: Duration,
    /// The core time that the other units are projected to take, at the same pace.
    pub core_time_left: Duration,
    /// Shards that finish the count between them, in order. Where the journals are of several K,
    /// they are of the K with the smallest share unfinished. A count without shards has `1/1`.
    pub rerun: Vec<Shard>,
}

impl Records {
    /// Adds the records up.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if this version cuts the count into other units than the journals do.
    pub fn status(&self) -> Result<Status, Error> {
        let plan = self.parts()?.plan;
        Ok(self.status_and_slowness(&*plan)?.0)
    }

    /// Those of `count` shards that have a unit missing or in doubt, and those that have one unconfirmed.
    ///
    /// # Errors
    ///
    /// As for [`status`](Records::status), and [`Error::Unsupported`] for a `count` that no [`Shard`] has.
    pub fn shards_left(&self, count: usize) -> Result<[Vec<Shard>; 2], Error> {
        Shard::new(1, count)?;
        let blocks = self.parts()?.plan.blocks();
        let tests = [Self::is_done, Self::is_confirmed];
        Ok(tests.map(|is_fine| shards_lacking(&blocks, count, |unit| is_fine(self, unit))))
    }

    /// The status, and the core seconds that a second of the plan's costs has taken.
    pub(super) fn status_and_slowness(&self, plan: &dyn Plan) -> Result<(Status, f64), Error> {
        let missing =
            Vec::from_iter((0..plan.units()).map(UnitId).filter(|&unit| !self.is_done(unit)));
        let times = self.claims.all_standing().map(|claim| claim.record.time);
        let core_time = times.fold(Duration::ZERO, Duration::saturating_add);
        // As in a run's progress, the cost model counts as one second of evidence.
        let cost: f64 = self.claims.units().map(|unit| plan.cost(unit)).sum();
        let slowness = (core_time.as_secs_f64() + 1.0) / (cost + 1.0);
        let status = Status {
            solutions: missing.is_empty().then(|| self.sum()).transpose()?,
            fraction: plan.share(&|unit| self.is_done(unit)),
            confirmed: plan.share(&|unit| self.is_confirmed(unit)),
            core_time,
            core_time_left: seconds(slowness * plan.total_cost(&missing)),
            rerun: self.shards_to_rerun(plan),
        };
        Ok((status, slowness))
    }

    fn shards_to_rerun(&self, plan: &dyn Plan) -> Vec<Shard> {
        let blocks = plan.blocks();
        let unfinished = |count| shards_lacking(&blocks, count, |unit| self.is_done(unit));
        let share = |shards: &[Shard]| {
            shards.first().map_or(0.0, |first| shards.len() as f64 / first.count as f64)
        };
        let counts: BTreeSet<usize> =
            self.sittings.iter().filter(|own| !own.is_audit).map(|own| own.shard.count).collect();
        let choices = counts.into_iter().rev().chain([1]).map(unfinished);
        choices.min_by(|a, b| share(a).total_cmp(&share(b))).unwrap_or_default()
    }
}

/// Those of `count` shards that have a unit which is not fine, in order.
fn shards_lacking(
    blocks: &[Range<usize>],
    count: usize,
    is_fine: impl Fn(UnitId) -> bool,
) -> Vec<Shard> {
    let lacking = deal(blocks, count).filter(|(_, block)| !block.clone().map(UnitId).all(&is_fine));
    let indices: BTreeSet<usize> = lacking.map(|(shard, _)| shard.index).collect();
    indices.into_iter().map(|index| Shard { index, count }).collect()
}

/// A time that is not negative. A false record can make it too long to hold.
pub(super) fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
