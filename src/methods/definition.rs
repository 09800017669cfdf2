//! What the rest of the program knows of a method.

use std::sync::Arc;

use fastrand::Rng;

use super::textbook::Textbook;
use crate::Board;
use crate::plan::{Plan, UnitId};
use crate::run::Probes;
use crate::run::cpu::Workload;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub name: &'static str,
    pub summary: &'static str,
    pub max_size: usize,
    /// Whether it takes fixed queens and blocked squares.
    pub takes_restricted: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Auto,
    Textbook(Textbook),
    /// Its plans, from version 1 on. A new count takes the newest that suits its board.
    Fast(&'static [Planner]),
}

pub(super) type Planner = fn(&Board) -> Parts;

/// A fast method on one board, in four parts. Each has its own users, who need know no other.
pub(crate) struct Parts {
    /// For journals and runs. It alone is frozen.
    pub plan: Arc<dyn Plan>,
    /// For engines.
    pub workload: Arc<dyn Workload>,
    /// For estimates.
    pub probes: Arc<dyn Probes>,
    /// For audits.
    pub checks: Arc<dyn Checks>,
}

impl Parts {
    pub(super) fn new(
        plan: Arc<dyn Plan>,
        method: Arc<impl Workload + Probes + Checks + 'static>,
    ) -> Self {
        Parts { plan, workload: method.clone(), probes: method.clone(), checks: method }
    }

    /// For a method in which one type plays all four parts.
    pub(super) fn of(method: impl Plan + Workload + Probes + Checks + 'static) -> Self {
        let method = Arc::new(method);
        Parts::new(method.clone(), method)
    }

    /// What a run needs.
    pub fn work(&self) -> (&dyn Plan, &dyn Workload) {
        (&*self.plan, &*self.workload)
    }
}

/// How an audit defines a method's units, and compares them with a plain reference.
pub(crate) trait Checks: Send + Sync {
    /// What a unit counts, as lines of text that `docs/journals.md` defines.
    fn definition(&self, unit: UnitId) -> String;

    /// Whether the kernel and an independent, plain search agree on a random piece of `unit`. It is
    /// `None` if no piece was found that could have shown a fault.
    fn spot_check(
        &self,
        unit: UnitId,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Option<bool>>;

    /// A random pair of black's rows and columns, if the units do not count it exactly once with its
    /// images. Only units that have a [`class`](Plan::class) are made of pairs.
    fn miscounted_pair(&self, _rng: &mut Rng, _stop: &Stop) -> Work<Option<[u32; 2]>> {
        Ok(None)
    }
}

impl Definition {
    /// Empty unless the method is a fast one.
    pub fn plans(self) -> &'static [Planner] {
        match self.kind {
            Kind::Auto | Kind::Textbook(_) => &[],
            Kind::Fast(plans) => plans,
        }
    }

    pub fn plan(self, version: u32) -> Option<Planner> {
        self.plans().get((version as usize).checked_sub(1)?).copied()
    }

    pub fn textbook(self) -> Option<Textbook> {
        match self.kind {
            Kind::Textbook(textbook) => Some(textbook),
            Kind::Auto | Kind::Fast(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::{bitmask, colour_split};

    #[test]
    fn each_version_selects_its_own_plan() {
        const PLANS: &[Planner] = &[
            |board| Parts::of(bitmask::Bitmask::new(board)),
            |board| Parts::of(colour_split::ColourSplit::new(board)),
        ];
        let (method, board) =
            (Definition { kind: Kind::Fast(PLANS), ..bitmask::METHOD }, Board::new(12));
        let units = |version| Some(method.plan(version)?(board.as_ref().unwrap()).plan.units());
        assert_eq!([0, 1, 2, 3].map(units), [None, Some(55), Some(3), None]);
    }
}
