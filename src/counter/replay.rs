//! The entry for `benches/replay.rs`.

use std::time::Instant;

use crate::run::Resources;
use crate::run::cpu::{CpuEngine, busy_share};
use crate::simd::Backend;
use crate::{Board, Error, Method};

/// The share of a replayed run's time for which its threads are at work.
pub fn replayed_efficiency(board: &Board, method: Method, threads: usize) -> Result<f64, Error> {
    let began = Instant::now();
    let (workload, resources) = (method.workload(board)?, Resources { threads, memory: u64::MAX });
    let units = workload.order(&workload.all_units());
    let engine = CpuEngine::new(&*workload, &units, resources, Backend::choose(None)?)?;
    busy_share(&engine, &units, threads, began)
}
