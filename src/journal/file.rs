//! A journal that is held for writing.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::header::Header;
use super::line::Seal;
use super::lock::Lock;
use super::optional::Filing;
use super::reader::{Ending, Reader};
use super::warning::Listener;
use super::{Claim, JournalError, Mark, Records, Warning};
use crate::Error;

/// The codes for a sync that is not offered, beyond those that the standard library knows:
/// `INVALID_FUNCTION` and `NOT_SUPPORTED`; or `ENOTTY`, macOS's `ENOTSUP` and Linux's `ENOTSUPP`.
const NO_SYNC: &[i32] = if cfg!(windows) { &[1, 50] } else { &[25, 45, 524] };

/// A journal file, locked against other writers until it is dropped.
///
/// Give it to [`Counter::count_with_journal`](crate::Counter::count_with_journal) or
/// [`Counter::count_shard`](crate::Counter::count_shard).
#[derive(Debug)]
pub struct Journal {
    /// As it was given, for messages.
    pub(super) path: PathBuf,
    /// The same, but safe from a change of the working folder.
    pub(super) location: PathBuf,
    pub(super) records: Option<Records>,
    pub(super) listener: Listener,
    pub(super) filing: Filing,
    ending: Ending,
    lock: Option<Lock>,
    /// Why there is no lock, until the listener has been told.
    unlocked: Option<String>,
    can_sync: bool,
    /// Open from a write to the next sync, since a synced folder may upload only closed files.
    unsynced: Option<File>,
}

