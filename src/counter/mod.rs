//! The builder that sets up a count, and everything that it can be asked to do.

mod audit;
mod estimate;
mod keeper;
mod planning;
mod recount;
mod reference;
mod score;
mod series;
mod settling;
mod sitting;
mod squares;
mod symmetric;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::methods::bitmask::Bitmask;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::Workload;
use crate::run::{Event, Finished, MAX_THREADS, Resources, Runner, threads_beside};
use crate::simd::Backend;
use crate::{Board, Branch, Error, Gpu, Gpus, Method, Progress, Simd};
pub use estimate::Estimate;
pub use keeper::Keeper;
pub use squares::{Piece, SquareCounts};

/// Counts one board, with settings of the caller's choice.
///
/// ```
/// use queens::{Board, Counter, Method};
///
/// let count = Counter::new(Board::new(13)?)
///     .method(Method::Bitmask)
///     .threads(2)
///     .on_progress(|progress| eprintln!("{:.0}%", 100.0 * progress.fraction))
///     .count()?;
/// assert_eq!(count.solutions, 73_712);
/// # Ok::<(), queens::Error>(())
/// ```
#[must_use]
pub struct Counter<'a> {
    board: Board,
    method: Method,
    plan: Option<u32>,
    threads: Option<usize>,
    gpus: Gpus,
    simd: Option<Simd>,
    memory: Option<u64>,
    cancel: Option<Arc<AtomicBool>>,
    keeper: Option<&'a dyn Keeper>,
    on_progress: Box<dyn FnMut(Progress) + 'a>,
    on_gpu_loss: Box<GpuLoss<'a>>,
}

type GpuLoss<'a> = dyn FnMut(&Gpu, &str) + 'a;

/// A finished count, and how it was made.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions.
    pub solutions: u128,
    /// The method that counted: never [`Method::Auto`].
    pub method: Method,
    /// The threads that were used. A lack of work, memory or cores makes it fewer than were asked for.
    pub threads: usize,
    /// The GPUs that made some of its units.
    pub gpus: Gpus,
    /// The instruction set that was used.
    pub simd: Simd,
    /// The time on the clock.
    pub elapsed: Duration,
}

impl<'a> Counter<'a> {
    /// A counter that uses the fastest method and instruction set, on
    /// [`default_threads`](crate::default_threads). That leaves two cores for each GPU.
    pub fn new(board: Board) -> Self {
        Counter {
            board,
            method: Method::Auto,
            plan: None,
            threads: None,
            gpus: Gpus::default(),
            simd: None,
            memory: None,
            cancel: None,
            keeper: None,
            on_progress: Box::new(|_| {}),
            on_gpu_loss: Box::new(|_, _| {}),
        }
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Self {
        Counter { method, ..self }
    }

    /// Chooses the version of the method's plan, as a new shard must if the others of its count have an
    /// earlier one. Otherwise a journal keeps its own, and a new count takes the newest that suits its board.
    pub fn plan(self, version: u32) -> Self {
        Counter { plan: Some(version), ..self }
    }

    /// Uses at most this many threads, from 1 to [`MAX_THREADS`](crate::MAX_THREADS). With 0 the
    /// [`gpus`](Counter::gpus) work alone.
    pub fn threads(self, threads: usize) -> Self {
        Counter { threads: Some(threads), ..self }
    }

    /// Has these GPUs count beside the threads. They take open boards by [`Method::Families`], which
    /// [`Method::Auto`] then picks, and anything else is [`Error::Unsupported`].
    ///
    /// The CPU tests each, and recounts some of its work. A difference is an [`Error::Fault`].
    pub fn gpus(self, gpus: Gpus) -> Self {
        Counter { gpus, ..self }
    }

    /// Calls `warn` on the calling thread, with the reason, when a GPU drops out and the other engines
    /// take its units. If there are none, the run ends with an [`Error::Fault`] instead.
    pub fn on_gpu_loss(self, warn: impl FnMut(&Gpu, &str) + 'a) -> Self {
        Counter { on_gpu_loss: Box::new(warn), ..self }
    }

    /// Forces an instruction set.
    pub fn simd(self, simd: Simd) -> Self {
        Counter { simd: Some(simd), ..self }
    }

    /// Keeps lists and tables within this many bytes, at some cost in speed. It replaces
    /// [`free_memory`](crate::free_memory), even where that is less.
    pub fn memory(self, bytes: u64) -> Self {
        Counter { memory: Some(bytes), ..self }
    }

    /// Calls `report` on the calling thread when the run starts, and then ten times a second.
    pub fn on_progress(self, report: impl FnMut(Progress) + 'a) -> Self {
        Counter { on_progress: Box::new(report), ..self }
    }

    /// Ends the run with [`Error::Cancelled`] within moments of `flag` being set. While it plans the
    /// tasks of a large board, that may take a second or two.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    /// use queens::{Board, Counter, Error};
    ///
    /// let flag = Arc::new(AtomicBool::new(false));
    /// let result = Counter::new(Board::new(23)?)
    ///     .cancel_on(Arc::clone(&flag))
    ///     .on_progress(|_| flag.store(true, Ordering::Relaxed))
    ///     .count();
    /// assert!(matches!(result, Err(Error::Cancelled)));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Counter { cancel: Some(flag), ..self }
    }

