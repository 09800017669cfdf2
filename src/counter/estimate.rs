//! Says what a count would find and take, without counting.

use std::time::Instant;

use crate::journal::{Header, Records, Shard, ShardSizes};
use crate::run::cpu::CpuEngine;
use crate::run::gpu::time_on_gpus;
use crate::run::{Probe, Resources, Survey, threads_here};
use crate::simd::Backend;
use crate::{Counter, Error, Gpus, Interval, Method, Sampling, Simd, default_threads};

/// What a count is expected to find and to take. None of it is exact.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Interval,
    /// The time of all threads together, on cores like this machine's.
    pub core_seconds: Interval,
    /// The time on the clock, on the threads and the GPUs together.
    pub wall_seconds: Interval,
    /// The part of the core time which goes to making shared lists.
    pub list_seconds: f64,
    /// The most that lists and tables will take, in bytes.
    pub memory: u64,
    /// The method that would count: never [`Method::Auto`].
    pub method: Method,
    /// The threads that the count would use.
    pub threads: usize,
    /// The GPUs that were timed.
    pub gpus: Gpus,
    /// The instruction set that was timed.
    pub simd: Simd,
    /// How many probes were taken.
    pub samples: usize,
    /// The seed that chose them.
    pub seed: u64,
}

impl Counter<'_> {
    /// Estimates the count and what it takes, without counting.
    ///
    /// The threads and the memory may be those of a larger machine: the probes use no more threads
    /// than this one has, and only a cap given to [`memory`](Counter::memory) limits the memory.
    /// Any [`gpus`](Counter::gpus) are timed on real tasks, for half of a budget.
    ///
    /// ```
    /// use queens::{Board, Counter, Sampling};
    ///
    /// let estimate = Counter::new(Board::new(16)?).estimate(Sampling::samples(200).seed(1))?;
    /// assert!((estimate.solutions.value / 14_772_512.0 - 1.0).abs() < 0.2);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Unsupported`] for a textbook method.
    pub fn estimate(self, sampling: Sampling) -> Result<Estimate, Error> {
        let began = Instant::now();
        self.require_fast("an estimate")?;
        let (Header { method, .. }, parts) = self.planned(None)?;
        let ((plan, workload), probes) = (parts.work(), &*parts.probes);
        let backend = Backend::choose(self.simd)?;
        let asked = self.checked_threads()?;
        let gpus_alone = asked == 0;
        let threads = if gpus_alone { default_threads() } else { asked };
        let resources = Resources { threads, memory: self.memory.unwrap_or(u64::MAX) };
        let units = workload.order(&plan.all_units());
        let schedule = CpuEngine::new(workload, &units, resources, backend)?.schedule;

        let mut times =
            time_on_gpus(parts.work(), self.gpus, sampling, backend, self.cancel.as_deref())?;
        let machine = (backend, threads_here(schedule.threads, workload.thread_bytes())?);
        let survey = Survey::take(probes, (sampling, began), machine, self.cancel.as_deref())?;
        let batches = Vec::from_iter(schedule.cut(&units));
        let shares: Vec<f64> =
            (0..survey.strata.len()).map(|stratum| probes.list_share(&batches, stratum)).collect();
        let lists = |stratum: usize, probe: &Probe| shares[stratum] * probe.list_seconds;
        let core_seconds = survey.total(|stratum, probe| probe.seconds + lists(stratum, probe));
        let threads = if gpus_alone { 0 } else { schedule.threads };
        times.extend(std::iter::repeat_n(core_seconds, threads));
        Ok(Estimate {
            solutions: survey.total(|_, probe| probe.count),
            core_seconds,
            wall_seconds: Interval::together(&times),
            list_seconds: survey.total(lists).value,
            memory: schedule.memory,
            method,
            threads,
            gpus: self.gpus,
            simd: backend.simd(),
            samples: survey.strata.iter().map(Vec::len).sum(),
            seed: survey.seed,
        })
    }

    /// How the work would fall on `count` shards: of a new count, or of the one that `records` began.
    ///
    /// ```
    /// use queens::{Board, Counter};
    ///
    /// let sizes = Counter::new(Board::new(8)?).shard_sizes(30, None)?;
    /// assert_eq!((sizes.units, sizes.empty, sizes.better_count), (21, 9, Some(21)));
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BeyondMethod`] or [`Error::Cancelled`]; [`Error::Unsupported`] for a textbook method
    /// or a `count` that no [`Shard`] has; and [`Error::Journal`] if `records` are of another count.
    pub fn shard_sizes(
        &self,
        count: usize,
        records: Option<&Records>,
    ) -> Result<ShardSizes, Error> {
        Shard::new(1, count)?;
        self.require_fast("a shard")?;
        Ok(ShardSizes::new(&*self.planned(records)?.1.plan, count))
    }
}
