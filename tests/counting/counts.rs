use queens::{Board, Counter, Error, Method, Simd, Square, published};

use crate::{FAST, counter, fast_methods};

#[track_caller]
fn assert_published(size: usize, counter: Counter) {
    let description = format!("{counter:?}");
    let count = counter.count().unwrap().solutions;
    assert_eq!(Some(count), published::solutions(size), "{description}");
}

#[test]
fn every_back_end_gives_the_published_counts() {
    for simd in Simd::available() {
        for method in fast_methods() {
            let largest = if method == Method::Bitmask { 14 } else { 17 };
            (0..=largest).for_each(|size| assert_published(size, counter(size, method).simd(simd)));
        }
    }
}

#[test]
fn a_total_beyond_32_bits_is_whole() {
    assert_published(18, counter(18, Method::Auto));
    assert_eq!(queens::count(19).unwrap(), 4_968_057_848);
}

#[test]
fn threads_do_not_change_a_count() {
    for threads in [1, 2, 3, 64] {
        for (method, size) in
            [(Method::Bitmask, 13), (Method::ColourSplit, 16), (Method::Families, 17)]
        {
            assert_published(size, counter(size, method).threads(threads));
        }
    }
}

#[test]
fn a_count_takes_fewer_threads_to_fit_its_memory_or_is_refused() {
    for method in [Method::ColourSplit, Method::Families] {
        let counter = || counter(17, method).threads(16);
        let Err(Error::Memory { needed, .. }) = counter().memory(1000).count() else {
            panic!("1000 bytes are too few");
        };
        let mut told = false;
        let count = counter()
            .memory(needed)
            .on_progress(|progress| told = progress.short_of_memory)
            .count();
        let count = count.unwrap();
        assert_eq!((count.solutions, count.threads, told), (95_815_104, 1, true));
    }
}

/// The largest boards use the highest bits of every mask. Most queens of a known solution are
/// fixed here, so that both methods are quick.
#[test]
fn the_methods_agree_on_the_largest_boards() {
    for size in [28, 29, 30] {
        let open = Board::new(size).unwrap();
        let solution = open.solutions(Method::Bits).unwrap().next().unwrap();
        let fixed = solution.queens().enumerate().filter(|(row, _)| row % 5 > 1);
        let board =
            fixed.map(|(_, queen): (_, Square)| queen).try_fold(open, Board::with_queen).unwrap();
        let listed = board.solutions(Method::Bits).unwrap().count() as u128;
        assert!(listed > 0);
        for (method, simd) in
            FAST.into_iter().flat_map(|method| Simd::available().map(move |simd| (method, simd)))
        {
            let count = Counter::new(board.clone()).method(method).simd(simd).count().unwrap();
            assert_eq!(count.solutions, listed, "n = {size}, {method}, {simd}");
        }
    }
}
