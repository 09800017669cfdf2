//! A time at which a run ends, keeping what it has finished.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::Error;

#[derive(Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Deadline = Deadline(None);

    pub fn after(began: Instant, time: Option<Duration>) -> Self {
        Deadline(time.and_then(|time| began.checked_add(time)))
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// An observer that returns this stops its run in time.
    pub fn check(self) -> Result<(), Error> {
        if self.has_passed() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Takes such a stop for a success, unless the caller has set `cancel` too.
    pub fn excuse(
        self,
        outcome: Result<(), Error>,
        cancel: Option<&AtomicBool>,
    ) -> Result<(), Error> {
        let cancelled = cancel.is_some_and(|flag| flag.load(Ordering::Relaxed));
        match outcome {
            Err(Error::Cancelled) if self.has_passed() && !cancelled => Ok(()),
            other => other,
        }
    }
}
