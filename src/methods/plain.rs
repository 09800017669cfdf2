//! The workload of searches that have no estimates or audits.

use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Workload, whole_units};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Units of equal cost, each counted by one call of a function.
pub(super) struct Plain<F> {
    units: usize,
    seconds: f64,
    count: F,
}

impl<F: Fn(UnitId, &Stop) -> Work<u128> + Send + Sync> Plain<F> {
    /// `seconds` is the rough cost of all units together.
    pub fn new(units: usize, seconds: f64, count: F) -> Self {
        Plain { units, seconds, count }
    }
}

impl<F: Send + Sync> Plan for Plain<F> {
    fn units(&self) -> usize {
        self.units
    }

    fn cost(&self, _: UnitId) -> f64 {
        self.seconds / self.units as f64
    }
}

impl<F: Fn(UnitId, &Stop) -> Work<u128> + Send + Sync> Workload for Plain<F> {
    fn batch(&self, units: &[UnitId], _: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, &self.count)
    }
}
