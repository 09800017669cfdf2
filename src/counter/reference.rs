//! An audit's comparisons with the plain reference, which catch a fault that all back ends share.
//!
//! They go in *laps*, each with a seed of its own and one spot check for each of some units. A check depends
//! only on its unit and that seed, so a count can repeat one that has failed.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::journal::{Audit, Marker};
use crate::methods::Parts;
use crate::plan::UnitId;
use crate::run::{Deadline, call_until, threads_here};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Counter, Error};

const PAIRS: usize = 1000;

/// A lap has so many units. Later ones have at least one for each thread.
const LAP: usize = 32;

/// Later laps end after this time. They test the method, and a longer audit has no more of that to test.
const LONGEST: Duration = Duration::from_secs(600);

impl Counter<'_> {
    /// Makes laps over the `units` after the first lap's, and round again, until a check fails or the `time`
    /// is up. Returns the last lap's seed. `seed` is the first one's.
    pub(super) fn later_laps(
        &self,
        audit: &mut Audit,
        (parts, units): (&Parts, &[UnitId]),
        mut seed: u64,
        time: Duration,
    ) -> Result<u64, Error> {
        let (began, time) = (Instant::now(), time.min(LONGEST));
        let deadline = Deadline::after(began, Some(time));
        let len = LAP.max(self.resources()?.threads);
        for lap in units.chunks(len).cycle().skip(1) {
            if !audit.failed_spot_checks.is_empty()
                || deadline.has_passed()
                || self.check_not_cancelled().is_err()
            {
                break;
            }
            seed = Rng::with_seed(seed).u64(..);
            self.spot_check(audit, parts, lap, seed, deadline)?;
        }
        Ok(seed)
    }

    /// Marks the units whose checks have failed with this `seed`. The first is tried once more. Unless it then
    /// passes, as it would after a slip of this machine, the fault is the method's.
    pub(super) fn refute(&self, marker: &mut Marker, parts: &Parts, units: &[usize], seed: u64) {
        let Some(&first) = units.first() else { return };
        units.iter().for_each(|&unit| marker.refute(UnitId(unit), seed, false));
        marker.flush();
        let again = self.check_by_reference(parts, &[UnitId(first)], seed, [Deadline::NEVER; 2]);
        if !again.is_ok_and(|audit| audit.passed()) || self.check_not_cancelled().is_err() {
            marker.refute(UnitId(first), seed, true);
        }
    }

    /// Checks random pairs until the first deadline, and the first lap of `units` until the second.
    /// If it is cancelled, it gives what it has found.
    pub(crate) fn check_by_reference(
        &self,
        parts: &Parts,
        units: &[UnitId],
        seed: u64,
        [for_pairs, for_pieces]: [Deadline; 2],
    ) -> Result<Audit, Error> {
        let threads = threads_here(self.resources()?.threads, parts.workload.thread_bytes())?;
        let draws = (0..parts.plan.class(units[0]).map_or(0, |_| PAIRS)).map(UnitId);
        let pairs = call_until_cancelled(
            for_pairs,
            draws,
            threads,
            self.cancel.as_deref(),
            |draw, stop| parts.checks.miscounted_pair(&mut rng(seed, draw), stop),
        )?;
        let miscounted_pairs = pairs.values().flatten().copied().collect();
        let mut audit = Audit { pairs: pairs.len(), miscounted_pairs, ..Audit::default() };
        self.spot_check(&mut audit, parts, &units[..units.len().min(LAP)], seed, for_pieces)?;
        Ok(audit)
    }

    /// A check that found no piece to compare is not counted.
    fn spot_check(
        &self,
        audit: &mut Audit,
        parts: &Parts,
        units: &[UnitId],
        seed: u64,
        deadline: Deadline,
    ) -> Result<(), Error> {
        let (backend, cancel) = (Backend::choose(self.simd)?, self.cancel.as_deref());
        // A method that cannot say what a thread takes gets only one.
        let threads = match parts.workload.thread_bytes() {
            0 => 1,
            bytes => threads_here(self.resources()?.threads.min(units.len()), bytes)?,
        };
        let checks = call_until_cancelled(
            deadline,
            units.iter().copied(),
            threads,
            cancel,
            |unit, stop| parts.checks.spot_check(unit, &mut rng(seed, unit), backend, stop),
        )?;
        audit.spot_checks += checks.values().flatten().count();
        let failed = checks.iter().filter(|&(_, &agrees)| agrees == Some(false));
        audit.failed_spot_checks.extend(failed.map(|(unit, _)| unit.0));
        Ok(())
    }
}

fn rng(seed: u64, UnitId(number): UnitId) -> Rng {
    Rng::with_seed(seed ^ number as u64).fork()
}

/// What `call` gives for each of `units` before `deadline`, or before `cancel` is set.
fn call_until_cancelled<T: Send>(
    deadline: Deadline,
    units: impl Iterator<Item = UnitId> + Send,
    threads: usize,
    cancel: Option<&AtomicBool>,
    call: impl Fn(UnitId, &Stop) -> Work<T> + Sync,
) -> Result<BTreeMap<UnitId, T>, Error> {
    let (sender, results) = channel();
    let keep = |unit, stop: &Stop| call(unit, stop).map(|value| drop(sender.send((unit, value))));
    match call_until(deadline, units, threads, cancel, keep) {
        Ok(_) | Err(Error::Cancelled) => Ok(results.try_iter().collect()),
        Err(error) => Err(error),
    }
}
