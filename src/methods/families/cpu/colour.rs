//! One colour's counts on a task's lines, by the kernel.

use std::collections::HashMap;
use std::sync::Arc;

use super::kernel::{
    self, Columns, Ends, FillTables, Grow, Growth, Handful, KernelScratch, Route, Row, Table,
};
use super::shape::Shape;
use crate::methods::families::plan::class::{Class, Colouring};
use crate::methods::families::plan::covering::{Clan, Family};
use crate::methods::families::plan::factors::times;
use crate::methods::families::plan::frame::Frame;
use crate::methods::halves::{Colour, HalfSet, Parity};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// The base goes on in portions whose lists have about this many placements, which bounds the memory.
pub const PORTION: u64 = 6_000_000;

/// Enough columns are far for a stage to have about this many placements.
const STAGE: u64 = 20_000;

#[derive(Default)]
pub struct ColourScratch {
    kernel: KernelScratch,
    /// The placements on the fixed columns.
    base: [Vec<u32>; 2],
    /// For each family of a clan.
    pub tables: Vec<Table>,
    /// By colour and number of boards.
    shapes: HashMap<(Colour, usize), Arc<Shape>>,
    /// What the `shapes` were made for: a class, by black's queens, and a number of wanted slots.
    shaped_for: ([usize; 2], usize),
}

/// A colour's clan on one set of fixed columns. Its own half sets are given, not black's.
pub struct OneColour<'a> {
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub colour: Colour,
    pub fixed: HalfSet,
    /// Those of a slide on which it has these fixed columns. The columns are numbered as on the first.
    pub boards: usize,
    pub clan: &'a Clan,
    pub roots: &'a [u32],
    pub backend: Backend,
    pub stop: &'a Stop,
}

/// A clan as the kernel takes it.
pub struct Prepared {
    trunk: Vec<Row>,
    tips: Vec<Row>,
    ends: Vec<Ends>,
    base: Route,
    pub shape: Arc<Shape>,
}

