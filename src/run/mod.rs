//! Running a plan: the threads, the order of work, and the reports of how far it has come.

mod estimate;
mod jobs;
#[cfg(feature = "replay")]
mod replay;
mod resources;
mod runner;
mod statistics;

use std::time::Duration;

pub use estimate::{Estimate, Sampling};
#[cfg(feature = "replay")]
pub use replay::replayed_efficiency;
pub use resources::{MAX_THREADS, default_threads};
pub(crate) use resources::{resources, thread_pool};
pub use runner::Progress;
pub(crate) use runner::{Event, Runner};
pub use statistics::Interval;

/// How often the caller hears of progress, and its cancel flag is read.
const TICK: Duration = Duration::from_millis(100);
