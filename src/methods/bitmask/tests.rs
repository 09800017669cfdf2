use super::*;
use crate::Square;

/// About two fifths of the squares are open, in a pattern that depends on no library.
fn sparse_board() -> Board {
    let squares = (0..20 * 20).map(|at| Square::new(at / 20, at % 20));
    let mut blocked = squares.filter(|&Square { row, column }| {
        (7 * row * row + 11 * column * column + 5 * row * column + 3 * column) % 101 >= 41
    });
    blocked.try_fold(Board::new(20).unwrap(), Board::with_blocked).unwrap()
}

fn values(plan: &(impl Plan + Workload), backend: Backend) -> Vec<u128> {
    let batch = plan.batch(&plan.all_units(), backend);
    (0..plan.units()).map(|task| batch.run(task, &Stop::default()).unwrap()).collect()
}

/// Journals record these. If this fails, the plan needs a new version.
#[test]
fn a_sparse_board_keeps_its_units_in_either_order_on_every_back_end() {
    let mut plan = Bitmask::new(&sparse_board());
    assert_eq!((plan.plan.depth, plan.units()), (6, 24_845));
    for order in [Order::ByRows, Order::TightestFirst] {
        plan.order = order;
        for backend in Backend::all() {
            let values = values(&plan, backend);
            let total: u128 = values.iter().sum();
            let by_number: u128 = values.iter().zip(1..).map(|(value, k)| value * k * k).sum();
            assert_eq!((total, by_number), (84, 15_495_039_362), "{order:?} on {backend:?}");
        }
    }
}

#[test]
fn only_a_sparse_board_is_searched_tightest_row_first() {
    let one_queen = Board::new(20).unwrap().with_queen(Square::new(0, 9)).unwrap();
    assert_eq!(Bitmask::new(&one_queen).order, Order::ByRows);
    assert_eq!(Bitmask::new(&sparse_board()).order, Order::TightestFirst);
}

/// Journals record these too.
#[test]
fn a_sparse_board_keeps_its_pieces_in_either_order_on_every_back_end() {
    let mut plan = Bitmask::in_pieces(&sparse_board());
    for order in [Order::ByRows, Order::TightestFirst] {
        plan.order = order;
        for backend in Backend::all() {
            let values = values(&plan, backend);
            let total: u128 = values.iter().sum();
            let by_number: u128 = values.iter().zip(1..).map(|(value, k)| value * k * k).sum();
            assert_eq!(
                (values.len(), total, by_number),
                (514, 84, 4_503_302),
                "{order:?} on {backend:?}"
            );
        }
    }
}

/// Shards that were begun on different days must agree.
#[test]
fn only_a_short_count_of_a_large_restricted_board_takes_plan_2() {
    let open = |size| Board::new(size).unwrap();
    let one_queen = |size| open(size).with_queen(Square::new(0, 9)).unwrap();
    assert_eq!([sparse_board(), one_queen(17), one_queen(18)].each_ref().map(plan_for), [2; 3]);
    assert_eq!([open(17), one_queen(16), one_queen(20)].each_ref().map(plan_for), [1; 3]);
}

#[test]
fn a_spot_check_draws_again_at_a_dead_end_and_counts_for_nothing_if_all_are() {
    let check = |method: &Bitmask<Prefixes>, seed| {
        method.spot_check(UnitId(0), &mut Rng::with_seed(seed), Backend::Portable, &Stop::default())
    };
    // Row 12 is one of those that a check fills at random. It has one square, and then none.
    let without = |columns: std::ops::Range<usize>| {
        let mut squares = columns.map(|column| Square::new(12, column));
        Bitmask::new(&squares.try_fold(Board::new(28).unwrap(), Board::with_blocked).unwrap())
    };
    let (narrow, closed) = (without(0..27), without(0..28));
    let dead_ends =
        (0..8).filter(|&seed| narrow.deep_prefix(UnitId(0), &mut Rng::with_seed(seed)).is_none());
    assert_eq!(
        Vec::from_iter(dead_ends.map(|seed| check(&narrow, seed)).take(1)),
        [Ok(Some(true))]
    );
    assert_eq!(check(&closed, 1), Ok(None));
}
