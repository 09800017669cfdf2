//! The method `families`, for large open boards.
//!
//! It computes the sum of [`halves`](super::halves). A colour's placements grow a row at a time and
//! stop two rows short, at a *stem*. A *family* is up to sixteen row sets, its *partners*, that each
//! add two rows to one stem. They share its lists, and their last two queens are counted without
//! being placed.

mod batch;
mod check;
mod colour;
mod kernel;
mod plan;
mod probe;
mod regroup;
#[cfg(test)]
mod tests;
mod tile;

use std::sync::OnceLock;

use fastrand::Rng;

use super::definition::{Definition, Kind, Solver};
use super::halves::{Black, MAX_SIZE};
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Lender, Schedule, Workload};
use crate::run::{Probe, Probes, Resources};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error};
use batch::Tiles;
use kernel::PARTNERS;
use plan::FamilyPlan;
use plan::covering::Family;
use probe::Stratum;
use tile::Scratch;

pub(super) const METHOD: Definition = Definition {
    name: "families",
    summary: "by colour too; sixteen row sets share their lists",
    max_size: MAX_SIZE,
    takes_restricted: false,
    kind: Kind::Fast(&[|board| Box::new(Families::new(board))]),
};

/// On an even board a unit wants only the first open rows. Black has a covering for this many
/// numbers of them, so that its families stay full.
const BANDS: usize = 12;

pub(crate) struct Families {
    plan: FamilyPlan,
    allowed: Vec<u32>,
    /// By class and band, each made when it is first needed.
    black_families: Vec<[OnceLock<Vec<Family>>; BANDS]>,
    strata: OnceLock<Vec<Stratum>>,
    scratch: Lender<Scratch>,
}

impl Families {
    pub fn new(board: &Board) -> Self {
        let plan = FamilyPlan::new(board);
        let black_families = plan.classes.iter().map(|_| Default::default()).collect();
        let (allowed, strata, scratch) = (board.allowed(), OnceLock::new(), Lender::default());
        Families { plan, allowed, black_families, strata, scratch }
    }

    /// Families that cover at least the first `wanted` open rows of a class.
    fn black_families(&self, class: usize, wanted: usize) -> &[Family] {
        let (bands, class) = (&self.black_families[class], &self.plan.classes[class]);
        let band = (wanted * BANDS).div_ceil(class.open.len());
        bands[band - 1].get_or_init(|| {
            let (open, sets) = (!class.keyed, &class.open[..band * class.open.len() / BANDS]);
            regroup::families(self.plan.geometry.width(open), sets, |set| {
                class.models[Black].factor(open, set)
            })
        })
    }

    /// The most that a thread's tables, meetings and queues take.
    fn thread_bytes(&self) -> u64 {
        let classes = || self.plan.classes.iter();
        let slots = classes().map(|class| class.open.len()).max().unwrap_or(0);
        let tables = (PARTNERS + 2) * PARTNERS * size_of::<u16>() * 9 / 8 + 2 * 200;
        // The outermost lines make lists about a hundred times as long as the usual ones.
        let placements =
            classes().flat_map(|class| &class.models).map(|model| 100 * model.placements);
        500_000 + (slots * tables) as u64 + 16 * placements.max().unwrap_or(0).min(colour::PIECE)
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
    /// Units share nothing, so each is a batch, and an open one holds next to no memory.
    fn schedule(&self, units: &[UnitId], resources: Resources) -> Result<Schedule, Error> {
        let (needed, available) = (self.thread_bytes(), resources.memory);
        let threads = (available / needed).min(resources.threads as u64);
        if threads == 0 {
            return Err(Error::Memory { needed, available });
        }
        let (batches, memory, threads) = (vec![1; units.len()], threads * needed, threads as usize);
        Ok(Schedule { batches, open_batches: 16 * threads, threads, memory })
    }

    fn open(&self, units: &[UnitId], backend: Backend) -> Box<dyn Batch + '_> {
        let &[unit] = units else { unreachable!("a batch is one unit") };
        Box::new(Tiles::new(self, unit, backend))
    }
}

impl Probes for Families {
    fn strata(&self) -> Vec<f64> {
        Stratum::shares(self.all_strata())
    }

    fn probe(&self, class: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        self.all_strata()[class].probe(self, rng, backend, stop)
    }
}

impl Solver for Families {
    fn spot_check(&self, unit: UnitId, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<bool> {
        let tiles = Tiles::new(self, unit, backend);
        let tile = tiles.tile(rng.usize(..tiles.len()), stop);
        self.scratch.lend(|scratch| check::spot_check(&tile, &self.allowed, rng, scratch))
    }
}
