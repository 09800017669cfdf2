use std::collections::HashMap;

use super::class::subsets;
use super::geometry::{BLACK, HalfSet, WHITE};
use super::lists::{List, Lists, Recipe, Trunks};
use super::schedule::Need;
use super::*;
use crate::{Method, Square, published};

fn open(size: usize) -> ColourSplit {
    ColourSplit::new(&Board::new(size).unwrap())
}

/// Each unit's value.
fn values(plan: &ColourSplit, backend: Backend) -> Vec<u128> {
    values_of(plan, &*plan.open(&plan.all_units(), backend))
}

fn values_of(plan: &ColourSplit, batch: &dyn Batch) -> Vec<u128> {
    let mut values = vec![0; plan.units()];
    for (index, task) in batch.tasks().iter().enumerate() {
        values[task.unit.0] += batch.run(index, &Stop::default()).unwrap();
    }
    values
}

/// Black's rows and columns in every solution of a board, by the textbook search.
fn black_lines(geometry: &Geometry) -> impl Iterator<Item = [[HalfSet; 2]; 2]> {
    let bit =
        |line: usize| geometry.lines[line % 2].iter().position(|&other| other == line).unwrap();
    Board::new(geometry.size).unwrap().solutions(Method::Bits).unwrap().map(move |solution| {
        let mut lines = [[0; 2]; 2];
        for (row, column) in solution.columns().enumerate() {
            if (row + column) % 2 == BLACK {
                lines[0][row % 2] |= 1 << bit(row);
                lines[1][column % 2] |= 1 << bit(column);
            }
        }
        lines
    })
}

#[test]
fn every_row_set_has_the_solutions_that_backtracking_finds() {
    for size in [9, 10, 11, 12] {
        let mut plan = open(size);
        let mut found = HashMap::<_, u128>::new();
        black_lines(&plan.geometry).for_each(|[rows, _]| *found.entry(rows).or_default() += 1);

        // Without symmetry, and with a unit for each row set.
        plan.symmetry = Symmetry::None;
        plan.classes = Class::all(&plan.geometry, &plan.symmetry);
        plan.models = plan
            .classes
            .iter()
            .map(|class| Model::new(&plan.geometry, &plan.symmetry, class))
            .collect();
        let alone = |unit: Unit| {
            let pairs = unit.rows[EVEN]
                .clone()
                .flat_map(|even| unit.rows[ODD].clone().map(move |odd| [even, odd]));
            pairs
                .map(|rows| Unit { rows: rows.map(|half| half..half + 1), ..unit.clone() })
                .collect::<Vec<_>>()
        };
        plan.units =
            units::units(size, &plan.classes, &plan.symmetry).into_iter().flat_map(alone).collect();

        for backend in Backend::all() {
            let mut counted = HashMap::new();
            for (unit, value) in
                plan.units.iter().zip(values(&plan, backend)).filter(|&(_, value)| value > 0)
            {
                let halves = &plan.classes[unit.class].rows;
                counted.insert(
                    [EVEN, ODD].map(|parity| halves[parity][unit.rows[parity].start].set),
                    value,
                );
            }
            assert_eq!(counted, found, "n = {size}, {backend:?}");
        }
    }
}

#[test]
fn tables_match_plain_backtracking() {
    let (mut rng, stop, mut sparse_matches) = (Rng::with_seed(1), &Stop::default(), 0);
    for size in [7, 12, 13, 15, 16] {
        let plan = open(size);
        for (index, class) in plan.classes.iter().enumerate() {
            // The first half sets are the outermost rows, on which black has the most placements.
            let random = class.rows.each_ref().map(|halves| rng.usize(..halves.len()));
            for (rows, colour) in [([0, 0], BLACK), (random, BLACK), (random, WHITE)] {
                let lanes = class.columns[EVEN].len().min(16);
                let entry = |entry| {
                    plan.plain_entry(index, colour, rows, [entry % lanes, entry / lanes], stop)
                };
                let entries = 0..lanes * class.columns[ODD].len();
                let plain: Vec<u16> =
                    entries.map(|at| entry(at).unwrap().try_into().unwrap()).collect();
                for backend in Backend::all() {
                    let table = check::table(&plan, index, colour, rows, 0..lanes, backend, stop);
                    assert_eq!(table.unwrap(), plain, "n = {size}, class {index}, {backend:?}");
                }
                let model = &plan.models[index];
                if model.sparse && model.heavier == colour {
                    sparse_matches += plain.iter().filter(|&&entry| entry > 0).count();
                }
            }
        }
    }
    assert!(sparse_matches > 0);
}

