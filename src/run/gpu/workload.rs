//! How a method computes its units on a GPU.

use crate::plan::UnitId;
use crate::run::cpu::Workload;
use crate::simd::Backend;
use crate::stop::{Stop, Stopped};
use crate::{Error, Gpu};

/// A task of the CPU's batch of one unit, so that the CPU can recount it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TaskId {
    pub unit: UnitId,
    pub index: usize,
    /// A score hands out its tasks again and again, and numbers each time. A count has 0.
    pub turn: usize,
}

impl TaskId {
    pub fn new(unit: UnitId, index: usize) -> Self {
        TaskId { unit, index, turn: 0 }
    }
}

/// Why a device's work ended early.
#[derive(Clone, Debug)]
pub(crate) enum Mishap {
    Stopped,
    /// It can do no more, for this reason, but what it has done stands.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    Lost(String),
    /// It cannot be trusted. The text follows its name, and says what it did.
    Wrong(String),
}

/// Takes one task or more that have finished together, with their values.
pub(crate) type Done<'a> = dyn FnMut(&[(TaskId, u128)]) + 'a;

/// Computes each of some tasks once, in any order. It takes no more of them ahead than keep it busy.
pub(crate) type Worker<'a> =
    dyn FnMut(&mut dyn Iterator<Item = TaskId>, &mut Done) -> Result<(), Mishap> + 'a;

/// The batches of the CPU's schedule must be single units, since engines share the queue.
pub(crate) trait GpuWorkload: Sync {
    /// How many tasks a prepared unit has.
    fn task_count(&self, unit: UnitId) -> usize;

    /// Gets `gpu` ready, tests it against `backend`, and lends it to `work`.
    fn employ(
        &self,
        gpu: &Gpu,
        backend: Backend,
        stop: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap>;
}

/// Refuses work that has no shaders.
pub(crate) fn on_gpu(workload: &dyn Workload) -> Result<&dyn GpuWorkload, Error> {
    let problem = "a GPU counts only all solutions of an open board; count these without one";
    workload.on_gpu().ok_or_else(|| Error::Unsupported(problem.into()))
}

impl Mishap {
    /// For work that cannot go on without the device.
    pub fn fatal(self, gpu: &Gpu) -> Error {
        match self {
            Mishap::Stopped => Error::Cancelled,
            Mishap::Lost(reason) => Error::Fault(format!("{gpu} dropped out ({reason})")),
            Mishap::Wrong(deed) => Error::Fault(format!("{gpu} {deed}")),
        }
    }
}

impl From<Stopped> for Mishap {
    fn from(_: Stopped) -> Self {
        Mishap::Stopped
    }
}

#[cfg(feature = "gpu")]
impl From<crate::gpu::Lost> for Mishap {
    fn from(crate::gpu::Lost(reason): crate::gpu::Lost) -> Self {
        Mishap::Lost(reason)
    }
}
