//! A count on a journal: computes the units that it lacks or has in doubt, and records them.

use std::time::{Duration, Instant};

use super::keeper::supply;
use crate::journal::{FinishedShard, Header, Journal, Record, Records, Shard, Sitting, Writer};
use crate::methods::Parts;
use crate::plan::Plan;
use crate::run::cpu::Workload;
use crate::run::{Event, Finished, Runner};
use crate::simd::Backend;
use crate::{Count, Counter, Error, Gpus, Method, Progress, Simd};

impl Counter<'_> {
    /// Counts the solutions, but computes only the units that `journal` lacks, and records each as
    /// it finishes. [`Method::Auto`] takes the journal's method, and the time
    /// that is returned covers all sittings. See the [`journal`](crate::journal) module for an example.
    ///
    /// A unit in [doubt](crate::journal::Doubt) is computed on one instruction set after another,
    /// even if one is forced, until two agree.
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count); [`Error::Journal`] if the journal is of another count or
    /// cannot be written; and [`Error::Unsupported`] for a textbook method. The journal can be
    /// resumed after any of them.
    pub fn count_with_journal(mut self, journal: Journal) -> Result<Count, Error> {
        self.plan_and_sit(journal, Shard::WHOLE).map(whole)
    }

    /// Computes and records the units of `shard` that `journal` lacks or has in doubt.
    ///
    /// # Errors
    ///
    /// As for [`count_with_journal`](Counter::count_with_journal).
    pub fn count_shard(mut self, journal: Journal, shard: Shard) -> Result<FinishedShard, Error> {
        Ok(self.plan_and_sit(journal, shard)?.1)
    }

    /// The method that would count into a journal that holds `records`, or into a new one.
    ///
    /// [`Method::Auto`] may choose otherwise in a later version, so give this to every shard.
    ///
    /// # Errors
    ///
    /// Whatever [`count_shard`](Counter::count_shard) has against the board and the method.
    pub fn journal_method(&self, records: Option<&Records>) -> Result<Method, Error> {
        Ok(self.journal_plan(records)?.0)
    }

    /// The same method, with the version of its [`plan`](Counter::plan).
    ///
    /// # Errors
    ///
    /// As for [`journal_method`](Counter::journal_method).
    pub fn journal_plan(&self, records: Option<&Records>) -> Result<(Method, u32), Error> {
        self.require_fast("a journal")?;
        let (Header { method, version, .. }, _) = self.planned(records)?;
        Ok((method, version))
    }

    fn plan_and_sit(
        &mut self,
        journal: Journal,
        shard: Shard,
    ) -> Result<(u128, FinishedShard), Error> {
        let began = Instant::now();
        self.require_fast("a journal")?;
        let (header, parts) = self.planned(journal.records())?;
        self.sit(began, &header, &parts, journal, shard)
    }

    /// Finishes `shard`, and also returns the sum of all values that then stand in the journal.
    pub(crate) fn sit(
        &mut self,
        began: Instant,
        header: &Header,
        parts: &Parts,
        journal: Journal,
        shard: Shard,
    ) -> Result<(u128, FinishedShard), Error> {
        let work = (parts.work(), Some(parts));
        self.sit_and_read(began, header, work, (journal, shard), Records::sum)
    }

    /// The same with what `read` makes of the records. Work that no audit knows has no `parts`.
    pub(super) fn sit_and_read(
        &mut self,
        began: Instant,
        header: &Header,
        (work, parts): ((&dyn Plan, &dyn Workload), Option<&Parts>),
        (journal, shard): (Journal, Shard),
        read: impl FnOnce(&Records) -> Result<u128, Error>,
    ) -> Result<(u128, FinishedShard), Error> {
        let (backend, _) = (Backend::choose(self.simd)?, self.checked_threads()?);
        let (plan, records) = (work.0, journal.records());
        let (recorded, missing): (Vec<_>, Vec<_>) = (shard.units(&plan.blocks()).into_iter())
            .partition(|&unit| records.is_some_and(|records| records.claims.has(unit)));
        let earlier = records.map_or(Duration::ZERO, Records::elapsed);
        let finished = |threads, gpus, simd| FinishedShard {
            units: recorded.len() + missing.len(),
            method: header.method,
            threads,
            gpus,
            simd,
            elapsed: earlier.saturating_add(began.elapsed()),
        };
        if let Some(records) = records
            && let Some(last) = records.sittings.iter().rfind(|sitting| !sitting.is_audit)
            && missing.is_empty()
            && recorded.iter().all(|&unit| records.is_done(unit))
        {
            let simd = Simd::ALL.iter().copied().find(|simd| simd.name() == last.simd);
            let simd = simd.unwrap_or(backend.simd());
            return Ok((read(records)?, finished(last.threads, Gpus::default(), simd)));
        }

        self.check_gpus_take(header)?;
        if let Some(records) = records {
            self.dismiss_caught_gpus(records);
            // A build that the reference refutes must not add units either.
            if let Some(parts) = parts.filter(|_| !missing.is_empty()) {
                self.repeat_failed_checks(parts, records, &recorded)?;
            }
        }
        let runner = Runner::new(work, &missing, (self.resources()?, self.gpus), backend)?;
        let head_start = plan.share_of_cost(&recorded, &missing);
        let sitting =
            Sitting::starting_now(plan, shard, backend.simd(), runner.threads(), self.gpus);
        let mut writer = Writer::begin(journal, header, sitting)?;
        let gpus = self.record(plan, &runner, &mut writer, began, head_start)?;
        self.settle(work, parts, &mut writer, shard)?;
        Ok((read(writer.records())?, finished(runner.threads(), gpus, backend.simd())))
    }

    /// Runs `runner` into a journal, of whose work the share `head_start` is done. Returns the GPUs
    /// that made units.
    pub(super) fn record(
        &mut self,
        plan: &dyn Plan,
        runner: &Runner,
        writer: &mut Writer,
        began: Instant,
        head_start: f64,
    ) -> Result<Gpus, Error> {
        let outcome = runner.run(self.cancel.as_deref(), |event| {
            match event {
                Event::Finished(Finished { unit, value, time, gpu }) => {
                    let (gpu, part) = (gpu.map(|gpu| gpu.number), plan.late_part(unit));
                    writer.records().check_late_part(part)?;
                    writer.add(Record { unit, value, time, clock: began.elapsed(), gpu, part });
                }
                Event::Lost(gpu, reason) => (self.on_gpu_loss)(gpu, &reason),
                Event::Caught(gpu) => writer.mark_all_of(gpu),
                Event::Progress(progress) => {
                    supply(self.keeper, writer, progress)?;
                    writer.flush()?;
                    let fraction = head_start + (1.0 - head_start) * progress.fraction;
                    (self.on_progress)(Progress { fraction, ..progress });
                }
            }
            Ok(())
        });
        // Also after a run that was cancelled or has failed, whose units and marks must be kept.
        if !matches!(outcome, Err(Error::Journal(_))) {
            writer.sync()?;
        }
        let (_, gpus) = outcome?;
        writer.verify().map(|()| gpus)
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

/// The count of a shard that is the whole.
pub(super) fn whole((solutions, finished): (u128, FinishedShard)) -> Count {
    let FinishedShard { method, threads, gpus, simd, elapsed, .. } = finished;
    Count { solutions, method, threads, gpus, simd, elapsed }
}
