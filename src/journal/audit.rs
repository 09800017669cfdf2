//! Which records an audit checks, and what it finds.

use fastrand::Rng;

use super::{JournalError, Place, Records};
use crate::plan::UnitId;
use crate::{Error, Simd};

/// Which recorded units to audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// This many at random, or all if there are no more.
    Sample(usize),
    /// The unit of this number.
    Unit(usize),
    /// Every one.
    All,
}

/// What an audit checked, and what it found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// How many units were computed again.
    pub recomputed: usize,
    /// Their share of the whole count's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The instruction sets that computed them again.
    pub simd: Vec<Simd>,
    /// How many of them ran on the instruction set that had made them, for want of another.
    pub on_same_simd: usize,
    /// The records that were not confirmed, by unit.
    pub differences: Vec<Difference>,
    /// How many units had a random piece checked against a plain search.
    pub spot_checks: usize,
    /// The units whose piece the plain search counted differently.
    pub failed_spot_checks: Vec<usize>,
}

/// A record whose unit has another value when it is computed again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The unit's number.
    pub unit: usize,
    /// Where its record is.
    pub place: Place,
    /// The value in the record.
    pub recorded: u128,
    /// The value that the audit found.
    pub recomputed: u128,
}

impl Audit {
    /// Whether nothing differed.
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.failed_spot_checks.is_empty()
    }
}

impl Records {
    /// The units to audit, ascending: at least one.
    pub(crate) fn select(&self, selection: Selection, rng: &mut Rng) -> Result<Vec<UnitId>, Error> {
        let recorded = self.entries.keys().copied();
        let mut units = match selection {
            Selection::Sample(size) => rng.choose_multiple(recorded, size.min(self.recorded())),
            Selection::Unit(unit) if self.entries.contains_key(&UnitId(unit)) => vec![UnitId(unit)],
            Selection::Unit(unit) => return Err(JournalError::NotRecorded(unit).into()),
            Selection::All => recorded.collect(),
        };
        units.sort_unstable();
        if units.is_empty() { Err(JournalError::Empty.into()) } else { Ok(units) }
    }

    /// How a recorded unit differs from its `recomputed` value, if it does.
    pub(crate) fn compare(&self, unit: UnitId, recomputed: u128) -> Option<Difference> {
        let entry = &self.entries[&unit];
        let (unit, recorded) = (unit.0, entry.record.value);
        let difference = || Difference { unit, place: self.place(entry), recorded, recomputed };
        (recorded != recomputed).then(difference)
    }
}
