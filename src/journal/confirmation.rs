//! Which units have been computed twice, and by whom.
//!
//! A unit is *confirmed* if it is not in doubt, and its value has claims from two machines, instruction
//! sets or GPUs. A copy of a record has the same sitting, and so confirms nothing.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, SystemTime};

use super::{Claim, Engine, Machine, Records};
use crate::Error;
use crate::plan::UnitId;

/// The first second of the year 10000. A later time is no date, but a fault of a clock.
const END_OF_DATES: Duration = Duration::from_secs(253_402_300_800);

/// An engine, and the mark of its machine if that is known.
type Source<'a> = (Engine<'a>, Option<&'a str>);

/// An engine of one machine under one version of the program. What the journals do not say is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Maker<'a> {
    /// A short mark that tells machines apart.
    pub machine: Option<&'a str>,
    /// The model of its CPU.
    pub cpu: Option<&'a str>,
    /// The program's version.
    pub program: Option<&'a str>,
    /// The instruction set, or the model of the GPU.
    pub engine: Option<&'a str>,
    /// The GPU's number on its machine.
    pub gpu: Option<usize>,
}

/// What one [`Maker`] has recorded. A unit counts once, however often it did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contribution {
    /// How many units.
    pub units: usize,
    /// Their share of the count's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The core time that they took, or the GPU's time.
    pub core_time: Duration,
}

impl Records {
    /// Who made the records. The shares of a count that was computed twice add up to 2.
    ///
    /// # Errors
    ///
    /// As for [`status`](Records::status).
    pub fn makers(&self) -> Result<BTreeMap<Maker<'_>, Contribution>, Error> {
        let plan = self.parts()?.plan;
        let (whole, mut makers) = (plan.total_cost(&plan.all_units()), BTreeMap::new());
        for unit in self.claims.units() {
            let times = self.claims.of(unit).map(|claim| (self.maker(claim), claim.record.time));
            for (maker, time) in BTreeMap::from_iter(times) {
                let own: &mut Contribution = makers.entry(maker).or_default();
                own.units += 1;
                // Added in the same order as the whole, so that all units make exactly 1.
                own.fraction += plan.cost(unit);
                own.core_time = own.core_time.saturating_add(time);
            }
        }
        makers.values_mut().for_each(|own| own.fraction /= whole);
        Ok(makers)
    }

    /// Each maker that has given a value other than the one that was then settled, with those units.
    pub fn erring_makers(&self) -> BTreeMap<Maker<'_>, Vec<usize>> {
        let mut makers = BTreeMap::<_, Vec<_>>::new();
        for standing in self.claims.all_standing() {
            let (unit, value) = (standing.record.unit, standing.record.value);
            let wrong = self.claims.of(unit).filter(|claim| claim.record.value != value);
            for claim in wrong.filter(|_| self.is_done(unit)) {
                makers.entry(self.maker(claim)).or_default().push(unit.0);
            }
        }
        makers.values_mut().for_each(Vec::dedup);
        makers
    }

    /// When the first sitting began, and when the last record was made, by the machines' own clocks.
    pub fn dates(&self) -> Option<[SystemTime; 2]> {
        let spans = self.sittings.iter().zip(&self.last_words).filter_map(|(sitting, last)| {
            let start = Duration::from_millis(sitting.started.try_into().ok()?);
            Some([start, start.checked_add(last.clock).filter(|&end| end < END_OF_DATES)?])
        });
        let whole = spans.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;
        Some(whole.map(|moment| SystemTime::UNIX_EPOCH + moment))
    }

    pub(crate) fn is_confirmed(&self, unit: UnitId) -> bool {
        self.is_confirmed_without(unit, &HashSet::new())
    }

    /// Whether it is confirmed even if the sittings of these numbers are left out.
    pub(crate) fn is_confirmed_without(&self, unit: UnitId, sittings: &HashSet<usize>) -> bool {
        let Some(value) = self.standing_value(unit) else { return false };
        confirm(self.sources(unit, value, |sitting| !sittings.contains(&sitting)))
    }

    /// Whether an audit's `own` journal has found the unit's value already, so that these `engines` of this
    /// machine have nothing to add.
    pub(crate) fn is_recounted_in(&self, own: &Records, unit: UnitId, engines: &[Engine]) -> bool {
        let Some(value) = self.standing_value(unit) else { return false };
        let recounts = own.sources(unit, value, |sitting| own.sittings[sitting].is_audit);
        let all = self.sources(unit, value, |_| true).chain(recounts.clone());
        let here = Some(&*Machine::this().mark);
        let has_had_its_say = |&engine: &Engine| all.clone().any(|source| source == (engine, here));
        recounts.count() > 0 && (confirm(all.clone()) || engines.iter().all(has_had_its_say))
    }

    /// The numbers that these records have for the sittings of the audits in `own`.
    pub(crate) fn audits_in(&self, own: &Records) -> HashSet<usize> {
        let audits = own.sittings.iter().filter(|sitting| sitting.is_audit);
        audits.filter_map(|sitting| self.find_sitting(sitting)).collect()
    }

    fn standing_value(&self, unit: UnitId) -> Option<u128> {
        Some(self.claims.standing(unit)?.record.value).filter(|_| !self.doubts.contains(&unit))
    }

    /// Where the `admitted` sittings have found that a unit has this value.
    fn sources(
        &self,
        unit: UnitId,
        value: u128,
        admitted: impl Fn(usize) -> bool + Copy,
    ) -> impl Iterator<Item = Source<'_>> + Clone {
        let counts =
            move |claim: &Claim| claim.record.value == value && claim.sitting.is_some_and(admitted);
        let source = |claim| Some((self.engine(claim)?, self.maker(claim).machine));
        self.claims.of(unit).filter(counts).filter_map(source)
    }

    pub(super) fn maker(&self, claim: Claim) -> Maker<'_> {
        let machine = claim.sitting.and_then(|number| self.sittings[number].machine.as_ref());
        Maker {
            machine: machine.map(|machine| &*machine.mark),
            cpu: machine.map(|machine| &*machine.cpu),
            program: claim.sitting.map(|number| &*self.sittings[number].program),
            engine: self.engine(claim).map(|(Engine::Simd(name) | Engine::Gpu(_, name))| name),
            gpu: claim.record.gpu,
        }
    }
}

/// A machine that is not known may be any other.
fn confirm<'a>(sources: impl Iterator<Item = Source<'a>> + Clone) -> bool {
    has_two(sources.clone().map(|(engine, _)| engine))
        || has_two(sources.filter_map(|(_, machine)| machine))
}

pub(super) fn has_two(mut items: impl Iterator<Item: PartialEq>) -> bool {
    items.next().is_some_and(|first| items.any(|other| other != first))
}
