//! Times a run's jobs on one thread, and replays them on many simulated ones.
//!
//! This shows whether the order and the sizes of the jobs keep threads busy. It knows nothing of
//! what real cores share, such as caches and memory.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use super::CpuEngine;
use super::jobs::{Jobs, Step};
use crate::Error;
use crate::plan::UnitId;
use crate::run::queue::Queue;
use crate::stop::Stop;

/// The share of a run's time for which `threads` are at work, if it `began` with its planning.
pub(crate) fn busy_share(
    engine: &CpuEngine,
    units: &[UnitId],
    threads: usize,
    began: Instant,
) -> Result<f64, Error> {
    let (schedule, units) = (&engine.schedule, Queue::new(units.iter().copied()));
    let mut jobs = Jobs::new(engine, &units, 0, |_| {});

    // When each thread is next free, and when the one queue that hands out the jobs is.
    let (mut free, mut queue) = (vec![0.0; threads], began.elapsed().as_secs_f64());
    // For each batch so far, when its last list and its last task end.
    let (mut ends, mut batches) = (Vec::<[f64; 2]>::new(), HashMap::new());
    let mut work = queue;
    loop {
        let asked = Instant::now();
        let Some(job) = jobs.next() else { break };
        let handing = asked.elapsed().as_secs_f64();
        job.run(&Stop::default())?;
        let seconds = asked.elapsed().as_secs_f64() - handing;
        work += handing + seconds;

        let thread = (0..threads).min_by(|&a, &b| f64::total_cmp(&free[a], &free[b])).unwrap_or(0);
        queue = queue.max(free[thread]);
        // The weak pointer keeps a closed batch's address from being used again.
        let &mut (batch, _) = batches.entry(Arc::as_ptr(&job.batch)).or_insert_with(|| {
            if let Some(oldest) = ends.len().checked_sub(schedule.open_batches) {
                queue = queue.max(ends[oldest][1]);
            }
            ends.push([0.0; 2]);
            (ends.len() - 1, Arc::downgrade(&job.batch))
        });
        queue += handing;
        let [lists, tasks] = &mut ends[batch];
        let (start, last) = match job.step {
            Step::List(_) => (queue, lists),
            Step::Task(_) => (queue.max(*lists), tasks),
        };
        free[thread] = start + seconds;
        *last = last.max(free[thread]);
    }
    Ok(work / threads as f64 / free.into_iter().fold(queue, f64::max))
}
