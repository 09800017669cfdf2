//! The library's items, with their types written out. Most of the checking is done by the compiler.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use queens::journal::{
    Audit, Difference, FinishedShard, Journal, JournalError, Place, Records, Selection, Shard,
    Status,
};
use queens::{
    Board, Branch, Classes, Count, Counter, Error, Estimate, Gpus, Interval, Method, Pool,
    Progress, Sampling, Signs, Simd, Solution, Solutions, Square, Symmetry, published,
};

type Outcome<T = ()> = Result<T, Error>;
type Branches = (Count, Vec<Branch>);

/// Compiles if each type meets the bounds.
macro_rules! implement {
    ($($type:ty),+: [$($bounds:tt)+]) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

/// Compiles if the struct has these fields, of these types.
macro_rules! fields {
    ($type:ident { $($field:ident: $kind:ty),+ }) => {
        $(const _: fn(&$type) -> PhantomData<$kind> = |value| type_of(&value.$field);)+
    };
}

/// Unlike a reference, the result is never coerced to another type.
fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

implement!(Board, Branch, Classes, Count, Estimate, Interval, Method, Progress, Sampling, Simd,
    Solution, Square, Symmetry, Audit, Difference, FinishedShard, Place, Records, Selection, Shard,
    Status: [Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]);
implement!(Branch, Classes, Count, Estimate, Interval, Method, Progress, Sampling, Simd, Solution,
    Square, Symmetry, FinishedShard, Selection, Shard: [Copy]);
implement!(Board, Method, Simd, Solution, Square, Symmetry, Shard: [Eq + Hash]);
implement!(Branch, Classes, Difference, Place, Selection: [Eq]);
implement!(Interval: [PartialEq]);
implement!(Solution, Square: [Ord]);
implement!(Method, Simd, Square, Place, Shard: [Display]);
implement!(Method, Audit: [Default]);
implement!(Board, Shard: [FromStr<Err = Error>]);
implement!(Error, JournalError: [std::error::Error + Send + Sync + Unpin + 'static]);
implement!(Error: [From<JournalError>]);
implement!(Counter<'static>: [Debug + Unpin]);
implement!(Journal: [Sync]);
implement!(Journal, Solutions: [Debug + Send + Unpin + UnwindSafe + RefUnwindSafe + 'static]);
implement!(Solutions: [FusedIterator<Item = Solution>]);

fields!(Branch { columns: [usize; 2], solutions: u128 });
fields!(Classes { unique: u128, of_eight: u128, of_four: u128, of_two: u128, of_one: u128 });
fields!(Count { solutions: u128, method: Method, threads: usize, simd: Simd, elapsed: Duration });
fields!(Estimate {
    solutions: Interval,
    core_seconds: Interval,
    list_seconds: f64,
    memory: u64,
    method: Method,
    threads: usize,
    simd: Simd,
    samples: usize,
    seed: u64
});
fields!(Interval { value: f64, low: f64, high: f64 });
fields!(Progress {
    fraction: f64,
    elapsed: Duration,
    remaining: Duration,
    threads: usize,
    short_of_memory: bool
});
fields!(Square { row: usize, column: usize });
fields!(Audit { recomputed: usize, fraction: f64, simd: Vec<Simd>, on_same_simd: usize,
    differences: Vec<Difference>, spot_checks: usize, failed_spot_checks: Vec<usize> });
fields!(Difference { unit: usize, place: Place, recorded: u128, recomputed: u128 });
fields!(FinishedShard {
    units: usize,
    method: Method,
    threads: usize,
    simd: Simd,
    elapsed: Duration
});
fields!(Place { path: PathBuf, line: usize });
fields!(Status { solutions: Option<u128>, fraction: f64, core_time: Duration,
    core_time_left: Duration, rerun: Vec<Shard> });

const _: fn(usize) -> Outcome<u128> = queens::count;
const _: fn() -> usize = queens::default_threads;
const _: [usize; 3] = [queens::MAX_THREADS, Board::MAX_SIZE, Shard::MAX_COUNT];
const _: [fn(usize) -> Option<u128>; 5] = [
    published::solutions,
    published::reported_solutions,
    published::unique,
    published::half_turn,
    published::quarter_turn,
];

const _: [Square; 2] = [Square::new(0, 1), Square { row: 0, column: 1 }];
const _: fn(usize) -> Outcome<Board> = Board::new;
const _: [fn(Board, Square) -> Outcome<Board>; 2] = [Board::with_queen, Board::with_blocked];
const _: fn(&Board) -> usize = Board::size;
const _: fn(&Board) -> bool = Board::is_open;
const _: fn(&Board) -> Option<[Square; 2]> = Board::attacking_queens;
const _: fn(&Board, Method) -> Outcome<Solutions> = Board::solutions;
const _: fn(&Solution) -> usize = Solution::size;
const _: fn(&Solution) -> bool = Solution::is_canonical;

const _: (&[Method], &[Simd]) = (Method::ALL, Simd::ALL);
const _: [fn(Method) -> &'static str; 2] = [Method::name, Method::summary];
const _: fn(&str) -> Option<Method> = Method::from_name;
const _: fn(Method) -> usize = Method::max_size;
const _: fn(Method) -> bool = Method::is_textbook;
const _: fn(Simd) -> &'static str = Simd::name;
// A caller may match a symmetry without a wildcard.
const _: fn(Symmetry) = |(Symmetry::HalfTurn | Symmetry::QuarterTurn)| ();

type Builder = Counter<'static>;
const _: fn(Board) -> Builder = Counter::new;
const _: fn(Builder, Method) -> Builder = Counter::method;
const _: fn(Builder, usize) -> Builder = Counter::threads;
const _: fn(Builder, Simd) -> Builder = Counter::simd;
const _: fn(Builder, u64) -> Builder = Counter::memory;
const _: fn(Builder, Arc<AtomicBool>) -> Builder = Counter::cancel_on;
const _: fn(Builder) -> Outcome<Count> = Counter::count;
const _: fn(Builder) -> Outcome<Branches> = Counter::branches;
const _: fn(Builder, Symmetry) -> Outcome<Count> = Counter::symmetric;
const _: fn(Builder, u128) -> Outcome<Classes> = Counter::classes;
const _: fn(Builder, Sampling) -> Outcome<Estimate> = Counter::estimate;
const _: fn(Builder, Journal) -> Outcome<Count> = Counter::count_with_journal;
const _: fn(Builder, Journal, Shard) -> Outcome<FinishedShard> = Counter::count_shard;
const _: fn(Builder, &Records, Selection, u64) -> Outcome<Audit> = Counter::audit;
const _: fn(Duration) -> Sampling = Sampling::budget;
const _: fn(usize) -> Sampling = Sampling::samples;
const _: fn(Sampling, u64) -> Sampling = Sampling::seed;

const _: fn(&Journal) -> Option<&Records> = Journal::records;
const _: fn(Journal, &Records) -> Outcome = Journal::absorb;
const _: fn(&Records) -> &Board = Records::board;
const _: fn(&Records) -> Method = Records::method;
const _: [fn(&Records) -> usize; 2] = [Records::units, Records::recorded];
const _: fn(&Records) -> &[Place] = Records::damage;
const _: fn(&Records) -> Duration = Records::elapsed;
const _: fn(&Records) -> Outcome<Status> = Records::status;
const _: fn(usize, usize) -> Outcome<Shard> = Shard::new;
const _: [fn(Shard) -> usize; 2] = [Shard::index, Shard::count];
const _: fn(&Audit) -> bool = Audit::passed;
const _: [Selection; 3] = [Selection::Sample(1_usize), Selection::Unit(1_usize), Selection::All];

#[test]
fn every_error_can_be_made_and_shown() {
    let (size, square, text, path) = (8_usize, Square::new(0, 0), String::new, PathBuf::new);
    let journal_errors = [
        JournalError::Open { path: path(), cause: io::Error::other("") },
        JournalError::Write { path: path(), cause: io::Error::other("") },
        JournalError::InUse(path()),
        JournalError::NotAJournal(path()),
        JournalError::DamagedHeader(path()),
        JournalError::NewerFormat { path: path(), format: 2_u32 },
        JournalError::UnknownPlan(path()),
        JournalError::OtherCount { path: path(), found: text(), wanted: text() },
        JournalError::Mixed { paths: [path(), path()], counts: [text(), text()] },
        JournalError::Empty,
        JournalError::NotRecorded(size),
    ];
    // Only the library makes a place.
    let _ = |places: Box<[Place; 2]>| JournalError::Conflict {
        unit: size,
        places,
        values: [0_u128; 2],
    };
    let errors = [
        Error::BoardTooLarge(size),
        Error::OffBoard { square, size },
        Error::QueenOnBlockedSquare(square),
        Error::Picture { line: size, cause: text() },
        Error::BeyondMethod { method: Method::Bits, size },
        Error::Unsupported(String::from("a reason")),
        Error::ThreadCount(size),
        Error::ThreadStart { threads: size, cause: text() },
        Error::SimdUnavailable(Simd::Neon),
        Error::Memory { needed: 2_u64, available: 1_u64 },
        Error::Overflow,
        Error::ImpossibleTotal { size, solutions: 1_u128 },
        Error::Cancelled,
    ];
    for error in errors.into_iter().chain(journal_errors.map(Error::Journal)) {
        assert_ne!(error.to_string(), "", "{error:?}");
    }
}

#[test]
fn methods_and_instruction_sets_keep_their_names_and_limits() {
    for (method, name, limit) in [
        (Method::Auto, "auto", 32),
        (Method::BruteForce, "brute-force", 8),
        (Method::BoardScan, "board-scan", 32),
        (Method::BoardMark, "board-mark", 32),
        (Method::Array, "array", 32),
        (Method::ArrayLoop, "array-loop", 32),
        (Method::Mirror, "mirror", 32),
        (Method::Flags, "flags", 32),
        (Method::Bits, "bits", 32),
        (Method::Bitmask, "bitmask", 32),
        (Method::ColourSplit, "colour-split", 30),
        (Method::Families, "families", 30),
    ] {
        assert_eq!((&*method.to_string(), Method::from_name(name)), (name, Some(method)));
        assert!(Method::ALL.contains(&method) && method.max_size() >= limit, "{name}");
    }
    let sets = [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];
    assert_eq!(sets.map(|simd| simd.to_string()), ["avx512", "avx2", "neon", "portable"]);
    assert!(sets.iter().all(|simd| Simd::ALL.contains(simd)));
}

/// An `impl Iterator` shows its callers that it is `Send`, `Sync` and `Unpin`.
#[test]
fn the_iterators_can_be_shared_between_threads() -> Outcome {
    fn items<T>(iterator: impl Iterator<Item = T> + Send + Sync + Unpin) -> Vec<T> {
        iterator.collect()
    }
    let (queen, blocked) = (Square::new(0, 1), Square::new(3, 3));
    let board = Board::new(4)?.with_queen(queen)?.with_blocked(blocked)?;
    assert_eq!([items(board.queens()), items(board.blocked())], [[queen], [blocked]]);
    let solution = board.solutions(Method::Auto)?.next().unwrap();
    assert_eq!(items::<usize>(solution.columns()), [1, 3, 0, 2]);
    assert_eq!(items(solution.queens())[0], queen);
    assert!(items(Simd::available()).contains(&Simd::Portable));
    Ok(())
}

#[test]
fn a_progress_report_may_borrow_and_need_not_be_send() -> Outcome {
    let mut reports: Vec<Rc<Progress>> = Vec::new();
    let counter =
        Counter::new(Board::new(8)?).on_progress(|progress| reports.push(progress.into()));
    assert_eq!(counter.count()?.solutions, 92);
    assert!(!reports.is_empty());
    Ok(())
}

#[test]
fn a_journal_is_named_by_any_kind_of_path() -> Outcome {
    fn count(path: impl AsRef<Path>) -> Outcome<Count> {
        Counter::new(Board::new(8)?).count_with_journal(Journal::open(path)?)
    }
    fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Outcome<Records> {
        Records::read(paths)
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(count(&file)?.solutions, 92);
    assert_eq!(read([&file])?.status()?.solutions, Some(92));
    Ok(())
}

#[test]
fn a_board_is_read_with_signs_and_its_squares_are_counted() -> Outcome {
    let signs: Signs = "open=0,queen=1".parse()?;
    let board = Board::from_text("0100\n0000\n0000\n0000", &signs)?;
    assert_eq!(Counter::new(board.clone()).squares(..1)?.rows, [[0_u128, 1, 0, 0]]);
    assert_eq!(Counter::new(board).squares(..)?.rows.len(), 4);
    Ok(())
}

// These need a card or take seconds, so they are only compiled.
const _: fn(Builder) -> Outcome<Vec<String>> = |counter| {
    Ok(counter.gpus(Gpus::all()?).count()?.gpus.iter().map(|gpu| gpu.to_string()).collect())
};
const _: fn(Duration) -> Outcome<f64> = |time| {
    let pool = Pool::default();
    Ok(Counter::new(pool.board().clone()).score(&pool, time)?.points)
};
