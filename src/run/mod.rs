//! Running a plan: the engines, the run that collects their results, progress and estimates.

mod calls;
pub(crate) mod cpu;
mod deadline;
mod engine;
pub(crate) mod gpu;
mod memory;
mod projection;
mod queue;
mod resources;
mod runner;
mod score;
mod statistics;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use calls::{call_each, call_until};
pub(crate) use deadline::Deadline;
pub(crate) use engine::Finished;
pub use memory::free_memory;
pub use resources::{MAX_THREADS, default_threads};
pub(crate) use resources::{Resources, threads_beside, threads_here};
pub use runner::Progress;
pub(crate) use runner::{Event, Runner};
pub use score::Score;
pub(crate) use score::{Pinned, Scoring};
pub use statistics::Interval;
pub use survey::Sampling;
pub(crate) use survey::{Probe, Probes, Survey};
