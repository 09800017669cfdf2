//! How a running count is going: its shards, its recent pace and its end.
//!
//! All of it comes from the times in the journals. A sitting whose times lie in the future had a wrong
//! clock, so it tells nothing of the present.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::shard::deal;
use super::status::seconds;
use super::{Claim, Record, Records, Shard, Sitting, Status};
use crate::Error;
use crate::plan::{Plan, UnitId};

/// A shard is quiet once it has recorded nothing for this many times its longest unit, and for
/// [`LEAST_PATIENCE`].
const UNITS_OF_PATIENCE: f64 = 3.0;
const LEAST_PATIENCE: f64 = 60.0;

/// The seconds by which a clock may be ahead, and still be believed.
const CLOCK_SLACK: f64 = 60.0;

/// The seconds over which the pace is taken, unless units are so long that it needs more.
const RECENT: f64 = 3600.0;

/// A count at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Watch {
    /// The count as a whole.
    pub status: Status,
    /// Every shard, in order. Where the journals are of several K, that of the newest sitting holds.
    pub shards: Vec<ShardStatus>,
    /// For each of them, the journal that has its last word, if there is one.
    pub files: Vec<Option<PathBuf>>,
    /// The recent pace, or `None` if nothing was recorded of late.
    pub pace: Option<Pace>,
    /// The time to the end at that pace, and at least that of the last running shard. It is `None` unless a shard is running.
    pub time_left: Option<Duration>,
}

/// How fast a count has been going.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pace {
    /// How far back it looks: an hour, or less if the work began or was resumed since.
    pub window: Duration,
    /// The share of the count's expected cost that was recorded in that time.
    pub fraction: f64,
    /// How many of the count's usual cores would keep that up.
    pub cores: f64,
}

/// How far one shard has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShardStatus {
    /// The shard.
    pub shard: Shard,
    /// What it seems to be doing.
    pub state: ShardState,
    /// The share of its expected cost that is recorded, from 0 to 1.
    pub fraction: f64,
    /// The core time that its recorded units took.
    pub core_time: Duration,
    /// The core time that its other units are projected to take, on its latest machine.
    pub core_time_left: Duration,
    /// The time to its end at its own pace, if it is running.
    pub time_left: Option<Duration>,
    /// How far in the future the last word of one of its sittings lies, if that is over a minute.
    pub clock_ahead: Option<Duration>,
    /// The time since it last began a sitting or recorded a unit, if it ever did.
    pub silence: Option<Duration>,
}

/// What a shard seems to be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShardState {
    /// All of its units are recorded.
    Finished,
    /// It was heard of lately.
    Running,
    /// It has been silent for three times as long as its longest unit takes, and for a minute. Or
    /// its clock was so far ahead that nobody can tell.
    Quiet,
    /// No journal has a sitting of it.
    Missing,
}

/// Some recorded units together. Times are in seconds.
#[derive(Clone, Copy, Default)]
struct Work {
    cost: f64,
    core_time: f64,
}

impl Work {
    fn add(&mut self, cost: f64, record: &Record) {
        self.cost += cost;
        self.core_time += record.time.as_secs_f64();
    }
}

/// One shard's sums. Times are in seconds, and moments count from 1970.
#[derive(Clone, Default)]
struct Sums {
    done: Work,
    cost_left: f64,
    longest_unit: f64,
    /// The moment of its last word, and the sitting that gave it.
    heard: Option<(f64, usize)>,
    /// By how much a sitting's clock was ahead, and that sitting.
    clock_ahead: Option<(f64, usize)>,
}

impl Sums {
    fn patience(&self) -> f64 {
        LEAST_PATIENCE.max(UNITS_OF_PATIENCE * self.longest_unit)
    }

    fn state(&self, now: f64) -> ShardState {
        match self.heard {
            _ if self.cost_left == 0.0 => ShardState::Finished,
            Some((heard, _)) if now - heard <= self.patience() => ShardState::Running,
            None if self.clock_ahead.is_none() => ShardState::Missing,
            _ => ShardState::Quiet,
        }
    }
}

/// Some records, as seen at one moment.
struct Watcher<'a> {
    records: &'a Records,
    plan: &'a dyn Plan,
    now: f64,
    /// The core seconds that a second of the plan's costs has taken, on all machines together.
    slowness: f64,
}

impl Records {
    /// How the count is going, if the time is `now`.
    ///
    /// # Errors
    ///
    /// As for [`status`](Records::status).
    pub fn watch(&self, now: SystemTime) -> Result<Watch, Error> {
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let plan = self.parts()?.plan;
        let (status, slowness) = self.status_and_slowness(&*plan)?;
        Ok(Watcher { records: self, plan: &*plan, now, slowness }.watch(status))
    }
}

