//! Units that are computed together: their shared lists, and one task for each tile of each.

use std::ops::Range;

use super::ColourSplit;
use super::lists::{Lists, Recipe, Trunks};
use super::tile::{Tile, tiles};
use crate::plan::{Batch, Plan, Stop, Task, Work};
use crate::simd::Backend;

pub struct Tiles<'a> {
    plan: &'a ColourSplit,
    lists: Lists<'a>,
    tiles: Vec<(Task, Range<usize>)>,
    backend: Backend,
}

impl<'a> Tiles<'a> {
    pub fn new(plan: &'a ColourSplit, units: &[usize], backend: Backend) -> Self {
        let recipes = Recipe::all(plan, units.iter().map(|&unit| &plan.units[unit]));
        let mut all = Vec::new();
        for &unit in units {
            let tiles: Vec<_> = tiles(plan, &plan.units[unit], backend.bytes()).collect();
            let task = Task { unit, cost: plan.cost(unit) / tiles.len() as f64 };
            all.extend(tiles.into_iter().map(|slots| (task, slots)));
        }
        // The longest go first, so that threads finish together. A unit's tiles stay side by side.
        all.sort_by(|(a, _), (b, _)| b.cost.total_cmp(&a.cost));
        Tiles {
            plan,
            lists: Lists::new(plan, recipes, Trunks::default(), backend),
            tiles: all,
            backend,
        }
    }
}

impl Batch for Tiles<'_> {
    fn lists(&self) -> usize {
        self.lists.len()
    }

    fn make_list(&self, list: usize, stop: &Stop) -> Work<()> {
        self.lists.get(list, stop).map(drop)
    }

    fn tasks(&self) -> Vec<Task> {
        self.tiles.iter().map(|&(task, _)| task).collect()
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        let Tiles { plan, backend, .. } = *self;
        let (task, slots) = self.tiles[task].clone();
        let tile =
            Tile { plan, unit: &plan.units[task.unit], slots, lists: &self.lists, backend, stop };
        plan.with_scratch(|scratch| Ok(tile.count(scratch)?.value))
    }
}
