//! How long a run has yet to go: the core time that is left, over the cores that it gets.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::resources::usable_cores;

/// A longer gap between two looks means that the process was suspended, which says nothing of its pace.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// That the threads get their cores counts as this many seconds of evidence.
const TRUST_IN_CORES: f64 = 5.0;

pub(super) struct Projection {
    /// The expected cost of all work and of the finished work, and the core seconds that this took.
    cost: f64,
    done: f64,
    spent: f64,
    /// The most cores that the threads can keep busy.
    cores: f64,
    began: ProcessTime,
    looked: Instant,
    /// The seconds on the clock in which the process was not suspended.
    awake: f64,
}

impl Projection {
    pub fn new(cost: f64, threads: usize) -> Self {
        let cores = threads.min(usable_cores()) as f64;
        let (began, looked) = (ProcessTime::now(), Instant::now());
        Projection { cost, done: 0.0, spent: 0.0, cores, began, looked, awake: 0.0 }
    }

    pub fn advance(&mut self, cost: f64, time: Duration) {
        self.done += cost;
        self.spent += time.as_secs_f64();
    }

    pub fn fraction(&self) -> f64 {
        if self.cost > 0.0 { (self.done / self.cost).min(1.0) } else { 1.0 }
    }

    /// Call it several times a second.
    pub fn remaining(&mut self, gpus: usize) -> Duration {
        let gap = std::mem::replace(&mut self.looked, Instant::now()).elapsed();
        self.awake += gap.min(LONGEST_GAP).as_secs_f64();
        let seconds = self.seconds_left(self.began.elapsed().as_secs_f64(), gpus);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    /// The process has had `cpu_seconds`, which fall short of the cores if others use them too.
    fn seconds_left(&self, cpu_seconds: f64, gpus: usize) -> f64 {
        let got = (cpu_seconds + TRUST_IN_CORES * self.cores) / (self.awake + TRUST_IN_CORES);
        // The model counts as one second of evidence, so that the first tasks cannot swing it wildly.
        // But it is a core's, and a card may be hundreds of times as fast. So with a GPU its weight
        // falls to zero as the first core second of the model's work is done.
        let trust = if gpus > 0 { (1.0 - self.done).max(0.0) } else { 1.0 };
        let pace = (self.spent + trust) / (self.done + trust);
        pace * (self.cost - self.done).max(0.0) / (got.min(self.cores) + gpus as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_beyond_the_cores_gain_nothing() {
        let left = |threads| Projection::new(1e6, threads).seconds_left(0.0, 0);
        assert_eq!([left(1), left(16 * usable_cores())], [1e6, 1e6 / usable_cores() as f64]);
    }

    #[test]
    fn a_card_goes_by_its_own_pace_from_its_first_results() {
        let mut projection = Projection::new(1088.0, 0);
        assert_eq!(projection.seconds_left(0.0, 1), 1088.0);
        // A first small result cannot swing it.
        projection.advance(0.01, Duration::from_millis(1));
        assert!(projection.seconds_left(0.0, 1) > 1000.0);
        projection.advance(63.99, Duration::from_millis(249));
        assert_eq!(projection.seconds_left(0.0, 1).round(), 4.0);
        // Without a card the model keeps its second: the pace is 1.25 / 65.
        assert_eq!(Projection { cores: 1.0, ..projection }.seconds_left(0.0, 0).round(), 20.0);
    }

    #[test]
    fn a_shared_core_is_slower_and_a_pause_is_not() {
        let after = |awake| Projection { awake, ..Projection::new(1000.0, 1) };
        assert_eq!(after(95.0).seconds_left(95.0, 0), 1000.0);
        assert_eq!(after(95.0).seconds_left(20.0, 0), 4000.0);

        let mut paused = Projection { looked: Instant::now() - 20 * LONGEST_GAP, ..after(0.0) };
        assert!(paused.remaining(0) <= Duration::from_secs(1201));
    }
}
