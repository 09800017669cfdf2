//! Everything that can go wrong, each with a message that names the cause.

use bytesize::ByteSize;

use crate::journal::JournalError;
use crate::{Board, MAX_THREADS, Method, Simd, Square};

/// Why a request was refused, or a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The size exceeds [`Board::MAX_SIZE`].
    #[error("the board size must be from 0 to {}, not {}", Board::MAX_SIZE, .0)]
    BoardTooLarge(usize),

    /// The square is not on the board.
    #[error("square {square} is off the {size} × {size} board")]
    OffBoard {
        /// The square asked for.
        square: Square,
        /// The size of the board.
        size: usize,
    },

    /// The square was given both a queen and a block.
    #[error("square {0} is blocked, so it cannot hold a queen")]
    QueenOnBlockedSquare(Square),

    /// The text is not a picture of a board.
    #[error("line {line}: {cause}")]
    Picture {
        /// The line at fault, counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },

    /// The picture has signs to which the [`Signs`](crate::Signs) give no meaning.
    #[error("line {line}: {}", unknown(signs))]
    UnknownSigns {
        /// The first line that has one, counted from 1.
        line: usize,
        /// All of them, the commonest first.
        signs: Vec<char>,
    },

    /// The text puts the usual meaning of a sign in doubt, and the [`Signs`](crate::Signs) do not
    /// settle it.
    #[error("line {line}: {cause}")]
    DoubtfulSigns {
        /// The line at fault, counted from 1.
        line: usize,
        /// What is in doubt.
        cause: String,
        /// What may be meant, each as a text of `Signs`. It is empty if that cannot be told.
        readings: Vec<String>,
    },

    /// The text does not give [`Signs`](crate::Signs). The message says why.
    #[error("{0}")]
    Signs(String),

    /// The size exceeds [`Method::max_size`].
    #[error("{method} takes boards up to {}, not {size}; use the method auto", method.max_size())]
    BeyondMethod {
        /// The method asked for.
        method: Method,
        /// The size of the board.
        size: usize,
    },

    /// The settings do not go together. The text says why, and what to use instead.
    #[error("{0}")]
    Unsupported(String),

    /// The thread count is zero or exceeds [`MAX_THREADS`].
    #[error("the thread count must be from 1 to {MAX_THREADS}, not {0}")]
    ThreadCount(usize),

    /// The operating system would not start the threads.
    #[error("could not start {threads} threads ({cause}); ask for fewer")]
    ThreadStart {
        /// How many threads the run wanted.
        threads: usize,
        /// What the system said.
        cause: String,
    },

    /// The CPU lacks the instruction set.
    #[error(
        "this CPU cannot run the {} back end, which needs {}; it has {}",
        .0,
        .0.needs(),
        Simd::available_names()
    )]
    SimdUnavailable(Simd),

    /// The run would not fit in memory, even on one thread.
    #[error(
        "this run needs {} of memory even on one thread, and may use only {}",
        ByteSize(*needed).display().si(),
        ByteSize(*available).display().si()
    )]
    Memory {
        /// The least that the run needs, in bytes.
        needed: u64,
        /// The machine's free memory or the caller's cap, in bytes.
        available: u64,
    },

    /// The count does not fit in 128 bits. No board can cause this, only a false record.
    #[error("the count does not fit in 128 bits")]
    Overflow,

    /// The total given to [`Counter::classes`](crate::Counter::classes) is wrong.
    #[error("{solutions} cannot be Q({size}): it does not divide into symmetry classes")]
    ImpossibleTotal {
        /// The size of the board.
        size: usize,
        /// The total given.
        solutions: u128,
    },

    /// The caller's flag stopped the run.
    #[error("the count was cancelled")]
    Cancelled,

    /// The computation itself went wrong, so it has no count. The text says how.
    #[error("{0}, so there is no count")]
    Fault(String),

    /// A journal could not be used.
    #[error(transparent)]
    Journal(#[from] JournalError),
}

impl Error {
    /// The same fault, for a caller who has no way to give [`Signs`](crate::Signs).
    pub(crate) fn into_picture(self) -> Error {
        match self {
            Error::UnknownSigns { line, signs } => Error::Picture { line, cause: unknown(&signs) },
            Error::DoubtfulSigns { line, cause, .. } => Error::Picture { line, cause },
            error => error,
        }
    }
}

/// Names the first few of the signs.
fn unknown(signs: &[char]) -> String {
    let named: Vec<String> = signs.iter().take(8).map(|sign| format!("{sign:?}")).collect();
    format!(
        "unknown sign{} {}; by default . is an open square, Q a queen and x a blocked square",
        if signs.len() == 1 { "" } else { "s" },
        named.join(", ")
    )
}
