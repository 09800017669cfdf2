//! The engine that keeps one GPU supplied with tasks, and has the CPU recount some of them.

mod ledger;
mod recount;
mod timing;
mod workload;

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use super::cpu::{Tally, Task, Workload};
use super::engine::{Desk, Engine, Finished, Report};
use crate::plan::{Plan, UnitId};
use crate::simd::Backend;
use crate::{Error, Gpu};
pub(super) use ledger::Ledger;
use recount::{Examiner, Sampler};
pub(crate) use timing::time_on_gpus;
#[cfg(feature = "gpu")]
pub(crate) use workload::Done;
pub(crate) use workload::{GpuWorkload, Mishap, TaskId, Worker, on_gpu};

pub(super) struct GpuEngine<'a> {
    pub gpu: &'static Gpu,
    plan: &'a dyn Plan,
    shaders: &'a dyn GpuWorkload,
    /// For the self-test and the recounts.
    workload: &'a dyn Workload,
    backend: Backend,
}

impl Engine<u128> for GpuEngine<'_> {
    fn work(&self, desk: &Desk<u128>) -> Result<(), Error> {
        let (sampler, examiner) = recount::pair();
        let outcome = thread::scope(|scope| {
            let examine = || desk.attempt(|| Examiner::work(examiner, self, desk));
            let started = thread::Builder::new().spawn_scoped(scope, examine);
            started.map_err(|cause| Error::ThreadStart { threads: 1, cause: cause.to_string() })?;
            Ok::<_, Error>(self.compute(desk, sampler))
        })?;
        // Only now, so that the units that it finished come in first.
        if let Err(mishap) = outcome {
            desk.report(Report::Mishap(self.gpu, mishap));
        }
        Ok(())
    }
}

impl<'a> GpuEngine<'a> {
    pub fn new(
        gpu: &'static Gpu,
        (plan, workload): (&'a dyn Plan, &'a dyn Workload),
        backend: Backend,
    ) -> Result<Self, Error> {
        Ok(GpuEngine { gpu, plan, shaders: on_gpu(workload)?, workload, backend })
    }

    fn compute(&self, desk: &Desk<u128>, mut sampler: Sampler) -> Result<(), Mishap> {
        let (shaders, tally) = (self.shaders, Mutex::new(Tally::default()));
        let tally = || tally.lock().unwrap_or_else(PoisonError::into_inner);
        let task =
            |unit| Task { unit, cost: self.plan.cost(unit) / shaders.task_count(unit) as f64 };
        let begin = |unit: UnitId| {
            let len = shaders.task_count(unit);
            tally().expect(&vec![task(unit); len]);
            (0..len).map(move |index| TaskId::new(unit, index))
        };
        let mut tasks = std::iter::from_fn(|| desk.take(1).pop()).flat_map(begin);

        shaders.employ(self.gpu, self.backend, desk.stop, &mut |worker| {
            let mut last = Instant::now();
            worker(&mut tasks, &mut |values| {
                sampler.offer(values);
                let time = std::mem::replace(&mut last, Instant::now()).elapsed();
                let (share, mut cost) = (time.div_f64(values.len() as f64), 0.0);
                desk.attempt(|| {
                    for &(TaskId { unit, .. }, value) in values {
                        let task = task(unit);
                        cost += task.cost;
                        if let (_, Some(finished)) = tally().add_task(task, value, share)? {
                            sampler.pass_on(Finished { gpu: Some(self.gpu), ..finished });
                        }
                    }
                    Ok(())
                });
                desk.report(Report::Advanced { cost, time });
            })
        })
    }
}
