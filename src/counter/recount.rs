//! An audit's computing again of recorded units, each on an engine that did not make it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::journal::{
    Audit, AuditRequest, Difference, Engine, Extent, Journal, Marker, Record, Records, Shard,
    Sitting, Writer, gpu_name,
};
use crate::methods::Parts;
use crate::plan::UnitId;
use crate::run::{Deadline, Event, Finished, Runner};
use crate::simd::Backend;
use crate::{Counter, Error, Gpu, Gpus, Progress, Simd};

/// An audit's time.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub began: Instant,
    pub whole: Duration,
    /// The part of it after which the recount ends.
    pub end: Duration,
}

pub(super) struct Recount<'a> {
    records: &'a Records,
    parts: &'a Parts,
    /// In the audit's order.
    units: &'a [UnitId],
    shard: Shard,
    /// The fastest first.
    backends: Vec<Backend>,
    /// Each with how this sitting computed it, or `None` if the audit's journal had it.
    done: BTreeMap<UnitId, Option<Made>>,
    differences: Vec<Difference>,
    pub core_time: Duration,
    pub marker: Marker<'a>,
    pub writer: Option<Writer>,
}

#[derive(Clone, Copy)]
struct Made {
    simd: Simd,
    gpu: Option<&'static Gpu>,
    /// Whether that kind of engine had made the record.
    as_before: bool,
}

impl<'a> Recount<'a> {
    pub fn begin(
        counter: &Counter,
        (records, parts): (&'a Records, &'a Parts),
        units: &'a [UnitId],
        AuditRequest { extent, shard, journal, .. }: AuditRequest,
    ) -> Result<Self, Error> {
        let backends = match counter.simd {
            Some(_) => vec![Backend::choose(counter.simd)?],
            None => Backend::all().collect(),
        };
        let mut recount = Recount {
            records,
            parts,
            units,
            shard,
            backends,
            done: BTreeMap::new(),
            differences: Vec::new(),
            core_time: Duration::ZERO,
            marker: Marker::new(records),
            writer: None,
        };
        let own = journal.as_ref().and_then(Journal::records);
        if let Some(own) = own.filter(|_| !matches!(extent, Extent::Repeat(_))) {
            let names = Vec::from_iter(counter.gpus.iter().map(|gpu| (gpu.number, gpu_name(gpu))));
            let gpus =
                Vec::from_iter(names.iter().map(|(number, name)| Engine::Gpu(*number, name)));
            let found = units.iter().filter(|&&unit| {
                let cpu = [Engine::Simd(recount.backends[recount.backend_for(unit)].simd().name())];
                records.is_recounted_in(
                    own,
                    unit,
                    if counter.threads == Some(0) { &gpus } else { &cpu },
                )
            });
            recount.done = found.map(|&unit| (unit, None)).collect();
        }
        let sitting = || recount.sitting(recount.backends[0], 0, Gpus::default());
        let writer = journal.map(|journal| Writer::begin(journal, &records.header, sitting()));
        Ok(Recount { writer: writer.transpose()?, ..recount })
    }

    /// Writes what is left to write, and tells `audit` what was done. A budget ends a run with gaps among
    /// its units. Those after the first gap do not count, so that a number says which do.
    pub fn end(mut self, audit: &mut Audit, is_cut_by_budget: bool) -> Result<(), Error> {
        audit.unkept = self.marker.flush(self.writer.as_mut());
        let is_done = |unit| self.done.contains_key(unit);
        audit.reach.units = if is_cut_by_budget && self.differences.is_empty() {
            self.units.iter().take_while(|unit| is_done(unit)).count()
        } else {
            self.units.iter().rposition(is_done).map_or(0, |last| last + 1)
        };
        self.units[audit.reach.units..].iter().for_each(|unit| _ = self.done.remove(unit));

        audit.recomputed = self.done.len();
        audit.fraction = self.parts.plan.share(&|unit| self.done.contains_key(&unit));
        audit.resumed = self.done.values().filter(|made| made.is_none()).count();
        for &Made { simd, gpu, as_before } in self.done.values().flatten() {
            audit.on_same_simd += usize::from(as_before);
            if let Some(gpu) = gpu {
                audit.gpus = audit.gpus.with(gpu);
            } else if !audit.simd.contains(&simd) {
                audit.simd.push(simd);
            }
        }
        audit.differences = self.differences;
        audit.differences.sort_by_key(|difference| difference.unit);
        self.writer.map_or(Ok(()), |mut writer| writer.sync().and_then(|()| writer.verify()))
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.marker.flush(self.writer.as_mut());
        self.writer.iter_mut().try_for_each(Writer::flush)
    }

