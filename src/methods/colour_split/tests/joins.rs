//! The kernels against plain backtracking.

use super::super::dense::{Join, JoinScratch, Partner, entry_of_lane};
use super::super::lists::ListId;
use super::super::sparse::{Flock, Match, SparseJoin, SparseScratch};
use super::*;

/// A colour's entries for at most 16 lanes, by the join that a run uses: a row of them for
/// each odd column set.
fn table(
    split: &ColourSplit,
    class: usize,
    colour: Colour,
    rows: [usize; 2],
    slots: Range<usize>,
    backend: Backend,
    stop: &Stop,
) -> Work<Vec<u16>> {
    let id =
        |columns: Parity| ListId { class, colour, columns, half: rows[colour.across(columns)] };
    let odd_slots = split.plan.classes[class].columns[Odd].len();
    let lanes = &Recipe { id: id(Even), slots: slots.clone() }.lanes(split, backend, stop)?;
    let odd = Recipe { id: id(Odd), slots: 0..odd_slots };

    if split.models[class].dense_colours().any(|dense| dense == colour) {
        let (bytes, width) = (backend.bytes(), slots.len());
        let (tree, mut row_entries) =
            (&odd.tree(split, &[], backend, stop)?, vec![0; odd_slots * bytes]);
        let partners = &mut [Partner { tree, slots: odd_slots, table: &mut row_entries }];
        let scratch = &mut JoinScratch::default();
        backend.run(Join { lanes, origin: slots.start, slots, partners, scratch, stop })?;
        let entry =
            |entry: usize| row_entries[entry / width * bytes + entry_of_lane(entry % width, bytes)];
        return Ok((0..odd_slots * width).map(entry).collect());
    }

    let (mut flock, mut table) = (Flock::default(), vec![0u16; odd_slots * slots.len()]);
    flock.clear(split.plan.geometry.size);
    slots.clone().for_each(|slot| flock.add(lanes.lane(slot)));
    flock.sort();
    let report = &mut |matches: &[Match]| {
        for found in matches {
            let entry = &mut table[found.slot.index() * slots.len() + usize::from(found.lane)];
            *entry = entry.saturating_add(1);
        }
        Ok(())
    };
    let (partners, sets) = (&[odd.id.quarter(split, &[])], &odd.sets(split));
    let scratch = &mut SparseScratch::default();
    backend.run(SparseJoin { flock: &flock, partners, sets, report, scratch, stop })?;
    Ok(table)
}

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
                    let table = table(&split, index, colour, rows, 0..lanes, backend, stop);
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
fn pieces_of_large_boards_match_plain_backtracking() {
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
                assert_eq!(agrees, Ok(Some(true)), "n = {size}, class {class}, {backend:?}");
            }
        }
    }
}

/// At n = 30 a flock can tell only 16 lanes apart, so a tile fills several.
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
    let fails =
        |unit| split.spot_check(unit, &mut rng, backend, &Stop::default()) == Ok(Some(false));
    assert!(split.all_units().into_iter().any(fails));
}

/// With each placement of a lane 2¹⁶ times over, all its entries but the zeros pass their limit. One
/// that wrapped would be 0, and one that was not counted again would be far too large.
#[test]
fn entries_that_saturate_are_counted_again() {
    let inflate =
        |split: &ColourSplit, unit: &Unit, colours: &[Colour], step, lists: &mut Lists| {
            let times = |slot: usize| if slot.is_multiple_of(step) { 1 << 16 } else { 1 };
            for (index, recipe) in Recipe::all(split, [unit].into_iter()).iter().enumerate() {
                if let List::Lanes(lanes) = lists.get(index, &Stop::default()).unwrap()
                    && colours.contains(&recipe.id.colour)
                {
                    lists.set(index, List::Lanes(lanes.repeated(times)));
                }
            }
        };
    // One row set and one lane of a class with the sparse join.
    let (backend, split) = (Backend::choose(None).unwrap(), open(13));
    let sparse = |&solution: &Solution| {
        let unit = weighed(&split.plan, solution).map(|(unit, ..)| &split.plan.units[unit]);
        unit.is_some_and(|unit| split.models[unit.class].sparse)
    };
    let solution = solutions(&split.board).find(sparse).unwrap();
    let (unit, slot, _) = weighed(&split.plan, solution).unwrap();
    let (unit, [rows, _]) = (&split.plan.units[unit], black_lines(&split.plan.geometry, solution));
    let rows = [Even, Odd].map(|parity| {
        let halves = &split.plan.classes[unit.class].rows[parity];
        let half = halves.iter().position(|half| half.set == rows[parity]).unwrap();
        half..half + 1
    });
    let unit = &Unit { rows, ..*unit };
    let [plain, inflated] = [&[][..], &[Black, White]].map(|colours| {
        tile_value(&split, unit, slot..slot + 1, backend, |lists| {
            inflate(&split, unit, colours, 1, lists)
        })
    });
    assert!(plain > 0 && inflated == plain);

    // Every lane, and then every second one beside ordinary ones.
    for (split, step) in [(open(6), 1), (open(8), 2)] {
        for backend in Backend::all() {
            for colour in [Black, White] {
                let value = |unit| {
                    let inflate = |lists: &mut Lists| inflate(&split, unit, &[colour], step, lists);
                    let tile = |slots| tile_value(&split, unit, slots, backend, inflate);
                    tiles(&split, unit, backend.bytes()).map(tile).sum::<u128>()
                };
                let (total, size) = (split.plan.units.iter().map(value).sum(), split.board.size());
                assert_eq!(Some(total), published::solutions(size), "{backend:?}, {colour:?}");
            }
        }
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
        let slots =
            tiles(&open(size), &plan.units[unit], 64).find(|slots| slots.contains(&slot)).unwrap();
        let in_tile = solutions(&board)
            .filter_map(|solution| weighed(&plan, solution))
            .filter(|(other, slot, _)| *other == unit && slots.contains(slot));
        let weights: Vec<_> = in_tile.map(|(.., weight)| weight).collect();
        assert!(weights.len() > 1 && plan.units[unit].rows.iter().all(|side| side.len() == 8));

        let mut split = ColourSplit::with_plan(&board, plan);
        split.plan.geometry = Geometry::new(&board);
        for backend in Backend::all() {
            let starts = slots.clone().step_by(backend.bytes());
            let tiles = starts.map(|start| start..slots.end.min(start + backend.bytes()));
            let value = |slots| tile_value(&split, &split.plan.units[unit], slots, backend, |_| ());
            let value: u128 = tiles.map(value).sum();
            assert_eq!(value, weights.iter().sum(), "n = {size}, {backend:?}");
        }
    }
}
