//! A run for a fixed time, which measures the work that the engines do in it.

use std::iter::{from_fn, successors};
use std::mem::replace;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Resources;
use super::calls::Calls;
use super::cpu::Workload;
use super::engine::{Desk, Engine, Finished, Prepared, Report, run};
use super::gpu::{TaskId, on_gpu};
use super::queue::Queue;
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::Stop;
use crate::{Error, Gpu, Gpus, Simd};

/// What [`Counter::score`](crate::Counter::score) measures.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The billionths of Q(27) that are counted in a second. It is above 0.
    pub points: f64,
    /// How many tasks were computed, each with its pinned value.
    pub tasks: usize,
    /// How long a thread takes for an average task, or zero if only GPUs finished any. A score
    /// outlasts its time by about that, since the tasks under way are finished.
    pub task_time: Duration,
    /// The threads that were used. A lack of memory or cores makes it fewer than were asked for.
    pub threads: usize,
    /// The instruction set that was used.
    pub simd: Simd,
}

/// A task whose value is known.
pub(crate) struct Pinned {
    pub task: TaskId,
    /// Its share of the time of the whole count.
    pub worth: f64,
    pub value: u128,
}

/// The tasks go out lap after lap. The run's units are the *turns*: turn k has task k, modulo their number.
pub(crate) struct Scoring<'a> {
    pub workload: &'a dyn Workload,
    pub tasks: &'a [Pinned],
    /// The most threads that an earlier score of this workload had room for.
    pub fitted: &'a AtomicUsize,
}

impl Scoring<'_> {
    /// Hands out tasks from a random one on, and lets those that are under way after `time` finish.
    pub fn run(
        &self,
        time: Duration,
        (resources, gpus): (Resources, Gpus),
        backend: Backend,
        cancel: Option<&AtomicBool>,
    ) -> Result<Score, Error> {
        let (workload, threads) = (self.workload, self.threads(resources.within_cores())?);
        let call = |turn, stop: &Stop| {
            let TaskId { unit, index, .. } = self.pinned(turn).task;
            workload.batch(&[unit], backend).run(index, stop)
        };
        let cpu = (threads > 0).then_some(Calls { threads, call });
        let gpus: Vec<_> = gpus.iter().map(|gpu| OnGpu { scoring: self, gpu, backend }).collect();
        let engines = gpus.iter().map(|gpu| gpu as &dyn Engine<u128>);
        let engines = engines.chain(cpu.iter().map(|cpu| cpu as _));
        let units = &Vec::from_iter(self.tasks.iter().map(|pinned| pinned.task.unit));
        let engines: Vec<_> = engines.map(|engine| Prepared { engine, workload, units }).collect();

        // The clock starts when the first task is taken.
        let (began, first) = (OnceLock::new(), fastrand::usize(..self.tasks.len()));
        let now = || began.get_or_init(Instant::now).elapsed();
        let turns = (first..).take_while(|&turn| now() < time || turn == first).map(UnitId);
        let (mut meter, mut tasks) = (Meter { end: time, done: None }, 0);
        let (mut cpu_worth, mut cpu_time) = (0.0, Duration::ZERO);
        run(&engines, Queue::new(turns), cancel, |report| {
            match report {
                Report::Finished(finished) | Report::Repeated(finished) => {
                    self.check(finished)?;
                    tasks += 1;
                    if finished.gpu.is_none() {
                        let worth = self.pinned(finished.unit).worth;
                        meter.add(worth, finished.time, now());
                        cpu_worth += worth;
                        cpu_time += finished.time;
                    }
                }
                // A GPU finishes many tasks at once, and tells of them together.
                Report::Advanced { cost, time } => meter.add(cost, time, now()),
                Report::Mishap(..) | Report::Tick => {}
            }
            Ok(())
        })?;
        let mean_worth =
            self.tasks.iter().map(|pinned| pinned.worth).sum::<f64>() / self.tasks.len() as f64;
        let task_time =
            Duration::try_from_secs_f64(cpu_time.as_secs_f64() * mean_worth / cpu_worth)
                .unwrap_or_default();
        Ok(Score { points: 1e9 * meter.pace(), tasks, task_time, threads, simd: backend.simd() })
    }

    fn pinned(&self, UnitId(turn): UnitId) -> &Pinned {
        &self.tasks[turn % self.tasks.len()]
    }

    /// A GPU computes like tasks together. Those follow each other in a count, but not here, so they are
    /// sorted by unit in batches. The batches double up to a lap, so that a slow device takes few ahead.
    pub fn sorted(&self, mut turns: impl Iterator<Item = UnitId>) -> impl Iterator<Item = TaskId> {
        let lens = successors(Some(1), |len| Some(self.tasks.len().min(2 * len)));
        let sorted = move |len| {
            let task = |turn: UnitId| TaskId { turn: turn.0, ..self.pinned(turn).task };
            let mut batch: Vec<_> = turns.by_ref().take(len).map(task).collect();
            batch.sort_by_key(|task| task.unit);
            (!batch.is_empty()).then_some(batch)
        };
        lens.map_while(sorted).flatten()
    }

    /// The workload keeps its threads' memory, which then no longer seems free. So threads that
    /// fitted once are not counted against it again.
    fn threads(&self, resources: Resources) -> Result<usize, Error> {
        if resources.threads <= self.fitted.load(Ordering::Relaxed) {
            return Ok(resources.threads);
        }
        let schedule = |threads| {
            self.workload.schedule(&[], Resources { threads, ..resources }.within_address_space())
        };
        // A lone thread leaves more of the address space for lists.
        let threads = schedule(resources.threads).or_else(|_| schedule(1))?.threads;
        Ok(self.fitted.fetch_max(threads, Ordering::Relaxed).max(threads))
    }

    fn check(&self, Finished { unit, value, gpu, .. }: Finished<u128>) -> Result<(), Error> {
        let expected = self.pinned(unit).value;
        if value == expected {
            return Ok(());
        }
        let (engine, task) =
            (gpu.map_or("the CPU".into(), |gpu| gpu.to_string()), unit.0 % self.tasks.len());
        Err(Error::Fault(format!(
            "{engine} counted {value} in task {task}, where {expected} is pinned"
        )))
    }
}

/// A GPU's part in a score. Every value is checked, so none is recounted.
struct OnGpu<'a> {
    scoring: &'a Scoring<'a>,
    gpu: &'static Gpu,
    backend: Backend,
}

impl Engine<u128> for OnGpu<'_> {
    fn work(&self, desk: &Desk<u128>) -> Result<(), Error> {
        let OnGpu { scoring, gpu, backend } = *self;
        let mut tasks = scoring.sorted(from_fn(|| desk.take(1).pop()));
        let outcome = on_gpu(scoring.workload)?.employ(gpu, backend, desk.stop, &mut |worker| {
            let mut last = Instant::now();
            worker(&mut tasks, &mut |values| {
                let (time, mut cost) = (replace(&mut last, Instant::now()).elapsed(), 0.0);
                for &(TaskId { turn, .. }, value) in values {
                    let unit = UnitId(turn);
                    cost += scoring.pinned(unit).worth;
                    desk.report(Report::Finished(Finished { unit, value, time, gpu: Some(gpu) }));
                }
                desk.report(Report::Advanced { cost, time });
            })
        });
        outcome.map_err(|mishap| mishap.fatal(gpu))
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
