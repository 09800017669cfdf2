//! Checks recorded units: by computing them again on another back end, which catches faults of the
//! hardware, the file or one kernel, and against a plain reference, which catches a fault that all
//! back ends share.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::recount::{Budget, Recount};
use super::reference::{FIRST_PIECES, PAIRS, Reference};
use crate::journal::{Audit, AuditRequest, Extent, Journal, Reach, Records, Selection};
use crate::methods::Parts;
use crate::run::Deadline;
use crate::{Counter, Error};

/// The reference's pairs end after the first of these shares of a budget, and its spot checks have the second.
const BUDGET_DIVISORS: [u32; 2] = [6, 3];

/// The spot checks after the recount end after this time. They test the method, and a longer audit has no
/// more of that to test.
const LONGEST_LAPS: Duration = Duration::from_secs(600);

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
        self.audit_into(&mut audit, records, AuditRequest::new(selection, seed)).map(|()| audit)
    }

    /// An [`audit`](Counter::audit) that ends after `budget`. It may have computed no unit by then.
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
        let extent = Extent::Budget(budget);
        let request = AuditRequest { extent, ..AuditRequest::new(selection, seed) };
        self.audit_into(&mut audit, records, request).map(|()| audit)
    }

    /// An [`audit`](Counter::audit) that may keep a journal or be one of several shards. It leaves in
    /// `audit` what it has found even if it is cancelled or fails.
    ///
    /// ```
    /// use queens::journal::{Audit, AuditRequest, Journal, Records, Selection};
    /// use queens::{Board, Counter, Simd};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let [path, recounts] = ["q9.journal", "audit.journal"].map(|name| folder.path().join(name));
    /// Counter::new(Board::new(9)?).count_with_journal(Journal::open(&path)?)?;
    /// let (records, mut audit) = (Records::read([&path])?, Audit::default());
    /// let mut request = AuditRequest::new(Selection::All, 1);
    /// request.journal = Some(Journal::open(&recounts)?);
    /// Counter::new(Board::new(9)?).audit_into(&mut audit, &records, request)?;
    /// let confirmed = records.and([&recounts])?.status()?.confirmed;
    /// assert_eq!(confirmed == 1.0, Simd::available().count() > 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`audit`](Counter::audit), and [`Error::Journal`] if the request's journal is of another
    /// count or cannot be written.
    pub fn audit_into(
        mut self,
        audit: &mut Audit,
        records: &Records,
        request: AuditRequest,
    ) -> Result<(), Error> {
        self.check_gpus_take(&records.header)?;
        self.audit_by(&records.parts()?, audit, records, request)
    }

    pub(crate) fn audit_by(
        &mut self,
        parts: &Parts,
        audit: &mut Audit,
        records: &Records,
        request: AuditRequest,
    ) -> Result<(), Error> {
        let (began, own) = (Instant::now(), request.journal.as_ref().and_then(Journal::records));
        if let Some(own) = own {
            records.check_same_count(&own.header, &own.paths[0])?;
            own.check_plan(&*parts.plan)?;
        }
        // The audit's own recounts do not change the order, so that it resumes with the same units.
        let own_sittings = own.map(|own| records.audits_in(own)).unwrap_or_default();
        let is_confirmed = |unit| records.is_confirmed_without(unit, &own_sittings);
        let units = records.select(&*parts.plan, &request, is_confirmed)?;
        let AuditRequest { seed, extent, shard, .. } = request;
        let (budget, most) = match extent {
            Extent::Whole => (None, None),
            Extent::Budget(time) => (Some(time), None),
            Extent::Repeat(reach) => (None, Some(reach)),
        };
        let [pairs, first_pieces] = [PAIRS, FIRST_PIECES].map(|all| all.div_ceil(shard.count()));
        let Reach { units: recounts, pairs, pieces } =
            most.unwrap_or(Reach { units: usize::MAX, pairs, pieces: usize::MAX });

        *audit = Audit::default();
        audit.earlier_doubts = records.doubts.iter().map(|unit| unit.0).collect();
        let chosen = &units[..recounts.min(units.len())];
        let mut recount = Recount::begin(self, (records, parts), chosen, request)?;
        let seed = Rng::with_seed(seed).u64(..).wrapping_add((shard.index() as u64) << 32);
        let mut reference = Reference::new(parts, &units, seed);
        let mut check = || {
            let shares = BUDGET_DIVISORS.map(|divisor| budget.map(|time| time / divisor));
            let [for_pairs, for_pieces] = shares.map(|share| Deadline::after(began, share));
            self.check_pairs(&mut reference, audit, pairs, for_pairs)?;
            let first_pieces = first_pieces.min(pieces).min(units.len());
            self.check_pieces(&mut reference, audit, first_pieces, for_pieces)?;
            self.refute(&mut reference, &mut recount.marker, recount.writer.as_mut());

            // What is left of the reference's share of a budget is kept for later.
            let kept = shares[1].map(|share| share.saturating_sub(began.elapsed()));
            let time =
                budget.zip(kept).map(|(whole, kept)| Budget { began, whole, end: whole - kept });
            self.recount(&mut recount, is_confirmed, time)?;

            // In whole seconds, so that a quick audit makes the same checks on every machine.
            let threads = self.checked_threads()?.max(1) as u64;
            let half = Duration::from_secs(recount.core_time.as_secs() / 2 / threads);
            let time = half.min(LONGEST_LAPS / shard.count() as u32).min(kept.unwrap_or(half));
            let deadline = Deadline::after(Instant::now(), most.is_none().then_some(time));
            self.check_pieces(&mut reference, audit, pieces, deadline)?;
            self.refute(&mut reference, &mut recount.marker, recount.writer.as_mut());
            self.check_not_cancelled()
        };
        let outcome = check();
        let is_cut_by_budget = budget.is_some() && outcome.is_ok();
        let ended = recount.end(audit, is_cut_by_budget);
        outcome.and(ended)
    }

    pub(super) fn check_not_cancelled(&self) -> Result<(), Error> {
        let cancelled = self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }
}
