//! A task, or one board of its slide, as the device takes it.

use super::kernels::PARTNERS;
use crate::methods::families::Families;
use crate::methods::families::batch::Tiles;
use crate::methods::families::layout::Layout;
use crate::methods::families::plan::class::{Class, Deal};
use crate::methods::families::plan::covering::{Clan, Family};
use crate::methods::families::plan::frame::Frame;
use crate::methods::families::tile::{Rows, Tile};
use crate::methods::halves::{Black, Colour, HalfSet, White};
use crate::run::gpu::TaskId;
use crate::simd::Backend;
use crate::stop::Stop;

pub struct Job<'a> {
    pub task: TaskId,
    /// How many jobs add up to the task.
    pub boards: usize,
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub layout: &'a Layout,
    /// Black's fixed columns.
    pub fixed: HalfSet,
    /// The slots that any of white's partners wants, and each colour's cells for those.
    pub slots: usize,
    pub cells: [usize; 2],
    /// Black's open rows and white's keyed rows.
    pub clans: [Clan; 2],
    /// Each colour's rows on the fixed columns. Black's go with white's partners, in order.
    pub bases: [Vec<HalfSet>; 2],
    /// Each with the place of white's base.
    pub deals: Vec<(Deal, usize)>,
}

impl<'a> Job<'a> {
    /// The boards of a slide share no tables here.
    pub fn all(method: &'a Families, task: TaskId) -> Vec<Self> {
        let (tiles, stop) = (Tiles::new(method, task.unit, Backend::Portable), Stop::default());
        let tile = tiles.tile(task.index, &stop);
        let (boards, rows) = (tile.fixed.len(), tile.rows());
        let job = |&fixed| Job { boards, ..Job::new(method, task, &tile, fixed, &rows) };
        tile.fixed.iter().map(job).collect()
    }

    /// The part of a task's `tile` that has some of its rows, in families that fit a table.
    pub fn new(
        method: &'a Families,
        task: TaskId,
        tile: &Tile,
        fixed: HalfSet,
        rows: &Rows,
    ) -> Self {
        let (frame, (unit, class, _)) = (&method.plan.frame, method.plan.unit(task.unit));
        let (layout, slots) = (method.layout(unit), tile.slots);
        let cells = [Black, White].map(|colour| layout.cells.wanted(colour, slots));
        let clans = [
            only(tile.clans[Black], |place| rows.deals.iter().any(|row| row.0 == place)),
            only(tile.clans[White], |place| rows.keyed.iter().any(|row| row.0 == place)),
        ];
        let mut bases = [rows.keyed.iter().map(|&(_, keyed)| keyed).collect(), Vec::new()];
        let mut deals = Vec::new();
        for (base, group) in rows.by_white_rows().enumerate() {
            bases[White].push(group[0].1.sets[White]);
            deals.extend(group.iter().map(|&(_, deal)| (deal, base)));
        }
        Job { task, boards: 1, frame, class, layout, fixed, slots, cells, clans, bases, deals }
    }

    /// Where a colour's table begins among the job's. It has one for each of its bases and each of its
    /// families, which are given by their places.
    pub fn table(&self, colour: Colour, base: usize, family: usize) -> usize {
        (base * self.clans[colour].families.len() + family) * self.cells[colour] * PARTNERS
    }

    /// The entries of all a colour's tables.
    pub fn entries(&self, colour: Colour) -> usize {
        self.table(colour, self.bases[colour].len(), 0)
    }
}

/// A clan with the partners whose places are `wanted`.
fn only(clan: &Clan, wanted: impl Fn(usize) -> bool) -> Clan {
    let (mut families, mut places) = (Vec::new(), 0..);
    for Family { stem, mut partners } in clan.families.clone() {
        partners.retain(|_| places.next().is_some_and(&wanted));
        families
            .extend(partners.chunks(PARTNERS).map(|some| Family { stem, partners: some.into() }));
    }
    Clan { trunk: clan.trunk, families }
}