/// Only large boards have long lanes, many blocks to a leaf, and diagonals in the highest bits.
#[test]
fn entries_of_large_boards_match_plain_backtracking() {
    let mut rng = Rng::with_seed(2);
    for (size, most_excess) in [(23, 7), (24, 8), (27, 1)] {
        let plan = open(size);
        for class in
            (0..plan.classes.len()).filter(|&class| plan.models[class].excess <= most_excess)
        {
            let unit = rng.choice(
                (0..plan.units())
                    .filter(|&unit| plan.units[unit].class == class)
                    .collect::<Vec<_>>(),
            );
            for backend in Backend::all() {
                let agrees =
                    plan.spot_check(UnitId(unit.unwrap()), &mut rng, backend, &Stop::default());
                assert_eq!(agrees, Ok(true), "n = {size}, class {class}, {backend:?}");
            }
        }
    }
}

/// At n = 30 a pool can tell only 16 lanes apart, so a tile fills several.
#[test]
fn the_sparse_join_counts_the_largest_board() {
    // Each row keeps the colour that it has in this solution, which has 20 black queens.
    let columns = [
        10, 19, 2, 11, 18, 7, 12, 29, 24, 21, 5, 26, 9, 0, 15, 4, 23, 8, 17, 28, 14, 3, 6, 27, 22,
        1, 16, 13, 20, 25,
    ];
    let mut rng = Rng::with_seed(5);
    let squares = (0..30 * 30).map(|at| Square::new(at / 30, at % 30));
    let blocked = |&Square { row, column }: &Square| {
        let other_colour = (column + columns[row]) % 2 == 1;
        other_colour || column != columns[row] && rng.u8(..100) < 65
    };
    let board =
        squares.filter(blocked).try_fold(Board::new(30).unwrap(), Board::with_blocked).unwrap();
    let expected =
        crate::Counter::new(board.clone()).method(Method::Bitmask).count().unwrap().solutions;
    let plan = ColourSplit::new(&board);
    assert!(expected > 1 && plan.units() == 1 && plan.models[plan.units[0].class].sparse);
    for backend in Backend::all() {
        assert_eq!(values(&plan, backend), [expected], "{backend:?}");
    }
}

#[test]
fn a_spot_check_notices_a_wrong_table() {
    let mut plan = open(16);
    // The join now lacks the even rows' central squares, which plain backtracking still has.
    let board = (0..16).step_by(2).fold(Board::new(16).unwrap(), |board, row| {
        board.with_blocked(Square::new(row, 8)).unwrap()
    });
    plan.geometry = Geometry::new(&board);
    let (mut rng, backend) = (Rng::with_seed(3), Backend::choose(None).unwrap());
    assert!(
        (0..8)
            .any(|_| plan.spot_check(UnitId(0), &mut rng, backend, &Stop::default()) == Ok(false))
    );
}

#[test]
fn a_tapered_batch_has_more_tasks_and_the_same_values() {
    for size in 13..=17 {
        let (plan, backend) = (open(size), Backend::choose(None).unwrap());
        let mut batch = plan.open(&plan.all_units(), backend);
        let whole = batch.tasks().len();
        batch.taper(1000);
        assert!(batch.tasks().len() > whole);
        assert_eq!(values_of(&plan, &*batch), values(&plan, backend), "n = {size}");
    }
}

#[test]
fn saturated_entries_are_recounted() {
    for size in [12, 13] {
        let mut plan = open(size);
        assert!(size == 12 || plan.models.iter().any(|model| model.sparse));
        for saturation in [1, 3] {
            plan.saturation = saturation;
            let total: u128 = values(&plan, Backend::choose(None).unwrap()).iter().sum();
            assert_eq!(Some(total), published::solutions(size));
        }
    }
}

/// Each orbit must be counted exactly as often as it has members, so over all of a class's pairs of
/// a row set and a column set, the weights add up to the number of pairs.
#[test]
fn weights_account_for_every_row_set_and_column_set() {
    for size in [10, 11, 29, 30] {
        let geometry = Geometry::new(&Board::new(size).unwrap());
        let symmetry = Symmetry::of_open_board(&geometry);
        let (mut row_sets, mut pairs, mut all_row_sets, mut all_pairs) = (0, 0, 0, 0);
        for even in size % 2..=geometry.width(EVEN) {
            let sets = |parity| {
                subsets(geometry.all(parity), even - parity * (size % 2)).collect::<Vec<_>>()
            };
            let sets = [sets(EVEN), sets(ODD)];
            for &even_rows in sets[EVEN].iter().filter(|&&rows| symmetry.keeps_even_rows(rows)) {
                let rows: u64 = sets[ODD]
                    .iter()
                    .map(|&odd| u64::from(symmetry.row_weight(even_rows, odd)))
                    .sum();
                let [evens, odds] = [EVEN, ODD].map(|parity| {
                    let mut with_weight = [0; 5];
                    for &set in &sets[parity] {
                        with_weight[usize::from(symmetry.column_weight(parity, set, even_rows))] +=
                            1;
                    }
                    with_weight
                });
                let columns =
                    |at: usize| evens[at / 5] * odds[at % 5] * (at / 5).min(at % 5) as u64;
                row_sets += rows;
                pairs += rows * (0..25).map(columns).sum::<u64>();
            }
            let in_class = (sets[EVEN].len() * sets[ODD].len()) as u64;
            (all_row_sets, all_pairs) = (all_row_sets + in_class, all_pairs + in_class.pow(2));
        }
        assert_eq!((row_sets, pairs), (all_row_sets, all_pairs), "n = {size}");
    }
}

