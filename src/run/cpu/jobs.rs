//! The order in which threads take up work.
//!
//! A batch's lists are made before its tasks start. Where memory allows two open batches, the next
//! batch's lists are made halfway through this one's tasks, so that no thread waits at the change.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::{Batch, CpuEngine, Task};
use crate::run::queue::Queue;
use crate::stop::{Stop, Work};

/// A batch that holds memory until its last job is dropped.
pub(super) struct OpenBatch<'a> {
    batch: Box<dyn Batch + 'a>,
    pub tasks: Vec<Task>,
    /// Declared last, so that it hangs up only after the batch's memory is free.
    _open: Sender<()>,
}

/// One thread's next piece of work.
pub(super) struct Job<'a> {
    pub batch: Arc<OpenBatch<'a>>,
    pub step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    List(usize),
    Task(usize),
}

impl Job<'_> {
    /// Does the work, and returns its share of the count.
    pub fn run(&self, stop: &Stop) -> Work<u128> {
        stop.check()?;
        match self.step {
            Step::List(list) => self.batch.batch.make_list(list, stop).map(|()| 0),
            Step::Task(task) => self.batch.batch.run(task, stop),
        }
    }
}

/// The jobs of a schedule. Taking one waits while too many batches are open.
pub(super) struct Jobs<'a, 'q, F> {
    engine: &'a CpuEngine<'a>,
    queue: &'a Queue<'q>,
    /// The engine's number in the queue.
    taker: usize,
    waiting: std::slice::Iter<'a, usize>,
    /// One for each open batch, oldest first.
    closings: VecDeque<Receiver<()>>,
    ready: VecDeque<Job<'a>>,
    /// The later tasks of the newest batch, which follow the next batch's lists.
    held: Vec<Job<'a>>,
    on_open: F,
}

impl<'a, 'q, F: FnMut(&[Task])> Jobs<'a, 'q, F> {
    /// `on_open` sees each batch's tasks before any of them is handed out.
    pub fn new(engine: &'a CpuEngine, queue: &'a Queue<'q>, taker: usize, on_open: F) -> Self {
        Jobs {
            engine,
            queue,
            taker,
            waiting: engine.schedule.batches.iter(),
            closings: VecDeque::new(),
            ready: VecDeque::new(),
            held: Vec::new(),
            on_open,
        }
    }

    fn open(&mut self, len: usize) {
        let CpuEngine { workload, backend, schedule, .. } = self.engine;
        if self.closings.len() == schedule.open_batches {
            // Nothing is ever sent: this returns when the oldest batch hangs up.
            self.closings.pop_front().map(|oldest| oldest.recv());
        }
        // Another engine may have taken the rest.
        let units = self.queue.take(self.taker, len);
        if units.is_empty() {
            return;
        }
        let (open, closing) = channel();
        self.closings.push_back(closing);
        let mut batch = workload.open(&units, *backend);
        if self.waiting.len() == 0 && schedule.threads > 1 {
            batch.taper(schedule.threads);
        }
        let batch = Arc::new(OpenBatch { tasks: batch.tasks(), batch, _open: open });
        (self.on_open)(&batch.tasks);

        let job = |step| Job { batch: Arc::clone(&batch), step };
        let tasks = batch.tasks.len();
        let early = if schedule.open_batches > 1 { tasks / 2 } else { tasks };
        self.ready.extend((0..batch.batch.lists()).map(Step::List).map(job));
        self.ready.extend(self.held.drain(..));
        self.ready.extend((0..early).map(Step::Task).map(job));
        self.held.extend((early..tasks).map(Step::Task).map(job));
    }
}

impl<'a, F: FnMut(&[Task])> Iterator for Jobs<'a, '_, F> {
    type Item = Job<'a>;

    fn next(&mut self) -> Option<Job<'a>> {
        while self.ready.is_empty() {
            let Some(&len) = self.waiting.next() else {
                self.ready.extend(self.held.drain(..));
                break;
            };
            self.open(len);
        }
        self.ready.pop_front()
    }
}
