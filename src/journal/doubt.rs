//! Which value of a unit stands, and when none does.
//!
//! Each record is a *claim*: this unit had this value, on this engine. A unit is *in doubt* if its
//! claims differ or it has a mark, until one value has two *witnesses*, and more than any other. A
//! witness is an instruction set or a GPU, since one that errs may well err in the same way on any machine. A
//! marked value must also have been computed once more since it was marked.
//!
//! None of this depends on the order in which lines and files are read.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use super::confirmation::has_two;
use super::line::{Check, Mark};
use super::{Claim, JournalError, Place, Record, Records};
use crate::plan::UnitId;
use crate::{Error, Simd};

const BESIDE: &str = "doubts";

/// A unit that has no value to trust. A count on its journal computes it again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// The unit's number.
    pub unit: usize,
    /// Each value that is recorded for it, with a place that gives it.
    pub values: Vec<(u128, Place)>,
    /// Whether its records are in several journals, so that a count on one may not see the doubt.
    pub spans_journals: bool,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values.iter().map(|(value, place)| format!("{value} in {place}"));
        let (unit, text) = (self.unit, Vec::from_iter(values).join(", but "));
        match self.values.len() {
            0 => write!(f, "unit {unit} is marked, and has no record"),
            1 => write!(f, "unit {unit} is {text}, but a check has failed"),
            _ => write!(f, "unit {unit} is {text}"),
        }
    }
}

