//! Warmed-up, repeated and interleaved runs, and their medians.

mod contender;
mod peer;
mod stint;

use std::cell::Cell;
use std::time::Duration;

pub use contender::{Contender, Program};
use contender::{Halt, Run};
pub use peer::Peer;
pub use stint::{POINT_SECONDS, Stint};

use crate::failure::note;
use crate::human;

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
    /// Fastest first, and never empty.
    pub runs: Vec<Run>,
}

impl Measurement {
    /// In seconds, like the other times.
    pub fn median(&self) -> f64 {
        (self.seconds((self.runs.len() - 1) / 2) + self.seconds(self.runs.len() / 2)) / 2.0
    }

    pub fn fastest(&self) -> f64 {
        self.seconds(0)
    }

    pub fn slowest(&self) -> f64 {
        self.seconds(self.runs.len() - 1)
    }

    /// The interquartile range, as a share of the median. Up to four runs, that is the whole range.
    pub fn spread(&self) -> Option<f64> {
        let last = self.runs.len() - 1;
        let range = self.seconds(last - last / 4) - self.seconds(last / 4);
        (last > 0).then(|| range / self.median())
    }

    fn seconds(&self, rank: usize) -> f64 {
        self.runs[rank].elapsed.as_secs_f64()
    }
}

/// Makes the runs, and reports each one that fails as it happens.
pub struct Timer {
    pub limit: Duration,
    pub least_runs: usize,
    /// Whether the first failure ends all runs.
    strict: bool,
    failures: Cell<usize>,
}

impl Timer {
    pub fn new(limit: Duration, least_runs: usize) -> Self {
        Timer { limit, least_runs, strict: false, failures: Cell::new(0) }
    }

    /// A timer without a limit, which makes no run after one has failed.
    pub fn strict(least_runs: usize) -> Self {
        Timer { strict: true, ..Timer::new(Duration::MAX, least_runs) }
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

    /// Measures those of the contenders whose warm-up is within the limit.
    pub fn compare(&self, contenders: Vec<Contender>, size: usize) -> Vec<Measurement> {
        self.take_turns(contenders, size, self.limit)
    }

    /// Measures contenders on a board that [`largest_size`](Timer::largest_size) has shown to be
    /// within the limit for the slowest of them.
    pub fn compare_all(
        &self,
        contenders: impl Iterator<Item = Contender>,
        size: usize,
    ) -> Vec<Measurement> {
        self.take_turns(contenders.collect(), size, self.limit.saturating_mul(GRACE))
    }

    /// Each round runs every contender once, so that a change in the machine's pace hits all alike.
    fn take_turns(
        &self,
        contenders: Vec<Contender>,
        size: usize,
        warm_up_limit: Duration,
    ) -> Vec<Measurement> {
        let mut field: Vec<Measurement> = contenders
            .into_iter()
            .filter(|contender| self.run(contender, size, warm_up_limit).is_some())
            .map(|contender| Measurement { contender, size, runs: Vec::new() })
            .collect();
        while field.iter().any(|entry| self.wants_more(&entry.runs)) {
            field.retain_mut(|Measurement { contender, runs, .. }| {
                !self.wants_more(runs) || {
                    let run = self.run(contender, size, self.limit.saturating_mul(GRACE));
                    runs.extend(run);
                    run.is_some()
                }
            });
        }
        field.iter_mut().for_each(|entry| entry.runs.sort_by_key(|run| run.elapsed));
        field
    }

    fn wants_more(&self, runs: &[Run]) -> bool {
        let time: Duration = runs.iter().map(|run| run.elapsed).sum();
        runs.len() < self.least_runs || (time < LEAST_TIME && runs.len() < MOST_RUNS)
    }

    fn run(&self, contender: &Contender, size: usize, limit: Duration) -> Option<Run> {
        if self.strict && self.failures() > 0 {
            return None;
        }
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

#[cfg(test)]
impl Measurement {
    /// A measurement with the given times, in ascending milliseconds.
    pub fn of(contender: Contender, size: usize, times: &[u64]) -> Self {
        let run = |&time| Run { elapsed: Duration::from_millis(time), count: 0, used: None };
        Measurement { contender, size, runs: times.iter().map(run).collect() }
    }
}

#[cfg(test)]
mod tests {
    use queens::Method;

    use super::*;

    #[test]
    fn the_median_and_the_spread() {
        let summary = |times| {
            let measurement = Measurement::of(Contender::method(Method::Bitmask, 1), 8, times);
            (measurement.median(), measurement.spread())
        };
        assert_eq!(summary(&[500]), (0.5, None));
        assert_eq!(summary(&[1000, 2000, 9000]), (2.0, Some(4.0)));
        assert_eq!(summary(&[1000, 3000, 5000, 9000]), (4.0, Some(2.0)));
        assert_eq!(summary(&[500, 1000, 2000, 4000, 90_000]), (2.0, Some(1.5)));
    }
}
