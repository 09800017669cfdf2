//! The method on a GPU. It computes the CPU's tasks, many at a time.
//!
//! A *job* is a task, or one board of its slide.
//! A *round* is as many jobs as the device has room for tables. Each colour's tables are filled in
//! *waves*, as many at a time as there is room for lists, with one dispatch for each row and one for
//! the last two. A last dispatch multiplies the tables, and only the jobs' totals come back.

mod cells;
mod growth;
mod job;
mod kernels;
mod levels;
mod products;
mod rounds;
mod self_test;
#[cfg(test)]
mod tests;
mod wave;

use std::iter::successors;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Families;
use super::batch::Tiles;
use super::pool::Laps;
use crate::Gpu;
use crate::plan::{Plan, UnitId};
use crate::run::gpu::{GpuWorkload, Mishap, TaskId, Worker};
use crate::simd::Backend;
use crate::stop::Stop;
pub use cells::Cells;
use job::Job;
use kernels::Kernels;
use rounds::Rounds;

/// The devices that have passed their self-test and are between runs, by number. Compiling takes far
/// longer than a small board does.
fn idle() -> MutexGuard<'static, Vec<(usize, Kernels)>> {
    static IDLE: Mutex<Vec<(usize, Kernels)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl GpuWorkload for Families {
    fn tasks(&self, unit: UnitId) -> usize {
        Tiles::new(self, unit, Backend::Portable).len()
    }

    fn employ(
        &self,
        gpu: &Gpu,
        backend: Backend,
        stop: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap> {
        employ(gpu, backend, stop, work, &|task| Job::all(self, task))
    }
}

impl GpuWorkload for Laps {
    fn tasks(&self, _: UnitId) -> usize {
        1
    }

    fn employ(
        &self,
        gpu: &Gpu,
        backend: Backend,
        stop: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap> {
        let jobs = |task: TaskId| {
            let pinned = Job::all(&self.method, self.pinned(task.unit).task);
            pinned.into_iter().map(|job| Job { task, ..job }).collect()
        };
        let work = &mut |worker: &mut Worker| {
            work(&mut |tasks, done| worker(&mut self.by_class(tasks), done))
        };
        employ(gpu, backend, stop, work, &jobs)
    }
}

impl Laps {
    /// A round has tasks of one class, which follow each other in a count but not in the pool. So they
    /// are sorted in batches. Those double up to a lap, so that a slow device takes few ahead.
    fn by_class(&self, mut tasks: impl Iterator<Item = TaskId>) -> impl Iterator<Item = TaskId> {
        let lens = successors(Some(1), |len| Some(self.units().min(2 * len)));
        let sorted = move |len| {
            let mut batch: Vec<_> = tasks.by_ref().take(len).collect();
            batch.sort_by_key(|task| self.pinned(task.unit).task.unit);
            (!batch.is_empty()).then_some(batch)
        };
        lens.map_while(sorted).flatten()
    }
}

fn employ<'j>(
    gpu: &Gpu,
    backend: Backend,
    stop: &Stop,
    work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    jobs: &dyn Fn(TaskId) -> Vec<Job<'j>>,
) -> Result<(), Mishap> {
    let kept = idle().extract_if(.., |(number, _)| *number == gpu.number).next();
    let mut kernels = match kept {
        Some((_, kernels)) => kernels,
        None => self_test::pass(Kernels::compile(gpu)?, gpu.tuning, backend)?,
    };
    let mut rounds = Rounds::new(&mut kernels, gpu.tuning);
    let outcome = work(&mut |tasks, done| rounds.count(&mut tasks.flat_map(jobs), done, stop));
    drop(rounds);
    // A driver may crash if the process ends while it is at work.
    if kernels.device.catch_up(0).is_ok() && matches!(outcome, Ok(()) | Err(Mishap::Stopped)) {
        idle().push((gpu.number, kernels));
    }
    outcome
}
