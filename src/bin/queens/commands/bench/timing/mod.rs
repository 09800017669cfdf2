//! Warmed-up, repeated and interleaved runs.

mod contender;
mod peer;

use std::cell::Cell;
use std::time::Duration;

use queens::Simd;

pub use contender::{Contender, Program};
use contender::{Halt, Run};
pub use peer::Peer;

use crate::failure::note;
use crate::human;
use crate::times::Times;

/// Short runs are the noisiest, so they are repeated until they fill this time, or [`MOST_RUNS`].
const LEAST_TIME: Duration = Duration::from_millis(50);
const MOST_RUNS: usize = 25;
/// A timed run may exceed the limit by this factor, so that noise does not discard a measurement
/// whose warm-up was just in time.
const GRACE: u32 = 5;

/// The timed runs of one contender on one board.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub contender: Contender,
    pub size: usize,
    pub count: u128,
    /// The threads and the instruction set that were used. A peer does not tell.
    pub used: Option<(usize, Simd)>,
    pub times: Times,
}

/// Makes the runs, and reports each one that fails as it happens.
pub struct Timer {
    pub limit: Duration,
    pub least_runs: usize,
    failures: Cell<usize>,
}

impl Timer {
    pub fn new(limit: Duration, least_runs: usize) -> Self {
        Timer { limit, least_runs, failures: Cell::new(0) }
    }

    /// How many runs have given a wrong count, or none.
    pub fn failures(&self) -> usize {
        self.failures.get()
    }

    /// The last of the ascending `sizes` that `contender` counts within the limit.
    pub fn largest_size(&self, contender: &Contender, sizes: &[usize]) -> Option<usize> {
        let in_reach = |&size: &usize| self.run(contender, size, self.limit).is_some();
        sizes.iter().copied().take_while(in_reach).last()
    }

    /// Measures those of the contenders whose warm-up is within the limit, or that `must_finish`.
    pub fn compare(
        &self,
        contenders: Vec<Contender>,
        size: usize,
        must_finish: impl Fn(&Contender) -> bool,
    ) -> Vec<Measurement> {
        self.take_turns(contenders, size, self.limit, must_finish)
    }

    /// Measures contenders on a board that [`largest_size`](Timer::largest_size) has shown to be
    /// within the limit for the slowest of them.
    pub fn compare_all(
        &self,
        contenders: impl Iterator<Item = Contender>,
        size: usize,
    ) -> Vec<Measurement> {
        self.take_turns(contenders.collect(), size, self.limit.saturating_mul(GRACE), |_| false)
    }

    /// Each round runs every contender once, so that a change in the machine's pace hits all alike.
    fn take_turns(
        &self,
        contenders: Vec<Contender>,
        size: usize,
        warm_up_limit: Duration,
        must_finish: impl Fn(&Contender) -> bool,
    ) -> Vec<Measurement> {
        let limit =
            |contender: &_, limit| if must_finish(contender) { Duration::MAX } else { limit };
        let warm_up = |contender| {
            let run = self.run(&contender, size, limit(&contender, warm_up_limit))?;
            // A run beyond the limit is too long to repeat, so it is the only one.
            let is_long = run.elapsed > warm_up_limit;
            Some((contender, Vec::from_iter(is_long.then_some(run)), is_long))
        };
        let mut field: Vec<_> = contenders.into_iter().filter_map(warm_up).collect();
        while field.iter().any(|(_, runs, is_long)| !is_long && self.wants_more(runs)) {
            field.retain_mut(|(contender, runs, is_long)| {
                *is_long || !self.wants_more(runs) || {
                    let limit = limit(contender, self.limit.saturating_mul(GRACE));
                    let run = self.run(contender, size, limit);
                    runs.extend(run);
                    run.is_some()
                }
            });
        }
        let measurement = |(contender, runs, _): (Contender, Vec<Run>, bool)| {
            let times = Times::new(runs.iter().map(|run| run.elapsed.as_secs_f64()).collect());
            Measurement { contender, size, count: runs[0].count, used: runs[0].used, times }
        };
        field.into_iter().map(measurement).collect()
    }

    fn wants_more(&self, runs: &[Run]) -> bool {
        let time: Duration = runs.iter().map(|run| run.elapsed).sum();
        runs.len() < self.least_runs || (time < LEAST_TIME && runs.len() < MOST_RUNS)
    }

    fn run(&self, contender: &Contender, size: usize, limit: Duration) -> Option<Run> {
        let result = contender.run(size, limit);
        let event = match result {
            Err(Halt::Failed(fault)) => {
                self.failures.update(|failures| failures + 1);
                fault
            }
            // A peer that hangs must not pass unnoticed.
            Err(Halt::OutOfReach) if contender.is_peer() => "exceeded the time limit".into(),
            _ => return result.ok(),
        };
        let (name, threads) = (contender.name(), human::plural(contender.threads, "thread"));
        note(format_args!("queens: {name} at n = {size} on {threads} {event}"));
        None
    }
}
