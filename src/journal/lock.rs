//! Keeps a journal to one writer.
//!
//! The lock is on an empty file beside the journal. On the journal itself it would bar readers on
//! Windows and SMB, would keep the journal open, and would be lost when a copy takes its place.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, TryLockError};
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// Locks `.NAME.lock` for the file `NAME` to which `journal` leads.
    pub fn take(journal: &Path) -> Result<Self, TryLockError> {
        let journal = fs::canonicalize(journal).map_err(TryLockError::Error)?;
        let name = journal.file_name().unwrap_or_default();
        let path =
            journal.with_file_name(OsString::from_iter([".".as_ref(), name, ".lock".as_ref()]));
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(TryLockError::Error)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(TryLockError::WouldBlock),
            outcome => {
                // If locking failed, dropping this removes the file.
                let lock = Lock { path, file };
                outcome.map(|()| lock)
            }
        }
    }

    /// Whether the name still leads to this lock, and not to one that another writer has made since.
    pub fn is_in_place(&self) -> bool {
        let [named, held] =
            [fs::metadata(&self.path), self.file.metadata()].map(|file| file.ok().map(identity));
        named.is_some() && named == held
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child that another thread is just starting shares the lock.
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.unlock();
    }
}

#[cfg(unix)]
fn identity(file: Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(&file)
}

#[cfg(not(unix))]
fn identity(file: Metadata) -> Option<std::time::SystemTime> {
    file.created().ok()
}
