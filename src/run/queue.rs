//! The units that a run has yet to hand out, and those whose results it awaits.
//!
//! Once none is waiting, an engine takes over the units that others still hold, and the first result
//! counts. So neither a slow engine nor one that has dropped out can hold back a unit.

use std::collections::{BTreeSet, HashSet};
use std::iter::Fuse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::plan::UnitId;

pub(super) struct Queue<'a>(Mutex<State<'a>>);

struct State<'a> {
    waiting: Fuse<Box<dyn Iterator<Item = UnitId> + Send + 'a>>,
    ran_dry: bool,
    awaited: BTreeSet<UnitId>,
    /// Each engine's units whose results it has yet to give, awaited or not.
    held: HashSet<(usize, UnitId)>,
}

impl<'a> Queue<'a> {
    /// `units` is advanced only when an engine asks, so it may decide as it goes when to end.
    pub fn new(units: impl Iterator<Item = UnitId> + Send + 'a) -> Self {
        let waiting: Box<dyn Iterator<Item = UnitId> + Send> = Box::new(units);
        let (awaited, held) = Default::default();
        Queue(Mutex::new(State { waiting: waiting.fuse(), ran_dry: false, awaited, held }))
    }

    /// The next units for an engine. It gets none twice, and no more once it has got none.
    pub fn take(&self, engine: usize, most: usize) -> Vec<UnitId> {
        let State { waiting, ran_dry, awaited, held } = &mut *self.state();
        let mut units: Vec<_> = waiting.take(most).collect();
        *ran_dry |= units.len() < most;
        if units.is_empty() {
            units
                .extend(awaited.iter().filter(|&&unit| !held.contains(&(engine, unit))).take(most));
        }
        awaited.extend(&units);
        held.extend(units.iter().map(|&unit| (engine, unit)));
        units
    }

    /// Accepts an engine's result for a unit, once. Returns whether it is the unit's first.
    pub fn settle(&self, engine: usize, unit: UnitId) -> Result<bool, Error> {
        let mut state = self.state();
        if !state.held.remove(&(engine, unit)) {
            return Err(Error::Fault(format!("unit {unit} came in twice, or unasked")));
        }
        Ok(state.awaited.remove(&unit))
    }

    /// Whether every unit is known to have come in.
    pub fn is_settled(&self) -> bool {
        let state = self.state();
        state.ran_dry && state.awaited.is_empty()
    }

    /// A unit whose result has not come in.
    pub fn missing(&self) -> Option<UnitId> {
        let mut state = self.state();
        state.awaited.first().copied().or_else(|| state.waiting.next())
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
