//! A unit's tasks: one tile for each of its column sets, or each slide of them, and each of black's clans.

use super::Families;
use super::plan::class::Class;
use super::plan::covering::Clan;
use super::plan::units::Unit;
use super::tile::Tile;
use crate::methods::halves::HalfSet;
use crate::plan::{Plan, UnitId};
use crate::run::cpu::{Batch, Task};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

pub struct Tiles<'a> {
    method: &'a Families,
    id: UnitId,
    unit: &'a Unit,
    class: &'a Class,
    slides: Vec<&'a [HalfSet]>,
    blacks: Vec<&'a Clan>,
    slots: usize,
    backend: Backend,
}

impl<'a> Tiles<'a> {
    pub fn new(method: &'a Families, id: UnitId, backend: Backend) -> Self {
        let (unit, class, whites) = method.plan.unit(id);
        let [_, slots] = class.open_wanted(class.highest(whites));
        let slides = class.slides.among(class.fixed_of(unit)).collect();
        Tiles {
            method,
            id,
            unit,
            class,
            slides,
            blacks: method.plan.black_clans(unit),
            slots,
            backend,
        }
    }

    pub fn len(&self) -> usize {
        self.slides.len() * self.blacks.len()
    }

    pub fn tile<'b>(&'b self, index: usize, stop: &'b Stop) -> Tile<'b> {
        let Tiles { method, unit, class, slots, backend, .. } = *self;
        Tile {
            frame: &method.plan.frame,
            class,
            layout: method.layout(unit),
            clans: [self.blacks[index % self.blacks.len()], &class.clans[usize::from(unit.clan)]],
            fixed: self.slides[index / self.blacks.len()],
            slots,
            root: &method.root,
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
        let tile = self.tile(task, stop);
        self.method.scratch.lend(|scratch| Ok(tile.count(&tile.rows(), scratch)?.value()))
    }
}
