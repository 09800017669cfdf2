//! Running a plan: the threads, the order of work, and the reports of how far it has come.

mod jobs;
mod resources;
mod runner;

pub(crate) use resources::resources;
pub use resources::{MAX_THREADS, default_threads};
pub use runner::Progress;
pub(crate) use runner::{Event, Runner};
