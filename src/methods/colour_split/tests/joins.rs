//! The kernels against plain backtracking.

use super::*;

#[test]
fn every_row_set_has_the_solutions_that_backtracking_finds() {
    for size in [9, 10, 11, 12] {
        let board = Board::new(size).unwrap();
        let (geometry, symmetry) = (Geometry::new(&board), Symmetry::None);
        let mut found = HashMap::<_, u128>::new();
        for solution in solutions(&board) {
            *found.entry(black_lines(&geometry, solution)[0]).or_default() += 1;
        }

        // Without symmetry, and with a unit for each row set.
        let classes = Class::all(&geometry, &symmetry);
        let alone = |unit: Unit| {
            let pairs = unit.rows[Even]
                .clone()
                .flat_map(|even| unit.rows[Odd].clone().map(move |odd| [even, odd]));
            pairs
                .map(|rows| Unit { rows: rows.map(|half| half..half + 1), ..unit.clone() })
                .collect::<Vec<_>>()
        };
        let units = units(size, &classes, &symmetry).into_iter().flat_map(alone).collect();
        let split =
            ColourSplit::with_plan(&board, Rectangles { geometry, symmetry, classes, units });

        for backend in Backend::all() {
            let mut counted = HashMap::new();
            for (unit, value) in
                split.plan.units.iter().zip(values(&split, backend)).filter(|&(_, value)| value > 0)
            {
                let halves = &split.plan.classes[unit.class].rows;
                counted.insert(
                    [Even, Odd].map(|parity| halves[parity][unit.rows[parity].start].set),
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
        let split = open(size);
        for (index, class) in split.plan.classes.iter().enumerate() {
            // The first half sets are the outermost rows, on which black has the most placements.
            let random = class.rows.each_ref().map(|halves| rng.usize(..halves.len()));
            for (rows, colour) in [([0, 0], Black), (random, Black), (random, White)] {
                let lanes = class.columns[Even].len().min(16);
                let entry = |entry| {
                    split.plain_entry(
                        index,
                        colour,
                        rows,
                        [entry % lanes, entry / lanes].map(Slot::at),
                        stop,
                    )
                };
                let entries = 0..lanes * class.columns[Odd].len();
                let plain: Vec<u16> =
                    entries.map(|at| entry(at).unwrap().try_into().unwrap()).collect();
                for backend in Backend::all() {
                    let table = check::table(&split, index, colour, rows, 0..lanes, backend, stop);
                    assert_eq!(table.unwrap(), plain, "n = {size}, class {index}, {backend:?}");
                }
                let model = &split.models[index];
                if model.sparse && model.heavier == colour {
                    sparse_matches += plain.iter().filter(|&&entry| entry > 0).count();
                }
            }
        }
    }
    assert!(sparse_matches > 0);
}

/// Only large boards have long lanes, many sheaves to a leaf, and diagonals in the highest bits.
#[test]
fn entries_of_large_boards_match_plain_backtracking() {
    let mut rng = Rng::with_seed(2);
    for (size, most_excess) in [(23, 7), (24, 8), (27, 1)] {
        let split = open(size);
        for class in
            (0..split.plan.classes.len()).filter(|&class| split.models[class].excess <= most_excess)
        {
            let unit = rng.choice(
                (0..split.units())
                    .filter(|&unit| split.plan.units[unit].class == class)
                    .collect::<Vec<_>>(),
            );
            for backend in Backend::all() {
                let agrees =
                    split.spot_check(UnitId(unit.unwrap()), &mut rng, backend, &Stop::default());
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
    let board = board_without(30, |&Square { row, column }| {
        let other_colour = (column + columns[row]) % 2 == 1;
        other_colour || column != columns[row] && rng.u8(..100) < 65
    });
    let expected =
        crate::Counter::new(board.clone()).method(Method::Bitmask).count().unwrap().solutions;
    let split = ColourSplit::new(&board);
    assert!(expected > 1 && split.units() == 1 && split.models[split.plan.units[0].class].sparse);
    for backend in Backend::all() {
        assert_eq!(values(&split, backend), [expected], "{backend:?}");
    }
}

#[test]
fn a_spot_check_notices_a_wrong_table() {
    let mut split = open(16);
    // The join now lacks the even rows' central squares, which plain backtracking still has.
    let board = (0..16).step_by(2).fold(Board::new(16).unwrap(), |board, row| {
        board.with_blocked(Square::new(row, 8)).unwrap()
    });
    split.plan.geometry = Geometry::new(&board);
    let (mut rng, backend) = (Rng::with_seed(3), Backend::choose(None).unwrap());
    assert!(
        (0..8)
            .any(|_| split.spot_check(UnitId(0), &mut rng, backend, &Stop::default()) == Ok(false))
    );
}

/// With each placement of every lane 2¹⁶ times over, all entries but the zeros pass their limit. One
/// that wrapped would be 0, and one that was not counted again would be far too large.
#[test]
fn entries_that_saturate_are_counted_again() {
    let inflate = |lists: &mut Lists| {
        for index in 0..lists.len() {
            if let List::Lanes(lanes) = lists.get(index, &Stop::default()).unwrap() {
                lists.set(index, List::Lanes(lanes.repeated(1 << 16)));
            }
        }
    };
    let (backend, split) = (Backend::choose(None).unwrap(), open(13));
    let sparse = split.plan.units.iter().zip(values(&split, backend));
    let (unit, value) = sparse
        .filter(|(unit, _)| split.models[unit.class].sparse)
        .filter(|&(_, value)| value > 0)
        .min_by_key(|(unit, _)| unit.entries)
        .unwrap();
    let tile = |slots| tile_value(&split, unit, slots, backend, inflate);
    assert_eq!(tiles(&split, unit, backend.bytes()).map(tile).sum::<u128>(), value);

    let split = open(6);
    for backend in Backend::all() {
        let value = |unit| {
            let tile = |slots| tile_value(&split, unit, slots, backend, inflate);
            tiles(&split, unit, backend.bytes()).map(tile).sum::<u128>()
        };
        let total = split.plan.units.iter().map(value).sum();
        assert_eq!(Some(total), published::solutions(6), "{backend:?}");
    }
}

/// The open board's units, weights and layouts, on so few squares that their solutions can be listed.
#[test]
fn tiles_of_the_largest_boards_have_the_solutions_that_backtracking_finds() {
    let mut rng = Rng::with_seed(6);
    for size in 27..=30 {
        let plan = Rectangles::new(&Board::new(size).unwrap());
        let with_weight = std::iter::repeat_with(|| board_without(size, |_| rng.bool()))
            .filter_map(|board| solutions(&board).next())
            .find(|&solution| weighed(&plan, solution).is_some());
        // The inner lines keep this solution's colours, so that many others fall in its tile.
        let queens: Vec<_> = with_weight.unwrap().queens().collect();
        let board = board_without(size, |square| {
            let other_colour = |queen: &Square| {
                let inner = |line| (4..size - 4).contains(&line);
                (queen.row == square.row && inner(square.row)
                    || queen.column == square.column && inner(square.column))
                    && (queen.row + queen.column + square.row + square.column) % 2 == 1
            };
            !queens.contains(square)
                && (queens.iter().any(other_colour) || rng.u8(..100) < 2 * size as u8 - 22)
        });
        let (unit, slot, _) = weighed(&plan, with_weight.unwrap()).unwrap();
        let slots = slot / 16 * 16..slot + 1;
        let in_tile = solutions(&board)
            .filter_map(|solution| weighed(&plan, solution))
            .filter(|(other, slot, _)| *other == unit && slots.contains(slot));
        let weights: Vec<_> = in_tile.map(|(.., weight)| weight).collect();
        assert!(weights.len() > 1 && plan.units[unit].rows.iter().all(|side| side.len() == 8));

        let mut split = ColourSplit::with_plan(&board, plan);
        split.plan.geometry = Geometry::new(&board);
        for backend in Backend::all() {
            let value = tile_value(&split, &split.plan.units[unit], slots.clone(), backend, |_| ());
            assert_eq!(value, weights.iter().sum(), "n = {size}, {backend:?}");
        }
    }
}
