//! Runs a plan's jobs as rayon tasks, while the calling thread adds up their results.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::jobs::{Jobs, Step};
use super::{TICK, thread_pool};
use crate::Error;
use crate::plan::{Plan, Resources, Schedule, Stop, Task, Work};
use crate::simd::Backend;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of this run's expected cost that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The projected time to the end: by the method's cost model at first, and more and more by
    /// the pace of this run.
    pub remaining: Duration,
    /// The threads at work.
    pub threads: usize,
    /// Whether more threads were asked for, but would not fit in memory.
    pub short_of_memory: bool,
}

/// What the calling thread is told during a run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// A unit is complete. `time` adds up its tasks' time and their share of the lists'.
    Finished { unit: usize, value: u128, time: Duration },
    /// Comes at the start, and then about every [`TICK`].
    Progress(Progress),
}

enum Message {
    Opened(Vec<Task>),
    List(Duration),
    Task(Task, u128, Duration),
}

/// Some units of a plan, ready to run.
pub(crate) struct Runner<'a> {
    plan: &'a dyn Plan,
    schedule: Schedule,
    backend: Backend,
    cost: f64,
    short_of_memory: bool,
}

impl<'a> Runner<'a> {
    /// `units` must ascend. Fails if they cannot be run in the memory given.
    pub fn new(
        plan: &'a dyn Plan,
        units: &[usize],
        resources: Resources,
        backend: Backend,
    ) -> Result<Self, Error> {
        let mut schedule = plan.schedule(units, resources)?;
        let short_of_memory = schedule.threads < resources.threads;
        if units.len() < schedule.threads {
            let tasks = |units: &Vec<usize>| plan.open(units, backend).tasks().len();
            let tasks: usize = schedule.batches.iter().map(tasks).sum();
            schedule.threads = tasks.clamp(1, schedule.threads);
        }
        let cost = units.iter().map(|&unit| plan.cost(unit)).sum();
        Ok(Runner { plan, schedule, backend, cost, short_of_memory })
    }

    /// The threads that the run really uses.
    pub fn threads(&self) -> usize {
        self.schedule.threads
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Computes the units and returns the sum of their values.
    ///
    /// `observe` runs on the calling thread. If it fails, or `cancel` is set, the run stops within
    /// moments; after `cancel`, every unit that finished has still been reported.
    pub fn run(
        &self,
        cancel: Option<&AtomicBool>,
        observe: &mut dyn FnMut(Event) -> Result<(), Error>,
    ) -> Result<u128, Error> {
        let pool = thread_pool(self.threads())?;
        let (stop, mut outcome) = (Stop::default(), Ok(()));
        let (sender, receiver) = channel();
        let total = pool.in_place_scope(|scope| {
            scope.spawn(|_| outcome = self.work(sender, &stop));
            // Also stops the workers if `observe` panics.
            let _guard = StopOnDrop(&stop);
            self.collect(&receiver, cancel, &stop, observe)
        })?;
        outcome?;
        Ok(total)
    }

    fn work(&self, sender: Sender<Message>, stop: &Stop) -> Work<()> {
        // The receiver outlives the workers, so sending cannot fail.
        let send = |message| drop(sender.send(message));
        let on_open = |tasks: &[Task]| send(Message::Opened(tasks.to_vec()));
        Jobs::new(self.plan, &self.schedule, self.backend, on_open).par_bridge().try_for_each(
            |job| {
                let began = Instant::now();
                // If the job panics, the other threads must not go on for weeks without it.
                let guard = StopOnDrop(stop);
                let value = job.run(stop)?;
                std::mem::forget(guard);
                send(match job.step {
                    Step::List(_) => Message::List(began.elapsed()),
                    Step::Task(task) => {
                        Message::Task(job.batch.tasks[task], value, began.elapsed())
                    }
                });
                Ok(())
            },
        )
    }

    fn collect(
        &self,
        receiver: &Receiver<Message>,
        cancel: Option<&AtomicBool>,
        stop: &Stop,
        observe: &mut dyn FnMut(Event) -> Result<(), Error>,
    ) -> Result<u128, Error> {
        let began = Instant::now();
        let (mut tally, mut next_tick) = (Tally::default(), began);
        loop {
            if Instant::now() >= next_tick {
                observe(Event::Progress(self.progress(&tally, began.elapsed())))?;
                next_tick = Instant::now() + TICK;
            }
            if cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                stop.set();
            }
            match receiver.recv_timeout(TICK) {
                Ok(message) => tally.add(message)?.map_or(Ok(()), &mut *observe)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(tally.total),
            }
        }
    }

    fn progress(&self, tally: &Tally, elapsed: Duration) -> Progress {
        // The model counts as one second of evidence, so that the first tasks cannot swing it wildly.
        let pace = (tally.time.as_secs_f64() + 1.0) / (tally.cost + 1.0);
        let remaining = pace * (self.cost - tally.cost).max(0.0) / self.threads() as f64;
        Progress {
            fraction: if self.cost > 0.0 { (tally.cost / self.cost).min(1.0) } else { 1.0 },
            elapsed,
            remaining: Duration::try_from_secs_f64(remaining).unwrap_or(Duration::MAX),
            threads: self.threads(),
            short_of_memory: self.short_of_memory,
        }
    }
}

struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set();
    }
}

/// The results so far.
#[derive(Default)]
struct Tally {
    total: u128,
    unfinished: HashMap<usize, Partial>,
    /// The expected cost of the finished tasks, and the time charged to them.
    cost: f64,
    time: Duration,
    /// List time that no task has been charged yet, and the cost of the tasks that will share it.
    list_time: Duration,
    open_cost: f64,
}

#[derive(Default)]
struct Partial {
    tasks_left: usize,
    value: u128,
    time: Duration,
}

impl Tally {
    /// Returns the unit that the message completes, if any.
    fn add(&mut self, message: Message) -> Result<Option<Event>, Error> {
        match message {
            Message::Opened(tasks) => {
                for task in tasks {
                    self.unfinished.entry(task.unit).or_default().tasks_left += 1;
                    self.open_cost += task.cost;
                }
            }
            Message::List(time) => self.list_time += time,
            Message::Task(task, value, time) => return self.add_task(task, value, time),
        }
        Ok(None)
    }

    fn add_task(
        &mut self,
        task: Task,
        value: u128,
        time: Duration,
    ) -> Result<Option<Event>, Error> {
        let list_share = self.list_time.mul_f64(task.cost / self.open_cost.max(task.cost));
        self.list_time = self.list_time.saturating_sub(list_share);
        self.open_cost -= task.cost;
        self.cost += task.cost;
        self.time += time + list_share;
        self.total = self.total.checked_add(value).ok_or(Error::Overflow)?;

        let partial = self.unfinished.entry(task.unit).or_default();
        partial.tasks_left -= 1;
        partial.value += value;
        partial.time += time + list_share;
        let Partial { tasks_left: 0, value, time } = *partial else { return Ok(None) };
        self.unfinished.remove(&task.unit);
        Ok(Some(Event::Finished { unit: task.unit, value, time }))
    }
}
