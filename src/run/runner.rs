//! The run of a count: it adds the units up, and says how far it has come.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Resources;
use super::cpu::{CpuEngine, Workload};
use super::engine::{Engine, Finished, Prepared, Report, run};
use super::gpu::{GpuEngine, Ledger, Mishap};
use super::projection::Projection;
use super::queue::Queue;
use crate::plan::{Plan, UnitId};
use crate::simd::Backend;
use crate::{Error, Gpu, Gpus};

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of this run's expected cost that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The projected time to the end: by the method's cost model at first, and more and more by
    /// the pace of this run and the cores that it gets.
    pub remaining: Duration,
    /// The threads at work.
    pub threads: usize,
    /// The GPUs at work.
    pub gpus: Gpus,
    /// Whether more threads were asked for, but would not fit in memory.
    pub short_of_memory: bool,
    /// Whether more threads were asked for, but would only crowd the cores.
    pub short_of_cores: bool,
}

/// What the calling thread is told during a run.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Finished(Finished<u128>),
    /// Comes at the start, and then about ten times a second.
    Progress(Progress),
    /// A GPU has dropped out for this reason, and the other engines take its units.
    Lost(&'static Gpu, String),
    /// A GPU has given a wrong result, so all of its units are in doubt. The run then fails.
    Caught(&'static Gpu),
}

/// Some units of a plan, ready to run.
pub(crate) struct Runner<'a> {
    workload: &'a dyn Workload,
    cpu: Option<CpuEngine<'a>>,
    gpus: Vec<GpuEngine<'a>>,
    /// In the order in which they are handed out.
    units: Vec<UnitId>,
    cost: f64,
    short_of_memory: bool,
    short_of_cores: bool,
}

impl<'a> Runner<'a> {
    /// `units` must ascend. Without threads the GPUs work alone. Fails if the units cannot be run in
    /// the memory given, or on a GPU.
    pub fn new(
        (plan, workload): (&'a dyn Plan, &'a dyn Workload),
        units: &[UnitId],
        (resources, gpus): (Resources, Gpus),
        backend: Backend,
    ) -> Result<Self, Error> {
        let gpus = gpus.iter().map(|gpu| GpuEngine::new(gpu, (plan, workload), backend));
        let (gpus, cost) = (gpus.collect::<Result<_, Error>>()?, plan.total_cost(units));
        let units = workload.order(units);
        let runner = Runner {
            workload,
            cpu: None,
            gpus,
            units,
            cost,
            short_of_memory: false,
            short_of_cores: false,
        };
        if resources.threads == 0 {
            return Ok(runner);
        }
        let uncrowded = resources.within_cores();
        let engine = |threads| {
            let resources = Resources { threads, ..resources }.within_address_space();
            CpuEngine::new(workload, &runner.units, resources, backend)
        };
        // A lone thread leaves more of the address space for lists.
        let cpu = engine(uncrowded.threads).or_else(|_| engine(1))?;
        let short = !cpu.short_of_work && cpu.schedule.threads < resources.threads;
        let short_of_memory = short && cpu.schedule.threads < uncrowded.threads;
        let short_of_cores = short && !short_of_memory;
        Ok(Runner { cpu: Some(cpu), short_of_memory, short_of_cores, ..runner })
    }

    /// The threads that the run really uses.
    pub fn threads(&self) -> usize {
        self.cpu.as_ref().map_or(0, |cpu| cpu.schedule.threads)
    }

    /// Computes the units. Returns the sum of their values, and the GPUs that made some. See [`run`]
    /// for the arguments.
    pub fn run(
        &self,
        cancel: Option<&AtomicBool>,
        mut observe: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(u128, Gpus), Error> {
        let (began, mut total) = (Instant::now(), 0u128);
        let mut projection = Projection::new(self.cost, self.threads());
        let (mut ledger, mut at_work) =
            (Ledger::default(), Gpus::of(self.gpus.iter().map(|engine| engine.gpu)));
        let gpus = self.gpus.iter().map(|gpu| gpu as &dyn Engine<u128>);
        let engines = gpus.chain(self.cpu.iter().map(|cpu| cpu as _));
        let prepared = |engine| Prepared { engine, workload: self.workload, units: &self.units };
        let engines: Vec<_> = engines.map(prepared).collect();
        run(&engines, Queue::new(self.units.iter().copied()), cancel, |report| match report {
            Report::Finished(finished) => {
                total = total.checked_add(finished.value).ok_or(Error::Overflow)?;
                if !self.gpus.is_empty() {
                    ledger.enter(finished);
                }
                observe(Event::Finished(finished))
            }
            Report::Repeated(finished) => {
                let Some((suspects, charge)) = ledger.dispute(finished) else { return Ok(()) };
                suspects.into_iter().try_for_each(|gpu| observe(Event::Caught(gpu)))?;
                Err(Error::Fault(charge))
            }
            Report::Advanced { cost, time } => {
                projection.advance(cost, time);
                Ok(())
            }
            Report::Tick => observe(Event::Progress(Progress {
                fraction: projection.fraction(),
                elapsed: began.elapsed(),
                remaining: projection.remaining(at_work.iter().count()),
                threads: self.threads(),
                gpus: at_work,
                short_of_memory: self.short_of_memory,
                short_of_cores: self.short_of_cores,
            })),
            Report::Mishap(_, Mishap::Stopped) => Ok(()),
            Report::Mishap(gpu, Mishap::Wrong(deed)) => {
                observe(Event::Caught(gpu))?;
                Err(Error::Fault(ledger.charge(gpu, &deed)))
            }
            Report::Mishap(gpu, Mishap::Lost(reason)) => {
                at_work = Gpus::of(at_work.iter().filter(|other| other.number != gpu.number));
                if at_work.is_empty() && self.cpu.is_none() {
                    let problem = format!("{gpu} dropped out ({reason}) and no engine is left");
                    return Err(Error::Fault(problem));
                }
                observe(Event::Lost(gpu, reason))
            }
        })?;
        Ok((total, ledger.gpus()))
    }
}
