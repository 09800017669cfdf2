//! The kernel against plain backtracking.

use std::collections::HashSet;

use super::super::colour::ColourScratch;
use super::super::plan::class::Deal;
use super::super::plan::slides::staying;
use super::super::tile::{Rows, Tile};
use super::*;
use crate::board::low_bits;
use crate::methods::halves::{Black, Colour, White, plain};

#[test]
fn every_back_end_gives_the_published_counts() {
    for backend in Backend::all() {
        for size in 0..=13 {
            let total = values(&open(size), backend).iter().sum();
            assert_eq!(Some(total), published::solutions(size), "n = {size}, {backend:?}");
        }
    }
}

#[test]
fn the_older_plans_give_the_published_counts() {
    for (size, version) in
        (0..=13).flat_map(|size| [(size, Version::Plain), (size, Version::Sliding)])
    {
        let total = values(&by_plan(size, version), fastest()).iter().sum();
        assert_eq!(Some(total), published::solutions(size), "n = {size}, {version:?}");
    }
}

/// A random piece of a class, with its value. It has solutions, unless many tries find none.
fn random_piece(method: &Families, class: usize, rng: &mut Rng) -> (UnitId, Pair, u128) {
    let mut units = method.all_units();
    units.retain(|unit| usize::from(method.plan.units[unit.0].class) == class);
    let draw = |_| {
        let unit = *rng.choice(&units).unwrap();
        let terms = method.terms(unit);
        let pair = terms.random_pair(rng).unwrap();
        let value = reference::piece(method, &terms, pair, &Stop::default());
        (unit, pair, value.unwrap())
    };
    (0..12).map(draw).enumerate().find(|(tries, piece)| piece.2 > 0 || *tries == 11).unwrap().1
}

/// Only large boards have far columns, long lists and diagonals in the highest bits.
#[test]
fn pieces_of_the_largest_boards_match_plain_backtracking_in_every_class() {
    let mut rng = Rng::with_seed(2);
    for size in 27..=30 {
        let (method, mut with_solutions) = (open(size), 0);
        for class in 0..method.plan.classes.len() {
            let (unit, pair, expected) = random_piece(&method, class, &mut rng);
            with_solutions += usize::from(expected > 0);
            // Plain code is slow, so it takes only the first class that has solutions.
            let first = with_solutions == 1 && expected > 0;
            for backend in
                Backend::all().filter(|backend| first || backend.simd() != Simd::Portable)
            {
                let value = method.piece(unit, pair, backend, &Stop::default());
                assert_eq!(value, Ok(expected), "n = {size}, class {class}, {backend:?}");
            }
        }
        assert!(with_solutions >= 3, "n = {size}");
    }
}

/// The test above checks one row set at a time.
#[test]
fn row_sets_that_share_tables_in_a_large_frame_keep_their_own_values() {
    let (method, stop) = (open(28), Stop::default());
    let tiles = Tiles::new(&method, UnitId(method.units() - 1), fastest());
    let (tile, scratch) = (tiles.tile(0, &stop), &mut Scratch::default());
    let all = tile.rows();
    let edges = all.by_white_rows().find(|deals| deals.len() == 2).unwrap();
    let views = |&(place, _): &(usize, Deal)| {
        Some(Vec::from_iter(all.deals.iter().copied().filter(|deal| deal.0 == place)))
            .filter(|deals| deals.len() == 2)
    };
    let mut value = |deals: &[(usize, Deal)]| {
        let rows = Rows { deals: deals.into(), keyed: all.keyed[all.keyed.len() - 1..].into() };
        tile.count(&rows, scratch).unwrap().value()
    };
    for deals in [edges, &all.deals.iter().find_map(views).unwrap()] {
        let apart = [value(&deals[..1]), value(&deals[1..])];
        assert!(apart[0] > 0 && apart[1] > 0 && apart[0] != apart[1], "{apart:?}");
        assert_eq!(value(deals), apart[0] + apart[1]);
    }
}