    /// Counts the solutions.
    ///
    /// # Errors
    ///
    /// Before any work: [`Error::BeyondMethod`], [`Error::ThreadCount`],
    /// [`Error::SimdUnavailable`], [`Error::Memory`] or [`Error::ThreadStart`]. Later only
    /// [`Error::Cancelled`] or [`Error::Fault`].
    pub fn count(mut self) -> Result<Count, Error> {
        let began = Instant::now();
        let (board, method, version) = (self.board.clone(), self.resolved_method()?, self.plan);
        if let Some(keeper) = self.keeper.filter(|_| !method.is_textbook()) {
            return self.count_kept(keeper, method);
        }
        let (plan, workload) = self.unless_cancelled(move || method.work(&board, version))?;
        self.run(began, method, (&*plan, &*workload), |_, _| {})
    }

    /// Counts with [`Method::Bitmask`], and also returns the count of each placement of the first
    /// two rows, in order. A board of fewer than two rows has none.
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Unsupported`] if another method was chosen.
    pub fn branches(mut self) -> Result<(Count, Vec<Branch>), Error> {
        if !matches!(self.method, Method::Auto | Method::Bitmask) {
            let reason = format!("branches are counted by bitmask, not by {}", self.method);
            return Err(Error::Unsupported(reason));
        }
        let began = Instant::now();
        let bitmask = Bitmask::new(&self.board);
        let mut values = vec![0; bitmask.units()];
        let count = self
            .run_search(began, ("branches", 1), &bitmask, |unit, value| values[unit.0] = value)?;
        Ok((count, bitmask.branches(&values)))
    }

    /// The method of a new count.
    fn resolved_method(&self) -> Result<Method, Error> {
        let Counter { method, board, gpus, .. } = self;
        if gpus.is_empty() { Ok(method.resolve(board)) } else { method.resolve_for_gpu(board) }
    }

    /// Refuses a textbook method. What a GPU asks for is the narrower remedy, so it comes first.
    fn require_fast(&self, purpose: &str) -> Result<(), Error> {
        let fast = self.method.require_fast(purpose);
        fast.map_err(|error| self.resolved_method().err().unwrap_or(error))
    }

    /// It is 0 only if GPUs count alone.
    fn checked_threads(&self) -> Result<usize, Error> {
        let gpus = self.gpus.iter().count();
        match self.threads.unwrap_or_else(|| threads_beside(gpus)) {
            threads @ 1..=MAX_THREADS => Ok(threads),
            0 if gpus > 0 => Ok(0),
            threads => Err(Error::ThreadCount(threads)),
        }
    }

    fn resources(&self) -> Result<Resources, Error> {
        Ok(Resources::new(self.checked_threads()?, self.memory))
    }

    /// Runs every unit of a plan, and shows each unit's value to `on_unit`.
    fn run(
        &mut self,
        began: Instant,
        method: Method,
        work: (&dyn Plan, &dyn Workload),
        mut on_unit: impl FnMut(UnitId, u128),
    ) -> Result<Count, Error> {
        let backend = Backend::choose(self.simd)?;
        let units = work.0.all_units();
        let runner = Runner::new(work, &units, (self.resources()?, self.gpus), backend)?;
        let (solutions, gpus) = runner.run(self.cancel.as_deref(), |event| {
            match event {
                Event::Finished(Finished { unit, value, .. }) => on_unit(unit, value),
                Event::Progress(progress) => (self.on_progress)(progress),
                Event::Lost(gpu, reason) => (self.on_gpu_loss)(gpu, &reason),
                Event::Caught(_) => {}
            }
            Ok(())
        })?;
        let (threads, simd) = (runner.threads(), backend.simd());
        Ok(Count { solutions, method, threads, gpus, simd, elapsed: began.elapsed() })
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter")
            .field("board", &self.board)
            .field("method", &self.method)
            .field("plan", &self.plan)
            .field("threads", &self.threads)
            .field("gpus", &self.gpus)
            .field("simd", &self.simd)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