impl Watcher<'_> {
    fn watch(&self, status: Status) -> Watch {
        let sums = self.sums_by_shard();
        let running = sums.iter().filter(|sums| sums.state(self.now) == ShardState::Running);
        let since = self.now - running.map(Sums::patience).fold(RECENT, f64::max);
        let recent = self.work_by_sitting(since);
        let pace = self.pace(&recent, since);

        let shard = |index| Shard { index, count: sums.len() };
        let own_status = |(index, sums)| self.shard_status(shard(index), sums, &recent, since);
        let shards: Vec<_> = (1..).zip(&sums).map(own_status).collect();
        let last = shards.iter().filter_map(|shard| shard.time_left).max();
        // The pace of the whole also covers the shards that have yet to run.
        let all = pace.map(|pace| seconds(status.core_time_left.as_secs_f64() / pace.cores));
        let file = |sums: &Sums| {
            let (_, sitting) = sums.heard.or(sums.clock_ahead)?;
            Some(self.records.paths[self.records.last_words[sitting].file].clone())
        };
        let files = sums.iter().map(file).collect();
        Watch {
            shards,
            files,
            status,
            pace,
            time_left: last.zip(all).map(|(last, all)| last.max(all)),
        }
    }

    fn shard_status(&self, shard: Shard, sums: &Sums, recent: &[Work], since: f64) -> ShardStatus {
        let (state, sitting) = (sums.state(self.now), sums.heard.map(|(_, sitting)| sitting));
        let latest = sitting.map(|sitting| recent[sitting]).filter(|work| work.cost > 0.0);
        let Work { cost, core_time } = latest.unwrap_or(sums.done);
        let core_time_left =
            sums.cost_left * if cost > 0.0 { core_time / cost } else { self.slowness };
        let time_left = |number: usize| {
            let Sitting { threads, gpus, .. } = &self.records.sittings[number];
            let window = self.now.max(self.last_heard(number)) - since.max(self.start(number));
            let by_threads = core_time_left / threads.saturating_add(gpus.len()).max(1) as f64;
            seconds(latest.map_or(by_threads, |work| sums.cost_left * window / work.cost))
        };
        ShardStatus {
            shard,
            state,
            fraction: match sums.cost_left {
                0.0 => 1.0,
                left => sums.done.cost / (sums.done.cost + left),
            },
            core_time: seconds(sums.done.core_time),
            core_time_left: seconds(core_time_left),
            time_left: sitting.filter(|_| state == ShardState::Running).map(time_left),
            clock_ahead: sums.clock_ahead.map(|(ahead, _)| seconds(ahead)),
            silence: sums.heard.map(|(heard, _)| seconds((self.now - heard).max(0.0))),
        }
    }

    fn sums_by_shard(&self) -> Vec<Sums> {
        let Watcher { records, plan, .. } = *self;
        let newest = self
            .sittings()
            .max_by_key(|&(number, sitting)| (self.clock_ahead(number).is_none(), sitting.started));
        let count = newest.map_or(1, |(_, sitting)| sitting.shard.count);
        let mut all = vec![Sums::default(); count];
        for (shard, block) in deal(&plan.blocks(), count) {
            let sums = &mut all[shard.index - 1];
            for unit in block.map(UnitId) {
                let cost = plan.cost(unit);
                let claim =
                    records.claims.standing(unit).filter(|_| !records.doubts.contains(&unit));
                match claim {
                    Some(claim) => sums.done.add(cost, &claim.record),
                    None => sums.cost_left += cost,
                }
                let time = claim.map(|claim| claim.record.time.as_secs_f64());
                sums.longest_unit = sums.longest_unit.max(time.unwrap_or(self.slowness * cost));
            }
        }
        for (number, sitting) in self.sittings().filter(|(_, own)| own.shard.count == count) {
            let (sums, heard) = (&mut all[sitting.shard.index - 1], self.last_heard(number));
            if let Some(ahead) = self.clock_ahead(number) {
                sums.clock_ahead = Some((ahead, number));
            } else if sums.heard < Some((heard, number)) {
                sums.heard = Some((heard, number));
            }
        }
        all
    }

    /// What each sitting has recorded `since` then.
    fn work_by_sitting(&self, since: f64) -> Vec<Work> {
        let mut all = vec![Work::default(); self.records.sittings.len()];
        for Claim { record, sitting, .. } in self.records.claims.all_standing() {
            if let Some(number) = sitting
                && self.start(number) + record.clock.as_secs_f64() >= since
            {
                all[number].add(self.plan.cost(record.unit), &record);
            }
        }
        all
    }

    /// Leaves out the time before the first sitting that was heard of `since` then.
    fn pace(&self, recent: &[Work], since: f64) -> Option<Pace> {
        let is_recent = |&number: &usize| {
            self.last_heard(number) >= since && self.clock_ahead(number).is_none()
        };
        let sittings = || self.sittings().map(|(number, _)| number).filter(is_recent);
        let first = sittings().map(|number| self.start(number)).reduce(f64::min)?;
        let cost: f64 = sittings().map(|number| recent[number].cost).sum();
        let window = self.now - since.max(first);
        (cost > 0.0 && window > 0.0).then(|| Pace {
            window: seconds(window),
            fraction: cost / self.plan.total_cost(&self.plan.all_units()),
            cores: self.slowness * cost / window,
        })
    }

    /// Those of the count, with their numbers.
    fn sittings(&self) -> impl Iterator<Item = (usize, &Sitting)> {
        self.records.sittings.iter().enumerate().filter(|(_, sitting)| !sitting.is_audit)
    }

    fn clock_ahead(&self, sitting: usize) -> Option<f64> {
        Some(self.last_heard(sitting) - self.now).filter(|&ahead| ahead > CLOCK_SLACK)
    }

    fn last_heard(&self, sitting: usize) -> f64 {
        self.start(sitting) + self.records.last_words[sitting].clock.as_secs_f64()
    }

    fn start(&self, sitting: usize) -> f64 {
        self.records.sittings[sitting].started as f64 / 1e3
    }
}
