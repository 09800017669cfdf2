//! Faults planted in a device, which must never give a wrong count or a score.

use std::sync::Arc;
use std::time::Instant;

use super::*;
use crate::journal::{Journal, Records, Shard};
use crate::methods::Parts;
use crate::run::cpu::{Batch, Schedule, Workload, whole_units};
use crate::run::{Event, Pinned, Resources, Runner, Scoring};
use crate::{Counter, Error, Gpus, Method, published};

#[derive(Clone, Copy)]
enum Fault {
    /// Every value is one too high.
    Miscounts,
    /// The device is lost once it has finished its first unit.
    Vanishes,
}

/// A board on a real device, with a fault. The CPU's own units wait until the fault has struck.
struct Faulty {
    method: Families,
    fault: Fault,
    ended: Stop,
}

impl Workload for Faulty {
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        self.method.schedule(units, resources)
    }

    fn batch(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        while rayon::current_thread_index().is_some() && self.ended.check().is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        self.method.batch(units, backend)
    }

    fn on_gpu(&self) -> Option<&dyn GpuWorkload> {
        Some(self)
    }
}

impl GpuWorkload for Faulty {
    fn task_count(&self, unit: UnitId) -> usize {
        self.method.catalogue.task_count(unit)
    }

    fn employ(
        &self,
        gpu: &Gpu,
        _: Backend,
        stop: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap> {
        let (mut device, kernels) = compile();
        let destroy = device.destroyer();
        // Small rounds, so that the fault strikes in the middle of the run.
        let mut rounds =
            Rounds::new(&mut device, &kernels, Tuning { memory: 1 << 20, ..gpu.tuning });
        let outcome = work(&mut |tasks, done| {
            let tamper = &mut |values: &[(TaskId, u128)]| {
                let error = matches!(self.fault, Fault::Miscounts);
                done(&Vec::from_iter(
                    values.iter().map(|&(task, value)| (task, value + u128::from(error))),
                ));
                if matches!(self.fault, Fault::Vanishes)
                    && values.iter().any(|(task, _)| task.unit.0 > 1)
                {
                    destroy();
                }
            };
            rounds.count(
                &mut tasks.flat_map(|task| Subtask::all(&self.method.catalogue, task)),
                tamper,
                stop,
            )
        });
        self.ended.set();
        outcome
    }
}

/// The outcome at n = 14, and the events before it.
fn run_with(fault: Fault, threads: usize) -> (Result<u128, Error>, Vec<Event>) {
    let faulty = Faulty { method: open(14), fault, ended: Stop::default() };
    let (units, mut events) = (faulty.method.plan.all_units(), Vec::new());
    let machine = (Resources { threads, memory: u64::MAX }, Gpus::of([gpu()]));
    let outcome = Runner::new((&*faulty.method.plan, &faulty), &units, machine, fastest())
        .unwrap()
        .run(None, |event| {
            if let Event::Finished(finished) = event {
                let batch = faulty.method.batch(&[finished.unit], fastest());
                let value =
                    (0..batch.tasks().len()).map(|task| batch.run(task, &Stop::default()).unwrap());
                assert_eq!(finished.value, value.sum(), "only sound units come in");
            }
            events.push(event);
            Ok(())
        });
    (outcome.map(|(total, _)| total), events)
}

#[test]
fn a_wrong_result_stops_the_run_and_names_the_device() {
    for threads in [0, 1] {
        let error = run_with(Fault::Miscounts, threads).0.unwrap_err();
        let named = format!("{} counted", gpu());
        assert!(matches!(&error, Error::Fault(text) if text.starts_with(&named)), "{error}");
    }
}

#[test]
fn all_units_of_a_device_that_errs_are_in_doubt_until_a_count_has_settled_them() {
    let folder = tempfile::tempdir().unwrap();
    let (path, gpus) = (folder.path().join("q"), Gpus::of([gpu()]));
    let counter = || Counter::new(Board::new(14).unwrap()).method(Method::Families);
    let (journal, read) = (|| Journal::open(&path).unwrap(), || Records::read([&path]).unwrap());
    let [first, second, third] = [1, 2, 3].map(|index| Shard::new(index, 3).unwrap());
    counter().count_shard(journal(), first).unwrap();
    let by_cpu = read().recorded();
    counter().gpus(gpus).threads(0).count_shard(journal(), second).unwrap();

    // One of its records is wrong, unseen by any recount. In the next sitting the fault shows.
    let (records, text) = (read(), std::fs::read_to_string(&path).unwrap());
    let (sound, last) = text.trim_end().rsplit_once('\n').unwrap();
    let header = records.header.to_string();
    let wrong = format!("unit {} 8 1 1 gpu={}", last.split(' ').nth(1).unwrap(), gpu().number);
    let checksum = crc32fast::hash(format!("{header}\n{wrong}").as_bytes());
    std::fs::write(&path, format!("{sound}\n{wrong} {checksum:08x}\n")).unwrap();
    let faulty = Faulty { method: open(14), fault: Fault::Miscounts, ended: Stop::default() };
    let parts = Parts { workload: Arc::new(faulty), ..open(14).parts() };
    let mut alone = counter().gpus(gpus).threads(0);
    let outcome = alone.sit(Instant::now(), &records.header, &parts, journal(), third);
    assert!(matches!(outcome, Err(Error::Fault(_))), "{outcome:?}");
    assert_eq!(read().doubts().len(), records.recorded() - by_cpu);
    assert!(by_cpu < records.recorded() && read().status().unwrap().solutions.is_none());

    let count = counter().gpus(gpus).threads(0).count_with_journal(journal()).unwrap();
    assert!(count.gpus.is_empty() && count.threads > 0, "the device is left out");
    assert_eq!(
        [Some(count.solutions), read().status().unwrap().solutions],
        [published::solutions(14); 2]
    );
}

#[test]
fn a_lost_devices_units_go_to_the_cpu() {
    let (outcome, events) = run_with(Fault::Vanishes, 1);
    assert_eq!(outcome.ok(), published::solutions(14));
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Lost(..))).count(), 1);
    for by_gpu in [true, false] {
        let made = |event| matches!(event, &Event::Finished(unit) if unit.gpu.is_some() == by_gpu);
        assert!(events.iter().any(made));
    }
}

