//! One timed run of a score.

use std::sync::LazyLock;
use std::time::Duration;

use queens::{Error, Gpus, Pool};

use super::Run;
use crate::options::MachineOptions;

/// The time of Q(27) at a score of one point.
pub const POINT_SECONDS: f64 = 1e9;

static POOL: LazyLock<Pool> = LazyLock::new(Pool::default);

#[derive(Clone, Debug, PartialEq)]
pub struct Stint {
    pub machine: MachineOptions,
    pub gpus: Gpus,
    pub time: Duration,
}

impl Stint {
    pub fn size() -> usize {
        POOL.board().size()
    }

    pub fn run(&self, threads: usize) -> Result<Run, Error> {
        let counter = self.machine.counter(POOL.board().clone()).threads(threads).gpus(self.gpus);
        let score = counter.score(&POOL, self.time)?;
        let elapsed = Duration::from_secs_f64(POINT_SECONDS / score.points);
        Ok(Run { elapsed, count: score.tasks as u128, used: Some((score.threads, score.simd)) })
    }
}
