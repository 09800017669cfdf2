//! One task of the colour split: a unit's row sets, on one tile of even column sets.
//!
//! A colour's lanes depend on the rows of its own parity, its *half*, and its quarter on odd columns
//! on the other rows. So one half joins with all the other halves of the unit at once. The lighter
//! colour, the one with fewer queens, goes first and fills a table for each row set. The heavier
//! one is then weighed against those tables, in which a column set is filed under black's columns.

mod matches;
mod products;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::ColourSplit;
use super::dense::{Join, JoinScratch, Partner};
use super::lists::Lists;
use super::plan::class::Class;
use super::plan::units::Unit;
use crate::methods::halves::{Black, Colour, Even, Odd, Parity};
use crate::simd::{Aligned, Backend};
use crate::stop::{Stop, Work};
use matches::MatchScratch;

/// A table entry this large may stand for a larger one.
const SATURATED: u16 = u16::MAX;

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    lighter: Aligned<u16>,
    heavier: Aligned<u16>,
    dense: JoinScratch,
    sparse: MatchScratch,
}

pub struct Tile<'a> {
    pub split: &'a ColourSplit,
    pub unit: &'a Unit,
    /// The slots of its even column sets.
    pub slots: Range<usize>,
    pub lists: &'a Lists<'a>,
    pub backend: Backend,
    pub stop: &'a Stop,
}

/// A tile's share of its unit's value, and the time that each colour took.
pub struct TileCount {
    pub value: u128,
    pub times: [Duration; 2],
}

/// Cuts a unit's even column sets into as few tiles as vectors of `bytes` need, equally wide.
pub fn tiles(split: &ColourSplit, unit: &Unit, bytes: usize) -> impl Iterator<Item = Range<usize>> {
    let slots = split.plan.classes[unit.class].slots(Even, unit.rows[Even].clone());
    let tiles = slots.div_ceil(bytes);
    let edge = move |tile: usize| slots * tile / tiles;
    (0..tiles).map(move |tile| edge(tile)..edge(tile + 1))
}

/// A row set, from a colour's half and the other one.
fn row_set(colour: Colour, half: usize, other: usize) -> [usize; 2] {
    if colour == Black { [half, other] } else { [other, half] }
}

impl Tile<'_> {
    pub fn count(&self, scratch: &mut Scratch) -> Work<TileCount> {
        let (began, model) = (Instant::now(), &self.split.models[self.unit.class]);
        let heavier = model.heavier;
        let (halves, others) =
            (&self.unit.rows[heavier.across(Odd)], &self.unit.rows[heavier.across(Even)]);
        let half_len = others.len() * self.table_len();
        let lighter = scratch.lighter.first(halves.len() * half_len);
        for (half, tables) in halves.clone().zip(lighter.chunks_exact_mut(half_len)) {
            self.join(!heavier, half, tables, &mut scratch.dense)?;
        }
        let mut times = [began.elapsed(); 2];
        let value = if model.sparse {
            self.weigh_matches(heavier, lighter, &mut scratch.sparse)?
        } else {
            let tables = scratch.heavier.first(halves.len() * self.table_len());
            self.weigh_tables(heavier, lighter, tables, &mut scratch.dense)?
        };
        times[heavier] = began.elapsed() - times[heavier];
        Ok(TileCount { value, times })
    }

    fn class(&self) -> &Class {
        &self.split.plan.classes[self.unit.class]
    }

    /// How many odd column sets there are. Each has a row in every table.
    fn table_slots(&self) -> usize {
        self.class().slots(Odd, self.unit.rows[Even].clone())
    }

    fn table_len(&self) -> usize {
        self.table_slots() * self.backend.bytes()
    }

    /// The tile's slots that a row set needs.
    fn lanes(&self, [even, odd]: [usize; 2]) -> Range<usize> {
        if self.class().weight(&self.split.plan.symmetry, even, odd) == 0 {
            return 0..0;
        }
        self.slots.start..self.slots.end.min(self.class().rows[Even][even].slots[Even])
    }

    /// The tile's slots that any row set with this half of a colour needs.
    fn lanes_of_half(&self, colour: Colour, half: usize) -> Range<usize> {
        // The ranges are nested, so the longest holds them all.
        let others = self.unit.rows[colour.across(Odd)].clone();
        let lanes = others.map(|other| self.lanes(row_set(colour, half, other)));
        lanes.max_by_key(|lanes| lanes.len()).unwrap_or_default()
    }

    /// The factor of a slot of black's columns, in row sets with these even rows.
    fn column_weight(&self, parity: Parity, slot: usize, even: usize) -> u8 {
        let class = self.class();
        let (columns, rows) = (class.columns[parity][slot], class.rows[Even][even].set);
        self.split.plan.symmetry.column_weight(parity, columns, rows)
    }

    /// Fills `tables` with one colour's counts: one table for each row set with this half of that
    /// colour. Entries without a weight may hold anything.
    fn join(
        &self,
        colour: Colour,
        half: usize,
        tables: &mut [u16],
        scratch: &mut JoinScratch,
    ) -> Work<()> {
        let Tile { lists, stop, .. } = *self;
        let slots = self.lanes_of_half(colour, half);
        if slots.is_empty() {
            return Ok(());
        }
        let others = self.unit.rows[colour.across(Odd)].clone();
        let mut partners = Vec::new();
        for (other, table) in others.zip(tables.chunks_exact_mut(self.table_len())) {
            let rows = row_set(colour, half, other);
            if !self.lanes(rows).is_empty() {
                let slots = self.class().rows[Even][rows[Even]].slots[Odd];
                table[..slots * self.backend.bytes()].fill(0);
                let tree = lists.tree(self.unit.class, colour, other, stop)?;
                partners.push(Partner { tree, slots, table });
            }
        }
        let (lanes, origin) = (lists.lanes(self.unit.class, colour, half, stop)?, self.slots.start);
        self.backend.run(Join { lanes, slots, origin, partners: &mut partners, scratch, stop })
    }
}
