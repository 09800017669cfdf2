//! The method `families`, for large open boards.
//!
//! It computes the sum of [`halves`](super::halves). A colour's placements grow a row at a time and
//! stop two rows short, at a *stem*. A *family* is up to sixteen row sets, its *partners*, that each
//! add two rows to one stem. They share its lists, and their last two queens are counted without
//! being placed.

mod batch;
mod claims;
mod colour;
#[cfg(feature = "gpu")]
mod gpu;
mod kernel;
mod layout;
mod plan;
mod pool;
mod probe;
mod shape;
#[cfg(test)]
mod tests;
mod tile;

use std::sync::OnceLock;

use fastrand::Rng;

use super::definition::{Definition, Kind};
use super::halves::MAX_SIZE;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Lender, Schedule, Workload};
use crate::run::{Probe, Probes, Resources};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error};
use batch::Tiles;
use layout::Layout;
use plan::class::Class;
use plan::covering::MOST_PARTNERS;
use plan::units::Unit;
use plan::{FamilyPlan, Version};
pub use pool::Pool;
use probe::Stratum;
pub use probe::Tables;
use tile::Scratch;

pub(super) const METHOD: Definition = Definition {
    name: "families",
    summary: "by colour too; sixteen row sets share their lists",
    max_size: MAX_SIZE,
    takes_restricted: false,
    kind: Kind::Fast(&[
        |board| Box::new(Families::new(board, Version::Plain)),
        |board| Box::new(Families::new(board, Version::Sliding)),
        |board| Box::new(Families::new(board, Version::Dealt)),
    ]),
};

/// A thread's memory: whatever the board, for the meetings of a slot, and for each placement of a
/// portion, in all the queues that keep their largest size.
const FIXED_BYTES: u64 = 3_000_000;
const MEETING_BYTES: usize = 400;
const PLACEMENT_BYTES: u64 = 96;

pub(crate) struct Families {
    plan: FamilyPlan,
    /// For each class.
    layouts: Vec<Layout>,
    board: Board,
    /// The empty placement, from which all others grow. A test may repeat it to inflate every entry.
    root: Vec<u32>,
    strata: OnceLock<Vec<Stratum>>,
    scratch: Lender<Scratch>,
}

impl Families {
    fn new(board: &Board, version: Version) -> Self {
        let plan = FamilyPlan::new(board, version);
        Families {
            layouts: Layout::all(&plan),
            plan,
            board: board.clone(),
            root: vec![0],
            strata: OnceLock::new(),
            scratch: Lender::default(),
        }
    }

    fn layout(&self, unit: &Unit) -> &Layout {
        &self.layouts[usize::from(unit.class)]
    }

    /// How many more queens one colour has than the other.
    fn excess(&self, class: &Class) -> f64 {
        (2 * (class.black[0] + class.black[1])).abs_diff(self.plan.frame.size) as f64
    }

    /// The most that a thread's entries, tables, meetings, lists and queues take.
    fn thread_bytes(&self) -> u64 {
        let classes = || self.plan.classes.iter();
        let slots = classes().map(|class| class.open.len()).max().unwrap_or(0);
        // A tile has an entry for each two partners, and buffers grow by an eighth.
        let entries = (MOST_PARTNERS + 2) * MOST_PARTNERS * size_of::<u16>() * 9 / 8;
        // The outermost lines make lists about a hundred times as long as the usual ones.
        let longest = classes().flat_map(|class| &class.models).map(|model| 100 * model.placements);
        let boards = classes().map(|class| class.slides.longest).max().unwrap_or(1);
        let placements = (longest.max().unwrap_or(0) * boards as u64).min(colour::PORTION);
        FIXED_BYTES
            + (boards * slots * (entries + MEETING_BYTES)) as u64
            + PLACEMENT_BYTES * placements
    }

    fn all_strata(&self) -> &[Stratum] {
        self.strata.get_or_init(|| {
            (0..self.plan.classes.len()).map(|class| Stratum::new(self, class)).collect()
        })
    }
}

impl Plan for Families {
    fn units(&self) -> usize {
        self.plan.units.len()
    }

    fn cost(&self, unit: UnitId) -> f64 {
        1e-9 * self.plan.units[unit.0].nanoseconds as f64
    }
}

impl Workload for Families {
    /// From half way by cost, and round. The plan begins with the poorest clans of the most unequal
    /// class, which take several times their cost.
    fn order(&self, units: &[UnitId]) -> Vec<UnitId> {
        let mut ahead = self.total_cost(units) / 2.0;
        let is_middle = |&unit: &UnitId| {
            ahead -= self.cost(unit);
            ahead <= 0.0
        };
        let (last, first) = units.split_at(units.iter().position(is_middle).unwrap_or(0));
        [first, last].concat()
    }

    /// Units share nothing, so each is a batch, and an open one holds next to no memory.
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        let (needed, available) = (self.thread_bytes(), resources.memory);
        let threads = (available / needed).min(resources.threads as u64);
        if threads == 0 {
            return Err(Error::Memory { needed, available });
        }
        let (batches, memory, threads) = (vec![1; units.len()], threads * needed, threads as usize);
        let pioneers = self.plan.pioneers(units);
        Ok(Schedule { batches, open_batches: 16 * threads, threads, memory, pioneers })
    }

    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        let &[unit] = units else { unreachable!("a batch is one unit") };
        Box::new(Tiles::new(self, unit, backend))
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self) -> Option<&dyn crate::run::gpu::GpuWorkload> {
        Some(self)
    }
}

impl Probes for Families {
    fn strata(&self) -> Vec<f64> {
        Stratum::shares(self.all_strata())
    }

    fn probe_bytes(&self) -> u64 {
        self.thread_bytes()
    }

    fn probe(&self, class: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        self.all_strata()[class].probe(self, rng, backend, stop)
    }
}
