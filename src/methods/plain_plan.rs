//! A plan for searches that are only ever run: they have no journals, estimates or audits.

use fastrand::Rng;

use crate::plan::{Batch, Plan, Probe, Stop, Stopped, Task, Work};
use crate::simd::Backend;

/// Units of equal cost, each counted by one call of a function.
pub(super) struct PlainPlan<F> {
    units: usize,
    seconds: f64,
    count: F,
}

impl<F: Fn(usize, &Stop) -> Work<u128> + Send + Sync> PlainPlan<F> {
    /// `seconds` is the rough cost of all units together.
    pub fn new(units: usize, seconds: f64, count: F) -> Self {
        PlainPlan { units, seconds, count }
    }
}

impl<F: Fn(usize, &Stop) -> Work<u128> + Send + Sync> Plan for PlainPlan<F> {
    fn version(&self) -> u32 {
        1
    }

    fn units(&self) -> usize {
        self.units
    }

    fn cost(&self, _unit: usize) -> f64 {
        self.seconds / self.units as f64
    }

    fn open(&self, units: &[usize], _backend: Backend) -> Box<dyn Batch + '_> {
        let tasks = units.iter().map(|&unit| Task { unit, cost: self.cost(unit) }).collect();
        Box::new(Calls { tasks, count: &self.count })
    }

    /// Gives no result. [`Method::require_fast`](crate::Method::require_fast) keeps estimates away.
    fn probe(&self, _: usize, _: &mut Rng, _: Backend, _: &Stop) -> Work<Probe> {
        Err(Stopped)
    }

    /// Gives no result, like [`probe`](Self::probe).
    fn spot_check(&self, _: usize, _: &mut Rng, _: Backend, _: &Stop) -> Work<bool> {
        Err(Stopped)
    }
}

struct Calls<'a, F> {
    tasks: Vec<Task>,
    count: &'a F,
}

impl<F: Fn(usize, &Stop) -> Work<u128> + Sync> Batch for Calls<'_, F> {
    fn tasks(&self) -> Vec<Task> {
        self.tasks.clone()
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        (self.count)(self.tasks[task].unit, stop)
    }
}
