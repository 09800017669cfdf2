//! The paths that only large boards take, forced on a few rows.

use super::*;
use crate::board::{bits, low_bits};
use crate::methods::halves::{Black, Pair, White, plain};
use crate::simd::Backend;
use crate::stop::Stop;

const WIDTH: usize = 8;
const LAST_ROWS: [[usize; 2]; 3] = [[0, 12], [12, 14], [0, 14]];

/// Two families' entries for five of the columns. Each portion is so many copies of the empty placement.
fn entries(portions: &[usize], far: u32, backend: Backend) -> Vec<u16> {
    let sets = Vec::from_iter((0..1 << WIDTH).filter(|set: &Columns| set.count_ones() == 5));
    let [trunk, tips] =
        [[6, 8], [2, 10]].map(|lines| lines.map(|line| Row::new(line, Parity::Even)));
    let (route, stop) = (&Route::to(sets.iter().copied()), &Stop::default());
    let ends = &[(); 2].map(|()| Ends::new(&LAST_ROWS, Parity::Even, WIDTH, backend));
    let (tables, scratch) =
        (&mut [Table::default(), Table::default()], &mut KernelScratch::default());
    for &copies in portions {
        let roots = vec![0; copies];
        let growth = Growth { roots: [&roots; 2], trunk: &trunk, tips: &tips, route, far, stop };
        backend.run(FillTables { growth, ends, tables, scratch }).unwrap();
    }
    let rows =
        tables.iter_mut().flat_map(|table| Vec::from_iter(sets.iter().map(|&set| *table.row(set))));
    rows.flat_map(|row| row.into_iter().take(LAST_ROWS.len())).collect()
}

/// With 600 copies some segments are not queued. With 2,500 they come in pieces, and fill several chunks.
#[test]
fn far_columns_long_lists_and_portions_change_no_entry() {
    let once = entries(&[1], 0, Backend::Portable);
    assert!(once.iter().filter(|&&entry| entry > 1).count() > once.len() / 2);
    for backend in Backend::all() {
        for far in [0, 1, 4, 6, WIDTH as u32] {
            for portions in [&[1][..], &[33, 600, 2], &[2500]] {
                let copies = portions.iter().sum::<usize>() as u16;
                let expected =
                    Vec::from_iter(once.iter().map(|entry| entry.saturating_mul(copies)));
                assert!(
                    entries(portions, far, backend) == expected,
                    "{portions:?}, {far}, {backend:?}"
                );
            }
        }
    }
}

/// A short stem leaves up to sixteen places, and the partners have the first and the last rows.
#[test]
fn the_widest_frame_has_the_entries_of_plain_backtracking() {
    const COPIES: usize = 70;
    let (all, stop) = (low_bits(MOST_LINES), &Stop::default());
    for (parity, top) in [Parity::Even, Parity::Odd].into_iter().flat_map(|p| [(p, 0), (p, 1)]) {
        let lines = |first: usize| Vec::from_iter((first..MOST_LINES).step_by(2));
        let (mut rows, columns) = (lines(top), lines(parity as usize));
        // A pair names black's lines, which for white are all but its own.
        let (colour, others) = if parity as usize == top { (Black, 0) } else { (White, all) };
        let tip = rows.remove(7);
        let neighbours = rows.windows(2).map(|pair| [pair[0], pair[1]]);
        let far_apart = rows[1..].iter().rev().map(|&last| [rows[0], last]);
        let last_rows = Vec::from_iter(neighbours.chain(far_apart).take(PARTNERS));
        for stem in [&[][..], &[tip]] {
            let is_wanted = |set: &Columns| set.count_ones() as usize == stem.len() + 2;
            let sets = Vec::from_iter((0..=low_bits(columns.len()) as Columns).filter(is_wanted));
            let entries = |&set: &Columns| {
                let columns = bits(set.into()).fold(others, |all, bit| all ^ 1 << columns[bit]);
                let entry = |ends: &[usize; 2]| {
                    let rows = stem.iter().chain(ends).fold(others, |all, row| all ^ 1 << row);
                    plain::entry(&[all; MOST_LINES], colour, Pair { rows, columns }, stop).unwrap()
                };
                Vec::from_iter(last_rows.iter().map(|ends| COPIES as u16 * entry(ends) as u16))
            };
            let expected = Vec::from_iter(sets.iter().map(entries));

            let tips = &Vec::from_iter(stem.iter().map(|&line| Row::new(line, parity)));
            let route = &Route::to(sets.iter().copied());
            let growth = Growth { roots: [&[0; COPIES]; 2], trunk: &[], tips, route, far: 0, stop };
            for backend in Backend::all() {
                let ends = &[Ends::new(&last_rows, parity, columns.len(), backend)];
                let (tables, scratch) = (&mut [Table::default()], &mut KernelScratch::default());
                backend.run(FillTables { growth, ends, tables, scratch }).unwrap();
                let found = Vec::from_iter(sets.iter().map(|&set| tables[0].row(set).to_vec()));
                assert!(found == expected, "{parity:?}, {top}, {stem:?}, {backend:?}");
            }
        }
    }
}
