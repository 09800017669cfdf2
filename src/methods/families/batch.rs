//! A unit's tasks: one tile for each of its column sets and each of black's families.

use super::Families;
use super::plan::class::Class;
use super::plan::covering::Family;
use super::plan::units::Unit;
use super::tile::Tile;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Task};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

pub struct Tiles<'a> {
    method: &'a Families,
    id: UnitId,
    pub unit: &'a Unit,
    pub class: &'a Class,
    /// Black's families, with the unit's open rows alone.
    pub blacks: Vec<Family>,
    slots: usize,
    backend: Backend,
}

impl<'a> Tiles<'a> {
    pub fn new(method: &'a Families, id: UnitId, backend: Backend) -> Self {
        let unit = &method.plan.units[id.0];
        let class = &method.plan.classes[usize::from(unit.class)];
        let whites = &class.families[usize::from(unit.family)].partners;
        let [_, slots] =
            class.open_wanted(method.plan.geometry.all(class.keyed) - whites[whites.len() - 1]);

        let mut in_unit = vec![false; 1 << method.plan.geometry.width(!class.keyed)];
        unit.open_rows
            .clone()
            .for_each(|index| in_unit[class.open[usize::from(index)].index()] = true);
        let cut = |Family { stem, partners }: &Family| {
            let partners: Vec<_> =
                partners.iter().copied().filter(|set| in_unit[set.index()]).collect();
            (!partners.is_empty()).then_some(Family { stem: *stem, partners })
        };
        let blacks =
            method.black_families(unit.class.into(), slots).iter().filter_map(cut).collect();
        Tiles { method, id, unit, class, blacks, slots, backend }
    }

    pub fn len(&self) -> usize {
        self.unit.fixed.len() * self.blacks.len()
    }

    pub fn tile<'b>(&'b self, index: usize, stop: &'b Stop) -> Tile<'b> {
        let Tiles { method, unit, class, slots, backend, .. } = *self;
        let fixed = class.fixed[usize::from(unit.fixed.start) + index / self.blacks.len()];
        let families =
            [&self.blacks[index % self.blacks.len()], &class.families[usize::from(unit.family)]];
        Tile {
            geometry: &method.plan.geometry,
            class,
            families,
            fixed,
            slots,
            root: &[0],
            backend,
            stop,
        }
    }
}

impl Batch for Tiles<'_> {
    fn tasks(&self) -> Vec<Task> {
        vec![
            Task { unit: self.id, cost: self.method.cost(self.id) / self.len() as f64 };
            self.len()
        ]
    }

    fn run(&self, task: usize, stop: &Stop) -> Work<u128> {
        self.method.scratch.lend(|scratch| Ok(self.tile(task, stop).count(scratch)?.value))
    }
}
