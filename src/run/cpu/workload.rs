//! How a method computes its units on a CPU. None of it is frozen.

use crate::Error;
use crate::plan::{Plan, UnitId};
use crate::run::Resources;
use crate::run::gpu::GpuWorkload;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

pub(crate) trait Workload: Plan {
    /// The order in which a run takes `units`, which ascend. Its end is projected from the first ones' pace.
    fn order(&self, units: &[UnitId]) -> Vec<UnitId> {
        units.to_vec()
    }

    /// Cuts `units`, which are in that order, into batches that fit `resources`.
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        let batches = vec![units.len()];
        Ok(Schedule { batches, open_batches: 1, threads: resources.threads, ..Schedule::default() })
    }

    /// Sets up one batch of a schedule. This is quick, but for its pioneers: the work is in the batch's jobs.
    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_>;

    /// The same work for a GPU, if the method has shaders.
    fn on_gpu(&self) -> Option<&dyn GpuWorkload> {
        None
    }
}

/// How a run will go, known before it starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    /// How many units each batch takes. Their memory is known only if they are the scheduled ones, so
    /// an engine whose batches have several units must have the queue to itself.
    pub batches: Vec<usize>,
    /// How many batches may hold their lists at once.
    pub open_batches: usize,
    /// The threads asked for, or fewer if memory is short.
    pub threads: usize,
    /// The most that lists and tables will take, in bytes.
    pub memory: u64,
    /// Units that are slow to open the first time, since they make something for all later ones.
    pub pioneers: Vec<UnitId>,
}

impl Schedule {
    /// The scheduled `units`, batch by batch.
    pub fn cut<'a>(&self, mut units: &'a [UnitId]) -> impl Iterator<Item = &'a [UnitId]> {
        self.batches.iter().map_while(move |&len| units.split_off(..len))
    }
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
    pub unit: UnitId,
    /// The task's part of its unit's cost.
    pub cost: f64,
}

/// The batch for units that share nothing, and are each one call of `count`.
pub(crate) fn whole_units<'a>(
    plan: &dyn Plan,
    units: &[UnitId],
    count: impl Fn(UnitId, &Stop) -> Work<u128> + Send + Sync + 'a,
) -> Box<dyn Batch + 'a> {
    let tasks = units.iter().map(|&unit| Task { unit, cost: plan.cost(unit) }).collect();
    Box::new(WholeUnits { tasks, count })
}

struct WholeUnits<F> {
    tasks: Vec<Task>,
    count: F,
}

impl<F: Fn(UnitId, &Stop) -> Work<u128> + Send + Sync> Batch for WholeUnits<F> {
    fn tasks(&self) -> Vec<Task> {
        self.tasks.clone()
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        (self.count)(self.tasks[task].unit, stop)
    }
}
