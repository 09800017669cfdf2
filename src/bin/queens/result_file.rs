//! Writes the files that hold results, whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};
use crate::interrupt::survive_file_size_limit;

/// Names of files that are open already. Whatever they lead to, it is only added to.
const STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// Gives `path` these `contents`. If that fails, as on a full disk, an earlier file stays as it was.
pub fn replace(path: &Path, contents: &[u8]) -> Outcome {
    survive_file_size_limit()?;
    let write = || {
        let Some((mut draft, target)) = draft(path)? else {
            return File::options().append(true).open(path)?.write_all(contents);
        };
        // The draft's own errors would name it, and it is gone by then.
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(target).map(drop)?)
    };
    write()
        .map_err(|cause| Failure::failed(format_args!("cannot write {}: {cause}", path.display())))
}

/// Finds out that `path` can be written, and gives the earlier file that would be replaced, if any.
pub fn check(path: &Path) -> io::Result<Option<PathBuf>> {
    Ok(draft(path)?.map(|(_, target)| target).filter(|target| target.exists()))
}

/// An empty file, and the one whose place it is to take. `None` for a device or a pipe.
fn draft(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let earlier = fs::metadata(path).ok();
    let is_special = earlier.as_ref().is_some_and(|file| !file.is_file() && !file.is_dir());
    if is_special || STREAMS.iter().any(|stream| path.starts_with(stream)) {
        return Ok(None);
    }
    // The system follows any link, refuses a protected file, and gives a new one the usual permissions.
    let permissions =
        File::options().append(true).create(true).open(path)?.metadata()?.permissions();
    let target = fs::canonicalize(path)?;
    if earlier.is_none() {
        fs::remove_file(&target)?;
    }
    let draft = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    // Some file systems have no permissions to set.
    let _ = draft.as_file().set_permissions(permissions);
    Ok(Some((draft, target)))
}
