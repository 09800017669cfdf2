//! An audit's comparisons with the plain reference, which catch a fault that all back ends share.
//!
//! Both kinds are numbered, and a check depends only on its number, the seed and the order of the units.
//! The spot checks go round the units in *laps*, each with a seed of its own. So a count can repeat one that
//! has failed from its unit and that seed, and a referee all of them from how many there were.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;

use fastrand::Rng;

use crate::journal::{Audit, Marker, Writer};
use crate::methods::Parts;
use crate::plan::UnitId;
use crate::run::{Deadline, call_until, threads_here};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Counter, Error};

/// A whole audit checks so many pairs, and a piece of so many units before it recounts any.
pub(super) const PAIRS: usize = 1000;
pub(super) const FIRST_PIECES: usize = 32;

/// The checks of one audit.
pub(super) struct Reference<'a> {
    parts: &'a Parts,
    units: &'a [UnitId],
    seed: u64,
    /// Those that have failed and are not yet marked, each as the unit and the seed that repeat it.
    failed: Vec<(UnitId, u64)>,
}

impl<'a> Reference<'a> {
    pub fn new(parts: &'a Parts, units: &'a [UnitId], seed: u64) -> Self {
        Reference { parts, units, seed, failed: Vec::new() }
    }

    /// The unit of a spot check, and the seed of its lap.
    fn piece(&self, UnitId(number): UnitId) -> (UnitId, u64) {
        let lap = (number / self.units.len()) as u64;
        let seed = if lap == 0 { self.seed } else { Rng::with_seed(self.seed ^ lap).u64(..) };
        (self.units[number % self.units.len()], seed)
    }
}

impl Counter<'_> {
    /// The checks with which a whole audit of `units` begins.
    pub(crate) fn check_by_reference(
        &self,
        parts: &Parts,
        units: &[UnitId],
        seed: u64,
    ) -> Result<Audit, Error> {
        let (mut audit, mut reference) = (Audit::default(), Reference::new(parts, units, seed));
        self.check_pairs(&mut reference, &mut audit, PAIRS, Deadline::NEVER)?;
        let pieces = units.len().min(FIRST_PIECES);
        self.check_pieces(&mut reference, &mut audit, pieces, Deadline::NEVER).map(|()| audit)
    }

    pub(super) fn check_pairs(
        &self,
        Reference { parts, units, seed, failed }: &mut Reference,
        audit: &mut Audit,
        most: usize,
        deadline: Deadline,
    ) -> Result<(), Error> {
        let threads = threads_here(self.checked_threads()?, parts.workload.thread_bytes())?;
        let draws = (0..parts.plan.class(units[0]).map_or(0, |_| most.min(PAIRS))).map(UnitId);
        let check = |draw, stop: &Stop| parts.checks.miscounted_pair(&mut rng(*seed, draw), stop);
        let pairs = call_until_cancelled(deadline, draws, threads, self.cancel.as_deref(), check)?;
        audit.reach.pairs = reach(0, &pairs, Option::is_some);
        audit.pairs = pairs.range(..UnitId(audit.reach.pairs)).count();
        audit.miscounted_pairs = pairs.values().flatten().copied().collect();
        // A pair belongs to no one unit, but the checks of any draw it again.
        failed.extend(audit.miscounted_pairs.first().map(|_| (units[0], *seed)));
        Ok(())
    }

    /// Goes on with the spot checks until they are so many `in_all`, or one fails. One that found no piece to
    /// compare is not counted.
    pub(super) fn check_pieces(
        &self,
        reference: &mut Reference,
        audit: &mut Audit,
        in_all: usize,
        deadline: Deadline,
    ) -> Result<(), Error> {
        let (parts, first, backend) =
            (reference.parts, audit.reach.pieces, Backend::choose(self.simd)?);
        if first >= in_all || deadline.has_passed() || !audit.failed_spot_checks.is_empty() {
            return Ok(());
        }
        // A method that cannot say what a thread takes gets only one.
        let threads = match parts.workload.thread_bytes() {
            0 => 1,
            bytes => threads_here(self.checked_threads()?.min(in_all - first), bytes)?,
        };
        let has_failed = AtomicBool::new(false);
        let numbers =
            (first..in_all).map(UnitId).take_while(|_| !has_failed.load(Ordering::Relaxed));
        let check = |number, stop: &Stop| {
            let (unit, seed) = reference.piece(number);
            let agrees = parts.checks.spot_check(unit, &mut rng(seed, unit), backend, stop)?;
            has_failed.fetch_or(agrees == Some(false), Ordering::Relaxed);
            Ok(agrees)
        };
        let checks =
            call_until_cancelled(deadline, numbers, threads, self.cancel.as_deref(), check)?;
        audit.reach.pieces = reach(first, &checks, |&agrees| agrees == Some(false));
        let made = checks.range(..UnitId(audit.reach.pieces));
        audit.spot_checks += made.filter(|(_, agrees)| agrees.is_some()).count();
        for (&number, _) in checks.iter().filter(|&(_, &agrees)| agrees == Some(false)) {
            let (unit, seed) = reference.piece(number);
            audit.failed_spot_checks.push(unit.0);
            reference.failed.push((unit, seed));
        }
        Ok(())
    }

    /// Marks the units whose checks have failed. The first is tried once more. Unless it then passes, as it
    /// would after a slip of this machine, the fault is the method's.
    pub(super) fn refute(
        &self,
        reference: &mut Reference,
        marker: &mut Marker,
        own: Option<&mut Writer>,
    ) {
        let Some(&(first, seed)) = reference.failed.first() else { return };
        reference.failed.drain(..).for_each(|(unit, seed)| marker.refute(unit, seed, false));
        marker.flush(own);
        let again = self.check_by_reference(reference.parts, &[first], seed);
        if !again.is_ok_and(|audit| audit.passed()) || self.check_not_cancelled().is_err() {
            marker.refute(first, seed, true);
        }
    }
}

/// Where the checks end that count as made, of those from the `first`. Threads leave gaps when they are
/// stopped, so that is at the first gap, unless a later check has failed.
fn reach<T>(first: usize, checks: &BTreeMap<UnitId, T>, has_failed: impl Fn(&T) -> bool) -> usize {
    let unbroken = checks.keys().zip(first..).take_while(|&(made, due)| made.0 == due).count();
    let last_failure = checks.iter().rfind(|(_, check)| has_failed(check));
    last_failure.map_or(0, |(number, _)| number.0 + 1).max(first + unbroken)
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