impl OneColour<'_> {
    /// Gets ready for tables of the first `wanted` slots. The clan must have ends.
    pub fn prepare(&self, wanted: usize, scratch: &mut ColourScratch) -> Prepared {
        let (loose, Clan { trunk, families }) = (!self.class.keyed, self.clan);
        let ColourScratch { shapes, shaped_for, .. } = scratch;
        if std::mem::replace(shaped_for, (self.class.black, wanted)) != *shaped_for {
            shapes.clear();
        }
        let new = || Shape::new(&self.loose_columns()[..wanted], self.boards).into();
        let shape = shapes.entry((self.colour, self.boards)).or_insert_with(new);

        let ends = |Family { stem, partners }: &Family| {
            let lines = &self.frame.geometry.lines[self.colour.across(loose)];
            let last_two = |&set: &HalfSet| {
                let mut last = (set - *stem).bits();
                [last.next(), last.next()].map(|bit| lines[bit.expect("a partner adds two rows")])
            };
            let lines = Vec::from_iter(partners.iter().map(last_two));
            Ends::new(&lines, loose, self.width(), self.backend)
        };
        let tips = families.iter().flat_map(|family| self.rows(loose, family.stem - *trunk));
        Prepared {
            trunk: self.rows(loose, *trunk),
            tips: tips.collect(),
            ends: families.iter().map(ends).collect(),
            base: self.base_route(),
            shape: Arc::clone(shape),
        }
    }

    /// Makes each family's table for `base_rows`, in `scratch`.
    pub fn fill_tables(
        &self,
        Prepared { trunk, tips, ends, base, shape }: &Prepared,
        base_rows: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<()> {
        self.list_base(base, base_rows, scratch)?;
        let ColourScratch { kernel: scratch, base, tables, .. } = scratch;
        tables.resize_with(tables.len().max(ends.len()), Table::default);
        for table in &mut tables[..ends.len()] {
            shape.by_slot.iter().for_each(|sets| table.clear(sets));
        }
        self.growths(base, [base_rows, self.clan.trunk], [trunk, tips], &shape.route)
            .try_for_each(|growth| self.backend.run(FillTables { growth, ends, tables, scratch }))
    }

    /// One row set's entries in 64 bits, by slot, by placing every queen. That takes a few times as
    /// long as a table, but needs no last two rows and cannot saturate.
    pub fn wide_entries(
        &self,
        base_rows: HalfSet,
        loose_rows: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<Vec<u64>> {
        self.list_base(&self.base_route(), base_rows, scratch)?;
        let ColourScratch { kernel: scratch, base, .. } = scratch;
        let (rows, sets) = (self.rows(!self.class.keyed, loose_rows), self.loose_columns());
        let rows = rows.split_at(rows.len().saturating_sub(1)).into();
        let (route, mut by_set) = (Route::to(sets.iter().copied()), vec![0; 1 << self.width()]);
        for growth in self.growths(base, [base_rows, loose_rows], rows, &route) {
            let visit = &mut |_, Handful { lists, ranges, .. }: Handful| {
                for (list, [start, end]) in lists.iter().zip(ranges) {
                    by_set[usize::from(list.taken)] += u64::from(end - start);
                }
            };
            self.backend.run(Grow { growth, visit, scratch })?;
        }
        Ok(sets.into_iter().map(|set| by_set[usize::from(set)]).collect())
    }

    fn base_route(&self) -> Route {
        Route::to(std::iter::once(kernel::columns(
            &self.frame.geometry,
            self.class.keyed,
            self.fixed,
        )))
    }

    fn list_base(
        &self,
        route: &Route,
        base_rows: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<()> {
        let ColourScratch { kernel: scratch, base, .. } = scratch;
        let visit = &mut |_, Handful { words, ranges, .. }: Handful| {
            let [start, end] = ranges[0].map(|at| at as usize);
            base.iter_mut().zip(words).for_each(|(base, words)| words[start..end].clone_into(base));
        };
        let rows = self.rows(self.class.keyed, base_rows);
        let (trunk, tips) = rows.split_at(rows.len().saturating_sub(1));
        let growth = Growth { roots: [self.roots; 2], trunk, tips, route, far: 0, stop: self.stop };
        self.backend.run(Grow { growth, visit, scratch })
    }

    /// The ways in which the portions of `base` go on to the loose columns.
    fn growths<'b>(
        &'b self,
        base: &'b [Vec<u32>; 2],
        [base_rows, loose_rows]: [HalfSet; 2],
        [trunk, tips]: [&'b [Row]; 2],
        route: &'b Route,
    ) -> impl Iterator<Item = Growth<'b>> {
        let (model, keyed) = (&self.class.models[self.colour], self.class.keyed);
        let lines = [
            (keyed, self.fixed),
            (self.colour.across(keyed), base_rows),
            (self.colour.across(!keyed), loose_rows),
        ];
        let placements = lines.iter().fold(model.placements, |count, &(parity, set)| {
            times(count, model.factor(parity, set))
        });
        // Each further board adds about half as many.
        let placements = placements * (self.boards as u64 + 1) / 2;
        let portions = 1 + placements / PORTION;
        let far = (placements / portions / STAGE).checked_ilog2().map_or(0, |log| log + 1);
        let len = base[0].len().div_ceil(portions as usize).max(1);
        let roots = base[0].chunks(len).zip(base[1].chunks(len));
        roots.map(move |roots| Growth {
            roots: roots.into(),
            trunk,
            tips,
            route,
            far,
            stop: self.stop,
        })
    }

    /// Nearest the centre first: those queens attack the most, which keeps the lists short.
    fn rows(&self, columns: Parity, set: HalfSet) -> Vec<Row> {
        let lines = &self.frame.geometry.lines[self.colour.across(columns)];
        set.centre_first().map(|bit| Row::new(lines[bit], columns)).collect()
    }

    /// The loose columns of all its boards.
    fn width(&self) -> usize {
        self.frame.geometry.width(!self.class.keyed) + self.boards - 1
    }

    /// By slot.
    fn loose_columns(&self) -> Vec<Columns> {
        let (geometry, loose) = (&self.frame.geometry, !self.class.keyed);
        let columns =
            |colouring: &Colouring| kernel::columns(geometry, loose, colouring.sets[self.colour]);
        self.class.loose.iter().map(columns).collect()
    }
}
