//! What can go wrong with a journal.

use std::io;
use std::path::PathBuf;

use super::Place;
use super::header::FORMAT;
use crate::Error;

/// Why a journal cannot be used. A journal that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The file cannot be opened or read.
    #[error("cannot open {}: {cause}", path.display())]
    Open {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// The file cannot be written, as when the disk is full. It can still be resumed.
    #[error("cannot write {}: {cause}; what it holds is safe, and can be resumed", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// The file was deleted or changed during a count, and its records cannot be put back.
    #[error(
        "{} was deleted or changed during the count, and cannot be restored ({cause}); {}",
        path.display(),
        rescue.as_ref().map_or("no other file would take its records".into(), |rescue| {
            format!("every record is in {}, which can be resumed", rescue.display())
        })
    )]
    Displaced {
        /// The file.
        path: PathBuf,
        /// Why it cannot be restored.
        cause: Box<Error>,
        /// The new journal that has the records instead, if one could be written.
        rescue: Option<PathBuf>,
    },

    /// The file is open for writing elsewhere.
    #[error("{} is in use by another process; each running count or shard needs its own journal", .0.display())]
    InUse(PathBuf),

    /// The file does not start as a journal does.
    #[error("{} is not a journal: it does not start with `queens-journal`", .0.display())]
    NotAJournal(PathBuf),

    /// The first line fails its checksum, so nothing says what the records are of.
    #[error(
        "the first line of {} is damaged; copy it from another journal of the same count",
        .0.display()
    )]
    DamagedHeader(PathBuf),

    /// There are megabytes more of junk than of intact lines.
    #[error(
        "{} is mostly junk up to line {line}; keep only the lines that start with \
         `queens-journal`, `sitting`, `unit`, `doubt` or `cleared`",
        path.display()
    )]
    MostlyJunk {
        /// The file.
        path: PathBuf,
        /// Where reading stopped, counted from 1.
        line: usize,
    },

    /// The journal's format is newer than this library.
    #[error(
        "{} is a journal of format {format}, and this version reads format {FORMAT}; use a newer one",
        path.display()
    )]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// Its format.
        format: u32,
    },

    /// The journal's method cuts the count into other units in this version of the library.
    #[error(
        "{} has units that this version of queens does not know; use the version that wrote it",
        .0.display()
    )]
    UnknownPlan(PathBuf),

    /// The journal is of another board or method than the one asked for.
    #[error("{} is a journal of {found}, not of {wanted}", path.display())]
    OtherCount {
        /// The file.
        path: PathBuf,
        /// What it counts, in words.
        found: String,
        /// What was asked for, in words.
        wanted: String,
    },

    /// Two journals are of different boards, methods or plans.
    #[error(
        "{} is a journal of {}, but {} is one of {}",
        paths[0].display(), counts[0], paths[1].display(), counts[1]
    )]
    Mixed {
        /// The files.
        paths: [PathBuf; 2],
        /// What each counts, in words.
        counts: [String; 2],
    },

    /// Two lines give different digests of the plan, so the builds that wrote them have other units.
    #[error(
        "{} and {} come from builds of queens that cut this count into different units; \
         compute the units of one again with the other",
        .0[0], .0[1]
    )]
    OtherDigest(Box<[Place; 2]>),

    /// One file holds journals of different boards, methods or plans, as `cat` would make it.
    #[error("{place} begins a journal of {}, in one of {}; keep them in two files", counts[1], counts[0])]
    Joined {
        /// The first line of the second journal.
        place: Place,
        /// What each counts, in words.
        counts: [String; 2],
    },

    /// Two intact records give one unit different values, and no engine of this machine settles it.
    #[error(
        "unit {unit} is {} in {}, but {} in {}, and no instruction set here settles it; \
         resume the count on another kind of machine",
        values[0], places[0], values[1], places[1]
    )]
    Conflict {
        /// The unit's number.
        unit: usize,
        /// Where the records are.
        places: Box<[Place; 2]>,
        /// Their values.
        values: [u128; 2],
    },

    /// There is nothing to merge or to audit.
    #[error("the journals hold nothing yet")]
    Empty,

    /// The unit to audit has no record.
    #[error("unit {0} is not recorded in these journals")]
    NotRecorded(usize),
}
