//! What journals freeze.

use super::*;
use crate::journal::Shard;
use crate::{Method, Solution, Square};

fn pair_of(solution: Solution) -> Pair {
    let black = || solution.queens().filter(|queen| (queen.row + queen.column) % 2 == 0);
    let lines = |line: fn(Square) -> usize| black().map(|queen| 1 << line(queen)).sum();
    Pair { rows: lines(|queen| queen.row), columns: lines(|queen| queen.column) }
}

/// Journals record these values, so they may change only with the plan's version. The expected ones
/// are the textbook search's solutions, weighed one by one.
#[test]
fn units_keep_their_values() {
    let pinned: [&[u128]; 2] = [&[0, 0, 1204, 12996], &[0, 0, 16, 112, 14144, 0, 58392, 1048]];
    for (size, pinned) in [12, 13].into_iter().zip(pinned) {
        let method = open(size);
        let pairs: Vec<_> = method.board.solutions(Method::Bits).unwrap().map(pair_of).collect();
        let value = |unit| {
            let terms = method.terms(unit);
            let counted = pairs.iter().flat_map(|&pair| terms.like(pair, 0));
            counted.map(|(_, weight)| u128::from(weight)).sum()
        };
        let sums: Vec<u128> = method.all_units().into_iter().map(value).collect();
        assert_eq!(values(&method, fastest()), sums);
        assert_eq!(sums, pinned);
    }
}

/// The units, and the order of all the sets that they name.
fn digest(FamilyPlan { classes, units, .. }: &FamilyPlan) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |numbers: &[u16]| numbers.iter().for_each(|n| hasher.update(&n.to_le_bytes()));
    for class in classes {
        add(&[class.black[0] as u16, class.keyed as u16]);
        for clan in &class.clans {
            clan.partners().for_each(|set| add(&[set.0]));
            add(&[u16::MAX]);
        }
        class.fixed.iter().chain(&class.open).for_each(|set| add(&[set.0]));
    }
    for Unit { class, clan, fixed, part, .. } in units {
        add(&[u16::from(*class), *clan, fixed.start, fixed.end, part.0.into()]);
    }
    hasher.finalize()
}

#[test]
fn large_plans_keep_their_units() {
    let signature = |size| {
        let method = open(size);
        (method.units(), digest(&method.plan))
    };
    let pinned = [
        (907, 3263817222),
        (13562, 827743851),
        (20932, 436683723),
        (29936, 346857041),
        (33689, 461459213),
        (32128, 1154686535),
        (43439, 795867864),
        (166369, 2782140273),
        (1159510, 1840274013),
    ];
    assert_eq!([20, 23, 24, 25, 26, 27, 28, 29, 30].map(signature), pinned);
}

/// Each orbit must be counted exactly as often as it has members, so a class's weights add up to the
/// number of its pairs. On an even board a class also stands for the one with the colours swapped.
#[test]
fn weights_account_for_every_pair() {
    for size in [0, 1, 10, 11, 20, 21] {
        let method = open(size);
        let mut weights = vec![0; method.plan.classes.len()];
        for unit in method.all_units() {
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

#[test]
fn the_largest_boards_count_random_pairs_once() {
    let mut rng = Rng::with_seed(1);
    for method in (27..=30).map(open) {
        for _ in 0..40 {
            assert_eq!(method.miscounted_pair(&mut rng, &Stop::default()), Ok(None));
        }
    }
}

#[test]
fn shards_are_even_by_the_model_and_units_short() {
    for size in 27..=30 {
        let method = open(size);
        let (units, blocks) = (method.all_units(), method.blocks());
        assert!(blocks.len() >= 10_000, "n = {size}: a round gives each shard a block");
        assert!(units.iter().all(|&unit| method.cost(unit) < 200.0), "n = {size}");

        let count = (method.total_cost(&units) / 36_000.0) as usize;
        for index in (1..=count).step_by(count / 8) {
            let cost = method.total_cost(&Shard::new(index, count).unwrap().units(&blocks));
            let share = cost * count as f64 / method.total_cost(&units);
            assert!((0.95..1.05).contains(&share), "n = {size}, {index}/{count}: {share}");
        }
    }
}
