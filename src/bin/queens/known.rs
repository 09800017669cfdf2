//! The counts that others have found, to hold a journal's total against.

use queens::{Board, published};

use crate::failure::{Failure, Outcome};

/// The count that others have found, and whether it is `published` or only `reported`.
pub fn count(board: &Board) -> Option<(&'static str, u128)> {
    let size = board.is_open().then(|| board.size())?;
    let published = published::solutions(size).map(|count| ("published", count));
    published.or(published::reported_solutions(size).map(|count| ("reported", count)))
}

/// Refuses a total that contradicts it, as a false record whose checksum fits would make one.
pub fn check(board: &Board, total: u128) -> Outcome {
    match count(board) {
        Some((source, known)) if known != total => Err(Failure::failed(format_args!(
            "the records add up to {total}, but the {source} Q({}) is {known}; `queens audit` \
             looks for a false one",
            board.size()
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use queens::Square;

    use super::*;

    #[test]
    fn only_an_open_board_with_a_known_count_can_be_contradicted() {
        let open = |size| Board::new(size).unwrap();
        assert!(format!("{:?}", check(&open(29), 8)).contains("the reported Q(29)"));
        assert!(check(&open(30), 8).is_ok());
        assert!(check(&open(8).with_blocked(Square::new(0, 0)).unwrap(), 88).is_ok());
    }
}
