//! Working memory that passes from task to task.

use std::sync::{Mutex, PoisonError};

use crate::stop::Work;

/// The working memory of threads that are between tasks.
#[derive(Default)]
pub(crate) struct Lender<T>(Mutex<Vec<T>>);

impl<T: Default> Lender<T> {
    /// Work that is stopped may leave anything in the memory, so it gives none back.
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> Work<R>) -> Work<R> {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut memory = idle().pop().unwrap_or_default();
        let result = work(&mut memory)?;
        idle().push(memory);
        Ok(result)
    }
}
