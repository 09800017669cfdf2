//! One sitting of a count: computes the units that its journal lacks, and records them.

use std::time::{Duration, Instant};

use crate::journal::{FinishedShard, Header, Journal, Record, Records, Shard, Sitting, Writer};
use crate::run::{Event, Finished, Runner};
use crate::simd::Backend;
use crate::{Count, Counter, Error, Gpus, Method, Progress, Simd};

impl Counter<'_> {
    /// Counts the solutions, but computes only the units that `journal` lacks, and records each as
    /// it finishes. [`Method::Auto`] takes the journal's method, and the time
    /// that is returned covers all sittings. See the [`journal`](crate::journal) module for an example.
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count); [`Error::Journal`] if the journal is of another count or
    /// cannot be written; and [`Error::Unsupported`] for a textbook method. The journal can be
    /// resumed after any of them.
    pub fn count_with_journal(mut self, journal: Journal) -> Result<Count, Error> {
        let earlier = journal.records().map_or(Ok(0), Records::sum)?;
        let (added, finished) = self.sit(journal, Shard::WHOLE)?;
        let FinishedShard { method, threads, gpus, simd, elapsed, .. } = finished;
        let solutions = earlier.checked_add(added).ok_or(Error::Overflow)?;
        Ok(Count { solutions, method, threads, gpus, simd, elapsed })
    }

    /// Computes and records the units of `shard` that `journal` lacks.
    ///
    /// # Errors
    ///
    /// As for [`count_with_journal`](Counter::count_with_journal).
    pub fn count_shard(mut self, journal: Journal, shard: Shard) -> Result<FinishedShard, Error> {
        Ok(self.sit(journal, shard)?.1)
    }

    /// The method that would count into a journal that holds `records`, or into a new one.
    ///
    /// [`Method::Auto`] may choose otherwise in a later version, so give this to every shard.
    ///
    /// # Errors
    ///
    /// Whatever [`count_shard`](Counter::count_shard) has against the board and the method.
    pub fn journal_method(&self, records: Option<&Records>) -> Result<Method, Error> {
        self.require_fast("a journal")?;
        Ok(self.plan(records)?.0.method)
    }

    /// Finishes `shard`, and also returns the sum of the values that it adds to the journal.
    fn sit(&mut self, journal: Journal, shard: Shard) -> Result<(u128, FinishedShard), Error> {
        let began = Instant::now();
        self.require_fast("a journal")?;
        let (header, parts) = self.plan(journal.records())?;
        let plan = &*parts.plan;
        let (backend, resources) = (Backend::choose(self.simd)?, self.resources()?);
        let records = journal.records();
        let (done, missing): (Vec<_>, Vec<_>) = (shard.units(&plan.blocks()).into_iter())
            .partition(|unit| records.is_some_and(|records| records.entries.contains_key(unit)));
        let earlier = records.map_or(Duration::ZERO, Records::elapsed);
        let finished = |threads, gpus, simd| FinishedShard {
            units: done.len() + missing.len(),
            method: header.method,
            threads,
            gpus,
            simd,
            elapsed: earlier.saturating_add(began.elapsed()),
        };
        if let Some(last) = records.and_then(|records| records.sittings.last())
            && missing.is_empty()
        {
            let simd = Simd::ALL.iter().copied().find(|simd| simd.name() == last.simd);
            return Ok((
                0,
                finished(last.threads, Gpus::default(), simd.unwrap_or(backend.simd())),
            ));
        }

        self.check_gpus_take(&header)?;
        let runner = Runner::new(parts.work(), &missing, (resources, self.gpus), backend)?;
        let head_start = plan.share_of_cost(&done, &missing);
        let sitting = Sitting::starting_now(shard, backend.simd(), runner.threads(), self.gpus);
        let mut writer = Writer::begin(journal, &header, sitting)?;
        let added = runner.run(self.cancel.as_deref(), |event| match event {
            Event::Finished(Finished { unit, value, time, gpu }) => {
                let gpu = gpu.map(|gpu| gpu.number);
                writer.add(Record { unit, value, time, clock: began.elapsed(), gpu });
                Ok(())
            }
            Event::Lost(gpu, reason) => {
                (self.on_gpu_loss)(gpu, &reason);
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
        if !matches!(added, Err(Error::Journal(_))) {
            writer.sync()?;
        }
        let (added, gpus) = added?;
        writer.verify()?;
        Ok((added, finished(runner.threads(), gpus, backend.simd())))
    }

    /// Refuses GPUs for a journal whose units they cannot compute.
    pub(super) fn check_gpus_take(
        &self,
        Header { board, method, .. }: &Header,
    ) -> Result<(), Error> {
        if self.gpus.is_empty() || *method == Method::Auto.resolve_for_gpu(board)? {
            return Ok(());
        }
        Err(Error::Unsupported(format!(
            "the journal's method is {method}, which no GPU takes; go on without one"
        )))
    }
}
