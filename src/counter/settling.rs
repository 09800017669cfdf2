//! Settles a journal's doubts, by computing their units on one witness after another.

use std::collections::BTreeSet;
use std::time::Instant;

use crate::journal::{Engine, Mark, Records, Shard, Sitting, Writer, gpu_name};
use crate::methods::Parts;
use crate::plan::{Plan, UnitId};
use crate::run::Runner;
use crate::run::cpu::Workload;
use crate::simd::Backend;
use crate::{Counter, Error, Gpu, Gpus};

impl Counter<'_> {
    /// Succeeds only once every unit of `shard` has a value that stands. Each witness has a sitting.
    pub(super) fn settle(
        &mut self,
        work @ (plan, _): (&dyn Plan, &dyn Workload),
        parts: Option<&Parts>,
        writer: &mut Writer,
        shard: Shard,
    ) -> Result<(), Error> {
        let (units, chosen) = (shard.units(&plan.blocks()), Backend::choose(self.simd)?);
        let others = Backend::all().filter(|backend| backend.simd() != chosen.simd());
        let mut witnesses = Vec::from_iter([chosen].into_iter().chain(others));
        loop {
            let overdue = writer.records().overdue_marks();
            if !overdue.is_empty() {
                overdue.into_iter().for_each(|mark| writer.mark(mark));
                writer.sync()?;
            }
            let records = writer.records();
            let (done, open): (Vec<_>, Vec<_>) =
                units.iter().partition(|&&unit| records.is_done(unit));
            let Some(&first) = open.first() else { return Ok(()) };
            if witnesses.is_empty() {
                return Err(records.unsettled(first));
            }
            // The instruction set that has made all claims cannot be a second witness.
            let is_new = |backend: &Backend| {
                let own = Some(Engine::Simd(backend.simd().name()));
                records.claims.of(first).any(|claim| records.engine(claim) != own)
            };
            let backend = witnesses.remove(witnesses.iter().position(is_new).unwrap_or(0));
            let cleared = parts.map(|parts| self.repeat_failed_checks(parts, records, &open));
            let cleared = cleared.transpose()?.unwrap_or_default();

            self.dismiss_caught_gpus(records);
            let (resources, gpus) = (self.resources()?, self.gpus);
            let head_start = plan.share_of_cost(&done, &open);
            let runner = Runner::new(work, &open, (resources, gpus), backend)?;
            writer.sit(Sitting::starting_now(
                plan,
                shard,
                backend.simd(),
                runner.threads(),
                gpus,
            ))?;
            cleared.into_iter().for_each(|mark| writer.mark(mark));
            self.record(plan, &runner, writer, Instant::now(), head_start)?;
        }
    }

    /// A GPU that has erred in a journal adds nothing more to it. If none is left, threads do the work.
    pub(super) fn dismiss_caught_gpus(&mut self, records: &Records) {
        let known = records.caught_gpus();
        let is_caught =
            |gpu: &&Gpu| known.iter().any(|&own| own == Engine::Gpu(gpu.number, &gpu_name(gpu)));
        let (caught, sound): (Vec<_>, Vec<_>) = self.gpus.iter().partition(is_caught);
        if sound.is_empty() && !caught.is_empty() {
            self.threads = self.threads.filter(|&threads| threads > 0);
        }
        caught.into_iter().for_each(|gpu| (self.on_gpu_loss)(gpu, "it has erred in this journal"));
        self.gpus = Gpus::of(sound);
    }

    /// All back ends would repeat a fault that the plain reference has found. So this build must pass
    /// the same checks before its word counts. Returns the lines that say so.
    pub(super) fn repeat_failed_checks(
        &self,
        parts: &Parts,
        records: &Records,
        units: &[UnitId],
    ) -> Result<Vec<Mark>, Error> {
        let marks = || units.iter().flat_map(|&unit| records.failed_checks(unit));
        for check in BTreeSet::from_iter(marks().filter_map(|mark| mark.check)) {
            let unit = check.unit;
            let audit = self.check_by_reference(parts, &[unit], check.seed)?;
            self.check_not_cancelled()?;
            if !audit.passed() {
                let fault = format!("this build fails the plain reference's check of unit {unit}");
                return Err(Error::Fault(fault));
            }
        }
        Ok(marks().map(|&mark| Mark { cleared: true, ..mark }).collect())
    }
}
