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
    Recount(TaskId, u128),
    Unit(Finished<u128>),
}

/// The device's side, which never waits.
pub struct Sampler {
    items: Sender<Item>,
    busy: Arc<AtomicBool>,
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
        let is_due = !self.has_sampled || fastrand::f64() < SHARE * values.len() as f64;
        if let Some(&(task, value)) = fastrand::choice(values)
            && is_due
            && !self.busy.swap(true, Ordering::Relaxed)
        {
            self.has_sampled = true;
            self.send(Item::Recount(task, value));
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
        for item in self.items {
            match item {
                Item::Unit(finished) => desk.report(Report::Finished(finished)),
                Item::Recount(TaskId { unit, index }, value) => {
                    let batch = engine.workload.open(&[unit], engine.backend);
                    let expected = batch.run(index, desk.stop)?;
                    if value != expected {
                        let deed = format!(
                            "counted {value} in a piece of unit {unit}, where the CPU counts {expected}"
                        );
                        desk.report(Report::Mishap(engine.gpu, Mishap::Wrong(deed)));
                        break;
                    }
                    self.busy.store(false, Ordering::Relaxed);
                }
            }
        }
        Ok(())
    }
}
