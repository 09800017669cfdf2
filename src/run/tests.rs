//! The run of the engines. A faulty one must give an error, and never a count.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::cpu::{Batch, Workload, whole_units};
use super::engine::{Desk, Engine, Finished, Report, run};
use super::queue::Queue;
use super::{Deadline, Resources, Runner, call_each, call_until};
use crate::plan::{Plan, UnitId};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Error, Gpus};

const FAULTY: UnitId = UnitId(2);

/// Takes some units, reports [`FAULTY`] this many times and the others once, and then ends so.
struct Scripted {
    takes: usize,
    reports: usize,
    end: fn() -> Result<(), Error>,
}

impl Engine<()> for Scripted {
    fn work(&self, desk: &Desk<()>) -> Result<(), Error> {
        for unit in desk.take(self.takes) {
            for _ in 0..if unit == FAULTY { self.reports } else { 1 } {
                let finished = Finished { unit, value: (), time: Duration::ZERO, gpu: None };
                desk.report(Report::Finished(finished));
            }
        }
        (self.end)()
    }
}

/// For a run of several kinds of engines.
impl<T> Engine<T> for &dyn Engine<T> {
    fn work(&self, desk: &Desk<T>) -> Result<(), Error> {
        (**self).work(desk)
    }
}

const SOUND: Scripted = Scripted { takes: 6, reports: 1, end: || Ok(()) };

fn six_units(engines: &[&dyn Engine<()>]) -> Result<usize, Error> {
    let mut finished = 0;
    run(engines, Queue::new((0..6).map(UnitId)), None, |report| {
        finished += usize::from(matches!(report, Report::Finished(_)));
        Ok(())
    })?;
    Ok(finished)
}

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(outcome: Result<T, Error>, cause: &str) {
    assert!(matches!(&outcome, Err(Error::Fault(text)) if text.contains(cause)), "{outcome:?}");
}

#[test]
fn engines_share_the_units() {
    let half = Scripted { takes: 3, ..SOUND };
    assert_eq!(six_units(&[&half, &half]).unwrap(), 6);
}

/// Takes two units, and gives no result until the run is over.
struct Stalled;

impl Engine<()> for Stalled {
    fn work(&self, desk: &Desk<()>) -> Result<(), Error> {
        desk.take(2);
        loop {
            desk.stop.check()?;
            std::thread::yield_now();
        }
    }
}

/// Takes units until there are no more.
struct Steady;

impl Engine<()> for Steady {
    fn work(&self, desk: &Desk<()>) -> Result<(), Error> {
        while let Some(unit) = desk.take(1).pop() {
            let finished = Finished { unit, value: (), time: Duration::ZERO, gpu: None };
            desk.report(Report::Finished(finished));
        }
        Ok(())
    }
}

#[test]
fn a_stalled_engine_does_not_hold_up_the_end() {
    assert_eq!(six_units(&[&Stalled, &Steady]).unwrap(), 6);
}

#[test]
fn an_engine_takes_over_what_others_hold_and_the_first_result_counts() {
    let (queue, [first, second]) = (Queue::new((0..2).map(UnitId)), [0, 1].map(UnitId));
    assert_eq!([queue.take(0, 1), queue.take(1, 1)], [[first], [second]]);
    assert_eq!([queue.take(1, 1), queue.take(1, 1)], [vec![first], vec![]]);
    assert!(queue.settle(1, first).unwrap() && !queue.settle(0, first).unwrap());
    assert_fault(queue.settle(0, second), "unasked");
    assert!(!queue.is_settled() && queue.settle(1, second).unwrap() && queue.is_settled());
}

#[test]
fn a_dropped_or_repeated_result_is_a_fault() {
    assert_fault(six_units(&[&Scripted { reports: 0, ..SOUND }]), "unit 2 never came in");
    assert_fault(six_units(&[&Scripted { reports: 2, ..SOUND }]), "unit 2 came in twice");
    assert_fault(six_units(&[&Scripted { takes: 5, ..SOUND }]), "unit 5 never came in");
}

#[test]
fn a_failure_keeps_its_reason_and_never_reads_as_a_cancellation() {
    let end = || Err(Error::Fault("out of ink".into()));
    assert_fault(six_units(&[&Scripted { end, ..SOUND }]), "out of ink");
    let gives_up = Scripted { takes: 1, end: || Err(Error::Cancelled), ..SOUND };
    assert_fault(six_units(&[&gives_up]), "unit 1 never came in");
}

/// [`FAULTY`] panics, and every other unit lasts until it is stopped.
struct Panicking;

fn panic_or_wait(unit: UnitId, stop: &Stop) -> Work<u128> {
    assert!(unit != FAULTY, "out of ink");
    loop {
        stop.check()?;
        std::thread::yield_now();
    }
}

impl Plan for Panicking {
    fn units(&self) -> usize {
        3
    }

    fn cost(&self, _: UnitId) -> f64 {
        1.0
    }
}

impl Workload for Panicking {
    fn batch(&self, units: &[UnitId], _: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, panic_or_wait)
    }
}

#[test]
fn a_worker_that_panics_is_a_fault_and_stops_the_others() {
    let (units, resources) = (Panicking.all_units(), Resources { threads: 3, memory: 0 });
    let runner = Runner::new(
        (&Panicking, &Panicking),
        &units,
        (resources, Gpus::default()),
        Backend::Portable,
    )
    .unwrap();
    assert_fault(runner.run(None, |_| Ok(())), "a worker panicked: out of ink");
    assert_fault(call_each(units.into_iter(), 3, None, panic_or_wait), "out of ink");
}

/// Its preparation lasts until it is stopped.
struct NeverReady;

impl Workload for NeverReady {
    fn prepare(&self, units: &[UnitId], stop: &Stop) -> Work<()> {
        assert_eq!((units.len(), rayon::current_num_threads()), (3, 3));
        panic_or_wait(UnitId(0), stop).map(drop)
    }

    fn batch(&self, _: &[UnitId], _: Backend) -> Box<dyn Batch + '_> {
        panic!("a batch is asked for too soon")
    }
}

#[test]
fn a_run_prepares_its_units_first_on_all_threads_and_can_be_stopped_meanwhile() {
    let (units, machine) =
        (Panicking.all_units(), (Resources { threads: 3, memory: 0 }, Gpus::default()));
    let runner = Runner::new((&Panicking, &NeverReady), &units, machine, Backend::Portable);
    let outcome = runner.unwrap().run(Some(&AtomicBool::new(true)), |_| Ok(()));
    assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
}

#[test]
fn a_cancelled_run_fails_only_if_units_are_missing() {
    let cancelled = |takes| {
        let (engine, flag) = (Scripted { takes, ..SOUND }, AtomicBool::new(true));
        run(&[engine], Queue::new((0..6).map(UnitId)), Some(&flag), |_| Ok(()))
    };
    assert!(matches!(cancelled(5), Err(Error::Cancelled)));
    assert!(cancelled(6).is_ok());
}

#[test]
fn a_deadline_ends_endless_work_without_an_error_unless_it_is_cancelled() {
    let call =
        |unit: UnitId, stop: &Stop| if unit.0 == 0 { Ok(7) } else { panic_or_wait(unit, stop) };
    let until = |cancel: bool| {
        let deadline = Deadline::after(Instant::now(), Some(Duration::from_millis(300)));
        call_until(deadline, (0..2).map(UnitId), 1, Some(&AtomicBool::new(cancel)), call)
    };
    assert!(until(false).unwrap().iter().all(|finished| finished.value == 7));
    assert!(matches!(until(true), Err(Error::Cancelled)));
}
