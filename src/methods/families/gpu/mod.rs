//! The method on a GPU. It computes the CPU's tasks, many at a time.
//!
//! A *subtask* is a task, or one board of its slide.
//! A *round* is as many subtasks as the device has room for tables. Each colour's tables are filled in
//! *waves*, as many at a time as there is room and time for, with one dispatch for each row of the base
//! and the trunk, and one for the last three. The tables are then multiplied, and only the subtasks'
//! totals come back.

mod growth;
mod kernels;
mod levels;
mod lists;
mod lookups;
mod pace;
mod products;
mod rounds;
mod self_test;
mod subtask;
mod tables;
#[cfg(test)]
mod tests;
mod wave;

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::task::Catalogue;
use crate::Gpu;
use crate::gpu::Device;
use crate::plan::UnitId;
use crate::run::gpu::{GpuWorkload, Mishap, Worker};
use crate::simd::Backend;
use crate::stop::Stop;
use kernels::Kernels;
use rounds::Rounds;
use subtask::Subtask;

/// The devices that have passed their self-test and are between runs, by number. Compiling takes far
/// longer than a small board does.
fn idle() -> MutexGuard<'static, Vec<(usize, Device, Kernels)>> {
    static IDLE: Mutex<Vec<(usize, Device, Kernels)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl GpuWorkload for Catalogue {
    fn task_count(&self, unit: UnitId) -> usize {
        self.tasks(unit).len()
    }

    fn employ(
        &self,
        gpu: &Gpu,
        backend: Backend,
        stop: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap> {
        let kept = idle().extract_if(.., |(number, ..)| *number == gpu.number).next();
        let (mut device, kernels) = match kept {
            Some((_, device, kernels)) => (device, kernels),
            None => {
                let mut device = Device::open(gpu)?;
                let kernels = Kernels::compile(&device, gpu)?;
                self_test::pass(&mut device, &kernels, gpu.tuning, backend)?;
                (device, kernels)
            }
        };
        let subtasks = |task| Subtask::all(self, task);
        let mut rounds = Rounds::new(&mut device, &kernels, gpu.tuning);
        let outcome =
            work(&mut |tasks, done| rounds.count(&mut tasks.flat_map(subtasks), done, stop));
        drop(rounds);
        // A driver may crash if the process ends while it is at work.
        if device.catch_up(0).is_ok() && matches!(outcome, Ok(()) | Err(Mishap::Stopped)) {
            idle().push((gpu.number, device, kernels));
        }
        outcome
    }
}
