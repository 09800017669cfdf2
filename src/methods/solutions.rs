//! The solutions one by one.
//!
//! A recursive search cannot be paused, so it runs on a thread of its own and hands its solutions
//! over through a queue of fixed length.

use std::iter::FusedIterator;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use super::bitmask::look_ahead;
use super::textbook::Search;
use crate::stop::Stop;
use crate::{Board, Error, Method, Solution};

/// How many solutions the search may be ahead of the reader.
const QUEUE: usize = 4096;

/// An iterator over a board's solutions, from [`Board::solutions`]. Dropping it ends the search.
#[derive(Debug)]
#[must_use]
pub struct Solutions {
    queue: Receiver<Solution>,
    stop: Arc<Stop>,
}

impl Board {
    /// The solutions, in constant memory, in the order in which `method` finds them.
    ///
    /// [`Method::Auto`] gives them in lexicographic order. It is [`Method::Bits`], and on a board
    /// that is not open it also skips every start that cannot be completed.
    ///
    /// ```
    /// use queens::{Board, Method};
    ///
    /// let first = Board::new(8)?.solutions(Method::Auto)?.next().unwrap();
    /// assert_eq!(first.columns().collect::<Vec<_>>(), [0, 4, 7, 5, 2, 6, 1, 3]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the method only counts or takes only open boards,
    /// [`Error::BeyondMethod`], or [`Error::ThreadStart`].
    pub fn solutions(&self, method: Method) -> Result<Solutions, Error> {
        let search: Search = match method.definition().textbook() {
            Some(textbook) => textbook.search,
            None if method != Method::Auto => {
                let reason = format!("{method} only counts; to list, use the method auto or bits");
                return Err(Error::Unsupported(reason));
            }
            None if self.is_open() => return self.solutions(Method::Bits),
            None => look_ahead::search,
        };
        method.check(self)?;

        let (sender, queue) = sync_channel(QUEUE);
        let solutions = Solutions { queue, stop: Arc::default() };
        let (board, stop) = (self.clone(), Arc::clone(&solutions.stop));
        // Sending fails only when the reader is gone, and by then it has set `stop`.
        let mut send = move |columns: &[usize]| sender.send(Solution::new(columns)).unwrap_or(());
        thread::Builder::new()
            .spawn(move || search(&board, &stop, &mut send))
            .map_err(|cause| Error::ThreadStart { threads: 1, cause: cause.to_string() })?;
        Ok(solutions)
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.queue.recv().ok()
    }
}

impl FusedIterator for Solutions {}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.stop.set();
    }
}
