//! The method `families`, for large open boards.
//!
//! It computes the sum of [`halves`](super::halves). A colour's placements grow a row at a time and
//! stop two rows short, at a *stem*. A *family* is up to sixteen row sets, its *partners*, that each
//! add two rows to one stem. They share its lists, and their last two queens are counted without
//! being placed. Up to four families whose stems differ in one row make a *clan*, and share the lists of
//! the other rows, its *trunk*. `docs/families.md` has the whole account.
//!
//! Imports run one way: [`plan`], then [`task`], then [`cpu`] and `gpu`, and then the rest.

mod checks;
mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod plan;
mod pool;
mod probes;
mod task;
#[cfg(test)]
mod tests;
mod workload;

use std::sync::{Arc, OnceLock};

use super::definition::{Definition, Kind, Parts};
use super::halves::MAX_SIZE;
use crate::Board;
use crate::run::cpu::Lender;
use cpu::Scratch;
use plan::{FamilyPlan, Version};
pub use pool::Pool;
use probes::Stratum;
pub use probes::Tables;
use task::Catalogue;

pub(super) const METHOD: Definition = Definition {
    name: "families",
    summary: "by colour too; sixteen row sets share their lists",
    max_size: MAX_SIZE,
    takes_restricted: false,
    kind: Kind::Fast(&[
        |board| Families::new(board, Version::Plain).parts(),
        |board| Families::new(board, Version::Sliding).parts(),
        |board| Families::new(board, Version::Refined).parts(),
    ]),
};

/// What the workload, the probes and the checks share.
struct Families {
    board: Board,
    plan: Arc<FamilyPlan>,
    catalogue: Catalogue,
    strata: OnceLock<Vec<Stratum>>,
    scratch: Lender<Scratch>,
}

impl Families {
    fn new(board: &Board, version: Version) -> Self {
        Self::with_plan(board, FamilyPlan::new(board, version))
    }

    fn with_plan(board: &Board, plan: FamilyPlan) -> Self {
        let (board, plan, (strata, scratch)) = (board.clone(), Arc::new(plan), Default::default());
        Families { board, catalogue: Catalogue::new(Arc::clone(&plan)), plan, strata, scratch }
    }

    fn parts(self) -> Parts {
        Parts::new(self.plan.clone(), Arc::new(self))
    }
}
