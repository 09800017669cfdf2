//! What journals freeze.

use super::*;

/// Each orbit must be counted exactly as often as it has members, so over all of a class's pairs of
/// a row set and a column set, the weights add up to the number of pairs.
#[test]
fn weights_account_for_every_row_set_and_column_set() {
    for size in [10, 11, 29, 30] {
        let geometry = Geometry::new(&Board::new(size).unwrap());
        let symmetry = Symmetry::of_open_board(&geometry);
        let (mut row_sets, mut pairs, mut all_row_sets, mut all_pairs) = (0, 0, 0, 0);
        for even in size % 2..=geometry.width(Even) {
            let sets = |parity: Parity| {
                HalfSet::all(geometry.width(parity), even - parity as usize * (size % 2))
                    .collect::<Vec<_>>()
            };
            let sets = [sets(Even), sets(Odd)];
            for &even_rows in sets[Even].iter().filter(|&&rows| symmetry.keeps_even_rows(rows)) {
                let rows: u64 = sets[Odd]
                    .iter()
                    .map(|&odd| u64::from(symmetry.row_weight(even_rows, odd)))
                    .sum();
                let [evens, odds] = [Even, Odd].map(|parity| {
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
            let in_class = (sets[Even].len() * sets[Odd].len()) as u64;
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
        let split = open(size);
        let mut sums = vec![0; split.units()];
        let all = solutions(&Board::new(size).unwrap());
        for (unit, _, weight) in all.filter_map(|solution| weighed(&split.plan, solution)) {
            sums[unit] += weight;
        }
        assert_eq!(sums, pinned);
        assert_eq!(values(&split, Backend::choose(None).unwrap()), pinned);
    }
}

#[test]
fn large_plans_keep_their_units_and_blocks() {
    let signature = |size| {
        let (split, mut hasher) = (open(size), crc32fast::Hasher::new());
        for Unit { class, rows, block, .. } in &split.plan.units {
            let ends = [Even, Odd].map(|parity| {
                [rows[parity].start, rows[parity].end - 1]
                    .map(|half| split.plan.classes[*class].rows[parity][half].set.0)
            });
            hasher.update(format!("{ends:?} {block}").as_bytes());
        }
        (split.units(), split.blocks().len(), hasher.finalize())
    };
    let pinned = [
        (237, 237, 46600007),
        (2716, 727, 2205491938),
        (10581, 753, 1914847021),
        (157512, 2554, 215441402),
        (157608, 2669, 1606878553),
        (608893, 9704, 1147292774),
        (607879, 9922, 3972335284),
    ];
    assert_eq!([20, 23, 26, 27, 28, 29, 30].map(signature), pinned);
}

#[test]
fn the_reference_finds_row_sets_that_are_wrongly_pruned_or_weighed() {
    let miscounts = |split: &ColourSplit| {
        let mut rng = Rng::with_seed(1);
        (0..500).any(|_| split.miscounted_pair(&mut rng, &Stop::default()).unwrap().is_some())
    };
    let one_queen = Board::new(15).unwrap().with_queen(Square::new(2, 5)).unwrap();
    assert!(![open(15), open(16), ColourSplit::new(&one_queen)].iter().any(miscounts));

    let (mut pruned, mut weighed) = (open(16), open(15));
    pruned.plan.units.retain(|unit| pruned.plan.classes[unit.class].black[Even] != 5);
    let Symmetry::OddSize { mirror } = &mut weighed.plan.symmetry else { unreachable!() };
    mirror[Even].iter_mut().zip(0..).for_each(|(image, set)| *image = HalfSet(set));
    assert_eq!([&pruned, &weighed].map(miscounts), [true; 2]);
}