impl Journal {
    /// Opens and reads the journal at `path`, or creates an empty one.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if the file cannot be opened, is in use, or is no journal that this
    /// version reads.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut journal = Journal::unopened(path.as_ref(), Filing::Required);
        let file = journal.open_or_create()?;
        journal.take_lock()?;
        journal.read(file)?;
        Ok(journal)
    }

    pub(super) fn unopened(path: &Path, filing: Filing) -> Self {
        Journal {
            path: path.into(),
            location: std::path::absolute(path).unwrap_or(path.into()),
            records: None,
            listener: Listener::new(drop),
            filing,
            ending: Ending::default(),
            lock: None,
            unlocked: None,
            can_sync: true,
            unsynced: None,
        }
    }

    /// Calls `listen` with each trouble that does not stop the writing, on the thread that writes.
    #[must_use]
    pub fn on_warning(self, listen: impl Fn(Warning) + Send + Sync + 'static) -> Self {
        Journal { listener: Listener::new(listen), ..self }
    }

    /// What earlier sittings recorded, or `None` if the journal is new.
    pub fn records(&self) -> Option<&Records> {
        self.records.as_ref()
    }

    /// Adds the records and marks that this journal lacks, each record under its own sitting.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if the two are of different counts, or if the file cannot be written.
    pub fn absorb(mut self, records: &Records) -> Result<(), Error> {
        if !self.is_as_left() {
            self.reload()?;
        }
        self.append_lacking(records)?;
        self.sync()
    }

    /// Whether the name still leads to all that was read and written, as far as the length tells.
    pub(super) fn is_as_left(&self) -> bool {
        fs::metadata(&self.location).is_ok_and(|file| file.len() == self.ending.length)
            && self.lock.as_ref().is_none_or(Lock::is_in_place)
    }

    /// Reads whatever has the journal's name now.
    pub(super) fn reload(&mut self) -> Result<(), Error> {
        self.unsynced = None;
        let file = self.open_or_create()?;
        if self.lock.take_if(|lock| !lock.is_in_place()).is_some() {
            self.take_lock()?;
        }
        self.read(file)
    }

    /// Appends those of the records and marks that were not read from the file, and says how many
    /// they are. If there are any, [`records`](Journal::records) is out of date until a reload.
    pub(super) fn append_lacking(&mut self, records: &Records) -> Result<usize, Error> {
        let Records { header, sittings, marks, .. } = records;
        let (mut new, mut marks) =
            (Vec::from_iter(records.claims.all()), Vec::from_iter(marks.values().flatten()));
        if let Some(own) = &mut self.records {
            records.check_same_count(&own.header, &self.path)?;
            for (&subject, (digest, place)) in &records.digests {
                own.note_digest(subject, *digest, || place.clone())?;
            }
            new.retain(|&claim| !own.has_copy(records, claim));
            marks.retain(|mark| !own.has_mark(mark));
        }
        let identity = |claim: &Claim| {
            (claim.sitting, claim.record.unit, claim.record.value, claim.record.gpu)
        };
        new.sort_by_key(identity);
        new.dedup_by_key(|claim| identity(claim));

        let seal = header.seal();
        let mut lines: String =
            marks.iter().map(|mark| seal.close(mark).repeat(Mark::COPIES)).collect();
        for claims in new.chunk_by(|first, second| first.sitting == second.sitting) {
            // The header ends the file's last sitting, which did not make records of unknown origin.
            let opening = claims[0].sitting.map(|number| seal.close(&sittings[number]));
            lines += &opening.unwrap_or_else(|| Seal::default().close(header));
            lines.extend(claims.iter().map(|claim| seal.close(claim.record)));
        }
        self.append(header, &lines)?;
        Ok(new.len() + marks.len())
    }

    /// Hands `lines` to the system, where they outlive the process. Nothing else changes the file.
    pub(super) fn append(&mut self, header: &Header, lines: &str) -> Result<(), Error> {
        if let Some(cause) = self.unlocked.take() {
            self.listener.tell(Warning::Unlocked { path: self.path.clone(), cause });
        }
        let Ending { kept, lacks_line_feed, .. } = self.ending;
        let text = if kept == 0 {
            sync_folder_of(&self.location);
            Seal::default().close(header)
        } else {
            "\n".repeat(lacks_line_feed.into())
        } + lines;
        self.write(text.as_bytes()).map_err(|cause| self.unwritable(cause))?;
        let length = kept + text.len() as u64;
        self.ending = Ending { length, kept: length, lacks_line_feed: false };
        Ok(())
    }

    /// Puts every line on the disk, and closes the file.
    pub(super) fn sync(&mut self) -> Result<(), Error> {
        let Some(file) = self.unsynced.take().filter(|_| self.can_sync) else { return Ok(()) };
        let Err(cause) = file.sync_data() else { return Ok(()) };
        let not_offered = matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || cause.raw_os_error().is_some_and(|code| NO_SYNC.contains(&code));
        if !not_offered {
            return Err(self.unwritable(cause));
        }
        self.can_sync = false;
        self.listener.tell(Warning::Unsynced { path: self.path.clone(), cause: cause.to_string() });
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.ending.kept < self.ending.length {
            // Windows does not let a file be cut while it is open for appending alone.
            File::options().write(true).open(&self.location)?.set_len(self.ending.kept)?;
        }
        let open = || File::options().append(true).open(&self.location);
        let file = self.unsynced.take().map_or_else(open, Ok)?;
        self.unsynced.insert(file).write_all(bytes)
    }

    fn open_or_create(&self) -> Result<File, JournalError> {
        let unopened = |cause| JournalError::Open { path: self.path.clone(), cause };
        let mut options = File::options();
        let file = options.read(true).write(true).create(true).truncate(false).open(&self.location);
        let file = file.map_err(unopened)?;
        if !file.metadata().map_err(unopened)?.is_file() {
            return Err(unopened(io::Error::other("a journal must be a regular file")));
        }
        Ok(file)
    }

    fn take_lock(&mut self) -> Result<(), JournalError> {
        match Lock::take(&self.location) {
            Ok(lock) => self.lock = Some(lock),
            Err(TryLockError::WouldBlock) => return Err(JournalError::InUse(self.path.clone())),
            Err(TryLockError::Error(cause)) => self.unlocked = Some(cause.to_string()),
        }
        Ok(())
    }

    fn read(&mut self, file: File) -> Result<(), Error> {
        let mut reader = Reader::new(file, &self.path);
        self.records =
            Records::with_doubts_beside(Records::with(None, &mut reader)?, &self.location)?;
        self.ending = reader.ending;
        Ok(())
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        JournalError::Write { path: self.path.clone(), cause }.into()
    }
}

/// Makes a new file's name survive a power cut, on the systems that can sync a folder.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}
