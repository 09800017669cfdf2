//! Units that are computed together: their shared lists, and one task for each tile of each.

use std::ops::Range;

use super::ColourSplit;
use super::lists::{Lists, Recipe, Trunks};
use super::plan::units::Unit;
use super::tile::{Tile, tiles};
use crate::methods::halves::Even;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Task};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Tapering cuts the last tasks into pieces of fewer halves, and then the last of those again. Each
/// pair is the tasks for each thread, and the halves in a piece.
const TAPER: [(usize, usize); 2] = [(3, 4), (2, 2)];

pub struct Tiles<'a> {
    split: &'a ColourSplit,
    lists: Lists<'a>,
    pieces: Vec<Piece>,
    backend: Backend,
}

/// A tile of a unit, on all of its rows or some.
struct Piece {
    task: Task,
    rows: [Range<usize>; 2],
    slots: Range<usize>,
}

impl<'a> Tiles<'a> {
    pub fn new(split: &'a ColourSplit, units: &[UnitId], backend: Backend) -> Self {
        let recipes = Recipe::all(split, units.iter().map(|&unit| &split.plan.units[unit.0]));
        let mut pieces = Vec::new();
        for &unit in units {
            let tiles: Vec<_> = tiles(split, &split.plan.units[unit.0], backend.bytes()).collect();
            let (task, rows) = (
                Task { unit, cost: split.cost(unit) / tiles.len() as f64 },
                &split.plan.units[unit.0].rows,
            );
            pieces.extend(tiles.into_iter().map(|slots| Piece { task, rows: rows.clone(), slots }));
        }
        // The longest go first, so that threads finish together. A unit's tiles stay side by side.
        pieces.sort_by(|a, b| b.task.cost.total_cmp(&a.task.cost));
        Tiles {
            split,
            lists: Lists::new(split, recipes, Trunks::default(), backend),
            pieces,
            backend,
        }
    }

    pub fn tapered(mut self, threads: usize) -> Self {
        TAPER.into_iter().for_each(|(tasks, halves)| self.cut_last(tasks * threads, halves));
        self
    }

    /// The cut is across the heavier colour's halves, so its joins keep all their partners.
    fn cut_last(&mut self, pieces: usize, halves: usize) {
        let whole = self.pieces.len().saturating_sub(pieces);
        for Piece { task, rows, slots } in self.pieces.split_off(whole) {
            let side =
                self.split.models[self.split.plan.units[task.unit.0].class].heavier.across(Even);
            let task = Task { cost: task.cost / rows[side].len().div_ceil(halves) as f64, ..task };
            for first in rows[side].clone().step_by(halves) {
                let mut rows = rows.clone();
                rows[side] = first..rows[side].end.min(first + halves);
                self.pieces.push(Piece { task, rows, slots: slots.clone() });
            }
        }
    }
}

/// The lists are its shared tasks. A tile that needs one before it is ready makes it, or waits for it.
impl Batch for Tiles<'_> {
    fn tasks(&self) -> Vec<Task> {
        let lists = (0..self.lists.len()).map(|_| Task { cost: 0.0, ..self.pieces[0].task });
        lists.chain(self.pieces.iter().map(|piece| piece.task)).collect()
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        let Tiles { split, ref lists, backend, .. } = *self;
        let Some(piece) = task.checked_sub(lists.len()) else {
            return lists.get(task, stop).map(|_| 0);
        };
        let Piece { task, rows, slots } = &self.pieces[piece];
        let unit = &Unit { rows: rows.clone(), ..split.plan.units[task.unit.0] };
        let tile = Tile { split, unit, slots: slots.clone(), lists, backend, stop };
        split.scratch.lend(|scratch| Ok(tile.count(scratch)?.value))
    }
}
