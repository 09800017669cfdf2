//! Estimates how long a device would take for all units.
//!
//! One task is far too little to keep a card busy. So a *pass* gives it many, evenly spaced among all
//! tasks from a random start, and each pass's time scales up to one estimate.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{Mishap, TaskId, Worker, on_gpu};
use crate::plan::{Plan, UnitId};
use crate::run::cpu::Workload;
use crate::run::survey::Limit;
use crate::run::{Interval, Sampling, call_each};
use crate::simd::Backend;
use crate::stop::Stop;
use crate::{Error, Gpus};

/// Under a budget, passes grow until this many would use it up. Samples are shared among as many.
const PASSES: u32 = 8;

/// The seconds of each of `gpus` alone. They take half of a budget, and the CPU's probes the rest.
pub(crate) fn time_on_gpus(
    (plan, workload): (&dyn Plan, &dyn Workload),
    gpus: Gpus,
    sampling: Sampling,
    backend: Backend,
    cancel: Option<&AtomicBool>,
) -> Result<Vec<Interval>, Error> {
    if gpus.is_empty() {
        return Ok(Vec::new());
    }
    let (shaders, gpus) = (on_gpu(workload)?, gpus.iter().collect::<Vec<_>>());
    // The tasks of all units take seconds to list.
    let list_tasks = |_, stop: &Stop| {
        let (units, mut ends) = (plan.all_units(), vec![0]);
        workload.prepare(&units, stop)?;
        for unit in units {
            stop.check()?;
            ends.push(ends[unit.0] + shaders.task_count(unit) as u64);
        }
        Ok(ends)
    };
    let ends = call_each([UnitId(0)].into_iter(), 1, cancel, list_tasks)?.remove(0).value;
    let began = Instant::now();
    let outcomes = call_each((0..gpus.len()).map(UnitId), gpus.len(), cancel, |place, stop| {
        let (gpu, mut seconds) = (gpus[place.0], Vec::new());
        let outcome = shaders.employ(gpu, backend, stop, &mut |worker| {
            let rng = sampling.seed.map_or_else(Rng::new, Rng::with_seed);
            seconds = Passes { worker, ends: &ends, rng }.estimates(sampling.limit, began)?;
            Ok(())
        });
        let seconds = || Interval::of_sum([seconds.into_iter().collect()].into_iter());
        Ok(outcome.map(|()| seconds()).map_err(|mishap| mishap.fatal(gpu)))
    })?;
    outcomes.into_iter().map(|finished| finished.value).collect()
}

struct Passes<'a, 'w> {
    worker: &'a mut Worker<'w>,
    /// The tasks before each unit, and then all.
    ends: &'a [u64],
    rng: Rng,
}

impl Passes<'_, '_> {
    /// At least two, in seconds. The passes before them warm the device up.
    fn estimates(&mut self, limit: Limit, began: Instant) -> Result<Vec<f64>, Mishap> {
        let all = self.ends[self.ends.len() - 1];
        if all == 0 {
            return Ok(Vec::new());
        }
        let (mut len, mut time, mut estimates) = (1, self.pass(1)?, Vec::new());
        let budget = match limit {
            Limit::Probes(tasks) => {
                len = (tasks as u64 / u64::from(PASSES)).clamp(1, all);
                Duration::MAX
            }
            Limit::Time(budget) => {
                while len < all && 2 * time < budget / 2 / PASSES {
                    len = all.min(2 * len);
                    time = self.pass(len)?;
                }
                budget / 2
            }
        };
        while estimates.len() < 2
            || estimates.len() < PASSES as usize && began.elapsed() + time < budget
        {
            time = self.pass(len)?;
            estimates.push(time.as_secs_f64() * all as f64 / len as f64);
        }
        Ok(estimates)
    }

    /// Times `len` tasks. Each of all has the same chance.
    fn pass(&mut self, len: u64) -> Result<Duration, Mishap> {
        let (ends, all) = (self.ends, self.ends[self.ends.len() - 1]);
        let (start, began) = (self.rng.u64(..all), Instant::now());
        let task = |step: u64| {
            let number =
                ((u128::from(step) * u128::from(all) + u128::from(start)) / u128::from(len)) as u64;
            let unit = ends.partition_point(|&end| end <= number) - 1;
            TaskId::new(UnitId(unit), (number - ends[unit]) as usize)
        };
        (self.worker)(&mut (0..len).map(task), &mut |_| ())?;
        Ok(began.elapsed())
    }
}
