//! The threads and the memory that a run may use.

use sysinfo::System;

use crate::Error;

/// The most threads that a run takes.
pub const MAX_THREADS: usize = 4096;

/// What a run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

/// The threads that a run uses unless told otherwise: `RAYON_NUM_THREADS` if that is a positive
/// number, or else the cores that the process may use, given its affinity and its container's quota.
pub fn default_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.trim().parse().ok());
    asked.filter(|&threads| threads > 0).unwrap_or_else(|| num_cpus::get().min(MAX_THREADS))
}

/// Checks the caller's settings, and fills in the machine's for those left out.
pub(crate) fn resources(threads: Option<usize>, memory: Option<u64>) -> Result<Resources, Error> {
    let threads = threads.unwrap_or_else(default_threads);
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(Error::ThreadCount(threads));
    }
    Ok(Resources { threads, memory: free_memory().min(memory.unwrap_or(u64::MAX)) })
}

/// A pool of the run's own, so that rayon's global one stays as the caller set it.
pub(super) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::ThreadStart { threads, cause: cause.to_string() })
}

/// The bytes that the machine and the container can still give, or no limit where that is unknown.
fn free_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory() {
        0 => u64::MAX,
        machine => machine.min(container.unwrap_or(u64::MAX)),
    }
}
