//! The counts that others have found, to hold a total against.

use queens::{Board, Symmetry, published};

use crate::failure::{Failure, Outcome};

/// The count that others have found, and whether it is `published` or only `reported`.
pub fn count(board: &Board) -> Option<(&'static str, u128)> {
    let size = board.is_open().then(|| board.size())?;
    let published = published::solutions(size).map(|count| ("published", count));
    published.or(published::reported_solutions(size).map(|count| ("reported", count)))
}

/// What is known against a total: the count of others, or else the check modulo 8.
pub fn objection(board: &Board, total: u128) -> Option<String> {
    let size = board.size();
    match count(board) {
        Some((source, known)) => {
            (known != total).then(|| format!("the {source} Q({size}) is {known}"))
        }
        None if board.is_open() => objection_modulo_8(size, total),
        None => None,
    }
}

/// A solution that a half turn changes has eight different images under rotation and reflection, so
/// the number of those is a multiple of 8.
fn objection_modulo_8(size: usize, total: u128) -> Option<String> {
    let symmetric = published::half_turn(size)?;
    (symmetric % 8 != total % 8).then(|| {
        format!("Q({size}) must equal its {symmetric} half-turn symmetric solutions modulo 8")
    })
}

/// Refuses a total that cannot be right, as a false record whose checksum fits would make one.
pub fn check(board: &Board, total: u128) -> Outcome {
    let Some(objection) = objection(board, total) else { return Ok(()) };
    Err(Failure::failed(format_args!(
        "the units add up to {total}, but {objection}; in a journal, `queens audit --all` finds a false one"
    )))
}

/// The same for the solutions that a `turn` leaves unchanged.
pub fn check_symmetric(size: usize, turn: Symmetry, total: u128) -> Outcome {
    let known = match turn {
        Symmetry::HalfTurn => published::half_turn(size),
        Symmetry::QuarterTurn => published::quarter_turn(size),
    };
    let Some(known) = known.filter(|&known| known != total) else { return Ok(()) };
    Err(Failure::failed(format_args!(
        "the symmetric solutions add up to {total}, but {known} is published; delete any journal of their search"
    )))
}

#[cfg(test)]
mod tests {
    use queens::Square;

    use super::*;

    #[test]
    fn only_an_open_board_can_be_contradicted() {
        let open = |size| Board::new(size).unwrap();
        assert!(format!("{:?}", check(&open(29), 8)).contains("the reported Q(29)"));
        // The half-turn counts of 30, 31 and 32 end in 024, 696 and 312.
        for (size, total) in (30..=32).flat_map(|size| (8..=16).map(move |total| (size, total))) {
            assert_eq!(check(&open(size), total).is_ok(), total % 8 == 0);
        }
        assert!(check(&open(8).with_blocked(Square::new(0, 0)).unwrap(), 87).is_ok());
    }

    #[test]
    fn symmetric_solutions_are_held_against_the_published_ones() {
        for (turn, size, right) in [(Symmetry::HalfTurn, 8, 4), (Symmetry::QuarterTurn, 12, 8)] {
            assert_eq!(
                [right, right + 4].map(|total| check_symmetric(size, turn, total).is_ok()),
                [true, false]
            );
        }
    }

    #[test]
    fn every_known_count_passes_the_check_modulo_8_and_no_neighbour_does() {
        for size in 1..=29 {
            let (_, known) = count(&Board::new(size).unwrap()).unwrap();
            assert!(
                (0..8)
                    .all(|error| objection_modulo_8(size, known + error).is_some() == (error > 0))
            );
        }
    }
}
