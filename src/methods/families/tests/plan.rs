//! What journals freeze.

use std::collections::HashSet;

use super::super::plan::covering::Clan;
use super::super::plan::settings::{Parting, Settings};
use super::super::plan::units::{Lines, Part};
use super::*;
use crate::journal::ShardSizes;
use crate::run::{Event, Runner};
use crate::{Gpus, Method, Solution, Square};

fn pair_of(solution: Solution) -> Pair {
    let black = || solution.queens().filter(|queen| (queen.row + queen.column) % 2 == 0);
    let lines = |line: fn(Square) -> usize| black().map(|queen| 1 << line(queen)).sum();
    Pair { rows: lines(|queen| queen.row), columns: lines(|queen| queen.column) }
}

/// For each unit, the textbook search's solutions, weighed one by one.
fn weighed_solutions(method: &Families) -> Vec<u128> {
    let pairs: Vec<_> = method.board.solutions(Method::Bits).unwrap().map(pair_of).collect();
    let value = |unit| {
        let terms = method.terms(unit);
        let counted = pairs.iter().flat_map(|&pair| terms.like(pair, 0));
        counted.map(|(_, weight)| u128::from(weight)).sum()
    };
    method.plan.all_units().into_iter().map(value).collect()
}

/// Journals record these values, so they may change only with the plan's version.
#[test]
fn units_keep_their_values() {
    let (even, odd): (&[u128], &[u128]) =
        (&[0, 1204, 12996], &[0, 0, 16, 112, 14144, 0, 58392, 1048]);
    let pinned = [
        (by_plan(12, Version::Plain), even),
        (by_plan(13, Version::Plain), odd),
        (by_plan(13, Version::Sliding), odd),
        (open(12), even),
        (open(13), &[0, 16, 40, 14216, 0, 58392, 1048]),
    ];
    for (method, pinned) in pinned {
        let sums = weighed_solutions(&method);
        assert_eq!(values(&method, fastest()), sums);
        assert_eq!(sums, pinned);
    }
}

/// The units, and the order of all the sets that they name.
fn digest(plan @ FamilyPlan { classes, units, .. }: &FamilyPlan) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |numbers: &[u16]| numbers.iter().for_each(|n| hasher.update(&n.to_le_bytes()));
    for class in classes {
        add(&[class.black[0] as u16, class.keyed as u16]);
        for clan in &class.clans {
            clan.partners().for_each(|set| add(&[set.0]));
            add(&[u16::MAX]);
        }
        // Without slides, each clan's sets are the first of the last one's.
        let last = class.fixed.last().unwrap();
        let others = class.fixed.iter().filter(|own| !last.starts_with(own));
        others.chain([last]).flatten().for_each(|set| add(&[set.0]));
        class.loose.iter().for_each(|colouring| add(&colouring.sets.map(|set| set.0)));
    }
    let mut seen = HashSet::new();
    for unit @ Unit { class, clan, fixed, part, .. } in units {
        add(&[u16::from(*class), *clan, fixed.start, fixed.end, part.lines().0.into()]);
        let &Part::Clans { first, step } = part else { continue };
        add(&[first.into(), step.into()]);
        if first + 1 == step && seen.insert((class, clan, step)) {
            assert!(!plan.black_clans(unit).is_empty(), "even the last part has a task");
            let sets = plan.black_clans(unit).into_iter().flat_map(Clan::partners);
            sets.for_each(|set| add(&[set.0]));
        }
    }
    hasher.finalize()
}

#[test]
fn large_plans_keep_their_units() {
    let signature = |method: &Families| (method.plan.units(), digest(&method.plan));
    let by = |version| move |size| signature(&by_plan(size, version));
    let pinned = [
        (462, 2058655308),
        (13562, 1849444207),
        (9272, 978241619),
        (29936, 3440856532),
        (22329, 2225174014),
        (32128, 2783894754),
        (69642, 1552252731),
        (306841, 1754774678),
        (2027412, 194178503),
    ];
    assert_eq!([20, 23, 24, 25, 26, 27, 28, 29, 30].map(by(Version::Plain)), pinned);
    let pinned =
        [(6145, 2775433919), (17009, 1286075277), (23867, 2282146749), (275732, 266439486)];
    assert_eq!([23, 25, 27, 29].map(by(Version::Sliding)), pinned);
    let pinned = [
        (4241, 196051358),
        (8934, 2483753469),
        (10808, 4107519461),
        (21696, 2430010110),
        (21668, 55171184),
        (72062, 2038590787),
        (374190, 3963659639),
        (2547091, 4107393701),
    ];
    assert_eq!([23, 24, 25, 26, 27, 28, 29, 30].map(shared).map(signature), pinned);
}

/// Each orbit must be counted exactly as often as it has members, so a class's weights add up to the
/// number of its pairs. On an even board a class also stands for the one with the colours swapped.
#[test]
fn weights_account_for_every_pair() {
    for size in [0, 1, 4, 10, 11, 12, 20, 21, 27] {
        let method = shared(size);
        let mut weights = vec![0; method.plan.classes.len()];
        for unit in method.plan.all_units() {
            for term in method.terms(unit).terms {
                let pairs: usize = term.stretches.iter().map(|stretch| stretch.len()).product();
                weights[usize::from(method.plan.units[unit.0].class)] +=
                    usize::from(term.weight) * pairs;
            }
        }
        let pairs = method.plan.classes.iter().map(|class| {
            let widths = [size.div_ceil(2), size / 2];
            let [even, odd] = [0, 1].map(|at| HalfSet::all(widths[at], class.black[at]).count());
            let swapped = size % 2 == 0 && 4 * class.black[0] != size;
            (even * odd).pow(2) << u8::from(swapped)
        });
        assert_eq!(weights, pairs.collect::<Vec<_>>(), "n = {size}");
    }
}

