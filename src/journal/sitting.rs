//! One sitting of a count: computes the units that its journal lacks, and records them.

use std::time::{Duration, Instant};

use super::header::{Header, contrast_boards};
use super::line::{Record, Sitting};
use super::{Journal, JournalError, Records, Shard};
use crate::plan::Plan;
use crate::run::{Event, Runner, resources};
use crate::simd::Backend;
use crate::{Count, Counter, Error, Method, Progress, Simd};

/// A shard whose units are all in its journal. It has no count: [`Records::status`] gives that.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FinishedShard {
    /// How many units the shard has.
    pub units: usize,
    /// The method that counted: never [`Method::Auto`].
    pub method: Method,
    /// The threads of the last sitting.
    pub threads: usize,
    /// The instruction set of the last sitting.
    pub simd: Simd,
    /// The time on the clock, over all of the journal's sittings.
    pub elapsed: Duration,
}

impl Counter<'_> {
    /// Counts the solutions, but computes only the units that `journal` lacks, and records each as
    /// it finishes. [`Method::Auto`] takes the journal's method, and the time that is returned
    /// covers all sittings. See the [`journal`](crate::journal) module for an example.
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count); [`Error::Journal`] if the journal is of another count or
    /// cannot be written; and [`Error::Unsupported`] for a textbook method. The journal can be
    /// resumed after any of them.
    pub fn count_with_journal(mut self, journal: Journal) -> Result<Count, Error> {
        let earlier = journal.records().map_or(Ok(0), Records::sum)?;
        let (added, finished) = self.sit(&journal, Shard::WHOLE)?;
        let FinishedShard { method, threads, simd, elapsed, .. } = finished;
        let solutions = earlier.checked_add(added).ok_or(Error::Overflow)?;
        Ok(Count { solutions, method, threads, simd, elapsed })
    }

    /// Computes and records the units of `shard` that `journal` lacks.
    ///
    /// # Errors
    ///
    /// As for [`count_with_journal`](Counter::count_with_journal).
    pub fn count_shard(mut self, journal: Journal, shard: Shard) -> Result<FinishedShard, Error> {
        Ok(self.sit(&journal, shard)?.1)
    }

    /// Finishes `shard`, and also returns the sum of the values that it adds to the journal.
    fn sit(&mut self, journal: &Journal, shard: Shard) -> Result<(u128, FinishedShard), Error> {
        let began = Instant::now();
        let (method, plan) = self.plan_for(journal)?;
        let (backend, resources) =
            (Backend::choose(self.simd)?, resources(self.threads, self.memory)?);
        let records = journal.records();
        let (done, missing): (Vec<_>, Vec<_>) = (shard.units(&plan.blocks()).into_iter())
            .partition(|unit| records.is_some_and(|records| records.entries.contains_key(unit)));
        let finished = |threads, simd| FinishedShard {
            units: done.len() + missing.len(),
            method,
            threads,
            simd,
            elapsed: records
                .map_or(Duration::ZERO, Records::elapsed)
                .saturating_add(began.elapsed()),
        };
        if let Some(last) = records.and_then(|records| records.sittings.last())
            && missing.is_empty()
        {
            let simd = Simd::ALL.iter().copied().find(|simd| simd.name() == last.simd);
            return Ok((0, finished(last.threads, simd.unwrap_or(backend.simd()))));
        }

        let runner = Runner::new(&*plan, &missing, resources, backend)?;
        let head_start = share_of_cost(&*plan, &done, &missing);
        let mut writer = journal.writer(&Header::new(&self.board, method, &*plan))?;
        writer.add(Sitting::starting_now(shard, backend.simd(), runner.threads()));
        let added = runner.run(self.cancel.as_deref(), &mut |event| match event {
            Event::Finished { unit, value, time } => {
                writer.add(Record { unit, value, time, clock: began.elapsed() });
                Ok(())
            }
            Event::Progress(progress) => {
                writer.flush()?;
                let fraction = head_start + (1.0 - head_start) * progress.fraction;
                (self.on_progress)(Progress { fraction, ..progress });
                Ok(())
            }
        });
        // Also after a cancelled run, whose finished units must be kept.
        writer.sync()?;
        Ok((added?, finished(runner.threads(), backend.simd())))
    }

    fn plan_for(&self, journal: &Journal) -> Result<(Method, Box<dyn Plan>), Error> {
        self.method.require_fast("a journal")?;
        let Some(records) = journal.records() else {
            let method = self.method.resolve(&self.board);
            return Ok((method, method.plan(&self.board)?));
        };
        let [found, wanted] = if *records.board() != self.board {
            contrast_boards(records.board(), &self.board)
        } else if ![Method::Auto, records.method()].contains(&self.method) {
            [records.method(), self.method].map(|method| format!("the method {method}"))
        } else {
            return Ok((records.method(), records.plan()?));
        };
        Err(JournalError::OtherCount { path: journal.path.clone(), found, wanted }.into())
    }
}

/// The expected cost of `units`, in seconds of one core.
pub(super) fn cost(plan: &dyn Plan, units: &[usize]) -> f64 {
    units.iter().fold(0.0, |sum, &unit| sum + plan.cost(unit))
}

/// The share of the expected cost of `units` and `others` that falls on `units`.
pub(super) fn share_of_cost(plan: &dyn Plan, units: &[usize], others: &[usize]) -> f64 {
    if others.is_empty() {
        return 1.0;
    }
    let own = cost(plan, units);
    own / (own + cost(plan, others))
}