/// The longest slides reach the kernel's last column, and have boards that share each colour's tables.
#[test]
fn boards_that_share_tables_in_a_slide_keep_their_own_values() {
    for size in [25, 27, 29] {
        let (method, stop, scratch) = (open(size), Stop::default(), &mut Scratch::default());
        let is_main = |unit| method.excess(method.plan.unit(unit).1) <= 3.0;
        let mut kinds = HashSet::new();
        for unit in method.all_units().into_iter().filter(|&unit| is_main(unit)) {
            let (own, class, _) = method.plan.unit(unit);
            let Some(&[a, b, c, _, ..]) = class.slides.among(class.fixed_of(own)).next() else {
                continue;
            };
            let stays = [a, b, c].map(staying);
            if stays[0] != stays[1] || kinds.contains(&(own.class, stays)) {
                continue;
            }
            let tiles = Tiles::new(&method, unit, fastest());
            let tile = tiles.tile(0, &stop);
            let mut rows = tile.rows();
            rows.deals.truncate(1);
            rows.keyed.drain(..rows.keyed.len() - 1);
            let mut values = |fixed| Tile { fixed, ..tile }.count(&rows, scratch).unwrap().values;
            let apart: Vec<_> = tile.fixed.chunks(1).flat_map(&mut values).collect();
            assert_eq!(values(tile.fixed), apart, "n = {size}, {stays:?}");
            kinds.extend((!apart.contains(&0)).then_some((own.class, stays)));
        }
        assert!(kinds.len() >= 4, "n = {size}: {kinds:?}");
    }
}

/// A table's boards go as far as the kernel's last column.
#[test]
fn the_most_boards_that_share_a_table_keep_their_own_values() {
    for (size, boards) in [(21, 6), (23, 5)] {
        let (method, stop, scratch) = (open(size), Stop::default(), &mut Scratch::default());
        let mut with_solutions = 0;
        for unit in method.all_units() {
            let tiles = Tiles::new(&method, unit, fastest());
            let tile = tiles.tile(tiles.len() - 1, &stop);
            let shared = |colour| tile.fixed.chunk_by(move |&fixed, _| staying(fixed) == colour);
            let mut shared = [Black, White].into_iter().flat_map(shared);
            if with_solutions < 3 && shared.any(|run| run.len() >= boards) {
                let rows = tile.rows();
                let mut values =
                    |fixed| Tile { fixed, ..tile }.count(&rows, scratch).unwrap().values;
                let apart: Vec<_> = tile.fixed.chunks(1).flat_map(&mut values).collect();
                assert_eq!(values(tile.fixed), apart, "n = {size}");
                with_solutions += usize::from(apart.iter().any(|&value| value > 0));
            }
        }
        assert!(with_solutions > 0, "n = {size}");
    }
}

/// Compares one colour's entries for a random row set, in 16 bits and in 64. Says if any is above 0.
/// The lines are the outermost of `choices`, since only those have room for a heavy colour.
fn compare_entries(
    method: &Families,
    class: u8,
    colour: Colour,
    choices: usize,
    rng: &mut Rng,
) -> bool {
    let (geometry, stop) = (&method.plan.frame.geometry, &Stop::default());
    let units = &method.plan.units;
    let range = units.partition_point(|unit| unit.class < class)
        ..units.partition_point(|unit| unit.class <= class);
    let draw = |_| {
        let tiles = Tiles::new(method, UnitId(rng.usize(range.clone())), fastest());
        let index = rng.usize(..tiles.len());
        let tile = tiles.tile(index, stop);
        let [black, white] =
            tile.clans.map(|clan| *rng.choice(&clan.families[0].partners).unwrap());
        let deal = tile.class.open[tile.layout.slots_of(black).last().unwrap()];
        let [base_rows, own] = tile.rows_of(colour, geometry.all(tile.class.keyed) - white, deal);
        let (keyed, model) = (tile.class.keyed, &tile.class.models[colour]);
        let lines = [
            (keyed, tile.colour(colour, tile.fixed[0], 1).fixed),
            (colour.across(keyed), base_rows),
            (colour.across(!keyed), own),
        ];
        let room: u64 = lines.iter().map(|&(parity, set)| model.factor(parity, set)).product();
        (room, tiles, index, own, base_rows)
    };
    let (_, tiles, index, own, base_rows) =
        (0..choices).map(draw).max_by_key(|drawn| drawn.0).unwrap();
    let tile = tiles.tile(index, stop);
    let (one, keyed) = (tile.colour(colour, tile.fixed[0], 1), tile.class.keyed);

    let rows = geometry.on_board(colour.across(keyed), base_rows)
        | geometry.on_board(colour.across(!keyed), own);
    let rows = if colour == Black { rows } else { rows ^ low_bits(geometry.size) };
    let (pair, mut found) =
        (Pair { rows, columns: geometry.on_board(keyed, tile.fixed[0]) }, vec![0; 1 << 16]);
    let free = geometry.on_board(!keyed, geometry.all(!keyed));
    let fold = |columns: u32| usize::from((columns & free | (columns & free) >> 15) as u16);
    let count = &mut |columns| found[fold(columns)] += 1;
    let allowed = Board::new(geometry.size).unwrap().allowed();
    plain::placements(&allowed, colour, (pair, free), stop, count).unwrap();
    let blacks =
        |deal: &Deal| geometry.on_board(!keyed, geometry.share(colour, !keyed, deal.sets[colour]));
    let expected: Vec<u64> = tile.class.open.iter().map(|deal| found[fold(blacks(deal))]).collect();

    let scratch = &mut ColourScratch::default();
    assert!(one.wide_entries(base_rows, own, scratch).unwrap() == expected, "{pair:?}");
    let prepared = one.prepare(expected.len(), scratch);
    one.fill_tables(&prepared, base_rows, scratch).unwrap();
    let seat = one.clan.partners().position(|set| set == own).unwrap();
    let (table, sets) = (&mut scratch.tables[0], &prepared.shape.by_slot[0]);
    let entries = sets[..expected.len()].iter().map(|&set| u64::from(table.row(set)[seat]));
    assert!(entries.eq(expected.iter().copied()), "{pair:?}");
    expected.iter().any(|&entry| entry > 0)
}

