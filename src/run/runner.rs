//! The run of a count: it adds the units up, and says how far it has come.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Resources;
use super::cpu::{CpuEngine, Workload};
use super::engine::{Finished, Report, run};
use super::queue::Queue;
use crate::Error;
use crate::plan::UnitId;
use crate::simd::Backend;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of this run's expected cost that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The projected time to the end: by the method's cost model at first, and more and more by
    /// the pace of this run.
    pub remaining: Duration,
    /// The threads at work.
    pub threads: usize,
    /// Whether more threads were asked for, but would not fit in memory.
    pub short_of_memory: bool,
    /// Whether more threads were asked for, but would only crowd the cores.
    pub short_of_cores: bool,
}

/// What the calling thread is told during a run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Finished(Finished<u128>),
    /// Comes at the start, and then about ten times a second.
    Progress(Progress),
}

/// Some units of a plan, ready to run.
pub(crate) struct Runner<'a> {
    pub cpu: CpuEngine<'a>,
    units: &'a [UnitId],
    cost: f64,
    short_of_memory: bool,
    short_of_cores: bool,
}

impl<'a> Runner<'a> {
    /// `units` must ascend. Fails if they cannot be run in the memory given.
    pub fn new(
        workload: &'a dyn Workload,
        units: &'a [UnitId],
        resources: Resources,
        backend: Backend,
    ) -> Result<Self, Error> {
        let uncrowded = resources.within_cores();
        let engine = |threads| {
            let resources = Resources { threads, ..resources }.within_address_space();
            CpuEngine::new(workload, units, resources, backend)
        };
        // A lone thread leaves more of the address space for lists.
        let cpu = engine(uncrowded.threads).or_else(|_| engine(1))?;
        let short = !cpu.short_of_work && cpu.schedule.threads < resources.threads;
        let short_of_memory = short && cpu.schedule.threads < uncrowded.threads;
        let (cost, short_of_cores) = (workload.total_cost(units), short && !short_of_memory);
        Ok(Runner { cpu, units, cost, short_of_memory, short_of_cores })
    }

    /// The threads that the run really uses.
    pub fn threads(&self) -> usize {
        self.cpu.schedule.threads
    }

    /// Computes the units and returns the sum of their values. See [`run`] for the arguments.
    pub fn run(
        &self,
        cancel: Option<&AtomicBool>,
        mut observe: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<u128, Error> {
        let (began, mut total, mut done, mut spent) = (Instant::now(), 0u128, 0.0, Duration::ZERO);
        run(&[&self.cpu], Queue::new(self.units.iter().copied()), cancel, |report| match report {
            Report::Finished(finished) => {
                total = total.checked_add(finished.value).ok_or(Error::Overflow)?;
                observe(Event::Finished(finished))
            }
            Report::Advanced { cost, time } => {
                (done, spent) = (done + cost, spent + time);
                Ok(())
            }
            Report::Tick => observe(Event::Progress(self.progress(done, spent, began.elapsed()))),
        })?;
        Ok(total)
    }

    /// `done` is the expected cost of the finished work, and `spent` the time that it took.
    fn progress(&self, done: f64, spent: Duration, elapsed: Duration) -> Progress {
        // The model counts as one second of evidence, so that the first tasks cannot swing it wildly.
        let pace = (spent.as_secs_f64() + 1.0) / (done + 1.0);
        let remaining = pace * (self.cost - done).max(0.0) / self.threads() as f64;
        Progress {
            fraction: if self.cost > 0.0 { (done / self.cost).min(1.0) } else { 1.0 },
            elapsed,
            remaining: Duration::try_from_secs_f64(remaining).unwrap_or(Duration::MAX),
            threads: self.threads(),
            short_of_memory: self.short_of_memory,
            short_of_cores: self.short_of_cores,
        }
    }
}