/// What made a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Engine<'a> {
    Simd(&'a str),
    /// Its number and its name.
    Gpu(usize, &'a str),
}

/// The journal `NAME.doubts`, which takes what an audit cannot write to the journal `NAME`. Whoever
/// reads the one reads the other.
pub(super) fn beside(journal: &Path) -> PathBuf {
    let target = journal.is_symlink().then(|| fs::canonicalize(journal).ok()).flatten();
    target.as_deref().unwrap_or(journal).with_added_extension(BESIDE)
}

impl Records {
    /// The units in doubt, ascending. While there is one, the records have no total.
    pub fn doubts(&self) -> impl ExactSizeIterator<Item = Doubt> {
        self.doubts.iter().map(|&unit| self.doubt(unit))
    }

    /// Whether a unit was in doubt, and is no longer.
    pub fn has_settled(&self, unit: usize) -> bool {
        self.is_done(UnitId(unit)) && self.is_contested(UnitId(unit))
    }

    /// Whether a unit has a value that stands.
    pub(crate) fn is_done(&self, unit: UnitId) -> bool {
        self.claims.has(unit) && !self.doubts.contains(&unit)
    }

    /// The marks of the reference's checks that have failed on a unit, and have not passed since.
    pub(crate) fn failed_checks(&self, unit: UnitId) -> impl Iterator<Item = &Mark> {
        let is_open = |mark: &&Mark| !self.has_mark(&Mark { cleared: true, ..**mark });
        self.marks_on(unit).filter(|mark| mark.check.is_some()).filter(is_open)
    }

    /// A mark for each record that `engine` has made, in any sitting.
    pub(crate) fn marks_against(&self, engine: Engine) -> Vec<Mark> {
        let own = self.claims.all().filter(|&claim| self.engine(claim) == Some(engine));
        own.map(|claim| self.mark_against(claim)).collect()
    }

    /// The GPUs that made a marked value first, unless the mark is for a fault that all engines share.
    pub(crate) fn caught_gpus(&self) -> HashSet<Engine<'_>> {
        let maker = |mark: &Mark| {
            let claims = self.claims.of(mark.unit).filter(|claim| claim.record.value == mark.value);
            self.engine(claims.min_by_key(|&claim| self.started(claim))?)
        };
        let marks = self.marks.values().flatten().filter(|mark| mark.check.is_none());
        marks.filter_map(maker).filter(|engine| matches!(engine, Engine::Gpu(..))).collect()
    }

    /// An audit marks only the records that it has read. These are the marks of those that a caught GPU, or a
    /// build that the reference refuted, went on to add.
    pub(crate) fn overdue_marks(&self) -> Vec<Mark> {
        let standing = self.doubts.iter().flat_map(|&unit| self.failed_checks(unit));
        let of_method =
            standing.filter_map(|mark| mark.check.filter(|check| check.unit != mark.unit));
        let (caught, check) = (self.caught_gpus(), of_method.max_by_key(|check| check.failed));
        let overdue = |claim: Claim| {
            let mut marks = self.marks_on(claim.record.unit);
            let is_overdue = match check {
                Some(Check { failed, .. }) if self.started(claim) <= Some(failed) => {
                    marks.all(|mark| mark.check != check)
                }
                _ => {
                    marks.next().is_none()
                        && self.engine(claim).is_some_and(|gpu| caught.contains(&gpu))
                }
            };
            let check = check.filter(|check| self.started(claim) <= Some(check.failed));
            is_overdue.then(|| Mark { check, ..self.mark_against(claim) })
        };
        self.claims.all().filter_map(overdue).collect()
    }

    fn started(&self, claim: Claim) -> Option<u128> {
        claim.sitting.map(|number| self.sittings[number].started)
    }

    pub(super) fn mark_against(&self, claim: Claim) -> Mark {
        let Record { unit, value, .. } = claim.record;
        Mark { unit, value, records: self.origins(unit, value).len(), check: None, cleared: false }
    }

    /// `None` if damage has taken the sitting's line.
    pub(crate) fn engine(&self, claim: Claim) -> Option<Engine<'_>> {
        let sitting = &self.sittings[claim.sitting?];
        let Some(own) = claim.record.gpu else { return Some(Engine::Simd(&sitting.simd)) };
        let named = sitting.gpus.iter().find(|(number, _)| *number == own);
        named.map(|(_, name)| Engine::Gpu(own, name))
    }

    /// The error of a count that has tried every engine on a unit in doubt.
    pub(crate) fn unsettled(&self, unit: UnitId) -> Error {
        let doubt = self.doubt(unit);
        let [(first, here), (second, there), ..] = &doubt.values[..] else {
            return Error::Fault(format!("{doubt}, and this machine has no second witness"));
        };
        let (places, values) = (Box::new([here.clone(), there.clone()]), [*first, *second]);
        JournalError::Conflict { unit: unit.0, places, values }.into()
    }

    /// Decides afresh, after a unit has gained a second claim or a mark.
    pub(super) fn judge(&mut self, unit: UnitId) {
        if !self.is_contested(unit) {
            return;
        }
        let proven = self.proven_value(unit);
        proven.into_iter().for_each(|value| self.claims.promote(unit, value));
        if proven.is_none() || self.failed_checks(unit).next().is_some() {
            self.doubts.insert(unit);
        } else {
            self.doubts.remove(&unit);
        }
    }

    fn proven_value(&self, unit: UnitId) -> Option<u128> {
        // A CPU may have no other instruction set. Then each sitting must serve as a witness.
        let portable = Some(Engine::Simd(Simd::Portable.name()));
        let by_sitting = self.claims.of(unit).all(|claim| self.engine(claim) == portable);
        let witnesses = |value| {
            let origins = self.origins(unit, value).into_iter();
            let witnesses =
                origins.map(|(engine, sitting)| (engine, by_sitting.then_some(sitting)));
            witnesses.collect::<HashSet<_>>().len()
        };
        let values = || self.claims.of(unit).map(|claim| claim.record.value);
        // Witnesses that share a fault of the method count for nothing, until a sound build agrees with them.
        let is_refuted = |value| {
            let records = self.origins(unit, value).len();
            self.marks_on(unit)
                .any(|mark| mark.check.is_some() && mark.value == value && mark.records >= records)
        };
        values().find(|&value| {
            let (own, records) = (witnesses(value), self.origins(unit, value).len());
            own >= 2
                && values()
                    .all(|other| other == value || witnesses(other) < own || is_refuted(other))
                && self.marks_on(unit).all(|mark| mark.value != value || mark.records < records)
        })
    }

    /// The engines and sittings that are known to have given a unit this value.
    fn origins(&self, unit: UnitId, value: u128) -> HashSet<(Engine<'_>, usize)> {
        let claims = self.claims.of(unit).filter(|claim| claim.record.value == value);
        claims.filter_map(|claim| self.engine(claim).zip(claim.sitting)).collect()
    }

    fn is_contested(&self, unit: UnitId) -> bool {
        self.marks_on(unit).next().is_some()
            || has_two(self.claims.of(unit).map(|claim| claim.record.value))
    }

    pub(super) fn has_mark(&self, mark: &Mark) -> bool {
        self.marks_on(mark.unit).any(|own| own == mark)
    }

    fn marks_on(&self, unit: UnitId) -> impl Iterator<Item = &Mark> {
        self.marks.get(&unit).into_iter().flatten()
    }

    fn doubt(&self, unit: UnitId) -> Doubt {
        let mut seen = HashSet::new();
        let firsts = self.claims.of(unit).filter(|claim| seen.insert(claim.record.value));
        let values = firsts.map(|claim| (claim.record.value, self.place(claim))).collect();
        let paths = self.claims.of(unit).map(|claim| self.place(claim).path);
        let journals: HashSet<_> =
            paths.filter(|path| path.extension() != Some(OsStr::new(BESIDE))).collect();
        Doubt { unit: unit.0, values, spans_journals: journals.len() > 1 }
    }
}
