//! Engines, and the one run that hands them units and takes their results.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::cpu::Workload;
use super::gpu::Mishap;
use super::queue::Queue;
use super::resources::thread_pool;
use crate::plan::UnitId;
use crate::stop::Stop;
use crate::{Error, Gpu};

/// How often the observer hears of the time, and the caller's cancel flag is read.
const TICK: Duration = Duration::from_millis(100);

/// Something that computes units, each to a `T`.
pub(super) trait Engine<T>: Sync {
    /// The size of the rayon pool in which it works.
    fn threads(&self) -> usize {
        1
    }

    /// Takes units from `desk` until there are no more, and reports each one's result there.
    fn work(&self, desk: &Desk<T>) -> Result<(), Error>;
}

/// An engine that takes no unit until all `units` are prepared.
pub(super) struct Prepared<'a> {
    pub engine: &'a dyn Engine<u128>,
    pub workload: &'a dyn Workload,
    pub units: &'a [UnitId],
}

impl Engine<u128> for Prepared<'_> {
    fn threads(&self) -> usize {
        self.engine.threads()
    }

    fn work(&self, desk: &Desk<u128>) -> Result<(), Error> {
        self.workload.prepare(self.units, desk.stop)?;
        self.engine.work(desk)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Finished<T> {
    pub unit: UnitId,
    pub value: T,
    /// The CPU time of all threads that worked on it. For a GPU or a call it is the time on the clock.
    pub time: Duration,
    /// `None` if the CPU made it.
    pub gpu: Option<&'static Gpu>,
}

/// What a run tells its observer.
pub(super) enum Report<T> {
    Finished(Finished<T>),
    /// A unit that another engine had finished first. Only the run makes these.
    Repeated(Finished<T>),
    /// A GPU has ended early.
    Mishap(&'static Gpu, Mishap),
    /// Work of this expected cost is done, be it a unit or a part of one.
    Advanced {
        cost: f64,
        time: Duration,
    },
    /// Comes at the start, and then about every [`TICK`].
    Tick,
}

/// An engine's side of a run.
pub(super) struct Desk<'a, 'q, T> {
    pub queue: &'a Queue<'q>,
    /// The engine's number.
    pub engine: usize,
    pub stop: &'a Stop,
    reports: Sender<Result<(usize, Report<T>), Error>>,
}

impl<T> Desk<'_, '_, T> {
    pub fn take(&self, most: usize) -> Vec<UnitId> {
        self.queue.take(self.engine, most)
    }

    pub fn report(&self, report: Report<T>) {
        // The receiver outlives the engines, so sending cannot fail.
        let _ = self.reports.send(Ok((self.engine, report)));
    }

    /// Does a piece of work. If it fails or panics, the run hears why and stops at once, since the
    /// other threads must not go on for weeks without it.
    pub fn attempt(&self, work: impl FnOnce() -> Result<(), Error>) -> Option<()> {
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
            Err(Error::Fault(format!("a worker panicked: {text}")))
        });
        match outcome {
            Ok(()) => return Some(()),
            Err(Error::Cancelled) => {}
            Err(failure) => drop(self.reports.send(Err(failure))),
        }
        self.stop.set();
        None
    }
}

/// Has `engines` compute the units of `queue`. It succeeds only if each came in, and none twice
/// from one engine.
///
/// `observe` runs on the calling thread. If it fails, or an engine does, or `cancel` is set, the
/// run stops within moments. After `cancel`, every unit that finished has still been reported.
pub(super) fn run<T: Send>(
    engines: &[impl Engine<T>],
    queue: Queue,
    cancel: Option<&AtomicBool>,
    mut observe: impl FnMut(Report<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (queue, stop, (reports, inbox)) = (&queue, &Stop::default(), channel());
    let mut cancelled = false;
    let desk = |engine| Desk { queue, engine, stop, reports: reports.clone() };
    let desks: Vec<_> = (0..engines.len()).map(desk).collect();
    drop(reports);
    beside(&mut engines.iter().map(|engine| engine as _).zip(desks), &mut || {
        let mut next_tick = Instant::now();
        loop {
            if Instant::now() >= next_tick {
                observe(Report::Tick)?;
                next_tick = Instant::now() + TICK;
            }
            if cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                cancelled = true;
                stop.set();
            }
            if queue.is_settled() {
                stop.set();
            }
            let (engine, report) = match inbox.recv_timeout(TICK) {
                Ok(report) => report?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok::<_, Error>(()),
            };
            observe(match report {
                Report::Finished(late) if !queue.settle(engine, late.unit)? => {
                    Report::Repeated(late)
                }
                report => report,
            })?;
        }
    })?;
    match queue.missing() {
        None => Ok(()),
        Some(_) if cancelled => Err(Error::Cancelled),
        Some(unit) => Err(Error::Fault(format!("unit {unit} never came in"))),
    }
}

/// Runs `watch` on this thread, while each of `engines` works in its pool.
fn beside<'a, 'q: 'a, T: Send + 'a>(
    engines: &mut impl Iterator<Item = (&'a dyn Engine<T>, Desk<'a, 'q, T>)>,
    watch: &mut impl FnMut() -> Result<(), Error>,
) -> Result<(), Error> {
    let Some((engine, desk)) = engines.next() else { return watch() };
    thread_pool(engine.threads())?.in_place_scope(|scope| {
        // Also stops the engines if `watch` panics.
        let _guard = StopOnDrop(desk.stop);
        scope.spawn(move |_| _ = desk.attempt(|| engine.work(&desk)));
        beside(engines, watch)
    })
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set();
    }
}
