//! The methods that are taught, one to a file, neither tuned nor slowed.
//!
//! Each shows every solution to a callback, so one search serves both counting and listing. Each
//! looks at the [`Stop`] signal once a step, and `?` unwinds it when the signal is set.

mod array;
mod array_loop;
mod bits;
mod board_mark;
mod board_scan;
mod brute_force;
mod flags;
mod mirror;

use super::bitmask::open_board_seconds;
use super::plain_plan::PlainPlan;
use crate::plan::{Plan, Stop, Work};
use crate::{Board, Method};

/// Is shown each solution, as the column of each row's queen.
pub(crate) type Found<'a> = &'a mut dyn FnMut(&[usize]);

/// Finds every solution of a board.
pub(crate) type Search = fn(&Board, &Stop, Found) -> Work<()>;

/// One of the methods.
#[derive(Clone, Copy)]
pub(crate) struct Textbook {
    pub search: Search,
    /// Its time over that of `bitmask`, roughly. Only progress reports use it.
    slowness: f64,
}

impl Textbook {
    pub const fn of(method: Method) -> Option<Textbook> {
        let (search, slowness): (Search, f64) = match method {
            Method::BruteForce => (|b, s, f| brute_force::search(b.size(), s, f), 5e7),
            Method::BoardScan => (|b, s, f| board_scan::search(b.size(), s, f), 500.0),
            Method::BoardMark => (|b, s, f| board_mark::search(b.size(), s, f), 150.0),
            Method::Array => (|b, s, f| array::search(b.size(), s, f), 300.0),
            Method::ArrayLoop => (|b, s, f| array_loop::search(b.size(), s, f), 300.0),
            Method::Mirror => (|b, s, f| mirror::search(b.size(), s, f), 150.0),
            Method::Flags => (|b, s, f| flags::search(b.size(), s, f), 120.0),
            Method::Bits => (bits_on_any_board, 25.0),
            Method::Auto | Method::Bitmask | Method::ColourSplit => return None,
        };
        Some(Textbook { search, slowness })
    }

    /// The whole search is one unit, so it runs on one thread.
    pub fn plan(self, board: &Board) -> impl Plan + use<> {
        let board = board.clone();
        PlainPlan::new(1, self.slowness * open_board_seconds(board.size()), move |_, stop| {
            let mut solutions = 0;
            (self.search)(&board, stop, &mut |_| solutions += 1)?;
            Ok(solutions)
        })
    }
}

/// Fixed queens that attack each other leave a row with no square, which the search might take
/// years to reach.
fn bits_on_any_board(board: &Board, stop: &Stop, found: Found) -> Work<()> {
    let allowed = board.allowed();
    if allowed.contains(&0) { Ok(()) } else { bits::search(&allowed, stop, found) }
}
