//! Faults that every back end would share, and that only the audit's reference can find.

use super::*;
use crate::Counter;
use crate::journal::Audit;
use crate::run::Deadline;

fn audit_parts(parts: &Parts) -> Audit {
    let (counter, units) = (Counter::new(Board::new(1).unwrap()), parts.plan.all_units());
    counter.check_by_reference(parts, &units, 1, [Deadline::NEVER; 2]).unwrap()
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
