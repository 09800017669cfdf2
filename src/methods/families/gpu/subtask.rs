//! A task, or one board of its slide, as the device takes it.

use super::kernels::PARTNERS;
use crate::methods::families::plan::class::{Class, Colouring};
use crate::methods::families::plan::covering::{Clan, Family};
use crate::methods::families::plan::frame::Frame;
use crate::methods::families::task::layout::Layout;
use crate::methods::families::task::{Catalogue, Rows, Task};
use crate::methods::halves::{Black, Colour, HalfSet, White};
use crate::run::gpu::TaskId;

pub struct Subtask<'a> {
    pub task: TaskId,
    /// How many subtasks add up to the task.
    pub boards: usize,
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub layout: &'a Layout,
    /// Black's fixed columns.
    pub fixed: HalfSet,
    /// The slots that any of white's partners wants, and each colour's cells for those, at least one.
    pub slots: usize,
    pub cells: [usize; 2],
    /// Black's loose rows and white's keyed rows.
    pub clans: [Clan; 2],
    /// Each colour's rows on the fixed columns. Black's go with white's partners, in order.
    pub bases: [Vec<HalfSet>; 2],
    /// Each with the place of white's base.
    pub colourings: Vec<(Colouring, usize)>,
}

impl<'a> Subtask<'a> {
    pub fn all(catalogue: &'a Catalogue, id: TaskId) -> Vec<Self> {
        let task = catalogue.tasks(id.unit).get(id.index);
        Subtask::with_rows(id, task, &task.rows())
    }

    /// The boards of a slide share no tables here.
    pub fn with_rows(id: TaskId, task: Task<'a>, rows: &Rows) -> Vec<Self> {
        let boards = task.fixed.len();
        let board = |&fixed| Subtask { boards, ..Subtask::new(id, task, fixed, rows) };
        task.fixed.iter().map(board).collect()
    }

    /// The part of a task that has some of its rows, in families that fit a table.
    pub fn new(id: TaskId, task: Task<'a>, fixed: HalfSet, rows: &Rows) -> Self {
        let Task { frame, class, layout, slots, .. } = task;
        // The shaders add their zeros to some cell, so there must be one.
        let cells = [Black, White].map(|colour| layout.cells.wanted(colour, slots).max(1));
        let clans = [
            only(task.clans[Black], |place| rows.colourings.iter().any(|row| row.0 == place)),
            only(task.clans[White], |place| rows.keyed.iter().any(|row| row.0 == place)),
        ];
        let mut bases = [rows.keyed.iter().map(|&(_, keyed)| keyed).collect(), Vec::new()];
        let mut colourings = Vec::new();
        for (base, group) in rows.by_white_rows().enumerate() {
            bases[White].push(group[0].1.sets[White]);
            colourings.extend(group.iter().map(|&(_, colouring)| (colouring, base)));
        }
        Subtask {
            task: id,
            boards: 1,
            frame,
            class,
            layout,
            fixed,
            slots,
            cells,
            clans,
            bases,
            colourings,
        }
    }

    /// Each of a colour's bases has a table for each of its families. This is where one of those begins.
    pub fn table(&self, colour: Colour, family: usize) -> usize {
        family * self.cells[colour] * PARTNERS
    }

    /// The entries of all tables of one base.
    pub fn base_entries(&self, colour: Colour) -> usize {
        self.table(colour, self.clans[colour].families.len())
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
