//! Settles a journal's doubts, by computing their units on one witness after another.

use std::time::Instant;

use super::sitting::marks_against;
use crate::journal::{Mark, Records, Shard, Sitting, Writer};
use crate::methods::Parts;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::Workload;
use crate::run::{Deadline, Runner, resources};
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
        let mut witnesses = [chosen].into_iter().chain(others);
        loop {
            let records = writer.records();
            let (done, open): (Vec<_>, Vec<_>) =
                units.iter().partition(|&&unit| records.is_done(unit));
            let Some(&first) = open.first() else { return Ok(()) };
            let backend = witnesses.next().ok_or_else(|| records.unsettled(first))?;
            let cleared = parts.map(|parts| self.repeat_failed_checks(parts, records, &open));
            let cleared = cleared.transpose()?.unwrap_or_default();

            // A GPU cannot vouch for its own records. If that leaves none, threads must do the work.
            let is_suspect = |gpu: &Gpu| {
                marks_against(gpu, records).iter().any(|mark| !records.is_done(mark.unit))
            };
            let gpus = Gpus::of(self.gpus.iter().filter(|gpu| !is_suspect(gpu)));
            let resources = match self.threads {
                Some(0) if gpus.is_empty() => resources(None, self.memory)?,
                _ => self.resources()?,
            };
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

    /// All back ends would repeat a fault that the plain reference has found. So this build must pass
    /// the same checks before its word counts. Returns the lines that say so.
    fn repeat_failed_checks(
        &self,
        parts: &Parts,
        records: &Records,
        units: &[UnitId],
    ) -> Result<Vec<Mark>, Error> {
        let mut cleared = Vec::new();
        for &mark in units.iter().flat_map(|&unit| records.failed_checks(unit)) {
            let Mark { unit, check: Some(check), .. } = mark else { continue };
            let audit =
                self.check_by_reference(parts, &[unit], check.seed, [Deadline::NEVER; 2])?;
            self.check_not_cancelled()?;
            if !audit.passed() {
                let fault = format!("this build fails the plain reference's check of unit {unit}");
                return Err(Error::Fault(fault));
            }
            cleared.push(Mark { cleared: true, ..mark });
        }
        Ok(cleared)
    }
}