#[test]
fn a_lone_device_that_is_lost_ends_the_run_and_its_finished_units_stand() {
    let (outcome, events) = run_with(Fault::Vanishes, 0);
    assert!(
        matches!(&outcome, Err(Error::Fault(text)) if text.contains("dropped out")),
        "{outcome:?}"
    );
    assert!(events.iter().any(|event| matches!(event, Event::Finished(_))));
}

/// One task, which a device counts as 8. The CPU's threads then count it as 7, and a recount never ends.
#[derive(Default)]
struct Overtaken {
    device_ended: Stop,
}

impl Plan for Overtaken {
    fn units(&self) -> usize {
        1
    }

    fn cost(&self, _: UnitId) -> f64 {
        1.0
    }
}

impl Workload for Overtaken {
    fn batch(&self, units: &[UnitId], _: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, |_, stop| {
            while rayon::current_thread_index().is_none() || self.device_ended.check().is_ok() {
                stop.check()?;
                std::thread::yield_now();
            }
            Ok(7)
        })
    }

    fn on_gpu(&self) -> Option<&dyn GpuWorkload> {
        Some(self)
    }
}

impl GpuWorkload for Overtaken {
    fn task_count(&self, _: UnitId) -> usize {
        1
    }

    fn employ(
        &self,
        _: &Gpu,
        _: Backend,
        _: &Stop,
        work: &mut dyn FnMut(&mut Worker) -> Result<(), Mishap>,
    ) -> Result<(), Mishap> {
        let outcome = work(&mut |tasks, done| {
            tasks.for_each(|task| done(&[(task, 8)]));
            Ok(())
        });
        self.device_ended.set();
        outcome
    }
}

#[test]
fn a_score_checks_a_devices_value_even_if_the_cpu_overtakes_it() {
    let (workload, fitted) = (&Overtaken::default(), &1.into());
    let tasks = &[Pinned { task: TaskId::new(UnitId(0), 0), worth: 1.0, value: 7 }];
    let scoring = Scoring { workload, tasks, fitted };
    let machine = (Resources { threads: 1, memory: u64::MAX }, Gpus::of([gpu()]));
    let outcome = scoring.run(std::time::Duration::ZERO, machine, fastest(), None);
    assert!(
        matches!(&outcome, Err(Error::Fault(text)) if text.contains("counted 8")),
        "{outcome:?}"
    );
}
