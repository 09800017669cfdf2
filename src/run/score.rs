//! A run for a fixed time, which measures the work that the engines do in it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Resources;
use super::calls::Calls;
use super::cpu::Workload;
use super::engine::{Engine, Finished, Report, run};
use super::gpu::{GpuEngine, Mishap, on_gpu};
use super::queue::Queue;
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::Stop;
use crate::{Error, Gpus, Simd};

/// What [`Counter::score`](crate::Counter::score) measures.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The billionths of Q(27) that are counted in a second. It is above 0.
    pub points: f64,
    /// How many tasks were computed, each with its pinned value.
    pub tasks: usize,
    /// The threads that were used. A lack of memory or cores makes it fewer than were asked for.
    pub threads: usize,
    /// The instruction set that was used.
    pub simd: Simd,
}

pub(crate) struct Scoring<'a> {
    /// It takes any number as a unit, which is one task, and whose cost is its share of the count.
    pub workload: &'a dyn Workload,
    pub expected: &'a dyn Fn(UnitId) -> u128,
    pub time: Duration,
    /// The most threads that an earlier score of this workload had room for.
    pub fitted: &'a AtomicUsize,
}

impl Scoring<'_> {
    /// Hands out units from a random one on, and lets those that are under way at the end finish.
    pub fn run(
        &self,
        (resources, gpus): (Resources, Gpus),
        backend: Backend,
        cancel: Option<&AtomicBool>,
    ) -> Result<Score, Error> {
        let Scoring { workload, time, .. } = *self;
        let threads = self.threads(resources.within_cores())?;
        let call = |unit, stop: &Stop| workload.open(&[unit], backend).run(0, stop);
        let cpu = (threads > 0).then_some(Calls { threads, call });
        let gpus = gpus.iter().map(|gpu| {
            Ok(GpuEngine { gpu, workload: on_gpu(workload)?, backend, recounts: false })
        });
        let gpus: Vec<_> = gpus.collect::<Result<_, Error>>()?;
        let mut engines: Vec<&dyn Engine<u128>> = gpus.iter().map(|gpu| gpu as _).collect();
        engines.extend(cpu.iter().map(|cpu| cpu as &dyn Engine<u128>));

        // The clock starts when the first unit is taken.
        let (began, first) = (OnceLock::new(), fastrand::usize(..workload.units()));
        let now = || began.get_or_init(Instant::now).elapsed();
        let units = (first..).take_while(|&unit| now() < time || unit == first).map(UnitId);
        let (mut meter, mut tasks) = (Meter { end: time, done: None }, 0);
        run(&engines, Queue::new(units), cancel, |report| {
            match report {
                Report::Finished(finished) | Report::Repeated(finished) => {
                    self.check(finished)?;
                    tasks += 1;
                    if finished.gpu.is_none() {
                        meter.add(workload.cost(finished.unit), finished.time, now());
                    }
                }
                // A GPU finishes many units at once, and tells of them together.
                Report::Advanced { cost, time } => meter.add(cost, time, now()),
                Report::Mishap(gpu, Mishap::Wrong(deed)) => {
                    return Err(Error::Fault(format!("{gpu} {deed}")));
                }
                Report::Mishap(gpu, Mishap::Lost(reason)) => {
                    return Err(Error::Fault(format!("{gpu} dropped out ({reason})")));
                }
                Report::Mishap(_, Mishap::Stopped) | Report::Tick => {}
            }
            Ok(())
        })?;
        Ok(Score { points: 1e9 * meter.pace(), tasks, threads, simd: backend.simd() })
    }

    /// The workload keeps its threads' memory, which then no longer seems free. So threads that
    /// fitted once are not counted against it again.
    fn threads(&self, resources: Resources) -> Result<usize, Error> {
        if resources.threads <= self.fitted.load(Ordering::Relaxed) {
            return Ok(resources.threads);
        }
        let threads = self.workload.schedule(&[], resources.within_address_space())?.threads;
        Ok(self.fitted.fetch_max(threads, Ordering::Relaxed).max(threads))
    }

    fn check(&self, Finished { unit, value, gpu, .. }: Finished<u128>) -> Result<(), Error> {
        let expected = (self.expected)(unit);
        if value == expected {
            return Ok(());
        }
        let (engine, task) =
            (gpu.map_or("the CPU".into(), |gpu| gpu.to_string()), unit.0 % self.workload.units());
        Err(Error::Fault(format!(
            "{engine} counted {value} in task {task}, where {expected} is pinned"
        )))
    }
}

/// Adds up the work that is done from time 0 to `end`.
struct Meter {
    end: Duration,
    done: Option<f64>,
}

impl Meter {
    /// Work that finishes after the end counts for the share of its time that came before.
    fn add(&mut self, worth: f64, time: Duration, finished: Duration) {
        // However short the time, something is measured.
        if self.done.is_none() {
            self.end = self.end.max(finished);
        }
        let late = finished.saturating_sub(self.end);
        let share = if late.is_zero() { 1.0 } else { (1.0 - late.div_duration_f64(time)).max(0.0) };
        *self.done.get_or_insert(0.0) += share * worth;
    }

    fn pace(&self) -> f64 {
        self.done.unwrap_or(0.0) / self.end.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each piece of work is its worth, the seconds that it takes, and when it finishes.
    fn pace(end: u64, work: &[(f64, u64, u64)]) -> f64 {
        let mut meter = Meter { end: Duration::from_secs(end), done: None };
        for &(worth, time, finished) in work {
            meter.add(worth, Duration::from_secs(time), Duration::from_secs(finished));
        }
        meter.pace()
    }

    #[test]
    fn a_steady_pace_is_found_wherever_the_time_ends() {
        let two_threads = [(3.0, 1, 1), (12.0, 4, 4), (21.0, 7, 8), (24.0, 8, 12)];
        assert_eq!([4, 6, 8].map(|end| pace(end, &two_threads)), [6.0; 3]);
        assert_eq!(pace(0, &[(12.0, 4, 4), (6.0, 2, 6)]), 3.0);
    }
}
