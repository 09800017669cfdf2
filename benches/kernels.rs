//! The inner kernels on each instruction set, each through a board that spends its time there.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use queens::{Board, Counter, Method, Simd, Square};

/// An 18 × 18 board whose first `black` rows allow only black squares, and whose last `white` rows
/// only white ones. That leaves the colour split a few neighbouring row sets.
fn with_colours(black: usize, white: usize) -> Board {
    const SIZE: usize = 18;
    let colour_of_row =
        (0..black).map(|row| (row, 0)).chain((SIZE - white..SIZE).map(|row| (row, 1)));
    let blocked = colour_of_row.flat_map(|(row, colour)| {
        (0..SIZE)
            .filter(move |column| (row + column) % 2 != colour)
            .map(move |column| Square::new(row, column))
    });
    blocked.fold(Board::new(SIZE).unwrap(), |board, square| board.with_blocked(square).unwrap())
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    let kernels = [
        ("bitmask-sweep", Method::Bitmask, Board::new(14).unwrap()),
        // Black has 8 or 10 queens, so both colours fill tables.
        ("dense-join", Method::ColourSplit, with_colours(7, 7)),
        // Black has 12 queens or more, and white's tables are trivial.
        ("sparse-join", Method::ColourSplit, with_colours(11, 0)),
        ("families", Method::Families, Board::new(17).unwrap()),
    ];
    let mut group = criterion.benchmark_group("kernels");
    for (name, method, board) in kernels {
        for simd in Simd::available() {
            let counter = || Counter::new(board.clone()).method(method).simd(simd).threads(1);
            group.bench_function(BenchmarkId::new(name, simd), |bencher| {
                bencher.iter(|| counter().count().unwrap());
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
