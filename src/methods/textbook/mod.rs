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
use super::definition::{Definition, Kind};
use super::plain::Plain;
use crate::Board;
use crate::plan::Plan;
use crate::run::cpu::Workload;
use crate::stop::{Stop, Work};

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

pub(super) const BRUTE_FORCE: Definition = Definition {
    max_size: 8,
    ..define("brute-force", "tries every choice of n squares out of n²", 5e7, |b, s, f| {
        brute_force::search(b.size(), s, f)
    })
};
pub(super) const BOARD_SCAN: Definition =
    define("board-scan", "fills a board by rows, scanning it for attacks", 500.0, |b, s, f| {
        board_scan::search(b.size(), s, f)
    });
pub(super) const BOARD_MARK: Definition =
    define("board-mark", "fills a board by rows, marking attacked squares", 150.0, |b, s, f| {
        board_mark::search(b.size(), s, f)
    });
pub(super) const ARRAY: Definition =
    define("array", "one array; compares a queen with each earlier one", 300.0, |b, s, f| {
        array::search(b.size(), s, f)
    });
pub(super) const ARRAY_LOOP: Definition =
    define("array-loop", "the same as array, without recursion", 300.0, |b, s, f| {
        array_loop::search(b.size(), s, f)
    });
pub(super) const MIRROR: Definition =
    define("mirror", "array-loop on half the board, and mirror images", 150.0, |b, s, f| {
        mirror::search(b.size(), s, f)
    });
pub(super) const FLAGS: Definition =
    define("flags", "by columns, with a flag for each row and diagonal", 120.0, |b, s, f| {
        flags::search(b.size(), s, f)
    });
pub(super) const BITS: Definition = Definition {
    takes_restricted: true,
    ..define("bits", "plain recursion on three bit masks", 25.0, bits_on_any_board)
};

const fn define(
    name: &'static str,
    summary: &'static str,
    slowness: f64,
    search: Search,
) -> Definition {
    let kind = Kind::Textbook(Textbook { search, slowness });
    Definition { name, summary, max_size: Board::MAX_SIZE, takes_restricted: false, kind }
}

impl Textbook {
    /// The whole search is one unit, so it runs on one thread.
    pub fn workload(self, board: &Board) -> impl Plan + Workload + use<> {
        let board = board.clone();
        Plain::new(1, self.slowness * open_board_seconds(board.size()), move |_, stop| {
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
