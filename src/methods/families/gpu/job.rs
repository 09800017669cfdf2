//! A task, as the device takes it.

use super::kernels::PARTNERS;
use crate::methods::families::Families;
use crate::methods::families::batch::Tiles;
use crate::methods::families::plan::class::Class;
use crate::methods::families::plan::covering::{Clan, Family};
use crate::methods::halves::{Black, Colour, Geometry, HalfSet, White};
use crate::run::gpu::TaskId;
use crate::simd::Backend;

pub struct Job<'a> {
    pub task: TaskId,
    pub geometry: &'a Geometry,
    pub class: &'a Class,
    /// Black's fixed columns.
    pub fixed: HalfSet,
    /// The slots that any of white's partners wants.
    pub slots: usize,
    /// Black's open rows and white's keyed rows.
    pub clans: [Clan; 2],
}

impl<'a> Job<'a> {
    /// It has only the partners that are in a row set with a weight.
    pub fn new(method: &'a Families, task: TaskId) -> Self {
        let (geometry, (_, class, whites)) = (&method.plan.geometry, method.plan.unit(task.unit));
        let tiles = Tiles::new(method, task.unit, Backend::Portable);
        let (clans, fixed) = tiles.lines(task.index);
        let [_, slots] = class.open_wanted(class.highest(whites));
        let mut job = Job { task, geometry, class, fixed, slots, clans: clans.map(Clan::clone) };
        let counts = |job: &Job, partners| job.weights(partners) != [0; 2];
        job.keep(Black, |job, black| {
            job.partners(White).rev().any(|white| counts(job, [black, white]))
        });
        job.keep(White, |job, white| job.partners(Black).any(|black| counts(job, [black, white])));
        job
    }

    /// Leaves a colour the `wanted` partners, in families that fit a table.
    pub fn keep(&mut self, colour: Colour, wanted: impl Fn(&Self, HalfSet) -> bool) {
        let mut kept = Vec::new();
        for Family { stem, mut partners } in std::mem::take(&mut self.clans[colour].families) {
            partners.retain(|&partner| wanted(self, partner));
            kept.extend(
                partners.chunks(PARTNERS).map(|some| Family { stem, partners: some.into() }),
            );
        }
        self.clans[colour].families = kept;
    }

    pub fn partners(&self, colour: Colour) -> impl DoubleEndedIterator<Item = HalfSet> {
        self.clans[colour].partners()
    }

    /// A colour's rows on the fixed columns: those that a partner of the `other` colour leaves.
    pub fn base_rows(&self, colour: Colour, other: HalfSet) -> HalfSet {
        self.geometry.all(colour.across(self.class.keyed)) - other
    }

    pub fn weights(&self, [black, white]: [HalfSet; 2]) -> [u8; 2] {
        self.class.weights([self.base_rows(Black, white), black], self.fixed)
    }

    /// Where a colour's table begins among the job's. It has one for each partner of the `other`
    /// colour and each of its own families, which are given by their places.
    pub fn table(&self, colour: Colour, other: usize, family: usize) -> usize {
        (other * self.clans[colour].families.len() + family) * self.slots * PARTNERS
    }

    /// The entries of all a colour's tables.
    pub fn entries(&self, colour: Colour) -> usize {
        self.table(colour, self.partners(!colour).count(), 0)
    }
}
