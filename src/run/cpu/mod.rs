//! The engine that runs a workload's jobs as rayon tasks.

mod jobs;
mod lender;
mod tally;
mod workload;

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use rayon::iter::{Either, ParallelBridge, ParallelIterator};

use super::Resources;
use super::engine::{Desk, Engine, Report};
use super::resources::usable_cores;
use crate::Error;
use crate::plan::UnitId;
use crate::simd::Backend;
use jobs::{Job, Jobs, Step};
pub(crate) use lender::Lender;
pub(super) use tally::Tally;
pub(crate) use workload::{Batch, Schedule, Task, Workload, whole_units};

pub(crate) struct CpuEngine<'a> {
    workload: &'a dyn Workload,
    pub backend: Backend,
    /// Its threads are those that the run really uses.
    pub schedule: Schedule,
    /// Whether there are tasks for fewer threads than the resources allow.
    pub short_of_work: bool,
}

impl<'a> CpuEngine<'a> {
    /// `units` must be in the workload's order. Fails if they cannot be run in the memory given.
    pub fn new(
        workload: &'a dyn Workload,
        units: &[UnitId],
        resources: Resources,
        backend: Backend,
    ) -> Result<Self, Error> {
        let mut schedule = workload.schedule(units, resources)?;
        let allowed = schedule.threads;
        if units.len() < schedule.threads {
            // Pioneers are slow to open, so this stops once each thread has a task.
            let mut tasks = 0;
            for units in schedule.cut(units) {
                tasks += workload.open(units, backend).tasks().len();
                if tasks >= allowed {
                    break;
                }
            }
            schedule.threads = tasks.clamp(1, allowed);
        }
        // Opening cannot be stopped, so pioneers that shared a core would delay a stop.
        if schedule.pioneers.len() > 1 {
            schedule.pioneers.truncate(schedule.threads.min(usable_cores()));
        }
        Ok(CpuEngine { workload, backend, short_of_work: schedule.threads < allowed, schedule })
    }
}

impl Engine<u128> for CpuEngine<'_> {
    fn threads(&self) -> usize {
        self.schedule.threads
    }

    fn work(&self, desk: &Desk<u128>) -> Result<(), Error> {
        let tally = Mutex::new(Tally::default());
        let tally = || tally.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |job: Job| {
            let (began, value) = (Instant::now(), job.run(desk.stop)?);
            let Step::Task(task) = job.step else {
                tally().add_list(began.elapsed());
                return Ok(());
            };
            let task = job.batch.tasks[task];
            let (time, finished) = tally().add_task(task, value, began.elapsed())?;
            desk.report(Report::Advanced { cost: task.cost, time });
            finished.into_iter().for_each(|finished| desk.report(Report::Finished(finished)));
            Ok(())
        };
        let jobs = Jobs::new(self, desk.queue, desk.engine, |tasks| tally().expect(tasks));
        // No job is handed out while `jobs` opens a batch. So threads that would wait for the first
        // pioneer open the next ones.
        let pioneers = self.schedule.pioneers.iter().skip(1);
        let open = |&unit| {
            drop(self.workload.open(&[unit], self.backend));
            Ok(())
        };
        let work = pioneers.map(Either::Left).chain(jobs.map(Either::Right));
        work.par_bridge().try_for_each(|work| desk.attempt(|| work.either(open, run)));
        Ok(())
    }
}
