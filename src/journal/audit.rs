//! Checks recorded units: by computing them again on another back end, which catches faults of the
//! hardware, the file or one kernel, and by spot checks against a plain search, which catch a
//! fault that all back ends share.

use std::sync::atomic::Ordering;

use fastrand::Rng;

use super::records::Entry;
use super::sitting::{cost, share_of_cost};
use super::{JournalError, Place, Records};
use crate::plan::{Plan, Stop};
use crate::run::{Event, Runner, resources};
use crate::simd::Backend;
use crate::{Counter, Error, Progress, Simd};

/// Spot checks test the method and not the records, so more of them would add little.
const MOST_SPOT_CHECKS: usize = 32;

/// Which recorded units to audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// This many at random, or all if there are no more.
    Sample(usize),
    /// The unit of this number.
    Unit(usize),
    /// Every one.
    All,
}

/// What an audit checked, and what it found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// How many units were computed again.
    pub recomputed: usize,
    /// Their share of the whole count's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The instruction sets that computed them again.
    pub simd: Vec<Simd>,
    /// How many of them ran on the instruction set that had made them, for want of another.
    pub on_same_simd: usize,
    /// The records that were not confirmed, by unit.
    pub differences: Vec<Difference>,
    /// How many units had a random piece checked against a plain search.
    pub spot_checks: usize,
    /// The units whose piece the plain search counted differently.
    pub failed_spot_checks: Vec<usize>,
}

/// A record whose unit has another value when it is computed again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The unit's number.
    pub unit: usize,
    /// Where its record is.
    pub place: Place,
    /// The value in the record.
    pub recorded: u128,
    /// The value that the audit found.
    pub recomputed: u128,
}

impl Audit {
    /// Whether nothing differed.
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.failed_spot_checks.is_empty()
    }
}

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
        let plan = records.plan()?;
        let mut rng = Rng::with_seed(seed);
        let units = select(records, selection, &mut rng)?;
        let others: Vec<_> =
            (0..plan.units()).filter(|unit| units.binary_search(unit).is_err()).collect();
        let mut audit = Audit {
            recomputed: units.len(),
            fraction: share_of_cost(&*plan, &units, &others),
            ..Audit::default()
        };
        self.recompute(records, &*plan, &units, &mut audit)?;

        let backend = Backend::choose(self.simd)?;
        for unit in rng.choose_multiple(units, MOST_SPOT_CHECKS) {
            if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return Err(Error::Cancelled);
            }
            audit.spot_checks += 1;
            if !plan.spot_check(unit, &mut rng, backend, &Stop::default())? {
                audit.failed_spot_checks.push(unit);
            }
        }
        audit.differences.sort_by_key(|difference| difference.unit);
        audit.failed_spot_checks.sort_unstable();
        Ok(audit)
    }

    fn recompute(
        &mut self,
        records: &Records,
        plan: &dyn Plan,
        units: &[usize],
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

        let (total, mut done) = (cost(plan, units), 0.0);
        for (backend, units) in backends.into_iter().zip(groups) {
            if units.is_empty() {
                continue;
            }
            let share = cost(plan, &units) / total;
            let runner = Runner::new(plan, &units, resources, backend)?;
            runner.run(self.cancel.as_deref(), &mut |event| {
                match event {
                    Event::Finished { unit, value, .. } => {
                        audit.differences.extend(compare(records, &records.entries[&unit], value));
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

/// The units to audit, ascending: at least one.
fn select(records: &Records, selection: Selection, rng: &mut Rng) -> Result<Vec<usize>, Error> {
    let recorded = records.entries.keys().copied();
    let mut units = match selection {
        Selection::Sample(size) => rng.choose_multiple(recorded, size.min(records.recorded())),
        Selection::Unit(unit) if records.entries.contains_key(&unit) => vec![unit],
        Selection::Unit(unit) => return Err(JournalError::NotRecorded(unit).into()),
        Selection::All => recorded.collect(),
    };
    units.sort_unstable();
    if units.is_empty() { Err(JournalError::Empty.into()) } else { Ok(units) }
}

fn compare(records: &Records, entry: &Entry, recomputed: u128) -> Option<Difference> {
    let (unit, recorded) = (entry.record.unit, entry.record.value);
    (recorded != recomputed).then(|| Difference {
        unit,
        place: records.place(entry),
        recorded,
        recomputed,
    })
}
