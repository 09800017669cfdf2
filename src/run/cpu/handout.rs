//! The order in which threads take up tasks.
//!
//! A batch's shared tasks come before its others. Where memory allows two batches at once, the next batch's
//! shared tasks go out halfway through this one, so that no thread waits for them at the change.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::{Batch, CpuEngine, Task};
use crate::run::queue::Queue;

/// A batch, which holds memory until the last of its tasks is dropped.
pub(super) struct LiveBatch<'a> {
    pub batch: Box<dyn Batch + 'a>,
    pub tasks: Vec<Task>,
    /// Declared last, so that it hangs up only after the batch's memory is free.
    _alive: Sender<()>,
}

/// A batch, and the index of one of its tasks.
pub(super) type Turn<'a> = (Arc<LiveBatch<'a>>, usize);

/// The tasks of a schedule. Taking one waits while too many batches are live.
pub(super) struct Handout<'a, 'q, F> {
    engine: &'a CpuEngine<'a>,
    queue: &'a Queue<'q>,
    /// The engine's number in the queue.
    taker: usize,
    waiting: std::slice::Iter<'a, usize>,
    /// One for each live batch, oldest first.
    endings: VecDeque<Receiver<()>>,
    ready: VecDeque<Turn<'a>>,
    /// The later tasks of the newest batch, which follow the next batch's shared ones.
    held: Vec<Turn<'a>>,
    announce: F,
}

impl<'a, 'q, F: FnMut(&[Task])> Handout<'a, 'q, F> {
    /// `announce` sees each batch's tasks before any of them is handed out.
    pub fn new(engine: &'a CpuEngine, queue: &'a Queue<'q>, taker: usize, announce: F) -> Self {
        let (waiting, (endings, ready, held)) =
            (engine.schedule.batches.iter(), Default::default());
        Handout { engine, queue, taker, waiting, endings, ready, held, announce }
    }

    fn begin_batch(&mut self, len: usize) {
        let CpuEngine { workload, backend, ref schedule, .. } = *self.engine;
        if self.endings.len() == schedule.live_batches {
            // Nothing is ever sent: this returns when the oldest batch hangs up.
            self.endings.pop_front().map(|oldest| oldest.recv());
        }
        // Another engine may have taken the rest.
        let units = self.queue.take(self.taker, len);
        if units.is_empty() {
            return;
        }
        let (alive, ending) = channel();
        self.endings.push_back(ending);
        let batch = if self.waiting.len() == 0 && schedule.threads > 1 {
            workload.last_batch(&units, backend, schedule.threads)
        } else {
            workload.batch(&units, backend)
        };
        let live = Arc::new(LiveBatch { tasks: batch.tasks(), batch, _alive: alive });
        (self.announce)(&live.tasks);

        let (all, turn) = (live.tasks.len(), |index| (Arc::clone(&live), index));
        let shared = live.tasks.iter().take_while(|task| task.is_shared()).count();
        let early = if schedule.live_batches > 1 { shared.midpoint(all) } else { all };
        self.ready.extend((0..shared).map(turn));
        self.ready.extend(self.held.drain(..));
        self.ready.extend((shared..early).map(turn));
        self.held.extend((early..all).map(turn));
    }
}

impl<'a, F: FnMut(&[Task])> Iterator for Handout<'a, '_, F> {
    type Item = Turn<'a>;

    fn next(&mut self) -> Option<Turn<'a>> {
        while self.ready.is_empty() {
            let Some(&len) = self.waiting.next() else {
                self.ready.extend(self.held.drain(..));
                break;
            };
            self.begin_batch(len);
        }
        self.ready.pop_front()
    }
}
