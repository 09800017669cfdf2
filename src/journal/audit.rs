//! Which records an audit checks, what it finds, and what a referee is told of the records.

use std::time::Duration;

use fastrand::Rng;

use super::{Engine, JournalError, Place, Records};
use crate::plan::UnitId;
use crate::{Error, Gpus, Simd};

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
    /// The GPUs that did.
    pub gpus: Gpus,
    /// How many of them ran on the instruction set or the model of GPU that had made them, for want of
    /// another.
    pub on_same_simd: usize,
    /// The records that were not confirmed, by unit.
    pub differences: Vec<Difference>,
    /// How many random pieces of the units were checked against a plain search.
    pub spot_checks: usize,
    /// The units whose piece the plain search counted differently.
    pub failed_spot_checks: Vec<usize>,
    /// How many random pairs of black's rows and black's columns had their weights checked.
    pub pairs: usize,
    /// Those that the units do not count exactly once with their images. Bit i stands for line i.
    pub miscounted_pairs: Vec<[u32; 2]>,
    /// The units that were in doubt before this audit.
    pub earlier_doubts: Vec<usize>,
    /// Why a finding could be written neither into its journal nor beside it. A later reader of that
    /// journal will not know of it.
    pub unkept: Vec<String>,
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

/// A recorded unit, and what made it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recorded<'a> {
    /// The unit's number.
    pub unit: usize,
    /// Its value.
    pub value: u128,
    /// The queens on black squares, if the method splits the board by colour.
    pub class: Option<usize>,
    /// The core time that it took, or the GPU's time.
    pub core_time: Duration,
    /// The program's version, and the instruction set or the GPU, unless damage has taken the sitting's line.
    pub maker: Option<[&'a str; 2]>,
}

impl Audit {
    /// Whether nothing differed, and nothing was in doubt.
    pub fn passed(&self) -> bool {
        self.differences.is_empty()
            && self.earlier_doubts.is_empty()
            && self.failed_spot_checks.is_empty()
            && self.miscounted_pairs.is_empty()
    }
}

impl Records {
    /// The version of the method's plan.
    pub fn plan(&self) -> u32 {
        self.header.version
    }

    /// Every recorded unit, ascending.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if this version does not know the journals' units.
    pub fn list(&self) -> Result<impl Iterator<Item = Recorded<'_>>, Error> {
        let plan = self.parts()?.plan;
        Ok(self.entries.iter().map(move |(&unit, entry)| {
            let sitting = entry.sitting.map(|number| &self.sittings[number]);
            Recorded {
                unit: unit.0,
                value: entry.record.value,
                class: plan.class(unit),
                core_time: entry.record.time,
                maker: sitting.zip(self.engine(entry)).map(|(sitting, engine)| {
                    let (Engine::Simd(name) | Engine::Gpu(_, name)) = engine;
                    [&*sitting.program, name]
                }),
            }
        }))
    }

    /// What a unit counts, as lines of text from which another program can count it again.
    /// `docs/long-runs.md` defines them.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if there is no such unit, or this version does not know the journals' units.
    pub fn definition(&self, unit: usize) -> Result<String, Error> {
        if unit >= self.units() {
            return Err(JournalError::NotRecorded(unit).into());
        }
        Ok(self.parts()?.checks.definition(UnitId(unit)))
    }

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

    /// How a recorded unit differs from its `recomputed` value, if it does. A record that has
    /// proved false no longer counts.
    pub(crate) fn compare(&self, unit: UnitId, recomputed: u128) -> Option<Difference> {
        let mut standing = self.claims(unit).take(if self.is_done(unit) { 1 } else { usize::MAX });
        let claim = standing.find(|claim| claim.record.value != recomputed)?;
        let (place, recorded) = (self.place(claim), claim.record.value);
        Some(Difference { unit: unit.0, place, recorded, recomputed })
    }
}
