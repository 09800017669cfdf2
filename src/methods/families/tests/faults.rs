//! Faults that every back end would share, and that only the audit's reference can find.

use std::collections::HashSet;

use super::*;
use crate::Counter;
use crate::board::{bits, low_bits};
use crate::journal::Audit;
use crate::methods::halves::reference::Entry;
use crate::methods::halves::terms::lines_of;
use crate::methods::halves::{Black, Even, White};

fn audit_parts(parts: &Parts) -> Audit {
    let (counter, units) = (Counter::new(Board::new(1).unwrap()), parts.plan.all_units());
    counter.check_by_reference(parts, &units, 1).unwrap()
}

fn audit(size: usize, plant: impl FnOnce(&mut FamilyPlan)) -> Audit {
    audit_parts(&edited(size, plant).parts())
}

/// The class with the most solutions.
fn main_class(plan: &mut FamilyPlan) -> &mut super::super::plan::class::Class {
    let (size, classes) = (plan.frame.size, plan.classes.iter_mut());
    classes.min_by_key(|class| (2 * (class.black[0] + class.black[1])).abs_diff(size)).unwrap()
}

#[test]
fn a_sound_method_passes() {
    for size in [1, 4, 15, 16] {
        let audit = audit(size, |_| ());
        assert!(audit.passed() && audit.pairs > 0 && audit.spot_checks > 0, "{audit:?}");
    }
}

#[test]
fn a_wrong_weight_is_found() {
    // A column set takes the place, and so the weight, of one with the lowest key.
    let audit = audit(16, |plan| {
        let loose = &mut main_class(plan).loose;
        let last = loose.len() - 1;
        loose.swap(0, last);
    });
    assert!(!audit.miscounted_pairs.is_empty());
}

#[test]
fn a_set_that_the_covering_loses_or_doubles_is_found() {
    let lost = audit(15, |plan| {
        main_class(plan).clans.last_mut().unwrap().families[0].partners.remove(0);
    });
    let doubled = audit(15, |plan| {
        let partners = &mut main_class(plan).clans.last_mut().unwrap().families[0].partners;
        partners.insert(0, partners[0]);
        partners.truncate(cpu::kernel::PARTNERS);
    });
    assert!(!lost.miscounted_pairs.is_empty() && !doubled.miscounted_pairs.is_empty());
}

#[test]
fn a_unit_that_runs_without_some_of_its_row_sets_is_found() {
    let lose_partners = |plan: &mut FamilyPlan| {
        plan.prepare(&plan.all_units(), &Stop::default()).unwrap();
        for late in plan.coverings.get_mut().unwrap().values_mut() {
            let clans = late.clans.get_mut().unwrap();
            let families = clans.iter_mut().flat_map(|clan| &mut clan.families);
            families.for_each(|family| family.partners.truncate(1));
        }
    };
    for audit in [15, 16].map(|size| audit(size, lose_partners)) {
        assert!(audit.miscounted_pairs.is_empty() && !audit.failed_spot_checks.is_empty());
    }
}

#[test]
fn a_class_that_is_wrongly_ruled_out_is_found() {
    // The most unequal class, hardly any of whose pairs has a solution.
    let audit = audit(16, |plan| plan.units.retain(|unit| unit.class > 0));
    assert!(!audit.miscounted_pairs.is_empty());
}

#[test]
fn wrong_products_are_found() {
    let checks = Arc::new(Inflated { method: Box::leak(open(16).into()), copies: 2 });
    let audit = audit_parts(&Parts { checks, ..open(16).parts() });
    assert!(audit.miscounted_pairs.is_empty() && !audit.failed_spot_checks.is_empty());
}

#[test]
fn a_spot_check_ends_when_it_is_stopped() {
    let (method, stop) = (open(27), Stop::default());
    method.plan.prepare_unit(UnitId(0), &stop).unwrap();
    stop.set();
    assert!(method.spot_check(UnitId(0), &mut Rng::with_seed(1), fastest(), &stop).is_err());
}

/// A sound method, except that the entries which a `fault` picks are one too high. Its pieces are right, as
/// most are if a fault is rare.
struct Miscounting<'a> {
    method: &'a Families,
    fault: &'a (dyn Fn(&Entry) -> bool + Sync),
}

