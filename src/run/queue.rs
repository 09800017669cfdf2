//! The units that a run has yet to hand out, and those whose results it awaits.

use std::collections::HashSet;
use std::iter::Fuse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::plan::UnitId;

pub(super) struct Queue<'a>(Mutex<State<'a>>);

struct State<'a> {
    waiting: Fuse<Box<dyn Iterator<Item = UnitId> + Send + 'a>>,
    awaited: HashSet<UnitId>,
}

impl<'a> Queue<'a> {
    /// `units` is advanced only when an engine asks, so it may decide as it goes when to end.
    pub fn new(units: impl Iterator<Item = UnitId> + Send + 'a) -> Self {
        let waiting: Box<dyn Iterator<Item = UnitId> + Send> = Box::new(units);
        Queue(Mutex::new(State { waiting: waiting.fuse(), awaited: HashSet::new() }))
    }

    /// The next units, or all that are left.
    pub fn take(&self, most: usize) -> Vec<UnitId> {
        let mut state = self.state();
        let units: Vec<_> = state.waiting.by_ref().take(most).collect();
        state.awaited.extend(&units);
        units
    }

    /// Accepts a unit's result, once.
    pub fn settle(&self, unit: UnitId) -> Result<(), Error> {
        let awaited = self.state().awaited.remove(&unit);
        awaited
            .then_some(())
            .ok_or_else(|| Error::Fault(format!("unit {unit} came in twice, or unasked")))
    }

    /// A unit whose result has not come in.
    pub fn missing(&self) -> Option<UnitId> {
        let mut state = self.state();
        state.awaited.iter().min().copied().or_else(|| state.waiting.next())
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
