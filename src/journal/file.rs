//! A journal that is open for writing.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::header::Header;
use super::line::Seal;
use super::reader::Contents;
use super::{JournalError, Records};
use crate::Error;

/// The most work that a power cut loses, besides the units under way.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A journal file, locked against other writers until it is dropped.
///
/// Give it to [`Counter::count_with_journal`](crate::Counter::count_with_journal) or
/// [`Counter::count_shard`](crate::Counter::count_shard).
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
    records: Option<Records>,
    /// The bytes to keep: all but a torn last line.
    length: u64,
    lacks_line_feed: bool,
}

impl Journal {
    /// Opens and reads the journal at `path`, or creates an empty one.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if the file cannot be opened, is in use, or is no journal that this
    /// version reads.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = open_locked(path)?;
        let contents = Contents::read(&file, path)?;
        Ok(Journal {
            path: contents.path.clone(),
            file,
            records: Records::with(None, &contents)?,
            length: contents.bytes.len() as u64,
            lacks_line_feed: contents.bytes.last().is_some_and(|&last| last != b'\n'),
        })
    }

    /// What earlier sittings recorded, or `None` if the journal is new.
    pub fn records(&self) -> Option<&Records> {
        self.records.as_ref()
    }

    /// Adds the units of `records` that this journal lacks, each under its own sitting.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if the two are of different counts or disagree on a unit, or if the file
    /// cannot be written.
    pub fn absorb(self, records: &Records) -> Result<(), Error> {
        let mut new: Vec<_> = records.entries.values().collect();
        if let Some(own) = &self.records {
            records.check_same_count(&own.header, &self.path)?;
            for entry in own.entries.values() {
                records.check_same_value(&entry.record, || own.place(entry))?;
            }
            new.retain(|entry| !own.entries.contains_key(&entry.record.unit));
        }
        new.sort_by_key(|entry| entry.sitting);

        let mut writer = self.writer(&records.header)?;
        for entries in new.chunk_by(|first, second| first.sitting == second.sitting) {
            if let Some(sitting) = entries[0].sitting {
                writer.add(&records.sittings[sitting]);
            }
            entries.iter().for_each(|entry| writer.add(entry.record));
        }
        writer.sync()
    }

    /// Makes the file end with a whole line. Nothing changes the file before this.
    pub(crate) fn writer(&self, header: &Header) -> Result<Writer<'_>, Error> {
        let mut file = &self.file;
        let end = file.set_len(self.length).and_then(|()| file.seek(SeekFrom::End(0)));
        end.map_err(|cause| self.unwritable(cause))?;
        let pending = if self.records.is_none() {
            sync_folder_of(&self.path);
            Seal::default().close(header)
        } else {
            "\n".repeat(self.lacks_line_feed.into())
        };
        Ok(Writer { journal: self, seal: header.seal(), pending, unsynced_since: None })
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        JournalError::Write { path: self.path.clone(), cause }.into()
    }
}

impl Drop for Journal {
    /// Closing is not enough: a child that another thread is just starting shares the lock.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

fn open_locked(path: &Path) -> Result<File, JournalError> {
    let unopened = |cause| JournalError::Open { path: path.into(), cause };
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(unopened)?;
    if !file.metadata().map_err(unopened)?.is_file() {
        return Err(unopened(io::Error::other("a journal must be a regular file")));
    }
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(JournalError::InUse(path.into())),
        // Some cluster file systems have no locks. Two writers there can spoil lines, not counts.
        Err(TryLockError::Error(cause)) if cause.kind() == io::ErrorKind::Unsupported => Ok(file),
        Err(TryLockError::Error(cause)) => Err(unopened(cause)),
    }
}

/// Makes a new file's name survive a power cut, on the systems that can sync a folder.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}

/// Appends lines to a journal.
pub(crate) struct Writer<'a> {
    journal: &'a Journal,
    seal: Seal,
    pending: String,
    unsynced_since: Option<Instant>,
}

impl Writer<'_> {
    pub fn add(&mut self, text: impl Display) {
        self.pending += &self.seal.close(text);
    }

    /// Hands the new lines to the system, where they outlive the process, and syncs when that is due.
    pub fn flush(&mut self) -> Result<(), Error> {
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY) {
            return self.sync();
        }
        self.write()
    }

    /// Puts every line on the disk.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.write()?;
        self.unsynced_since = None;
        self.journal.file.sync_data().map_err(|cause| self.journal.unwritable(cause))
    }

    /// Lines that fail are not tried again, since a part of them may be in the file.
    fn write(&mut self) -> Result<(), Error> {
        let lines = std::mem::take(&mut self.pending);
        if !lines.is_empty() {
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        let written = (&self.journal.file).write_all(lines.as_bytes());
        written.map_err(|cause| self.journal.unwritable(cause))
    }
}
