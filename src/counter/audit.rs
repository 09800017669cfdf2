//! Checks recorded units: by computing them again on another back end, which catches faults of the
//! hardware, the file or one kernel, and against a plain reference, which catches a fault that all
//! back ends share.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::journal::{Audit, Engine, Marker, Record, Records, Selection, Shard, Sitting, gpu_name};
use crate::methods::Parts;
use crate::plan::UnitId;
use crate::run::{Deadline, Event, Finished, Runner};
use crate::simd::Backend;
use crate::{Counter, Error, Gpu, Gpus, Progress};

/// The reference's pairs end after the first of these shares of a budget, and its spot checks have the second.
const BUDGET_DIVISORS: [u32; 2] = [6, 3];

impl Counter<'_> {
    /// Computes the selected units of `records` again, each on the fastest instruction set other
    /// than the one that made it, unless one is forced. A plain reference also checks random pieces
    /// of them, and the weights of a method that splits the board by colour. The board and the
    /// method are those of `records`, and `seed` fixes every random choice.
    ///
    /// Any [`gpus`](Counter::gpus) take part, but leave to the threads what their own model made.
    ///
    /// A unit that is found false is marked at once in each journal that has it, or else in a file
    /// beside that. It is then one of the [`doubts`](Records::doubts) of whoever reads the journal.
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
        let mut audit = Audit::default();
        self.audit_into(&mut audit, records, selection, seed, None).map(|()| audit)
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
        let mut audit = Audit::default();
        self.audit_into(&mut audit, records, selection, seed, Some(budget)).map(|()| audit)
    }

    /// An [`audit`](Counter::audit), within a `budget` if there is one, that leaves in `audit` what it
    /// has found even if it is cancelled or fails.
    ///
    /// # Errors
    ///
    /// As for [`audit`](Counter::audit).
    pub fn audit_into(
        mut self,
        audit: &mut Audit,
        records: &Records,
        selection: Selection,
        seed: u64,
        budget: Option<Duration>,
    ) -> Result<(), Error> {
        self.check_gpus_take(&records.header)?;
        self.audit_by(&records.parts()?, audit, records, (selection, seed), budget)
    }

    pub(crate) fn audit_by(
        &mut self,
        parts: &Parts,
        audit: &mut Audit,
        records: &Records,
        (selection, seed): (Selection, u64),
        budget: Option<Duration>,
    ) -> Result<(), Error> {
        let (began, mut rng) = (Instant::now(), Rng::with_seed(seed));
        let mut units = records.select(selection, &mut rng)?;
        rng.shuffle(&mut units);
        let shares = BUDGET_DIVISORS.map(|divisor| budget.map(|time| time / divisor));
        let (mut marker, seed) = (Marker::new(records), rng.u64(..));
        let deadlines = shares.map(|share| Deadline::after(began, share));
        *audit = self.check_by_reference(parts, &units, seed, deadlines)?;
        audit.earlier_doubts = records.doubts.iter().map(|unit| unit.0).collect();
        // A pair belongs to no one unit, but the checks of any draw it again.
        let for_pairs = audit.miscounted_pairs.first().map(|_| units[0].0);
        let refuted = Vec::from_iter(for_pairs.into_iter().chain(audit.failed_spot_checks.clone()));
        self.refute(&mut marker, parts, &refuted, seed);

        // What the first lap has left of the reference's share of a budget is kept for later laps.
        let kept = shares[1].map(|share| share.saturating_sub(began.elapsed()));
        let deadline = Deadline::after(began, budget.zip(kept).map(|(budget, kept)| budget - kept));
        let mut recount = Recount {
            records,
            parts,
            deadline,
            done: Vec::new(),
            core_time: Duration::ZERO,
            marker,
            audit,
        };
        let outcome = self.recompute_in_runs(&mut recount, &units, began, budget);
        let Recount { mut done, mut marker, core_time, audit, .. } = recount;
        let outcome = outcome.and_then(|()| {
            marker.flush();
            // A lap has a thread for each unit at most. The time is in whole seconds, so that a quick audit
            // makes the same checks on every machine.
            let threads = self.resources()?.threads.clamp(1, units.len());
            let half = Duration::from_secs(core_time.as_secs() / 2 / threads as u64);
            let (known, time) =
                (audit.failed_spot_checks.len(), kept.map_or(half, |kept| kept.min(half)));
            let seed = self.later_laps(audit, (parts, &units), seed, time)?;
            self.refute(&mut marker, parts, &audit.failed_spot_checks[known..], seed);
            self.check_not_cancelled()
        });
        audit.unkept = marker.flush();
        done.sort_unstable();
        let mut others = parts.plan.all_units();
        others.retain(|unit| done.binary_search(unit).is_err());
        audit.recomputed = done.len();
        audit.fraction = parts.plan.share_of_cost(&done, &others);
        audit.differences.sort_by_key(|difference| difference.unit);
        outcome
    }

    fn recompute_in_runs(
        &mut self,
        recount: &mut Recount,
        units: &[UnitId],
        began: Instant,
        budget: Option<Duration>,
    ) -> Result<(), Error> {
        self.check_not_cancelled()?;
        let (total, mut left) = (recount.parts.plan.total_cost(units), units);
        while !left.is_empty() && !recount.deadline.has_passed() {
            // A run has its own order of units. So under a budget there are many runs, each as long
            // as all before it.
            let len = if budget.is_some() { recount.done.len().max(1) } else { left.len() };
            let before = recount.parts.plan.total_cost(&recount.done);
            let (some, rest) = left.split_at(len.min(left.len()));
            self.recompute(recount, some, &|cost, progress| {
                let (fraction, elapsed) = ((before + cost) / total, began.elapsed());
                let Some(budget) = budget else { return Progress { fraction, ..progress } };
                let fraction = fraction.max(elapsed.div_duration_f64(budget)).min(1.0);
                let remaining = budget.saturating_sub(elapsed);
                Progress { fraction, elapsed, remaining, ..progress }
            })?;
            left = rest;
        }
        Ok(())
    }

    pub(super) fn check_not_cancelled(&self) -> Result<(), Error> {
        let cancelled = self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// `overall` makes the audit's progress from the cost that is done here, and a run's progress.
    fn recompute(
        &mut self,
        Recount { records, parts, deadline, done, core_time, marker, audit }: &mut Recount,
        units: &[UnitId],
        overall: &dyn Fn(f64, Progress) -> Progress,
    ) -> Result<(), Error> {
        let resources = self.resources()?;
        let backends = match self.simd {
            Some(_) => vec![Backend::choose(self.simd)?],
            None => Backend::all().collect(),
        };
        let maker = |unit: UnitId| records.engine(&records.entries[&unit]);
        let made_by =
            |unit, backend: Backend| maker(unit) == Some(Engine::Simd(backend.simd().name()));
        let made_on = |unit, gpu: &Gpu| matches!(maker(unit), Some(Engine::Gpu(_, name)) if name == gpu_name(gpu));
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
            // Made only for a difference, since the digest of a large plan takes a moment.
            let sitting = LazyCell::new(|| Sitting {
                is_audit: true,
                ..Sitting::starting_now(
                    &*parts.plan,
                    Shard::WHOLE,
                    backend.simd(),
                    runner.threads(),
                    gpus,
                )
            });
            let outcome = runner.run(cancel, |event| {
                match event {
                    Event::Finished(Finished { unit, value, time, gpu }) => {
                        let part = parts.plan.late_part(unit);
                        records.check_late_part(part)?;
                        done.push(unit);
                        *core_time += time;
                        let same = gpu.map_or(made_by(unit, backend), |gpu| made_on(unit, gpu));
                        audit.on_same_simd += usize::from(same);
                        if let Some(difference) = records.compare(unit, value) {
                            audit.differences.push(difference);
                            let (clock, gpu) = (Duration::ZERO, gpu.map(|gpu| gpu.number));
                            marker.contradict(
                                Record { unit, value, time, clock, gpu, part },
                                &sitting,
                            );
                        }
                        if let Some(gpu) = gpu {
                            audit.gpus = audit.gpus.with(gpu);
                        } else if !audit.simd.contains(&backend.simd()) {
                            audit.simd.push(backend.simd());
                        }
                    }
                    Event::Lost(gpu, reason) => (self.on_gpu_loss)(gpu, &reason),
                    Event::Caught(_) => {}
                    Event::Progress(progress) => {
                        marker.flush();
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
    core_time: Duration,
    marker: Marker<'a>,
    audit: &'a mut Audit,
}
