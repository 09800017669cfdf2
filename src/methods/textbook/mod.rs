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

/// One of the methods.
#[derive(Clone, Copy)]
pub(crate) struct Textbook {
    pub search: fn(&Board, &Stop, Found) -> Work<()>,
    /// Its time over that of `bitmask`, roughly. Only progress reports use it.
    slowness: f64,
}

impl Textbook {
    pub const fn of(method: Method) -> Option<Textbook> {
        let (search, slowness): (fn(&Board, &Stop, Found) -> _, _) = match method {
            Method::BruteForce => {
                (|b, stop, found| brute_force::search(b.size(), stop, found), 5e7)
            }
            Method::BoardScan => {
                (|b, stop, found| board_scan::search(b.size(), stop, found), 300.0)
            }
            Method::BoardMark => {
                (|b, stop, found| board_mark::search(b.size(), stop, found), 100.0)
            }
            Method::Array => (|b, stop, found| array::search(b.size(), stop, found), 200.0),
            Method::ArrayLoop => {
                (|b, stop, found| array_loop::search(b.size(), stop, found), 200.0)
            }
            Method::Mirror => (|b, stop, found| mirror::search(b.size(), stop, found), 100.0),
            Method::Flags => (|b, stop, found| flags::search(b.size(), stop, found), 100.0),
            Method::Bits => (|b, stop, found| bits::search(&b.allowed(), stop, found), 20.0),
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
