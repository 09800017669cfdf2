use std::sync::Arc;
use std::time::Duration;

use queens::{Board, Counter, Error, Method, Sampling, Square, published};

use crate::{FAST, counter, fast_methods};

#[test]
fn intervals_hold_the_published_count() {
    for (method, size) in fast_methods().map(|method| (method, 16)) {
        let count = published::solutions(size).unwrap() as f64;
        let holds = |&seed: &u64| {
            let estimate =
                counter(size, method).estimate(Sampling::samples(60).seed(seed)).unwrap();
            let interval = estimate.solutions;
            assert!(interval.high - interval.low < count, "{method}: {interval:?}");
            (interval.low..=interval.high).contains(&count)
        };
        assert!((0..10).filter(holds).count() >= 8, "{method}");
    }
}

/// From this size a probe takes only part of a task.
#[test]
fn a_large_board_is_estimated_from_trunks() {
    let estimate =
        counter(24, Method::ColourSplit).estimate(Sampling::samples(16).seed(1)).unwrap();
    let ratio = estimate.solutions.value / published::solutions(24).unwrap() as f64;
    assert!((0.6..1.5).contains(&ratio), "{estimate:?}");
    assert!(estimate.list_seconds > 0.0 && estimate.list_seconds < estimate.core_seconds.value);
}

/// From this size a probe takes only some partners.
#[test]
fn the_default_estimates_a_record_board() {
    let estimate = counter(27, Method::Auto).estimate(Sampling::samples(100).seed(1)).unwrap();
    let ratio = estimate.solutions.value / published::solutions(27).unwrap() as f64;
    assert!(estimate.method == Method::Families && (0.6..1.5).contains(&ratio), "{estimate:?}");
}

#[test]
fn a_cancelled_estimate_gives_no_figures() {
    let cancelled = counter(25, Method::Auto).cancel_on(Arc::new(true.into()));
    assert!(matches!(cancelled.estimate(Sampling::samples(1000)), Err(Error::Cancelled)));
}

#[test]
fn a_seed_fixes_the_estimated_count_on_any_threads() {
    for method in fast_methods() {
        let estimate = |threads, seed| {
            let sampling = Sampling::samples(25).seed(seed);
            let estimate = counter(17, method).threads(threads).estimate(sampling).unwrap();
            assert_eq!((estimate.samples, estimate.seed, estimate.method), (25, seed, method));
            estimate.solutions
        };
        assert_eq!(estimate(1, 7), estimate(3, 7));
        assert_ne!(estimate(1, 7), estimate(1, 8));
    }
}

#[test]
fn a_restricted_board_is_estimated() {
    let board = Board::new(15).unwrap().with_queen(Square::new(0, 6)).unwrap();
    let count = Counter::new(board.clone()).count().unwrap().solutions as f64;
    for method in FAST {
        let estimate =
            Counter::new(board.clone()).method(method).estimate(Sampling::samples(300).seed(2));
        assert!((estimate.unwrap().solutions.value / count - 1.0).abs() < 0.2, "{method}");
    }
}

#[test]
fn no_budget_still_gives_a_first_answer_even_without_solutions() {
    for (size, method) in (0..=4).flat_map(|size| fast_methods().map(move |method| (size, method)))
    {
        let estimate =
            counter(size, method).estimate(Sampling::budget(Duration::ZERO).seed(3)).unwrap();
        let count = published::solutions(size).unwrap() as f64;
        assert!(size == 4 || estimate.solutions.value == count, "n = {size}, {estimate:?}");
        assert!(estimate.core_seconds.high.is_finite());
    }
}

#[test]
fn a_textbook_method_is_refused() {
    let refused = counter(8, Method::Array).estimate(Sampling::samples(1));
    assert!(matches!(refused, Err(Error::Unsupported(_))));
}

#[test]
fn a_thousand_shards_of_the_largest_board_are_even() {
    let counter = counter(30, Method::Auto);
    let sizes = counter.shard_sizes(1000, None).unwrap();
    assert!(sizes.shortest >= 0.8 * sizes.longest && sizes.better_count.is_none(), "{sizes:?}");
    assert!((sizes.shortest..sizes.longest).contains(&0.001), "{sizes:?}");
    assert!(matches!(counter.shard_sizes(0, None), Err(Error::Unsupported(_))));
}