impl Split for Miscounting<'_> {
    fn board(&self) -> &Board {
        self.method.board()
    }

    fn terms(&self, unit: UnitId) -> Terms {
        self.method.terms(unit)
    }

    fn units_with(&self, pair: Pair) -> Vec<UnitId> {
        self.method.units_with(pair)
    }

    fn piece(&self, unit: UnitId, pair: Pair, _: Backend, stop: &Stop) -> Work<u128> {
        reference::piece(self, &self.terms(unit), pair, stop)
    }

    fn entries(
        &self,
        unit: UnitId,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Vec<Entry>> {
        let mut entries = self.method.entries(unit, rng, backend, stop)?;
        entries.iter_mut().for_each(|entry| entry.placements += u64::from((self.fault)(entry)));
        Ok(entries)
    }
}

/// A unit with full clans, in the class with the most solutions.
fn main_unit(method: &Families) -> UnitId {
    let excess = |&unit: &UnitId| method.plan.excess(method.plan.unit(unit).1) as usize;
    method.plan.all_units().into_iter().rev().min_by_key(excess).unwrap()
}

#[test]
fn one_spot_check_finds_a_fault_in_any_partner_view_or_pair_of_columns() {
    for size in [15, 16] {
        let (method, stop) = (&open(size), &Stop::default());
        let (unit, mut seeds) = (main_unit(method), 0..);
        let mut is_found = |fault: &(dyn Fn(&Entry) -> bool + Sync)| {
            let rng = &mut Rng::with_seed(seeds.next().unwrap());
            Miscounting { method, fault }.spot_check(unit, rng, fastest(), stop) == Ok(Some(false))
        };
        assert!(!is_found(&|_| false));

        let terms = method.terms(unit);
        let (keyed, loose) = (lines_of(!terms.loose), lines_of(terms.loose) & low_bits(size));
        // Each of these stands for one of white's partners. In a frame's other view it has them backwards.
        for &rows in &terms.lists[(!terms.loose) as usize] {
            let views = [rows, rows.reverse_bits() >> (33 - size)];
            let views = &views[..2 - size % 2];
            let fault =
                |entry: &Entry| entry.colour == White && views.contains(&(entry.pair.rows & keyed));
            assert!(is_found(&fault), "n = {size}, rows {rows:x}");
        }
        for both in
            bits(loose).flat_map(|a| bits(loose & low_bits(a)).map(move |b| 1 << a | 1 << b))
        {
            let fault = |entry: &Entry| entry.colour == Black && entry.pair.columns & both == both;
            assert!(is_found(&fault), "n = {size}, columns {both:x}");
        }
    }
}

#[test]
fn a_spot_check_has_entries_of_all_partners_of_a_task_on_all_its_boards() {
    let (method, stop) = (open(19), Stop::default());
    let (unit, keyed) = (main_unit(&method), lines_of(Even));
    let entries = method.entries(unit, &mut Rng::with_seed(1), fastest(), &stop).unwrap();
    let seen = |colour, rows: u32| {
        let own = entries.iter().filter(|entry| entry.colour == colour);
        own.map(|entry| (entry.pair.rows & rows, entry.pair.columns & keyed))
            .collect::<HashSet<_>>()
    };
    let tasks = method.catalogue.tasks(unit);
    let is_covered = |task: &Task| {
        let all = |parity, sets: Vec<HalfSet>| {
            let on_board = |parity, set| method.plan.frame.on_board(parity, set, 0);
            let pairs = sets.into_iter().flat_map(|set| {
                task.fixed.iter().map(move |&fixed| (on_board(parity, set), on_board(Even, fixed)))
            });
            pairs.collect::<HashSet<_>>()
        };
        seen(Black, !keyed) == all(!Even, task.clans[Black].partners().collect())
            && seen(White, keyed)
                == all(
                    Even,
                    task.clans[White]
                        .partners()
                        .map(|white| task.frame.geometry.all(Even) - white)
                        .collect(),
                )
    };
    let task = (0..tasks.len()).map(|index| tasks.get(index)).find(is_covered).unwrap();
    assert!(task.fixed.len() > 1);
}
