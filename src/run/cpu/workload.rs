//! How a method computes its units on a CPU. None of it is frozen.

use crate::Error;
use crate::plan::{Plan, UnitId};
use crate::run::Resources;
use crate::run::gpu::GpuWorkload;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

pub(crate) trait Workload: Send + Sync {
    /// The order in which a run takes `units`, which ascend. Its end is projected from the first ones' pace.
    fn order(&self, units: &[UnitId]) -> Vec<UnitId> {
        units.to_vec()
    }

    /// Cuts `units`, which are in that order, into batches that fit `resources`.
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        let (batches, threads) = (vec![units.len()], resources.threads);
        Ok(Schedule { batches, live_batches: 1, threads, memory: 0 })
    }

    /// Makes what the batches of `units` need before they can be listed, on all threads of the current
    /// rayon pool. It is kept, so a second call is quick.
    fn prepare(&self, _units: &[UnitId], _stop: &Stop) -> Work<()> {
        Ok(())
    }

    /// One batch of a schedule. Once its units are prepared this is quick: the work is in its tasks.
    fn batch(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_>;

    /// A run's last batch. It may waste a little work on smaller tasks, so that its `threads` finish together.
    fn last_batch(
        &self,
        units: &[UnitId],
        backend: Backend,
        _threads: usize,
    ) -> Box<dyn Batch + '_> {
        self.batch(units, backend)
    }

    /// About how many threads a batch has work for. Its units need not be prepared.
    fn width(&self, units: &[UnitId], backend: Backend) -> usize {
        self.batch(units, backend).tasks().iter().filter(|task| !task.is_shared()).count()
    }

    /// The most memory that a thread takes for a probe or a check, which no schedule covers.
    fn thread_bytes(&self) -> u64 {
        0
    }

    /// The same work for a GPU, if the method has shaders.
    fn on_gpu(&self) -> Option<&dyn GpuWorkload> {
        None
    }
}

/// How a run will go, known before it starts.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// How many units each batch takes. Their memory is known only if they are the scheduled ones, so
    /// an engine whose batches have several units must have the queue to itself.
    pub batches: Vec<usize>,
    /// How many batches may hold their lists at once.
    pub live_batches: usize,
    /// The threads asked for, or fewer if memory is short.
    pub threads: usize,
    /// The most that lists and tables will take, in bytes.
    pub memory: u64,
}

impl Schedule {
    /// The scheduled `units`, batch by batch.
    pub fn cut<'a>(&self, mut units: &'a [UnitId]) -> impl Iterator<Item = &'a [UnitId]> {
        self.batches.iter().map_while(move |&len| units.split_off(..len))
    }
}

/// Units that are computed together.
pub(crate) trait Batch: Send + Sync {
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

impl Task {
    /// A task without cost makes something for the others of its batch, such as a list, and has the value 0.
    /// Such tasks come first, and the others share their time.
    pub fn is_shared(&self) -> bool {
        self.cost == 0.0
    }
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
