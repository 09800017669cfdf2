//! Every method at common sizes, on one thread.

use criterion::{BenchmarkId, Criterion};
use queens::{Board, Counter, Method};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("methods");
    for size in [8, 12] {
        let board = Board::new(size).unwrap();
        for &method in Method::ALL
            .iter()
            .filter(|&&method| method != Method::Auto && method != Method::BruteForce)
        {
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
