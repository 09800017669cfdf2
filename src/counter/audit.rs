//! Checks recorded units: by computing them again on another back end, which catches faults of the
//! hardware, the file or one kernel, and against a plain reference, which catches a fault that all
//! back ends share.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::journal::{Audit, Records, Selection, gpu_name};
use crate::methods::Parts;
use crate::plan::UnitId;
use crate::run::{Deadline, Event, Finished, Runner, call_until, threads_here};
use crate::simd::Backend;
use crate::{Counter, Error, Gpu, Gpus, Progress};

/// The reference tests the method and not the records, so more of its checks would add little.
const MOST_SPOT_CHECKS: usize = 32;
const PAIRS: usize = 1000;

/// The pairs end after the first of these shares of a budget, and the spot checks after the second.
const BUDGET_DIVISORS: [u32; 2] = [6, 3];

impl Counter<'_> {
    /// Computes the selected units of `records` again, each on the fastest instruction set other
    /// than the one that made it, unless one is forced. A plain reference also checks a piece of up
    /// to 32 of them, and the weights of a method that splits the board by colour. The board and the
    /// method are those of `records`, and `seed` fixes every random choice.
    ///
    /// Any [`gpus`](Counter::gpus) take part, but leave to the threads what their own model made.
    ///
    /// ```
    /// use queens::journal::{Journal, Records, Selection};
    /// use queens::{Board, Counter};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("q9.journal");
    /// Counter::new(Board::new(9)?).count_with_journal(Journal::open(&path)?)?;
    /// let records = Records::read([&path])?;
    /// let audit = Counter::new(Board::new(9)?).audit(&records, Selection::All, 1)?;
    /// assert!(audit.passed());
    /// assert_eq!(audit.recomputed, records.units());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Journal`] if no recorded unit is selected or
    /// this version does not know the journals' units. A difference is not an error.
    pub fn audit(self, records: &Records, selection: Selection, seed: u64) -> Result<Audit, Error> {
        self.run_audit(records, selection, seed, None)
    }

    /// An [`audit`](Counter::audit) that ends after `budget`. It takes the selected units in a random
    /// order, and may have computed none of them by then.
    ///
    /// # Errors
    ///
    /// As for [`audit`](Counter::audit).
    pub fn audit_within(
        self,
        records: &Records,
        selection: Selection,
        seed: u64,
        budget: Duration,
    ) -> Result<Audit, Error> {
        self.run_audit(records, selection, seed, Some(budget))
    }

    fn run_audit(
        mut self,
        records: &Records,
        selection: Selection,
        seed: u64,
        budget: Option<Duration>,
    ) -> Result<Audit, Error> {
        self.check_gpus_take(&records.header)?;
        let (began, parts, mut rng) = (Instant::now(), &records.parts()?, Rng::with_seed(seed));
        let mut units = records.select(selection, &mut rng)?;
        rng.shuffle(&mut units);
        let deadlines = BUDGET_DIVISORS
            .map(|divisor| Deadline::after(began, budget.map(|time| time / divisor)));
        let mut audit = self.check_by_reference(parts, &units, rng.u64(..), deadlines)?;

        let deadline = Deadline::after(began, budget);
        let mut recount = Recount { records, parts, deadline, done: Vec::new(), audit: &mut audit };
        let (total, mut left) = (parts.plan.total_cost(&units), &units[..]);
        while !left.is_empty() && !deadline.has_passed() {
            // A run has its own order of units. So under a budget there are many runs, each as long
            // as all before it.
            let len = if budget.is_some() { recount.done.len().max(1) } else { left.len() };
            let before = parts.plan.total_cost(&recount.done);
            let (round, rest) = left.split_at(len.min(left.len()));
            self.recompute(&mut recount, round, &|cost, progress| {
                let (fraction, elapsed) = ((before + cost) / total, began.elapsed());
                let Some(budget) = budget else { return Progress { fraction, ..progress } };
                let fraction = fraction.max(elapsed.div_duration_f64(budget)).min(1.0);
                let remaining = budget.saturating_sub(elapsed);
                Progress { fraction, elapsed, remaining, ..progress }
            })?;
            left = rest;
        }

        let (mut done, mut others) = (recount.done, parts.plan.all_units());
        done.sort_unstable();
        others.retain(|unit| done.binary_search(unit).is_err());
        audit.recomputed = done.len();
        audit.fraction = parts.plan.share_of_cost(&done, &others);
        audit.differences.sort_by_key(|difference| difference.unit);
        Ok(audit)
    }

    /// Checks random pairs until the first deadline, and pieces of the first `units` until the second.
    pub(crate) fn check_by_reference(
        &self,
        parts: &Parts,
        units: &[UnitId],
        seed: u64,
        [for_pairs, for_pieces]: [Deadline; 2],
    ) -> Result<Audit, Error> {
        let (backend, cancel) = (Backend::choose(self.simd)?, self.cancel.as_deref());
        let threads = threads_here(self.resources()?.threads, parts.workload.thread_bytes())?;
        let rng = |UnitId(number): UnitId| Rng::with_seed(seed ^ number as u64).fork();

        let draws = (0..parts.plan.class(units[0]).map_or(0, |_| PAIRS)).map(UnitId);
        let pairs = call_until(for_pairs, draws, threads, cancel, |draw, stop| {
            parts.checks.miscounted_pair(&mut rng(draw), stop)
        })?;
        // One thread, since the memory of a spot check is not scheduled.
        let checked = units.iter().copied().take(MOST_SPOT_CHECKS);
        let pieces = call_until(for_pieces, checked, 1, cancel, |unit, stop| {
            parts.checks.spot_check(unit, &mut rng(unit), backend, stop)
        })?;
        let failed = pieces.iter().filter(|check| !check.value);
        Ok(Audit {
            spot_checks: pieces.len(),
            failed_spot_checks: failed.map(|check| check.unit.0).collect(),
            pairs: pairs.len(),
            miscounted_pairs: pairs.iter().filter_map(|check| check.value).collect(),
            ..Audit::default()
        })
    }

    /// `overall` makes the audit's progress from the cost that is done here, and a run's progress.
    fn recompute(
        &mut self,
        Recount { records, parts, deadline, done, audit }: &mut Recount,
        units: &[UnitId],
        overall: &dyn Fn(f64, Progress) -> Progress,
    ) -> Result<(), Error> {
        let resources = self.resources()?;
        let backends = match self.simd {
            Some(_) => vec![Backend::choose(self.simd)?],
            None => Backend::all().collect(),
        };
        let made_by = |unit: UnitId, backend: Backend| {
            let sitting = records.entries[&unit].sitting;
            sitting.is_some_and(|number| records.sittings[number].simd == backend.simd().name())
                && records.gpu_of(unit).is_none()
        };
        let made_on = |unit: UnitId, gpu: &Gpu| records.gpu_of(unit) == Some(&gpu_name(gpu));
        let mut by_engines = BTreeMap::<_, Vec<_>>::new();
        for &unit in units {
            let other = backends.iter().position(|&backend| !made_by(unit, backend));
            let gpus = self.gpus.iter().filter(|gpu| !made_on(unit, gpu));
            let gpus =
                Some(Gpus::of(gpus)).filter(|gpus| resources.threads > 0 || !gpus.is_empty());
            by_engines
                .entry((other.unwrap_or(0), gpus.unwrap_or(self.gpus)))
                .or_default()
                .push(unit);
        }

        let (cancel, mut before) = (self.cancel.as_deref(), 0.0);
        for ((backend, gpus), mut units) in by_engines {
            units.sort_unstable();
            let (backend, cost) = (backends[backend], parts.plan.total_cost(&units));
            let runner = Runner::new(parts.work(), &units, (resources, gpus), backend)?;
            let outcome = runner.run(cancel, |event| {
                match event {
                    Event::Finished(Finished { unit, value, gpu, .. }) => {
                        done.push(unit);
                        let same = gpu.map_or(made_by(unit, backend), |gpu| made_on(unit, gpu));
                        audit.on_same_simd += usize::from(same);
                        audit.differences.extend(records.compare(unit, value));
                        if let Some(gpu) = gpu {
                            audit.gpus = audit.gpus.with(gpu);
                        } else if !audit.simd.contains(&backend.simd()) {
                            audit.simd.push(backend.simd());
                        }
                    }
                    Event::Lost(gpu, reason) => (self.on_gpu_loss)(gpu, &reason),
                    Event::Progress(progress) => {
                        (self.on_progress)(overall(before + cost * progress.fraction, progress));
                    }
                }
                deadline.check()
            });
            deadline.excuse(outcome.map(drop), cancel)?;
            before += cost;
        }
        Ok(())
    }
}

/// The computing again of recorded units.
struct Recount<'a> {
    records: &'a Records,
    parts: &'a Parts,
    deadline: Deadline,
    done: Vec<UnitId>,
    audit: &'a mut Audit,
}
