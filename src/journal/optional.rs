//! Journals that a count can do without. While one has no file, its writer alone holds the records.

use std::path::{Path, PathBuf};

use super::Journal;
use super::doubt::beside;

/// How a journal stands to its file.
#[derive(Clone, Debug)]
pub(super) enum Filing {
    /// A file that fails ends the count.
    Required,
    /// A file that fails is abandoned, with a warning.
    Optional,
    /// It has none yet, and is known by this name.
    Awaited(String),
    Abandoned,
}

impl Journal {
    pub(crate) fn awaited(name: &str) -> Self {
        Journal::unopened(name.as_ref(), Filing::Awaited(name.into()))
    }

    pub(crate) fn optional(mut self) -> Self {
        self.filing = Filing::Optional;
        self
    }

    /// The files that the journal at `path` may have: itself, and one beside it for its doubts.
    #[doc(hidden)]
    pub fn files(path: &Path) -> [PathBuf; 2] {
        [path.into(), beside(path)]
    }
}
