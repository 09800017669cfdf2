//! Counts the solutions of the N-Queens problem exactly: the ways to place n queens on an n × n
//! board so that no two share a row, a column or a diagonal.
//!
//! ```
//! assert_eq!(queens::count(12)?, 14_200);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! A [`Counter`] chooses the method, the threads and the instruction set, reports progress, and
//! can be cancelled. The library never prints, and it runs in thread pools of its own, so rayon's
//! global pool stays as the caller set it.
//!
//! A [`Board`] may have fixed queens and blocked squares, and [`Board::solutions`] lists the
//! solutions themselves. [`Counter::classes`] counts them up to rotation and reflection.

mod board;
mod counter;
mod error;
mod gpu;
pub mod journal;
mod methods;
mod plan;
pub mod published;
mod run;
mod simd;
mod stop;

pub use board::{Board, Reading, Signs, Solution, Square};
pub use counter::{Count, Counter, Estimate, SquareCounts};
#[doc(hidden)]
pub use counter::{Keeper, Piece};
pub use error::Error;
pub use gpu::{Gpu, Gpus};
#[doc(hidden)]
pub use methods::Tables;
pub use methods::bitmask::Branch;
pub use methods::symmetric::{Classes, Symmetry};
pub use methods::{Method, Pool, Solutions};
pub use run::{Interval, MAX_THREADS, Progress, Sampling, Score, default_threads, free_memory};
pub use simd::Simd;

/// Q(n), the number of solutions of the n × n board, by the fastest method on every core.
///
/// # Errors
///
/// [`Error::BoardTooLarge`] if `n` exceeds [`Board::MAX_SIZE`], and whatever [`Counter::count`]
/// returns.
pub fn count(n: usize) -> Result<u128, Error> {
    Ok(Counter::new(Board::new(n)?).count()?.solutions)
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
