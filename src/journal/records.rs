//! The contents of one or more journals of the same count.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::JournalError;
use super::header::{Header, contrast_boards};
use super::line::{Record, Sitting};
use super::reader::{JunkAllowance, Reader};
use crate::methods::Parts;
use crate::plan::UnitId;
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
    pub(crate) entries: BTreeMap<UnitId, Entry>,
    damage: Vec<Place>,
    junk_allowance: JunkAllowance,
}

/// A record, and where it comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub record: Record,
    /// `None` if damage has left no sitting's line before the record.
    pub sitting: Option<usize>,
    file: usize,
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
    /// [`Error::Journal`] if a file is no readable journal, if the files are of different counts
    /// or disagree on a unit, or if all are empty.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut records = None;
        for path in paths {
            let path = path.as_ref();
            let file = File::open(path);
            let file = file.map_err(|cause| JournalError::Open { path: path.into(), cause })?;
            records = Self::with(records, &mut Reader::new(file, path))?;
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

    /// How many units are recorded.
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

    /// The sum of the recorded values.
    pub(crate) fn sum(&self) -> Result<u128, Error> {
        let mut values = self.entries.values().map(|entry| entry.record.value);
        values.try_fold(0, u128::checked_add).ok_or(Error::Overflow)
    }

    pub(crate) fn parts(&self) -> Result<Parts, Error> {
        self.header.parts(&self.paths[0])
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
            damage: Vec::new(),
            junk_allowance: JunkAllowance::FIRST,
        }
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
        file.for_each_line(&header, &mut junk_allowance, |line, text| {
            let record = text.and_then(Record::parse);
            if let Some(record) = record.filter(|record| record.unit.0 < header.units) {
                let entry = Entry { record, sitting, file: records.paths.len() - 1, line };
                records.check_same_value(&record, || records.place(&entry))?;
                records.insert(entry);
            } else if let Some(next) = text.and_then(Sitting::parse) {
                sitting = Some(records.number_of(next));
            } else {
                records.damage.push(Place { path: path.into(), line });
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
        self.entries.entry(entry.record.unit).or_insert(entry);
    }

    pub(super) fn check_same_count(&self, header: &Header, path: &Path) -> Result<(), Error> {
        if self.header == *header {
            return Ok(());
        }
        let paths = [self.paths[0].clone(), path.into()];
        Err(JournalError::Mixed { paths, counts: self.header.contrast(header) }.into())
    }

    pub(super) fn check_same_value(
        &self,
        record: &Record,
        place: impl FnOnce() -> Place,
    ) -> Result<(), Error> {
        match self.entries.get(&record.unit) {
            Some(known) if known.record.value != record.value => {
                let places = Box::new([self.place(known), place()]);
                let values = [known.record.value, record.value];
                Err(JournalError::Conflict { unit: record.unit.0, places, values }.into())
            }
            _ => Ok(()),
        }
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
