mod faults;
mod journals;
mod plan;
mod tables;

use std::sync::OnceLock;

use fastrand::Rng;

use super::cpu::OnCpu;
use super::plan::units::Unit;
use super::task::{Rows, Task};
use super::*;
use crate::methods::Checks;
use crate::methods::halves::reference::{self, Split};
use crate::methods::halves::{HalfSet, Pair, Terms};
use crate::plan::{Plan, UnitId};
use crate::run::Resources;
use crate::run::cpu::Workload;
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Error, Simd, published};

fn open(size: usize) -> Families {
    by_plan(size, Version::Refined)
}

/// The same for all tests, since a large board's plan and coverings take seconds to make.
fn shared(size: usize) -> &'static Families {
    static METHODS: [OnceLock<Families>; 31] = [const { OnceLock::new() }; _];
    METHODS[size].get_or_init(|| open(size))
}

fn by_plan(size: usize, version: Version) -> Families {
    Families::new(&Board::new(size).unwrap(), version)
}

/// The newest plan, as a test has changed it.
fn edited(size: usize, edit: impl FnOnce(&mut FamilyPlan)) -> Families {
    let board = Board::new(size).unwrap();
    let mut plan = FamilyPlan::new(&board, Version::Refined);
    edit(&mut plan);
    Families::with_plan(&board, plan)
}

fn fastest() -> Backend {
    Backend::choose(None).unwrap()
}

/// Each unit's value.
fn values(method: &Families, backend: Backend) -> Vec<u128> {
    let value = |unit| {
        let batch = method.batch(&[unit], backend);
        (0..batch.tasks().len()).map(|task| batch.run(task, &Stop::default()).unwrap()).sum()
    };
    method.plan.all_units().into_iter().map(value).collect()
}

/// The same method, except that placements grow from so many `copies` of the empty one. That multiplies
/// every entry.
struct Inflated<'a> {
    method: &'a Families,
    copies: usize,
}

impl Inflated<'_> {
    /// Each board's value for some of a task's rows.
    fn values(&self, task: Task, rows: &Rows, backend: Backend) -> Vec<u128> {
        let task = OnCpu { task, roots: &vec![0; self.copies], backend, stop: &Stop::default() };
        self.method.scratch.lend(|scratch| task.count(rows, scratch)).unwrap().values
    }
}

impl Split for Inflated<'_> {
    fn board(&self) -> &Board {
        self.method.board()
    }

    fn terms(&self, unit: UnitId) -> Terms {
        self.method.terms(unit)
    }

    fn units_with(&self, pair: Pair) -> Vec<UnitId> {
        self.method.units_with(pair)
    }

    fn together(&self, pair: Pair) -> Vec<Pair> {
        self.method.together(pair)
    }

    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, _: &Stop) -> Work<u128> {
        let tasks = self.method.catalogue.tasks(unit);
        let value = |(index, board, rows): (_, usize, _)| {
            self.values(tasks.get(index), &rows, backend)[board]
        };
        Ok(self.method.tasks_with(unit, pair).into_iter().map(value).sum())
    }
}
