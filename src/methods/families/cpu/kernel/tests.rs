//! The paths that only long lists take, forced on short ones.

use super::*;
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
