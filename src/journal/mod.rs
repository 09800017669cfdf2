//! Journals, for counts that must survive a crash or spread over a cluster.
//!
//! A method cuts a count into numbered *units*, the same on every machine. A [`Journal`] is a text
//! file that gains a line for each finished unit, so a count that is run again goes on where it
//! stopped:
//!
//! ```
//! use queens::journal::Journal;
//! use queens::{Board, Counter};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("q10.journal");
//! let count = Counter::new(Board::new(10)?).count_with_journal(Journal::open(&path)?)?;
//! assert_eq!(count.solutions, 724);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! A [`Shard`] is a fixed share of the units. [`Records`] reads the shards' journals together, and
//! tells the count or what is missing:
//!
//! ```
//! use queens::journal::{Journal, Records, Shard};
//! use queens::{Board, Counter};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let paths = ["1.journal", "2.journal"].map(|name| folder.path().join(name));
//! let [first, second] = [Shard::new(1, 2)?, Shard::new(2, 2)?];
//! Counter::new(Board::new(10)?).count_shard(Journal::open(&paths[0])?, first)?;
//! assert_eq!(Records::read(&paths[..1])?.status()?.rerun, [second]);
//!
//! Counter::new(Board::new(10)?).count_shard(Journal::open(&paths[1])?, second)?;
//! assert_eq!(Records::read(&paths)?.status()?.solutions, Some(724));
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! [`Counter::audit`](crate::Counter::audit) checks recorded units by computing them again. A
//! unit that it finds false is a [`Doubt`] until a count has settled it. One with two records that agree is
//! [confirmed](Status::confirmed). The file format is in `docs/journals.md`.

mod audit;
mod claims;
mod confirmation;
mod digests;
mod doubt;
mod error;
mod file;
mod header;
mod line;
mod lock;
mod machine;
mod marker;
mod optional;
mod reader;
mod records;
mod shard;
mod shard_sizes;
mod status;
mod warning;
mod watch;
mod writer;

pub use audit::{Audit, AuditRequest, Difference, Extent, Reach, Recorded, Selection};
use claims::Claim;
pub use confirmation::{Contribution, Maker};
pub use doubt::Doubt;
pub(crate) use doubt::Engine;
pub use error::JournalError;
pub use file::Journal;
pub(crate) use header::Header;
pub(crate) use line::{Mark, Record, Sitting, gpu_name};
use machine::Machine;
pub(crate) use marker::Marker;
pub use records::{Place, Records};
pub use shard::{FinishedShard, Shard};
pub use shard_sizes::ShardSizes;
pub use status::Status;
pub use warning::Warning;
pub use watch::{Pace, ShardState, ShardStatus, Watch};
pub(crate) use writer::Writer;
