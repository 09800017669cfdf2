//! The signal that ends work early.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

/// Kernels look at it many times a second. Only whoever set it knows why.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

/// The work was abandoned, so it has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// The result of work that a [`Stop`] can end.
pub(crate) type Work<T> = Result<T, Stopped>;

impl Stop {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn check(&self) -> Work<()> {
        if self.0.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Error::Cancelled
    }
}
