//! The kernel against plain backtracking.

use super::*;

#[test]
fn every_back_end_gives_the_published_counts() {
    for backend in Backend::all() {
        for size in 0..=13 {
            let total = values(&open(size), backend).iter().sum();
            assert_eq!(Some(total), published::solutions(size), "n = {size}, {backend:?}");
        }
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
        let value = reference::piece(&method.board.allowed(), &terms, pair, &Stop::default());
        (unit, pair, value.unwrap())
    };
    (0..12).map(draw).enumerate().find(|(tries, piece)| piece.2 > 0 || *tries == 11).unwrap().1
}

/// Only large boards have far columns, long lists, look-ahead and diagonals in the highest bits.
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
