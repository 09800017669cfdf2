//! Every method at common sizes, on one thread. A time includes starting that thread, which is most
//! of it on the smallest boards.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use queens::{Board, Counter, Method};

/// At its limit of 8, one run of brute force takes longer than all the rest.
const LARGEST_BRUTE_FORCE: usize = 6;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    let mut group = criterion.benchmark_group("methods");
    for size in [6, 8, 10, 12] {
        let board = Board::new(size).unwrap();
        for &method in Method::ALL {
            if method == Method::Auto || method == Method::BruteForce && size > LARGEST_BRUTE_FORCE
            {
                continue;
            }
            group.bench_function(BenchmarkId::new(method.name(), size), |bencher| {
                bencher.iter(|| {
                    Counter::new(board.clone()).method(method).threads(1).count().unwrap()
                });
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
