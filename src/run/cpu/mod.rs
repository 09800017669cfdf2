//! The engine that runs a workload's tasks on rayon's threads.

mod handout;
mod lender;
mod tally;
mod workload;

use std::mem::{replace, take};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use cpu_time::ThreadTime;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Resources;
use super::engine::{Desk, Engine, Report};
use crate::Error;
use crate::plan::UnitId;
use crate::simd::Backend;
use handout::{Handout, Turn};
pub(crate) use lender::Lender;
pub(super) use tally::Tally;
pub(crate) use workload::{Batch, Schedule, Task, Workload, whole_units};

/// A thread reports its progress once its unreported tasks took this long, or were expected to. Waking the
/// observer for every task would add a few percent to a small board's time.
const WORTH_A_REPORT: Duration = Duration::from_millis(10);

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
            let tasks = schedule.cut(units).map(|units| workload.width(units, backend));
            schedule.threads = tasks.sum::<usize>().clamp(1, allowed);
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
        let run = |shift: &mut Shift, (live, index): Turn| {
            desk.stop.check()?;
            let (task, value) = (live.tasks[index], live.batch.run(index, desk.stop)?);
            let lap = shift.lap();
            let (time, finished) = tally().add_task(task, value, lap)?;
            shift.advance(task.cost, time).into_iter().for_each(|report| desk.report(report));
            finished.into_iter().for_each(|finished| desk.report(Report::Finished(finished)));
            Ok(())
        };
        let turns = Handout::new(self, desk.queue, desk.engine, |tasks| tally().expect(tasks));
        turns
            .par_bridge()
            .try_for_each_init(Shift::new, |shift, turn| desk.attempt(|| run(shift, turn)));
        Ok(())
    }
}

/// One thread's tasks, one after another.
struct Shift {
    /// Reading this clock is a system call, so one task's end is the next one's start.
    began: ThreadTime,
    /// Of the tasks that are not yet reported.
    cost: f64,
    time: Duration,
}

impl Shift {
    fn new() -> Self {
        Shift { began: ThreadTime::now(), cost: 0.0, time: Duration::ZERO }
    }

    /// The thread's CPU time since its previous task ended.
    fn lap(&mut self) -> Duration {
        let began = replace(&mut self.began, ThreadTime::now());
        self.began.duration_since(began)
    }

    fn advance(&mut self, cost: f64, time: Duration) -> Option<Report<u128>> {
        self.cost += cost;
        self.time += time;
        (self.time >= WORTH_A_REPORT || self.cost >= WORTH_A_REPORT.as_secs_f64())
            .then(|| Report::Advanced { cost: take(&mut self.cost), time: take(&mut self.time) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_tasks_are_reported_together_and_a_dear_or_slow_one_at_once() {
        let mut shift = Shift::new();
        let reports = [(0.0, 6), (0.001, 6), (0.001, 1), (5.0, 0), (0.0, 10)].map(
            |(cost, millis)| match shift.advance(cost, Duration::from_millis(millis)) {
                Some(Report::Advanced { cost, time }) => Some((cost, time.as_millis())),
                _ => None,
            },
        );
        assert_eq!(
            reports,
            [None, Some((0.001, 12)), None, Some((0.001 + 5.0, 1)), Some((0.0, 10))]
        );
    }
}
