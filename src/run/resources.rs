//! The threads and the memory that a run may use.

use std::thread::available_parallelism;

use super::memory::{address_space, free_memory};
use crate::Error;

/// The most threads that a run takes.
pub const MAX_THREADS: usize = 4096;

/// More threads than this for each core would only slow a run, and keep it from stopping in time.
/// Any machine copes with [`HARMLESS_THREADS`].
const THREADS_FOR_A_CORE: usize = 16;
const HARMLESS_THREADS: usize = 64;

/// One thread feeds a GPU, and another recounts some of its tasks.
const CORES_FOR_A_GPU: usize = 2;

/// The addresses that a thread takes beyond the memory it uses: its stack, and glibc's heap for it.
const THREAD_ADDRESSES: u64 = (2 + 64) << 20;

/// What a run may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

impl Resources {
    /// Without a limit on `memory`, it has what is free.
    pub fn new(threads: usize, memory: Option<u64>) -> Self {
        Resources { threads, memory: memory.or_else(free_memory).unwrap_or(u64::MAX) }
    }

    /// Without the threads that would crowd the cores.
    pub(super) fn within_cores(self) -> Self {
        if self.threads <= HARMLESS_THREADS {
            return self;
        }
        let most = HARMLESS_THREADS.max(THREADS_FOR_A_CORE * usable_cores());
        Resources { threads: self.threads.min(most), ..self }
    }

    /// Beyond a limit on addresses an allocation ends the process, so not even the caller's
    /// settings may pass it. Threads get up to half of the room, and the caller's counts too.
    pub(super) fn within_address_space(self) -> Self {
        let Some(room) = address_space() else { return self };
        let threads = (room / 2 / THREAD_ADDRESSES).clamp(1, self.threads as u64);
        let memory = room.saturating_sub((threads + 1) * THREAD_ADDRESSES);
        Resources { threads: threads as usize, memory: memory.min(self.memory) }
    }
}

/// The threads that a run uses unless told otherwise: `RAYON_NUM_THREADS` if that is a positive
/// number, or else the cores that the process may use, given its affinity and the CPU quotas on it.
pub fn default_threads() -> usize {
    threads_beside(0)
}

/// The same beside so many GPUs, whose own threads need cores.
pub(crate) fn threads_beside(gpus: usize) -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.trim().parse().ok());
    asked.filter(|&threads| threads > 0).unwrap_or_else(|| cores_left(usable_cores(), gpus))
}

fn cores_left(cores: usize, gpus: usize) -> usize {
    cores.saturating_sub(CORES_FOR_A_GPU * gpus).clamp(1, MAX_THREADS)
}

/// Only the standard library sees the quota of a control group above the process's own.
pub(super) fn usable_cores() -> usize {
    available_parallelism().map_or_else(|_| num_cpus::get(), usize::from)
}

/// How many of `threads` this machine has cores and memory for, if each takes `needed` bytes.
pub(crate) fn threads_here(threads: usize, needed: u64) -> Result<usize, Error> {
    let here = Resources::new(threads.clamp(1, default_threads()), None);
    // Fewer threads leave more of the address space.
    let with = |threads| Resources { threads, ..here }.within_address_space();
    let fits = |room: &Resources| room.memory / room.threads as u64 >= needed;
    let room = (1..=here.threads).rev().map(with).find(fits);
    room.map(|room| room.threads).ok_or_else(|| Error::Memory { needed, available: with(1).memory })
}

/// A pool of the run's own, so that rayon's global one stays as the caller set it.
pub(super) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::ThreadStart { threads, cause: cause.to_string() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_gpu_is_left_two_cores_and_the_cpu_keeps_a_thread() {
        let left = |(cores, gpus)| super::cores_left(cores, gpus);
        assert_eq!([(64, 0), (64, 8), (4, 1), (4, 2), (1, 8)].map(left), [64, 48, 2, 1, 1]);
    }
}