    /// The first engine that is known to have made a unit.
    fn maker(&self, unit: UnitId) -> Option<Engine<'a>> {
        self.records.claims.of(unit).find_map(|claim| self.records.engine(claim))
    }

    fn is_made_by(&self, unit: UnitId, backend: Backend) -> bool {
        self.maker(unit) == Some(Engine::Simd(backend.simd().name()))
    }

    fn is_made_on(&self, unit: UnitId, gpu: &Gpu) -> bool {
        matches!(self.maker(unit), Some(Engine::Gpu(_, name)) if name == gpu_name(gpu))
    }

    /// Its place among the back ends.
    fn backend_for(&self, unit: UnitId) -> usize {
        self.backends.iter().position(|&backend| !self.is_made_by(unit, backend)).unwrap_or(0)
    }

    fn sitting(&self, backend: Backend, threads: usize, gpus: Gpus) -> Sitting {
        let plan = &*self.parts.plan;
        let sitting = Sitting::starting_now(plan, self.shard, backend.simd(), threads, gpus);
        Sitting { is_audit: true, ..sitting.on_this_machine() }
    }

    /// Compares a recount with the records, and keeps it.
    fn enter(&mut self, record: Record, made: Made, sitting: &Sitting) -> Result<(), Error> {
        self.records.check_late_part(record.part)?;
        if let Some(writer) = &mut self.writer {
            writer.records().check_late_part(record.part)?;
            writer.add(record);
        }
        self.done.insert(record.unit, Some(made));
        self.core_time += record.time;
        if let Some(difference) = self.records.compare(record.unit, record.value) {
            self.differences.push(difference);
            self.marker.contradict(record, sitting);
        }
        Ok(())
    }
}

impl Counter<'_> {
    /// A run has its own order of units. So the unconfirmed have runs of their own, and under a `budget`
    /// there are many: each is as long as all before it, and should take at most half of the time left.
    pub(super) fn recount(
        &mut self,
        recount: &mut Recount,
        is_confirmed: impl Fn(UnitId) -> bool,
        budget: Option<Budget>,
    ) -> Result<(), Error> {
        self.check_not_cancelled()?;
        let (plan, started) = (&*recount.parts.plan, Instant::now());
        let mut units = recount.units.to_vec();
        units.retain(|unit| !recount.done.contains_key(unit));
        let deadline = budget
            .map_or(Deadline::NEVER, |Budget { began, end, .. }| Deadline::after(began, Some(end)));
        let unconfirmed = units.partition_point(|&unit| !is_confirmed(unit));
        let (total, mut before, mut taken) = (plan.total_cost(&units), 0.0, 0);
        while taken < units.len() && !deadline.has_passed() {
            let mut some =
                &units[taken..if taken < unconfirmed { unconfirmed } else { units.len() }];
            if let Some(Budget { began, end, .. }) = budget {
                let time_left = end.saturating_sub(began.elapsed());
                let mut room = before * time_left.div_duration_f64(2 * started.elapsed()).min(1.0);
                let fit = some.iter().take_while(|&&unit| {
                    room -= plan.cost(unit);
                    room >= 0.0
                });
                some = &some[..fit.count().max(1)];
            }
            self.run_again(recount, some, deadline, &|cost, progress| {
                let fraction = (before + cost) / total;
                let Some(Budget { began, whole, .. }) = budget else {
                    return Progress { fraction, ..progress };
                };
                let elapsed = began.elapsed();
                let fraction = fraction.max(elapsed.div_duration_f64(whole)).min(1.0);
                Progress { fraction, elapsed, remaining: whole.saturating_sub(elapsed), ..progress }
            })?;
            (before, taken) = (before + plan.total_cost(some), taken + some.len());
        }
        Ok(())
    }

    /// `overall` makes the audit's progress from the cost that is done here, and a run's progress.
    fn run_again(
        &mut self,
        recount: &mut Recount,
        units: &[UnitId],
        deadline: Deadline,
        overall: &dyn Fn(f64, Progress) -> Progress,
    ) -> Result<(), Error> {
        let (parts, resources) = (recount.parts, self.resources()?);
        let mut by_engines = BTreeMap::<_, Vec<_>>::new();
        for &unit in units {
            let others = Gpus::of(self.gpus.iter().filter(|gpu| !recount.is_made_on(unit, gpu)));
            let gpus = if resources.threads > 0 || !others.is_empty() { others } else { self.gpus };
            by_engines.entry((recount.backend_for(unit), gpus)).or_default().push(unit);
        }

        let (cancel, mut before) = (self.cancel.as_deref(), 0.0);
        for ((backend, gpus), mut units) in by_engines {
            units.sort_unstable();
            let (backend, cost) = (recount.backends[backend], parts.plan.total_cost(&units));
            let runner = Runner::new(parts.work(), &units, (resources, gpus), backend)?;
            let (sitting, began) =
                (recount.sitting(backend, runner.threads(), gpus), Instant::now());
            recount.writer.iter_mut().try_for_each(|writer| writer.sit(sitting.clone()))?;
            let outcome = runner.run(cancel, |event| {
                match event {
                    Event::Finished(Finished { unit, value, time, gpu }) => {
                        let as_before = gpu.map_or(recount.is_made_by(unit, backend), |gpu| {
                            recount.is_made_on(unit, gpu)
                        });
                        let made = Made { simd: backend.simd(), gpu, as_before };
                        let (gpu, part) = (gpu.map(|gpu| gpu.number), parts.plan.late_part(unit));
                        let record =
                            Record { unit, value, time, clock: began.elapsed(), gpu, part };
                        recount.enter(record, made, &sitting)?;
                    }
                    Event::Lost(gpu, reason) => (self.on_gpu_loss)(gpu, &reason),
                    Event::Caught(gpu) => {
                        recount.writer.iter_mut().for_each(|writer| writer.mark_all_of(gpu))
                    }
                    Event::Progress(progress) => {
                        recount.flush()?;
                        (self.on_progress)(overall(before + cost * progress.fraction, progress));
                    }
                }
                deadline.check()
            });
            deadline.excuse(outcome.map(drop), cancel)?;
            recount.flush()?;
            before += cost;
        }
        Ok(())
    }
}
