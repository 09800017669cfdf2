//! How much work a wave may have, so that it ends long before a watchdog would end it.
//!
//! Work is counted as by [`Growth::work`](super::growth::Growth::work), and is recorded as less while a margin
//! is raised. Its time is taken on the host, from a round's launch to its results, and so includes waiting.
//! Both err on the safe side.

use std::time::Duration;

/// The work of a second until some is timed. A software device does more on one core.
const FIRST_RATE: f64 = 1e7;
const FIRST_SECONDS: f64 = 0.01;

/// The weight that earlier rounds keep beside the last.
const MEMORY: f64 = 0.5;

pub struct Pace {
    pub work: f64,
    seconds: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Pace { work: FIRST_RATE * FIRST_SECONDS, seconds: FIRST_SECONDS }
    }
}

impl Pace {
    pub fn record(&mut self, work: f64, time: Duration) {
        self.work = MEMORY * self.work + work;
        self.seconds = MEMORY * self.seconds + time.as_secs_f64();
    }

    pub fn work_in(&self, seconds: f64) -> f64 {
        seconds * self.work / self.seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowed_work_follows_the_device_both_ways() {
        let mut pace = Pace::default();
        for rate in [5e10, 2e8, 1e6] {
            (0..16).for_each(|_| pace.record(rate, Duration::from_secs(1)));
            assert!((0.099..0.101).contains(&(pace.work_in(0.1) / rate)), "{rate}");
        }
    }
}
