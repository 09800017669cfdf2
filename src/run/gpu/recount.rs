//! The CPU's recount of a random share of a device's tasks, on one thread of its own.
//!
//! Finished units queue behind the recounts. So none comes in before the first recount has agreed,
//! and none that finished with or after a task that differs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::{GpuEngine, Mishap, TaskId};
use crate::Error;
use crate::run::engine::{Desk, Finished, Report};

/// The share that is recounted, as far as the thread keeps up.
const SHARE: f64 = 0.01;

enum Item {
    Recount(Vec<(TaskId, u128)>),
    Unit(Finished<u128>),
}

/// The device's side, which never waits.
pub struct Sampler {
    items: Sender<Item>,
    busy: Arc<AtomicBool>,
    /// Whether a value above 0 has been drawn. Until then, a device that finds nothing would pass.
    has_sampled: bool,
}

pub struct Examiner {
    items: Receiver<Item>,
    busy: Arc<AtomicBool>,
}

pub fn pair() -> (Sampler, Examiner) {
    let ((sender, items), busy) = (channel(), Arc::default());
    (
        Sampler { items: sender, busy: Arc::clone(&busy), has_sampled: false },
        Examiner { items, busy },
    )
}

impl Sampler {
    pub fn offer(&mut self, values: &[(TaskId, u128)]) {
        let due = (SHARE * values.len() as f64 + fastrand::f64()) as usize;
        let mut drawn = fastrand::choose_multiple(values.iter().copied(), due);
        if !self.has_sampled {
            drawn.extend(values.iter().max_by_key(|(_, value)| value));
        }
        if !drawn.is_empty() && !self.busy.swap(true, Ordering::Relaxed) {
            self.has_sampled |= drawn.iter().any(|&(_, value)| value > 0);
            self.send(Item::Recount(drawn));
        }
    }

    pub fn pass_on(&self, finished: Finished<u128>) {
        self.send(Item::Unit(finished));
    }

    /// An examiner that has gone has ended the run.
    fn send(&self, item: Item) {
        let _ = self.items.send(item);
    }
}

impl Examiner {
    /// Ends after the sampler is dropped, or at the first difference.
    pub fn work(self, engine: &GpuEngine, desk: &Desk<u128>) -> Result<(), Error> {
        while let Ok(item) = self.items.recv() {
            let recount = |TaskId { unit, index, .. }| {
                Ok(engine.workload.batch(&[unit], engine.backend).run(index, desk.stop)?)
            };
            match item {
                Item::Unit(finished) => desk.report(Report::Finished(finished)),
                Item::Recount(tasks) => {
                    if let Some(deed) = self.difference(&tasks, recount)? {
                        desk.report(Report::Mishap(engine.gpu, Mishap::Wrong(deed)));
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// What the device did wrong in some tasks, if anything.
    fn difference(
        &self,
        tasks: &[(TaskId, u128)],
        recount: impl Fn(TaskId) -> Result<u128, Error>,
    ) -> Result<Option<String>, Error> {
        for &(task, value) in tasks {
            let (unit, expected) = (task.unit, recount(task)?);
            if value != expected {
                return Ok(Some(format!(
                    "counted {value} in a piece of unit {unit}, where the CPU counts {expected}"
                )));
            }
        }
        self.busy.store(false, Ordering::Relaxed);
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::UnitId;

    #[test]
    fn each_round_has_its_share_recounted_so_a_late_fault_is_found() {
        let (mut sampler, examiner) = pair();
        let mut round = |value| {
            let tasks = (0..1000).map(|index| (TaskId::new(UnitId(7), index), value));
            sampler.offer(&tasks.collect::<Vec<_>>());
            let Ok(Item::Recount(tasks)) = examiner.items.try_recv() else {
                panic!("none is drawn")
            };
            (tasks.len(), examiner.difference(&tasks, |_| Ok(5)).unwrap().is_some())
        };
        assert_eq!(
            [5, 5, 5, 6].map(&mut round),
            [(11, false), (10, false), (10, false), (10, true)]
        );
    }
}
