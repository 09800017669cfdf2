//! How the engines take the units. Units share nothing, so each is a batch.

use super::Families;
use super::cpu::OnCpu;
use super::cpu::colour::PORTION;
use super::plan::covering::{MOST_PARTNERS, PARTNERS};
use super::task::Tasks;
use crate::Error;
use crate::plan::{Plan, UnitId};
use crate::run::Resources;
use crate::run::cpu::{Batch, Schedule, Task, Workload};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// A thread's memory: whatever the board, for the routes to a slot, and for each placement of a portion.
const FIXED_BYTES: u64 = 8_000_000;
const ROUTE_BYTES: usize = 100;
const PLACEMENT_BYTES: u64 = 24;

impl Workload for Families {
    /// The plan begins with the poorest clans of the most unequal class, which take several times their
    /// cost, and would spoil the projection. So a run begins in the middle, and takes the first half last.
    fn order(&self, units: &[UnitId]) -> Vec<UnitId> {
        let mut ahead = self.plan.total_cost(units) / 2.0;
        let is_middle = |&unit: &UnitId| {
            ahead -= self.plan.cost(unit);
            ahead <= 0.0
        };
        let (last, first) = units.split_at(units.iter().position(is_middle).unwrap_or(0));
        [first, last].concat()
    }

    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        let (needed, available) = (self.thread_bytes(), resources.memory);
        let threads = (available / needed).min(resources.threads as u64);
        if threads == 0 {
            return Err(Error::Memory { needed, available });
        }
        let (batches, memory, threads) = (vec![1; units.len()], threads * needed, threads as usize);
        // A live batch holds next to no memory.
        Ok(Schedule { batches, live_batches: 16 * threads, threads, memory })
    }

    fn prepare(&self, units: &[UnitId], stop: &Stop) -> Work<()> {
        self.plan.prepare(units, stop)
    }

    fn batch(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        let &[unit] = units else { unreachable!("a batch is one unit") };
        Box::new(OneUnit { method: self, unit, tasks: self.catalogue.tasks(unit), backend })
    }

    /// Black's clans may not be known yet, so this takes each to be one full family.
    fn width(&self, units: &[UnitId], _: Backend) -> usize {
        let (unit, class, _) = self.plan.unit(units[0]);
        class.slides.among(class.fixed_of(unit)).count() * class.loose.len().div_ceil(PARTNERS)
    }

    fn thread_bytes(&self) -> u64 {
        let classes = || self.plan.classes.iter();
        let slots = classes().map(|class| class.loose.len()).max().unwrap_or(0);
        // A task has an entry for each two partners, and buffers grow by an eighth.
        let entries = (MOST_PARTNERS + 2) * MOST_PARTNERS * size_of::<u16>() * 9 / 8;
        // The outermost lines make lists about a hundred times as long as the usual ones.
        let longest = classes().flat_map(|class| &class.models).map(|model| 100 * model.placements);
        let boards = classes().map(|class| class.slides.longest).max().unwrap_or(1);
        let placements = (longest.max().unwrap_or(0) * boards as u64).min(PORTION);
        FIXED_BYTES
            + (boards * slots * (entries + ROUTE_BYTES)) as u64
            + PLACEMENT_BYTES * placements
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self) -> Option<&dyn crate::run::gpu::GpuWorkload> {
        Some(&self.catalogue)
    }
}

struct OneUnit<'a> {
    method: &'a Families,
    unit: UnitId,
    tasks: Tasks<'a>,
    backend: Backend,
}

impl Batch for OneUnit<'_> {
    fn tasks(&self) -> Vec<Task> {
        let (unit, len) = (self.unit, self.tasks.len());
        vec![Task { unit, cost: self.method.plan.cost(unit) / len as f64 }; len]
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        let task = OnCpu::new(self.tasks.get(task), self.backend, stop);
        self.method.scratch.lend(|scratch| task.value(scratch))
    }
}
