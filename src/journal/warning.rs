//! What a journal's owner should know, although the count goes on.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;

/// A trouble with a journal that does not stop the count. See
/// [`Journal::on_warning`](super::Journal::on_warning).
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// Nothing keeps a second writer out. Two writers can spoil lines, but not counts.
    #[error("cannot lock {} ({cause}); see that no other process writes to it", path.display())]
    Unlocked {
        /// The journal.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },

    /// The file system cannot be told to put the records on its disk.
    #[error("cannot sync {} ({cause}); a power cut may lose more of its records", path.display())]
    Unsynced {
        /// The journal.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },

    /// The file lost records during a count, and they were written again.
    #[error("{} was deleted or changed during the count; every record is in it again", .0.display())]
    Restored(PathBuf),

    /// A journal that the count can do without has failed for this cause.
    #[doc(hidden)]
    #[error("going on without a journal: {0}")]
    Abandoned(String),
}

/// Who hears the warnings. A journal keeps no state that a panic of theirs could break.
pub(super) struct Listener(AssertUnwindSafe<Box<dyn Fn(Warning) + Send + Sync>>);

impl Listener {
    pub fn new(listen: impl Fn(Warning) + Send + Sync + 'static) -> Self {
        Listener(AssertUnwindSafe(Box::new(listen)))
    }

    pub fn tell(&self, warning: Warning) {
        (self.0.0)(warning);
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}
