//! Makes a count's plan, and lets the caller cancel meanwhile.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use crate::journal::{Header, Records};
use crate::methods::Parts;
use crate::{Counter, Error};

/// How often the cancel flag is read.
const TICK: Duration = Duration::from_millis(100);

/// Up to this size every plan is made well within a tick, and a thread would only add to the time.
const QUICK_PLANS_UP_TO: usize = 20;

impl Counter<'_> {
    /// The plan of `records`, or that of a new count by a fast method.
    pub(super) fn planned(&self, records: Option<&Records>) -> Result<(Header, Parts), Error> {
        if let Some(records) = records {
            records.check_asked_for(&self.board, self.method, self.plan)?;
            let (header, path) = (records.header.clone(), records.paths[0].clone());
            let parts = self.unless_cancelled(move || header.parts(&path))?;
            return records.check_plan(&*parts.plan).map(|()| (records.header.clone(), parts));
        }
        let (board, method, version) = (self.board.clone(), self.resolved_method()?, self.plan);
        self.unless_cancelled(move || {
            let version = version.unwrap_or_else(|| method.plan_for(&board));
            let parts = method.parts(&board, version)?;
            Ok((Header { board, method, version, units: parts.plan.units() }, parts))
        })
    }

    /// The largest plans take a second or so, and their frozen code looks at no flag. So they are
    /// made on a thread of their own, which a cancelled caller leaves to end by itself.
    pub(super) fn unless_cancelled<T: Send + 'static>(
        &self,
        plan: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let may_be_slow = self.board.size() > QUICK_PLANS_UP_TO;
        let Some(cancel) = self.cancel.as_ref().filter(|_| may_be_slow) else { return plan() };
        let (sender, receiver) = channel();
        let started = thread::Builder::new().spawn(move || drop(sender.send(plan())));
        started.map_err(|cause| Error::ThreadStart { threads: 1, cause: cause.to_string() })?;
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(planned) => return planned,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Fault("the planning panicked".into()));
                }
                Err(_) if cancel.load(Ordering::Relaxed) => return Err(Error::Cancelled),
                Err(_) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Board;

    #[test]
    fn a_cancelled_caller_does_not_wait_for_the_plan() {
        let counter = Counter::new(Board::new(30).unwrap()).cancel_on(Arc::new(true.into()));
        let (_held_until_the_end, endless) = channel::<()>();
        let planned = counter.unless_cancelled(move || Ok(endless.recv()));
        assert!(matches!(planned, Err(Error::Cancelled)));
    }
}
