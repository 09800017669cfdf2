//! A faulty engine must give an error, and never a count.

use std::time::Duration;

use super::cpu::{Batch, Workload, whole_units};
use super::engine::{Desk, Engine, Finished, Report, run};
use super::queue::Queue;
use super::{Resources, Runner, call_each};
use crate::Error;
use crate::plan::{Plan, UnitId};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

const FAULTY: UnitId = UnitId(2);

/// Takes some units, reports [`FAULTY`] this many times and the others once, and then ends so.
struct Scripted {
    takes: usize,
    reports: usize,
    end: fn() -> Result<(), Error>,
}

impl Engine<()> for Scripted {
    fn work(&self, desk: &Desk<()>) -> Result<(), Error> {
        for unit in desk.queue.take(self.takes) {
            for _ in 0..if unit == FAULTY { self.reports } else { 1 } {
                desk.report(Report::Finished(Finished { unit, value: (), time: Duration::ZERO }));
            }
        }
        (self.end)()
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
    fn open(&self, units: &[UnitId], _: Backend) -> Box<dyn Batch + '_> {
        whole_units(self, units, panic_or_wait)
    }
}

#[test]
fn a_worker_that_panics_is_a_fault_and_stops_the_others() {
    let (units, resources) = (Panicking.all_units(), Resources { threads: 3, memory: 0 });
    let runner = Runner::new(&Panicking, &units, resources, Backend::Portable).unwrap();
    assert_fault(runner.run(None, |_| Ok(())), "a worker panicked: out of ink");
    assert_fault(call_each(units.into_iter(), 3, None, panic_or_wait), "out of ink");
}
