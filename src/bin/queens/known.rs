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
