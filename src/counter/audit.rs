//! Checks recorded units: by computing them again on another back end, which catches faults of the
//! hardware, the file or one kernel, and by spot checks against a plain search, which catch a
//! fault that all back ends share.

use fastrand::Rng;

use crate::journal::{Audit, Records, Selection};
use crate::plan::UnitId;
use crate::run::cpu::Workload;
use crate::run::{Event, Finished, Runner, call_each, resources};
use crate::simd::Backend;
use crate::{Counter, Error, Progress};

/// Spot checks test the method and not the records, so more of them would add little.
const MOST_SPOT_CHECKS: usize = 32;

impl Counter<'_> {
    /// Computes the selected units of `records` again, each on the fastest instruction set other
    /// than the one that made it, unless one is forced. Up to 32 of them are also spot-checked. The
    /// board and the method are those of `records`, and `seed` fixes every random choice.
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
    pub fn audit(
        mut self,
        records: &Records,
        selection: Selection,
        seed: u64,
    ) -> Result<Audit, Error> {
        let plan = records.solver()?;
        let mut rng = Rng::with_seed(seed);
        let units = records.select(selection, &mut rng)?;
        let mut others = plan.all_units();
        others.retain(|unit| units.binary_search(unit).is_err());
        let mut audit = Audit {
            recomputed: units.len(),
            fraction: plan.share_of_cost(&units, &others),
            ..Audit::default()
        };
        self.recompute(records, &*plan, &units, &mut audit)?;

        let backend = Backend::choose(self.simd)?;
        let mut checked = rng.choose_multiple(units, MOST_SPOT_CHECKS);
        checked.sort_unstable();
        // One thread, since the memory of a spot check is not scheduled.
        let checks = call_each(checked.into_iter(), 1, self.cancel.as_deref(), |unit, stop| {
            plan.spot_check(unit, &mut Rng::with_seed(seed ^ unit.0 as u64).fork(), backend, stop)
        })?;
        audit.spot_checks = checks.len();
        let failed = checks.iter().filter(|check| !check.value);
        audit.failed_spot_checks = failed.map(|check| check.unit.0).collect();
        audit.differences.sort_by_key(|difference| difference.unit);
        Ok(audit)
    }

    fn recompute(
        &mut self,
        records: &Records,
        plan: &dyn Workload,
        units: &[UnitId],
        audit: &mut Audit,
    ) -> Result<(), Error> {
        let resources = resources(self.threads, self.memory)?;
        let backends = match self.simd {
            Some(_) => vec![Backend::choose(self.simd)?],
            None => Backend::all().collect(),
        };
        let mut groups = vec![Vec::new(); backends.len()];
        for &unit in units {
            let maker =
                records.entries[&unit].sitting.map(|number| &*records.sittings[number].simd);
            let other = backends.iter().position(|backend| Some(backend.simd().name()) != maker);
            audit.on_same_simd += usize::from(other.is_none());
            groups[other.unwrap_or(0)].push(unit);
        }

        let (total, mut done) = (plan.total_cost(units), 0.0);
        for (backend, units) in backends.into_iter().zip(groups) {
            if units.is_empty() {
                continue;
            }
            let share = plan.total_cost(&units) / total;
            let runner = Runner::new(plan, &units, resources, backend)?;
            runner.run(self.cancel.as_deref(), |event| {
                match event {
                    Event::Finished(Finished { unit, value, .. }) => {
                        audit.differences.extend(records.compare(unit, value));
                    }
                    Event::Progress(progress) => {
                        let fraction = done + share * progress.fraction;
                        (self.on_progress)(Progress { fraction, ..progress });
                    }
                }
                Ok(())
            })?;
            done += share;
            audit.simd.push(backend.simd());
        }
        Ok(())
    }
}
