//! The workload of a score: tasks of Q(27), evenly spaced among all, each with a pinned value and worth.
//!
//! A line of `tasks.txt` has a task's unit, its place in that unit, its worth and its value. The worth
//! is its share of the time of the whole count, in trillionths, as one AVX2 core took it. Any stretch
//! of the lines is a fair sample.

#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::atomic::AtomicUsize;

use super::batch::Tiles;
use super::{Families, Version};
use crate::plan::{Plan, UnitId};
use crate::run::Resources;
use crate::run::cpu::{Batch, Schedule, Workload, whole_units};
use crate::run::gpu::TaskId;
use crate::simd::Backend;
use crate::{Board, Error};

/// The pinned tasks that [`Counter::score`](crate::Counter::score) runs. It keeps the threads' working
/// memory from one score to the next.
pub struct Pool(pub(crate) Laps);

impl Pool {
    /// Scores can be compared only if this is the same.
    pub const VERSION: u32 = 2;

    /// The board that the tasks are of.
    pub fn board(&self) -> &Board {
        &self.0.method.board
    }
}

impl Default for Pool {
    fn default() -> Self {
        let task = |line: &str| {
            let numbers = line.split(' ').map(|number| number.parse().ok());
            let [unit, index, worth, value]: [u64; 4] =
                numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
            let task = TaskId { unit: UnitId(unit as usize), index: index as usize };
            Some(Pinned { task, worth: worth as f64 / 1e12, value: value.into() })
        };
        let tasks: Option<Vec<_>> = include_str!("tasks.txt").lines().map(task).collect();
        let (method, tasks) = (method(), tasks.expect("each line has four numbers"));
        // Black's clans are made when first needed, which must not be while the clock runs.
        tasks
            .iter()
            .for_each(|pinned| drop(Tiles::new(&method, pinned.task.unit, Backend::Portable)));
        Pool(Laps { method, tasks, fitted_threads: AtomicUsize::new(0) })
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}

fn method() -> Families {
    Families::new(&Board::new(27).expect("the size is within the limit"), Version::Dealt)
}

pub(crate) struct Pinned {
    pub task: TaskId,
    pub worth: f64,
    pub value: u128,
}

/// A plan whose units are the tasks, lap after lap, and whose costs are their worths.
pub(crate) struct Laps {
    pub(super) method: Families,
    tasks: Vec<Pinned>,
    pub fitted_threads: AtomicUsize,
}

impl Laps {
    pub fn pinned(&self, UnitId(unit): UnitId) -> &Pinned {
        &self.tasks[unit % self.tasks.len()]
    }
}

impl Plan for Laps {
    /// Those of one lap.
    fn units(&self) -> usize {
        self.tasks.len()
    }

    fn cost(&self, unit: UnitId) -> f64 {
        self.pinned(unit).worth
    }
}

impl Workload for Laps {
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        self.method.schedule(units, resources)
    }

    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, move |unit, stop| {
            let TaskId { unit, index } = self.pinned(unit).task;
            Tiles::new(&self.method, unit, backend).run(index, stop)
        })
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self) -> Option<&dyn crate::run::gpu::GpuWorkload> {
        Some(self)
    }
}
