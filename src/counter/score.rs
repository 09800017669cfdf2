//! Measures the machine on a fixed workload.

use std::time::Duration;

use crate::simd::Backend;
use crate::{Counter, Error, Pool, Score};

impl Counter<'_> {
    /// Runs tasks of `pool` on the threads and the GPUs for this long, or until one is done, and checks
    /// each result. The board and the method are the pool's. The first score of a pool includes the
    /// claiming of memory and a GPU's start, and follows a few seconds of planning, so take it as a warm-up.
    /// Threads that had room in one
    /// score have it in all later ones.
    ///
    /// ```
    /// use std::time::Duration;
    /// use queens::{Counter, Pool};
    ///
    /// let pool = Pool::default();
    /// let score = Counter::new(pool.board().clone()).score(&pool, Duration::from_millis(100))?;
    /// println!("Q(27) would take about {:.0} s", 1e9 / score.points);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count). A wrong result or a lost GPU is an [`Error::Fault`].
    pub fn score(self, pool: &Pool, time: Duration) -> Result<Score, Error> {
        pool.scoring().run(
            time,
            (self.resources()?, self.gpus),
            Backend::choose(self.simd)?,
            self.cancel.as_deref(),
        )
    }
}
