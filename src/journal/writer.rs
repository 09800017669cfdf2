//! Records one sitting's units, and keeps every record under the journal's name.

use std::env;
use std::fs::{self, File};
use std::io::ErrorKind::{NotFound, StaleNetworkFileHandle};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::optional::Filing;
use super::{
    Engine, Header, Journal, JournalError, Mark, Record, Records, Sitting, Warning, gpu_name,
};
use crate::{Error, Gpu};

/// The most work that a power cut loses besides the units under way, and the longest that the loss
/// of the file goes unnoticed.
const SYNC_EVERY: Duration = Duration::from_secs(2);

pub(crate) struct Writer {
    journal: Journal,
    /// All that the file should hold once the pending records are written.
    records: Records,
    /// Lines without their checksums.
    pending: Vec<String>,
    sitting: usize,
    synced: Instant,
}

impl Writer {
    /// Writes the sitting's line, and `header` before it if the journal is new.
    pub fn begin(mut journal: Journal, header: &Header, sitting: Sitting) -> Result<Self, Error> {
        let records =
            journal.records.take().unwrap_or_else(|| Records::new(header.clone(), &journal.path));
        let (pending, synced) = (Vec::new(), Instant::now());
        let mut writer = Writer { journal, records, pending, sitting: 0, synced };
        writer.sit(sitting).map(|()| writer)
    }

    /// Begins a sitting. No record may be pending.
    pub fn sit(&mut self, sitting: Sitting) -> Result<(), Error> {
        let sitting = if self.awaited().is_some() { sitting } else { sitting.on_this_machine() };
        let header = self.records.header.clone();
        let line = header.seal().close(&sitting);
        self.sitting = self.records.number_of(sitting);
        self.guarded(|journal| journal.append(&header, &line))
    }

    pub fn add(&mut self, record: Record) {
        self.records.add(record, self.sitting);
        self.pending.push(record.to_string());
    }

    pub fn mark(&mut self, mark: Mark) {
        self.records.mark(mark);
        self.pending.extend(std::iter::repeat_n(mark.to_string(), Mark::COPIES));
    }

    /// Those of earlier sittings too, since a GPU of the same number and name may be the same card.
    pub fn mark_all_of(&mut self, gpu: &Gpu) {
        let marks = self.records.marks_against(Engine::Gpu(gpu.number, &gpu_name(gpu)));
        marks.into_iter().for_each(|mark| self.mark(mark));
    }

    pub fn records(&self) -> &Records {
        &self.records
    }

    pub fn writes_to(&self, path: &Path) -> bool {
        let [own, other] = [&*self.journal.location, path].map(|path| fs::canonicalize(path).ok());
        own.is_some() && own == other
    }

    /// The journal's name, if it has yet to get a file.
    pub fn awaited(&self) -> Option<&str> {
        if let Filing::Awaited(name) = &self.journal.filing { Some(name) } else { None }
    }

    /// Goes on in `journal`, which gets all records so far.
    pub fn move_to(&mut self, journal: Journal) -> Result<(), Error> {
        self.journal = journal;
        self.pending.clear();
        self.records.name_this_machine();
        self.on_file(|writer| writer.journal.append_lacking(&writer.records).map(drop))?;
        self.sit(self.records.sittings[self.sitting].clone())
    }

    /// Writes the new records, and syncs when that is due.
    pub fn flush(&mut self) -> Result<(), Error> {
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { self.write() }
    }

    /// Puts every record on the disk, under the journal's name.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.write()?;
        self.guarded(Journal::sync)?;
        self.synced = Instant::now();
        Ok(())
    }

    /// Reads the synced file back. That alone shows a change that kept its length, and what an audit
    /// has found meanwhile. It ends the sitting.
    pub fn verify(&mut self) -> Result<(), Error> {
        self.on_file(Self::read_back)
    }

    fn read_back(&mut self) -> Result<(), Error> {
        let lacked = self.put_back_lacking().map_err(|cause| self.displaced(cause))?;
        self.journal.sync()?;
        if lacked > 0 {
            self.journal.reload()?;
        }
        if let Some(read) = self.journal.records.take() {
            self.records.check_same_count(&read.header, &self.journal.path)?;
            self.records = read;
        }
        Ok(())
    }

    fn write(&mut self) -> Result<(), Error> {
        if !self.pending.is_empty() {
            let header = self.records.header.clone();
            let seal = header.seal();
            let lines: String = self.pending.iter().map(|line| seal.close(line)).collect();
            self.guarded(|journal| journal.append(&header, &lines))?;
            self.pending.clear();
        }
        Ok(())
    }

    /// Does `work` if the journal has a file.
    fn on_file(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        match self.journal.filing {
            Filing::Required => work(self)?,
            Filing::Optional => work(self).unwrap_or_else(|cause| {
                self.journal.filing = Filing::Abandoned;
                self.journal.listener.tell(Warning::Abandoned(cause.to_string()));
            }),
            Filing::Awaited(_) | Filing::Abandoned => {}
        }
        Ok(())
    }

    fn guarded(
        &mut self,
        step: impl FnOnce(&mut Journal) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.on_file(|writer| writer.step_or_restore(step))
    }

    /// Does `step` if the file is as it was left. Otherwise restoring it does the work of any step.
    fn step_or_restore(
        &mut self,
        step: impl FnOnce(&mut Journal) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.journal.is_as_left().then(|| step(&mut self.journal)) {
            Some(Err(Error::Journal(JournalError::Write { cause, .. })))
                if matches!(cause.kind(), NotFound | StaleNetworkFileHandle) => {}
            Some(outcome) => return outcome,
            None => {}
        }
        self.restore().map_err(|cause| self.displaced(cause))
    }

    fn restore(&mut self) -> Result<(), Error> {
        self.put_back_lacking()?;
        // Later records belong to the last sitting that the file names.
        let Writer { journal, records, sitting, .. } = self;
        let line = records.header.seal().close(&records.sittings[*sitting]);
        journal.append(&records.header, &line)?;
        journal.sync()
    }

    fn put_back_lacking(&mut self) -> Result<usize, Error> {
        let Writer { journal, records, pending, .. } = self;
        journal.reload()?;
        let lacked = journal.append_lacking(records)?;
        if lacked > pending.len() {
            journal.listener.tell(Warning::Restored(journal.path.clone()));
        }
        Ok(lacked)
    }

    fn displaced(&self, cause: Error) -> Error {
        let (path, cause) = (self.journal.path.clone(), Box::new(cause));
        JournalError::Displaced { path, cause, rescue: self.rescue() }.into()
    }

    /// Writes every record to a new file beside the journal, or else in the temporary folder.
    fn rescue(&self) -> Option<PathBuf> {
        let mut name = self.journal.location.file_name()?.to_owned();
        name.push(format!(".rescued-{:08x}", fastrand::u32(..)));
        let paths = [self.journal.location.with_file_name(&name), env::temp_dir().join(&name)];
        paths.into_iter().find(|path| {
            File::create_new(path).is_ok()
                && Journal::open(path).and_then(|journal| journal.absorb(&self.records)).is_ok()
        })
    }
}
