//! What a method gives the rest of the program: a numbered list of independent units whose values
//! add up to the count. Scheduling, progress, journals, estimates and audits know only this.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;

use crate::Error;
use crate::simd::Backend;

/// A board's count, cut into units.
///
/// The units' numbers, values and blocks depend only on the board, the method and
/// [`version`](Plan::version), because journals record them. Everything else may be tuned.
pub(crate) trait Plan: Send + Sync {
    fn version(&self) -> u32;

    /// How many units there are. They are numbered from 0.
    fn units(&self) -> usize;

    /// The groups of neighbours that a shard takes whole, in order, covering every unit.
    /// Neighbouring blocks tend to cost about the same.
    fn blocks(&self) -> Vec<Range<usize>> {
        (0..self.units()).map(|unit| unit..unit + 1).collect()
    }

    /// A unit's rough cost, in seconds of one core. Always positive.
    fn cost(&self, unit: usize) -> f64;

    /// Cuts `units`, which ascend, into batches that fit `resources`.
    fn schedule(&self, units: &[usize], resources: Resources) -> Result<Schedule, Error> {
        let batches = vec![units.to_vec()];
        Ok(Schedule { batches, open_batches: 1, threads: resources.threads, memory: 0 })
    }

    /// Sets up one batch of a schedule. This is quick: the work is in the batch's jobs.
    fn open(&self, units: &[usize], backend: Backend) -> Box<dyn Batch + '_>;

    /// The strata into which the work is divided for probing: each one's share of the probes, which
    /// is zero only if it has no work.
    fn strata(&self) -> Vec<f64> {
        vec![1.0]
    }

    /// Does a small random piece of a stratum's work, and scales it up by its probability.
    fn probe(&self, stratum: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe>;

    /// The share of a stratum's [`list_seconds`](Probe::list_seconds) that `schedule` spends, since
    /// the units of a batch share their lists.
    fn list_share(&self, _schedule: &Schedule, _stratum: usize) -> f64 {
        0.0
    }

    /// Whether the kernel and an independent, plain search agree on a random piece of `unit`.
    fn spot_check(&self, unit: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool>;
}

/// Units that are computed together because they share lists.
pub(crate) trait Batch: Send + Sync {
    /// How many shared lists the tasks need.
    fn lists(&self) -> usize {
        0
    }

    /// Makes a list ahead of need. A task that comes first makes it, or waits for it.
    fn make_list(&self, _list: usize, _stop: &Stop) -> Work<()> {
        Ok(())
    }

    /// Cuts the last tasks smaller, so that this many threads finish together. That wastes a little
    /// work, so only the last batch of a run is asked to.
    fn taper(&mut self, _threads: usize) {}

    /// The pieces of work, in the order in which they should start. Each unit has at least one.
    fn tasks(&self) -> Vec<Task>;

    /// The share of its unit's value that the task at this index finds.
    fn run(&self, task: usize, stop: &Stop) -> Work<u128>;
}

/// The work that one thread does in one go: a unit, or a part of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub unit: usize,
    /// The task's part of its unit's cost.
    pub cost: f64,
}

/// What a run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

/// How a run will go, known before it starts.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub batches: Vec<Vec<usize>>,
    /// How many batches may hold their lists at once.
    pub open_batches: usize,
    /// The threads asked for, or fewer if memory is short.
    pub threads: usize,
    /// The most that lists and tables will take, in bytes.
    pub memory: u64,
}

/// Estimates of a stratum's totals, from one random piece. The count is unbiased, and the times
/// are only as good as a piece's likeness to a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub count: f64,
    /// Core time apart from the making of lists.
    pub seconds: f64,
    /// The time for lists if each unit made its own.
    pub list_seconds: f64,
}

/// The signal that ends a run early. Kernels look at it many times a second.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

/// The work was abandoned, so it has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// The result of work that a [`Stop`] can end.
pub(crate) type Work<T> = Result<T, Stopped>;

impl Stop {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn check(&self) -> Work<()> {
        if self.0.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Error::Cancelled
    }
}