/// Journals record these values, so they may change only with the plan's version. The expected ones
/// are the textbook search's solutions, weighed one by one.
#[test]
fn units_keep_their_values() {
    let pinned: [&[u128]; 2] =
        [&[9984, 3012, 1204], &[16, 7992, 6264, 33788, 7172, 14716, 2716, 1048]];
    for (size, pinned) in [12, 13].into_iter().zip(pinned) {
        let plan = open(size);
        let mut weighed = vec![0; plan.units()];
        for [rows, columns] in black_lines(&plan.geometry) {
            let holds = |unit: &Unit| {
                let halves = |parity: usize| {
                    &plan.classes[unit.class].rows[parity][unit.rows[parity].clone()]
                };
                [EVEN, ODD]
                    .into_iter()
                    .all(|parity| halves(parity).iter().any(|half| half.set == rows[parity]))
            };
            let weight = |parity| plan.symmetry.column_weight(parity, columns[parity], rows[EVEN]);
            let weight =
                plan.symmetry.row_weight(rows[EVEN], rows[ODD]) * weight(EVEN).min(weight(ODD));
            if weight > 0 {
                weighed[plan.units.iter().position(holds).unwrap()] += u128::from(weight);
            }
        }
        assert_eq!(weighed, pinned);
        assert_eq!(values(&plan, Backend::choose(None).unwrap()), pinned);
    }
}

#[test]
fn large_plans_keep_their_units_and_blocks() {
    let signature = |size| {
        let (plan, mut hasher) = (open(size), crc32fast::Hasher::new());
        for Unit { class, rows, block, .. } in &plan.units {
            let ends = [EVEN, ODD].map(|parity| {
                [rows[parity].start, rows[parity].end - 1]
                    .map(|half| plan.classes[*class].rows[parity][half].set)
            });
            hasher.update(format!("{ends:?} {block}").as_bytes());
        }
        (plan.units(), plan.blocks().len(), hasher.finalize())
    };
    let pinned = [
        (237, 237, 46600007),
        (2716, 727, 2205491938),
        (10581, 753, 1914847021),
        (157512, 2554, 215441402),
        (157608, 2669, 1606878553),
    ];
    assert_eq!([20, 23, 26, 27, 28].map(signature), pinned);
}

#[test]
fn lists_fit_the_memory_set_aside_for_them() {
    let (mut rng, stop) = (Rng::with_seed(4), &Stop::default());
    let queens = [Square::new(0, 4), Square::new(2, 10), Square::new(21, 7)];
    let restricted =
        queens.into_iter().try_fold(Board::new(22).unwrap(), Board::with_queen).unwrap();
    for plan in [14, 19, 20, 23, 24].map(open).into_iter().chain([ColourSplit::new(&restricted)]) {
        let size = plan.geometry.size;
        for _ in 0..4 {
            let unit = rng.usize(..plan.units());
            let recipes = Recipe::all(&plan, [&plan.units[unit]].into_iter());
            let lists =
                Lists::new(&plan, recipes, Trunks::default(), Backend::choose(None).unwrap());
            let bytes = |list| match lists.get(list, stop).unwrap() {
                List::Lanes(lanes) => lanes.bytes(),
                List::Tree(tree) => tree.bytes(),
            };
            let bytes = (0..lists.len()).map(bytes).sum::<usize>() as f64;
            let set_aside = Need::of(&plan, &[UnitId(unit)]).lists;
            assert!(
                bytes <= set_aside && set_aside < 4.0 * bytes + 1e6,
                "n = {size}: {bytes} in {set_aside}"
            );
        }
    }
}

#[test]
fn schedules_take_every_unit_once_and_fit_their_memory() {
    let cases = [(20, 2, 150e6), (24, 64, 2e9), (27, 192, 64e9), (27, 192, 20e9)];
    for (size, threads, memory) in cases {
        let (plan, memory) = (open(size), memory as u64);
        let units: Vec<_> = (0..plan.units()).filter(|unit| unit % 7 != 3).map(UnitId).collect();
        let schedule = plan.schedule(&units, Resources { threads, memory }).unwrap();
        assert_eq!(schedule.batches.iter().sum::<usize>(), units.len());
        assert!(schedule.memory <= memory && schedule.threads > threads / 4, "n = {size}");
    }
    let refused = open(24).schedule(&[UnitId(0)], Resources { threads: 1, memory: 1000 });
    assert!(matches!(refused, Err(Error::Memory { available: 1000, .. })));
}
