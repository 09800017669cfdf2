//! How a running count is going: its shards, its recent pace and its end.
//!
//! All of it comes from the times in the journals, so it is as good as the machines' clocks.

use std::time::{Duration, SystemTime};

use super::shard::deal;
use super::status::seconds;
use super::{Records, Shard, Status};
use crate::Error;
use crate::plan::{Plan, UnitId};

/// A shard is quiet once it has recorded nothing for this many times its longest unit, and for
/// [`LEAST_PATIENCE`].
const UNITS_OF_PATIENCE: f64 = 3.0;
const LEAST_PATIENCE: f64 = 60.0;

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
    /// The recent pace, or `None` if nothing was recorded of late.
    pub pace: Option<Pace>,
    /// The time to the end at that pace, or `None` unless a shard is running.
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
    /// The core time that its other units are projected to take.
    pub core_time_left: Duration,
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
    /// It has been silent for three times as long as its longest unit takes, and for a minute.
    Quiet,
    /// No journal has a sitting of it.
    Missing,
}

/// One shard's sums. Times are in seconds, and moments count from 1970.
#[derive(Clone, Default)]
struct Sums {
    cost_done: f64,
    cost_left: f64,
    core_time: f64,
    longest_unit: f64,
    heard: Option<f64>,
    threads: usize,
}

impl Sums {
    fn patience(&self) -> f64 {
        LEAST_PATIENCE.max(UNITS_OF_PATIENCE * self.longest_unit)
    }

    fn state(&self, now: f64) -> ShardState {
        match self.heard {
            _ if self.cost_left == 0.0 => ShardState::Finished,
            Some(heard) if now - heard <= self.patience() => ShardState::Running,
            Some(_) => ShardState::Quiet,
            None => ShardState::Missing,
        }
    }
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
        let sums = self.sums_by_shard(&*plan, slowness);

        let running = || sums.iter().filter(|sums| sums.state(now) == ShardState::Running);
        let window = running().map(Sums::patience).fold(RECENT, f64::max);
        let pace = self.pace(&*plan, slowness, now - window, now);
        // The last shards have only their own threads, however many cores were at work before.
        let alone = |sums: &Sums| slowness * sums.cost_left / sums.threads.max(1) as f64;
        let time_left = pace.zip(running().map(alone).reduce(f64::max)).map(|(pace, slowest)| {
            seconds(slowest.max(status.core_time_left.as_secs_f64() / pace.cores))
        });

        let count = sums.len();
        let shard_status = |(index, sums): (usize, &Sums)| ShardStatus {
            shard: Shard { index, count },
            state: sums.state(now),
            fraction: match sums.cost_left {
                0.0 => 1.0,
                left => sums.cost_done / (sums.cost_done + left),
            },
            core_time: seconds(sums.core_time),
            core_time_left: seconds(slowness * sums.cost_left),
            silence: sums.heard.map(|heard| seconds((now - heard).max(0.0))),
        };
        Ok(Watch { shards: (1..).zip(&sums).map(shard_status).collect(), status, pace, time_left })
    }

    fn sums_by_shard(&self, plan: &dyn Plan, slowness: f64) -> Vec<Sums> {
        let newest = self.sittings.iter().max_by_key(|sitting| sitting.started);
        let count = newest.map_or(1, |sitting| sitting.shard.count);
        let mut all = vec![Sums::default(); count];
        for (shard, block) in deal(&plan.blocks(), count) {
            let sums = &mut all[shard.index - 1];
            for unit in block.map(UnitId) {
                let cost = plan.cost(unit);
                let time = self.entries.get(&unit).map(|entry| entry.record.time.as_secs_f64());
                *if time.is_some() { &mut sums.cost_done } else { &mut sums.cost_left } += cost;
                sums.core_time += time.unwrap_or(0.0);
                sums.longest_unit = sums.longest_unit.max(time.unwrap_or(slowness * cost));
            }
        }
        for (number, sitting) in self.sittings.iter().enumerate() {
            if sitting.shard.count == count {
                let (sums, heard) = (&mut all[sitting.shard.index - 1], self.last_heard(number));
                if sums.heard < Some(heard) {
                    (sums.heard, sums.threads) =
                        (Some(heard), sitting.threads.saturating_add(sitting.gpus.len()));
                }
            }
        }
        all
    }

    /// Leaves out the time before the first sitting that was heard of `since` then.
    fn pace(&self, plan: &dyn Plan, slowness: f64, since: f64, now: f64) -> Option<Pace> {
        let recent = (0..self.sittings.len()).filter(|&number| self.last_heard(number) >= since);
        let first = recent.map(|number| self.moment(number, Duration::ZERO)).reduce(f64::min)?;
        let since = since.max(first);
        let (mut cost, window) = (0.0, now - since);
        for (&unit, entry) in &self.entries {
            if entry.sitting.is_some_and(|number| self.moment(number, entry.record.clock) >= since)
            {
                cost += plan.cost(unit);
            }
        }
        (cost > 0.0 && window > 0.0).then(|| Pace {
            window: seconds(window),
            fraction: cost / plan.total_cost(&plan.all_units()),
            cores: slowness * cost / window,
        })
    }

    fn last_heard(&self, sitting: usize) -> f64 {
        self.moment(sitting, self.last_clocks[sitting])
    }

    fn moment(&self, sitting: usize, clock: Duration) -> f64 {
        self.sittings[sitting].started as f64 / 1e3 + clock.as_secs_f64()
    }
}