/// Only the largest boards part their units, so here a small one is made to.
#[test]
fn the_parts_of_a_unit_count_their_own_terms_and_no_others() {
    let by_lines = &[2, 6, 7].map(|lines| Part::Lines(Lines(lines)))[..];
    let by_clans = &[0, 1].map(|first| Part::Clans { first, step: 2 })[..];
    for (size, class, parts) in
        [(12, 1, by_lines), (13, 3, by_lines), (12, 1, by_clans), (13, 3, by_clans)]
    {
        let parted = |unit: Unit| parts.iter().map(move |&part| Unit { part, ..unit.clone() });
        let method = edited(size, |plan| {
            plan.units =
                plan.units.drain(..).filter(|unit| unit.class == class).flat_map(parted).collect();
        });
        let sums = weighed_solutions(&method);
        assert_eq!(values(&method, fastest()), sums);
        assert!(sums.iter().filter(|&&sum| sum > 0).count() >= parts.len(), "{sums:?}");
    }
}

/// Each setting must change the plan, or the count would prove nothing about it.
#[test]
fn settings_that_only_large_boards_reach_keep_the_count() {
    let usual = Settings::from(Version::Refined);
    let short = Settings { unit_cost: [2000; 2], ..usual };
    let forced = [
        (&[9, 11][..], usual, Settings { odd_keys_from: 0, ..usual }),
        (&[11], usual, Settings { longest_slide: |_| 2, ..usual }),
        (&[11, 12], usual, short),
        (&[11, 12], short, Settings { parting: Parting::ByLines, ..short }),
        (&[11, 12], short, Settings { parting: Parting::ByClans(8), ..short }),
        (&[12, 13], usual, Settings { least_search_steps: 20_000, ..usual }),
    ];
    let outline = |plan: &FamilyPlan| {
        let units = plan.units.iter().map(|unit| {
            let class = &plan.classes[usize::from(unit.class)];
            format!("{unit:?} {:?} {:?}", class.fixed_of(unit), plan.black_clans(unit))
        });
        units.collect::<Vec<_>>()
    };
    for (sizes, before, settings) in forced {
        for &size in sizes {
            let board = Board::new(size).unwrap();
            let plan = FamilyPlan::new(&board, settings);
            let is_changed = outline(&plan) != outline(&FamilyPlan::new(&board, before));
            assert!(is_changed, "n = {size}, {settings:?}");
            let method = Families::with_plan(&board, plan);
            let total = values(&method, fastest()).iter().sum();
            assert_eq!(Some(total), published::solutions(size), "n = {size}, {settings:?}");
        }
    }
}

#[test]
fn the_largest_boards_count_random_pairs_once() {
    let mut rng = Rng::with_seed(1);
    for method in (27..=30).map(shared) {
        for _ in 0..40 {
            assert_eq!(method.miscounted_pair(&mut rng, &Stop::default()), Ok(None));
        }
    }
}

#[test]
fn shards_are_even_by_the_model_and_units_short() {
    for size in 27..=30 {
        let method = shared(size);
        let (units, blocks) = (method.plan.all_units(), method.plan.blocks());
        assert!(blocks.len() >= 10_000, "n = {size}: a round gives each shard a block");
        // A cost is cut into the number of parts that is nearest to 40 s each, so a part has under 60 s.
        // But each part needs a clan, and at 30 some units have too few. The longest of them has 85.6 s,
        // which cannot change since the plan is frozen.
        let most = if size < 30 { 60.0 } else { 86.0 };
        assert!(units.iter().all(|&unit| method.plan.cost(unit) <= most), "n = {size}");

        // Shards of ten hours on the slowest core measured, a Zen 3, which takes under 1.6 times the cost.
        let count = (1.6 * method.plan.total_cost(&units) / 36_000.0) as usize;
        let ShardSizes { shortest, longest, .. } = ShardSizes::new(&*method.plan, count);
        assert!(longest < 1.1 * shortest, "n = {size}, {count} shards: {}", longest / shortest);
    }
}

#[test]
fn only_the_coverings_of_the_units_at_hand_are_prepared_and_a_stop_spoils_none() {
    let (method, stopped) = (open(20), Stop::default());
    let units = method.plan.all_units();
    let made = |units: &[UnitId], stop| {
        let outcome = method.prepare(units, stop);
        let coverings = method.plan.coverings.get().unwrap().values();
        (outcome.is_ok(), coverings.filter(|late| late.clans.get().is_some()).count())
    };
    stopped.set();
    let (last, going) = (&units[units.len() - 1..], &Stop::default());
    assert_eq!([made(last, &stopped), made(last, going)], [(false, 0), (true, 1)]);
    assert_eq!(made(&units, going), (true, method.plan.coverings.get().unwrap().len()));
    assert_eq!(digest(&method.plan), digest(&open(20).plan));
}

/// The plan's first units are far from typical, and would spoil the projection of the run's time.
#[test]
fn a_run_begins_in_a_class_of_nearly_equal_colours() {
    for size in [19, 20] {
        let method = open(size);
        let (units, mut first) = (method.plan.all_units(), None);
        let machine = (Resources { threads: 1, memory: u64::MAX }, Gpus::default());
        let outcome = Runner::new((&*method.plan, &method), &units, machine, fastest())
            .unwrap()
            .run(None, |event| {
                let Event::Finished(finished) = event else { return Ok(()) };
                first = Some(finished.unit);
                Err(Error::Cancelled)
            });
        let excess = |unit| method.plan.excess(method.plan.unit(unit).1);
        assert!(outcome.is_err() && excess(units[0]) >= 7.0, "n = {size}");
        assert!(excess(first.unwrap()) <= 4.0, "n = {size}");
    }
}