/// Here the products are nearly all 0, and would hide a table that is wrongly empty.
#[test]
fn each_colours_entries_match_plain_backtracking_in_the_most_unequal_classes() {
    let mut rng = Rng::with_seed(4);
    for size in 27..=30 {
        let method = open(size);
        let last = method.plan.classes.len() as u8 - 1;
        // An even board has only the classes in which black is the lighter colour.
        for outermost in [[0, 1], [last, last - 1]].into_iter().take(1 + size % 2) {
            for colour in [Black, White] {
                let mut has_some = |class| {
                    (0..10).any(|round| {
                        compare_entries(&method, class, colour, 2usize.pow(round), &mut rng)
                    })
                };
                // The very last class may have no placement at all.
                assert!(outermost.into_iter().any(&mut has_some), "n = {size}, {colour:?}");
            }
        }
    }
}

#[test]
fn entries_that_saturate_are_counted_again_on_each_board_of_a_slide() {
    let (mut method, stop) = (open(13), Stop::default());
    let values = |method: &Families| {
        let tiles = Tiles::new(method, UnitId(method.units() - 2), fastest());
        let tiles = (0..tiles.len()).map(|index| tiles.tile(index, &stop));
        let tile = tiles.max_by_key(|tile| tile.fixed.len()).unwrap();
        let mut rows = tile.rows();
        rows.deals.truncate(4);
        tile.count(&rows, &mut Scratch::default()).unwrap().values
    };
    let plain = values(&method);
    assert!(plain[1..].iter().any(|&value| value > 0 && value != plain[0]), "{plain:?}");
    method.root = vec![0; 1 << 16];
    assert_eq!(values(&method), Vec::from_iter(plain.iter().map(|value| value << 32)));
}

/// The empty placement is repeated, which multiplies every entry. With 2¹⁶ copies all but the zeros
/// pass their limit, and one that wrapped would be 0. With fewer, often only one colour's do.
#[test]
fn entries_that_saturate_are_counted_again() {
    let (mut method, mut rng) = (open(12), Rng::with_seed(3));
    let pieces = [(); 6].map(|()| random_piece(&method, method.plan.classes.len() - 1, &mut rng));
    for (index, (unit, pair, value)) in pieces.into_iter().enumerate() {
        assert!(value > 0);
        for copies in [1 << 16, 1 << 15] {
            method.root = vec![0; copies];
            for backend in
                Backend::all().filter(|backend| index == 0 || backend.simd() != Simd::Portable)
            {
                let inflated = method.piece(unit, pair, backend, &Stop::default());
                assert_eq!(inflated, Ok(value * (copies as u128).pow(2)), "{backend:?}");
            }
        }
    }
}
