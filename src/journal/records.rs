//! The contents of one or more journals of the same count.

use std::collections::{BTreeMap, BTreeSet, HashMap, btree_map};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::JournalError;
use super::digests::Subject;
use super::doubt::beside;
use super::header::{Header, contrast_boards};
use super::line::Check;
use super::line::{Mark, Record, Sitting};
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
    /// For each sitting, the clock of its last record, even of a unit that another has too.
    pub(super) last_clocks: Vec<Duration>,
    /// Each unit's first record, or its first of the value that has proved right.
    pub(crate) entries: BTreeMap<UnitId, Entry>,
    /// The rest of its records, copies too.
    pub(super) others: BTreeMap<UnitId, Vec<Entry>>,
    pub(super) marks: BTreeMap<UnitId, BTreeSet<Mark>>,
    pub(crate) doubts: BTreeSet<UnitId>,
    /// Each with the first line that gives it.
    pub(super) digests: HashMap<Subject, (Digest, Place)>,
    damage: Vec<Place>,
    junk_allowance: JunkAllowance,
}

/// A record, and where it comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub record: Record,
    /// `None` if damage may have taken the line of the record's sitting.
    pub sitting: Option<usize>,
    pub file: usize,
    line: usize,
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
        let mut records = None;
        for path in paths {
            let path = path.as_ref();
            records = Self::with_doubts_beside(Self::with_file(records, path)?, path)?;
        }
        Ok(records.ok_or(JournalError::Empty)?)
    }

    /// The board that is counted.
    pub fn board(&self) -> &Board {
        &self.header.board
    }

    /// The method whose units are recorded.
    pub fn method(&self) -> Method {
        self.header.method
    }

    /// Whether a new journal of this board and method would take another plan, and so not merge with
    /// these. One that starts with the first line of one of these takes their plan.
    pub fn has_earlier_plan(&self) -> bool {
        self.plan() != self.method().plan_for(self.board())
    }

    /// How many units the whole count has.
    pub fn units(&self) -> usize {
        self.header.units
    }

    /// How many units are recorded, in doubt or not.
    pub fn recorded(&self) -> usize {
        self.entries.len()
    }

    /// The lines that failed their checksum. They count for nothing.
    pub fn damage(&self) -> &[Place] {
        &self.damage
    }

    /// The time on the clock of all sittings together, each up to its last record.
    pub fn elapsed(&self) -> Duration {
        let mut clocks = HashMap::new();
        for Entry { record, sitting, .. } in self.entries.values() {
            let clock = clocks.entry(sitting).or_insert(Duration::ZERO);
            *clock = record.clock.max(*clock);
        }
        clocks.into_values().fold(Duration::ZERO, Duration::saturating_add)
    }

    /// A unit's records, with the one that stands first.
    pub(crate) fn claims(&self, unit: UnitId) -> impl Iterator<Item = &Entry> {
        self.entries.get(&unit).into_iter().chain(self.others.get(&unit).into_iter().flatten())
    }

    pub(super) fn all_claims(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().chain(self.others.values().flatten())
    }

    /// The sum of the recorded values.
    pub(crate) fn sum(&self) -> Result<u128, Error> {
        let mut values = self.entries.values().map(|entry| entry.record.value);
        values.try_fold(0, u128::checked_add).ok_or(Error::Overflow)
    }

    pub(crate) fn parts(&self) -> Result<Parts, Error> {
        let parts = self.header.parts(&self.paths[0])?;
        self.check_plan(&*parts.plan).map(|()| parts)
    }

    /// Refuses to go on with another board, or with another method than [`Method::Auto`] or its own.
    pub(crate) fn check_asked_for(&self, board: &Board, method: Method) -> Result<(), Error> {
        let [found, wanted] = if self.board() != board {
            contrast_boards(self.board(), board)
        } else if ![Method::Auto, self.method()].contains(&method) {
            [self.method(), method].map(|method| format!("the method {method}"))
        } else {
            return Ok(());
        };
        Err(JournalError::OtherCount { path: self.paths[0].clone(), found, wanted }.into())
    }

    pub(super) fn place(&self, entry: &Entry) -> Place {
        Place { path: self.paths[entry.file].clone(), line: entry.line }
    }

    /// Those of a journal that has only its header.
    pub(super) fn new(header: Header, path: &Path) -> Self {
        Records {
            header,
            paths: vec![path.into()],
            sittings: Vec::new(),
            sitting_numbers: HashMap::new(),
            last_clocks: Vec::new(),
            entries: BTreeMap::new(),
            others: BTreeMap::new(),
            marks: BTreeMap::new(),
            doubts: BTreeSet::new(),
            digests: HashMap::new(),
            damage: Vec::new(),
            junk_allowance: JunkAllowance::FIRST,
        }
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
                records.insert(Entry { record, sitting, file: records.paths.len() - 1, line });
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
        self.insert(Entry { record, sitting: Some(sitting), file: 0, line: 0 });
    }

    fn insert(&mut self, entry: Entry) {
        if let Some(number) = entry.sitting {
            self.last_clocks[number] = self.last_clocks[number].max(entry.record.clock);
        }
        let unit = entry.record.unit;
        if let btree_map::Entry::Vacant(first) = self.entries.entry(unit) {
            first.insert(entry);
        } else {
            self.others.entry(unit).or_insert_with(|| Vec::with_capacity(1)).push(entry);
            self.judge(unit);
        }
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        self.marks.entry(mark.unit).or_default().insert(mark);
        self.judge(mark.unit);
    }

    /// Whether these hold a copy of a claim of `other`. One of unknown origin adds nothing to any
    /// other of its value.
    pub(super) fn has_copy(&self, other: &Records, claim: &Entry) -> bool {
        let sitting = claim.sitting.map(|number| self.sitting_numbers.get(&other.sittings[number]));
        let is_copy = |own: &Entry| {
            let is_known =
                |number: Option<&usize>| number.is_some() && number == own.sitting.as_ref();
            let same_origin = |number| is_known(number) && own.record.gpu == claim.record.gpu;
            own.record.value == claim.record.value && sitting.is_none_or(same_origin)
        };
        self.claims(claim.record.unit).any(is_copy)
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
            self.last_clocks.push(Duration::ZERO);
            self.sittings.len() - 1
        })
    }
}
