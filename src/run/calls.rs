//! The engine for probes, spot checks and the tasks of a score, each of which is one call on one thread.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Deadline;
use super::engine::{Desk, Engine, Finished, Report, run};
use super::queue::Queue;
use crate::Error;
use crate::plan::UnitId;
use crate::stop::{Stop, Work};

pub(super) struct Calls<F> {
    pub threads: usize,
    pub call: F,
}

impl<T: Send, F: Fn(UnitId, &Stop) -> Work<T> + Sync> Engine<T> for Calls<F> {
    fn threads(&self) -> usize {
        self.threads
    }

    fn work(&self, desk: &Desk<T>) -> Result<(), Error> {
        let units = std::iter::from_fn(|| desk.take(1).pop());
        let call = |unit| {
            desk.attempt(|| {
                desk.stop.check()?;
                let (began, value) = (Instant::now(), (self.call)(unit, desk.stop)?);
                let time = began.elapsed();
                desk.report(Report::Finished(Finished { unit, value, time, gpu: None }));
                Ok(())
            })
        };
        units.par_bridge().try_for_each(call);
        Ok(())
    }
}

/// What `call` gives for each of `units`, in the order of their numbers.
pub(crate) fn call_each<T: Send>(
    units: impl Iterator<Item = UnitId> + Send,
    threads: usize,
    cancel: Option<&AtomicBool>,
    call: impl Fn(UnitId, &Stop) -> Work<T> + Sync,
) -> Result<Vec<Finished<T>>, Error> {
    call_until(Deadline::NEVER, units, threads, cancel, call)
}

/// The same for the calls that end before `deadline`.
pub(crate) fn call_until<T: Send>(
    deadline: Deadline,
    units: impl Iterator<Item = UnitId> + Send,
    threads: usize,
    cancel: Option<&AtomicBool>,
    call: impl Fn(UnitId, &Stop) -> Work<T> + Sync,
) -> Result<Vec<Finished<T>>, Error> {
    let mut results = Vec::new();
    let outcome = run(&[Calls { threads, call }], Queue::new(units), cancel, |report| {
        if let Report::Finished(finished) = report {
            results.push(finished);
        }
        deadline.check()
    });
    deadline.excuse(outcome, cancel)?;
    results.sort_by_key(|finished| finished.unit);
    Ok(results)
}
