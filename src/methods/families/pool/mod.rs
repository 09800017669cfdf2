//! The workload of a score: tasks of Q(27), evenly spaced among all, each with a pinned value and worth.
//!
//! A line of `tasks.txt` has a task's unit, its place in that unit, its worth and its value. The worth
//! is its share of the time of the whole count, in trillionths, as one AVX2 core took it. Any stretch
//! of the lines is a fair sample.

#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::atomic::AtomicUsize;

use super::{Families, Version};
use crate::Board;
use crate::plan::UnitId;
use crate::run::gpu::TaskId;
use crate::run::{Pinned, Scoring};

/// The pinned tasks that [`Counter::score`](crate::Counter::score) runs. It keeps the threads' working
/// memory from one score to the next.
pub struct Pool {
    pub(super) method: Families,
    pub(super) tasks: Vec<Pinned>,
    fitted_threads: AtomicUsize,
}

impl Pool {
    /// Scores can be compared only if this is the same.
    pub const VERSION: u32 = 2;

    /// The board that the tasks are of.
    pub fn board(&self) -> &Board {
        &self.method.board
    }

    pub(crate) fn scoring(&self) -> Scoring<'_> {
        Scoring { workload: &self.method, tasks: &self.tasks, fitted: &self.fitted_threads }
    }
}

impl Default for Pool {
    fn default() -> Self {
        let task = |line: &str| {
            let numbers = line.split(' ').map(|number| number.parse().ok());
            let [unit, index, worth, value]: [u64; 4] =
                numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
            let task = TaskId::new(UnitId(unit as usize), index as usize);
            Some(Pinned { task, worth: worth as f64 / 1e12, value: value.into() })
        };
        let tasks: Option<Vec<_>> = include_str!("tasks.txt").lines().map(task).collect();
        let (method, tasks) = (method(), tasks.expect("each line has four numbers"));
        Pool { method, tasks, fitted_threads: AtomicUsize::new(0) }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}

fn method() -> Families {
    Families::new(&Board::new(27).expect("the size is within the limit"), Version::Refined)
}
