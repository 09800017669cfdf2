//! The contents of one or more journals of the same count.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::JournalError;
use super::claims::{Claim, Claims};
use super::digests::Subject;
use super::doubt::beside;
use super::header::{Header, contrast_boards};
use super::line::{Check, Mark, Record, Sitting};
use super::reader::{JunkAllowance, Line, Reader};
use crate::methods::Parts;
use crate::plan::{Digest, UnitId};
use crate::{Board, Error, Method};

/// What some journals of one count hold between them. A unit that several record counts once.
#[derive(Clone, Debug)]
pub struct Records {
    pub(crate) header: Header,
    pub(crate) paths: Vec<PathBuf>,
    /// In the order in which they were read.
    pub(crate) sittings: Vec<Sitting>,
    sitting_numbers: HashMap<Sitting, usize>,
    /// For each sitting.
    pub(super) last_words: Vec<LastWord>,
    pub(crate) claims: Claims,
    pub(super) marks: BTreeMap<UnitId, BTreeSet<Mark>>,
    pub(crate) doubts: BTreeSet<UnitId>,
    /// Each with the first line that gives it.
    pub(super) digests: HashMap<Subject, (Digest, Place)>,
    damage: Vec<Place>,
    junk_allowance: JunkAllowance,
}

/// A sitting's last record, even of a unit that another has too, or else its own line.
#[derive(Clone, Copy, Debug)]
pub(super) struct LastWord {
    pub clock: Duration,
    pub file: usize,
}

/// A line of a journal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of {}", self.line, self.path.display())
    }
}

impl Records {
    /// Reads journals without changing or locking them, so their counts may still be running.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if a file is no readable journal, if the files are of different counts,
    /// or if all are empty. Records that disagree are one of the [`doubts`](Records::doubts).
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self::with_files(None, paths)?.ok_or(JournalError::Empty)?)
    }

    /// These records with those of more journals.
    ///
    /// # Errors
    ///
    /// As for [`read`](Records::read).
    pub fn and(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self::with_files(Some(self), paths)?.ok_or(JournalError::Empty)?)
    }

    /// The board that is counted.
    pub fn board(&self) -> &Board {
        &self.header.board
    }

    /// The method whose units are recorded.
    pub fn method(&self) -> Method {
        self.header.method
    }

    /// How many units the whole count has.
    pub fn units(&self) -> usize {
        self.header.units
    }

    /// How many units are recorded, in doubt or not.
    pub fn recorded(&self) -> usize {
        self.claims.units().len()
    }

    /// The lines that failed their checksum. They count for nothing.
    pub fn damage(&self) -> &[Place] {
        &self.damage
    }

    /// The time on the clock of all sittings together, each up to its last record.
    pub fn elapsed(&self) -> Duration {
        let mut clocks = HashMap::new();
        for Claim { record, sitting, .. } in self.claims.all_standing() {
            let clock = clocks.entry(sitting).or_insert(Duration::ZERO);
            *clock = record.clock.max(*clock);
        }
        clocks.into_values().fold(Duration::ZERO, Duration::saturating_add)
    }

    /// The sum of the recorded values.
    pub(crate) fn sum(&self) -> Result<u128, Error> {
        let mut values = self.claims.all_standing().map(|claim| claim.record.value);
        values.try_fold(0, u128::checked_add).ok_or(Error::Overflow)
    }

    pub(crate) fn parts(&self) -> Result<Parts, Error> {
        let parts = self.header.parts(&self.paths[0])?;
        self.check_plan(&*parts.plan).map(|()| parts)
    }

    /// Refuses to go on with another board, method or plan. [`Method::Auto`] and no plan mean its own.
    pub(crate) fn check_asked_for(
        &self,
        board: &Board,
        method: Method,
        plan: Option<u32>,
    ) -> Result<(), Error> {
        let [found, wanted] = if self.board() != board {
            contrast_boards(self.board(), board)
        } else if ![Method::Auto, self.method()].contains(&method) {
            [self.method(), method].map(|method| format!("the method {method}"))
        } else if let Some(plan) = plan.filter(|&plan| plan != self.plan()) {
            [self.plan(), plan].map(|plan| format!("plan {plan}"))
        } else {
            return Ok(());
        };
        Err(JournalError::OtherCount { path: self.paths[0].clone(), found, wanted }.into())
    }

    pub(super) fn place(&self, claim: Claim) -> Place {
        Place { path: self.paths[claim.file].clone(), line: claim.line }
    }

    /// Those of a journal that has only its header.
    pub(super) fn new(header: Header, path: &Path) -> Self {
        Records {
            header,
            paths: vec![path.into()],
            sittings: Vec::new(),
            sitting_numbers: HashMap::new(),
            last_words: Vec::new(),
            claims: Claims::default(),
            marks: BTreeMap::new(),
            doubts: BTreeSet::new(),
            digests: HashMap::new(),
            damage: Vec::new(),
            junk_allowance: JunkAllowance::FIRST,
        }
    }

    fn with_files(
        records: Option<Self>,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Option<Self>, Error> {
        paths.into_iter().try_fold(records, |records, path| {
            Self::with_doubts_beside(Self::with_file(records, path.as_ref())?, path.as_ref())
        })
    }

    pub(super) fn with_doubts_beside(
        records: Option<Self>,
        journal: &Path,
    ) -> Result<Option<Self>, Error> {
        let path = beside(journal);
        if path.is_file() { Self::with_file(records, &path) } else { Ok(records) }
    }

    fn with_file(records: Option<Self>, path: &Path) -> Result<Option<Self>, Error> {
        let file = File::open(path);
        let file = file.map_err(|cause| JournalError::Open { path: path.into(), cause })?;
        Self::with(records, &mut Reader::new(file, path))
    }

    /// `records` with one more file's. It is `None` until a file has a header.
    pub(super) fn with(
        records: Option<Self>,
        file: &mut Reader<File>,
    ) -> Result<Option<Self>, Error> {
        let Some(header) = file.header()? else { return Ok(records) };
        let path = file.path;
        let mut records = match records {
            None => Records::new(header.clone(), path),
            Some(mut records) => {
                records.check_same_count(&header, path)?;
                records.paths.push(path.into());
                records
            }
        };

        let (mut sitting, mut junk_allowance) = (None, records.junk_allowance);
        let is_known = |unit: UnitId| unit.0 < header.units;
        file.for_each_line(&header, &mut junk_allowance, |line, content| {
            let place = || Place { path: path.into(), line };
            let text = if let Line::Intact(text) = content { text } else { "" };
            if let Some(record) = Record::parse(text).filter(|record| is_known(record.unit)) {
                if let Some(part) = record.part {
                    records.note_digest(Some(part.number), part.digest, place)?;
                }
                records.insert(Claim { record, sitting, file: records.paths.len() - 1, line });
            } else if let Some(mark) = Mark::parse(text).filter(|mark| is_known(mark.unit)) {
                let known = |check: Check| {
                    if is_known(check.unit) { check } else { Check { unit: mark.unit, ..check } }
                };
                records.mark(Mark { check: mark.check.map(known), ..mark });
            } else if let Some(next) = Sitting::parse(text) {
                next.digest.map_or(Ok(()), |digest| records.note_digest(None, digest, place))?;
                sitting = Some(records.number_of(next));
            } else {
                // Whatever else stood here may have begun another sitting.
                sitting = sitting.filter(|_| matches!(content, Line::Damaged { was_record: true }));
                if !matches!(content, Line::Header) {
                    records.damage.push(place());
                }
            }
            Ok::<_, Error>(())
        })?;
        Ok(Some(Records { junk_allowance, ..records }))
    }

    /// Adds a record that has no line yet.
    pub(super) fn add(&mut self, record: Record, sitting: usize) {
        self.insert(Claim { record, sitting: Some(sitting), file: 0, line: 0 });
    }

    fn insert(&mut self, claim: Claim) {
        let Claim { record: Record { unit, clock, .. }, sitting, file, .. } = claim;
        if let Some(number) = sitting.filter(|&number| self.last_words[number].clock < clock) {
            self.last_words[number] = LastWord { clock, file };
        }
        if self.claims.insert(claim) {
            self.judge(unit);
        }
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        self.marks.entry(mark.unit).or_default().insert(mark);
        self.judge(mark.unit);
    }

    /// Whether these hold a copy of a claim of `other`. One of unknown origin adds nothing to any
    /// other of its value.
    pub(super) fn has_copy(&self, other: &Records, claim: Claim) -> bool {
        let sitting = claim.sitting.map(|number| self.find_sitting(&other.sittings[number]));
        let is_copy = |own: Claim| {
            let is_known = |number: Option<usize>| number.is_some() && number == own.sitting;
            let same_origin = |number| is_known(number) && own.record.gpu == claim.record.gpu;
            own.record.value == claim.record.value && sitting.is_none_or(same_origin)
        };
        self.claims.of(claim.record.unit).any(is_copy)
    }

    pub(crate) fn check_same_count(&self, header: &Header, path: &Path) -> Result<(), Error> {
        if self.header == *header {
            return Ok(());
        }
        let paths = [self.paths[0].clone(), path.into()];
        Err(JournalError::Mixed { paths, counts: self.header.contrast(header) }.into())
    }

    /// A sitting that was copied into several files keeps one number, so its time counts once.
    pub(super) fn number_of(&mut self, sitting: Sitting) -> usize {
        *self.sitting_numbers.entry(sitting).or_insert_with_key(|sitting| {
            self.sittings.push(sitting.clone());
            self.last_words.push(LastWord { clock: Duration::ZERO, file: self.paths.len() - 1 });
            self.sittings.len() - 1
        })
    }

    /// The number of a sitting that other records name.
    pub(super) fn find_sitting(&self, sitting: &Sitting) -> Option<usize> {
        self.sitting_numbers.get(sitting).copied()
    }

    /// Says that all sittings so far were on this machine.
    pub(super) fn name_this_machine(&mut self) {
        self.sittings = self.sittings.drain(..).map(Sitting::on_this_machine).collect();
        self.sitting_numbers = self.sittings.iter().cloned().zip(0..).collect();
    }
}
