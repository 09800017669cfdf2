//! One task of the colour split: a unit's row sets, on one tile of even column sets.
//!
//! Black's lanes depend on the even rows and its trees on the odd rows, and white's the other way
//! round. So each even half joins black with all the odd halves at once, and then each odd half
//! joins white with all the even halves. A row set's value is the weighted dot product of its two
//! tables, in both of which a column set is filed under black's columns.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::ColourSplit;
use super::block::word_of_lane;
use super::geometry::{BLACK, EVEN, ODD, WHITE};
use super::join::{Join, JoinScratch, Partner};
use super::lists::Lists;
use super::product::{Product, TakeProducts};
use super::units::Unit;
use crate::plan::{Stop, Work};
use crate::simd::{Aligned, Backend};

/// A thread's working memory. Between tasks both sets of tables are all zero.
#[derive(Default)]
pub struct Scratch {
    black: Aligned<u16>,
    white: Aligned<u16>,
    join: JoinScratch,
}

pub struct Tile<'a> {
    pub plan: &'a ColourSplit,
    pub unit: &'a Unit,
    /// The slots of its even column sets.
    pub slots: Range<usize>,
    pub backend: Backend,
}

/// Cuts a unit's even column sets into as few tiles as vectors of `bytes` need, equally wide.
pub fn tiles(plan: &ColourSplit, unit: &Unit, bytes: usize) -> impl Iterator<Item = Range<usize>> {
    let slots = plan.classes[unit.class].slots(EVEN, unit.rows[EVEN].clone());
    let tiles = slots.len().div_ceil(bytes);
    let edge = move |tile: usize| slots.start + slots.len() * tile / tiles;
    (0..tiles).map(move |tile| edge(tile)..edge(tile + 1))
}

/// A tile's share of its unit's value, and the time that its joins took.
#[derive(Default)]
pub struct TileCount {
    pub value: u128,
    pub join_time: Duration,
}

impl Tile<'_> {
    pub fn count(&self, lists: &Lists, scratch: &mut Scratch, stop: &Stop) -> Work<TileCount> {
        let (class, [evens, odds]) = (&self.plan.classes[self.unit.class], &self.unit.rows);
        let table_len = class.slots(ODD, evens.clone()).len() * self.backend.bytes();
        let black = scratch.black.first(evens.len() * odds.len() * table_len);
        let white = scratch.white.first(evens.len() * table_len);
        let mut count = TileCount::default();

        for (even, tables) in evens.clone().zip(black.chunks_exact_mut(odds.len() * table_len)) {
            let row_sets =
                odds.clone().map(|odd| [even, odd]).zip(tables.chunks_exact_mut(table_len));
            count.join_time += self.join(BLACK, row_sets, lists, &mut scratch.join, stop)?;
        }
        for odd in odds.clone() {
            let row_sets =
                evens.clone().map(|even| [even, odd]).zip(white.chunks_exact_mut(table_len));
            count.join_time += self.join(WHITE, row_sets, lists, &mut scratch.join, stop)?;

            let black =
                black.chunks_exact_mut(table_len).skip(odd - odds.start).step_by(odds.len());
            for ((even, black), white) in
                evens.clone().zip(black).zip(white.chunks_exact_mut(table_len))
            {
                if !self.lanes([even, odd]).is_empty() {
                    count.value += self.value([even, odd], [black, white], stop)?;
                }
            }
        }
        Ok(count)
    }

    /// The tile's slots that a row set needs.
    fn lanes(&self, [even, odd]: [usize; 2]) -> Range<usize> {
        let class = &self.plan.classes[self.unit.class];
        if class.weight(&self.plan.symmetry, even, odd) == 0 {
            return 0..0;
        }
        let slots = &class.rows[EVEN][even].slots[EVEN];
        slots.start.max(self.slots.start)..slots.end.min(self.slots.end)
    }

    /// Adds one colour's counts to the tables of row sets that share that colour's lanes.
    pub fn join<'t>(
        &self,
        colour: usize,
        row_sets: impl Iterator<Item = ([usize; 2], &'t mut [u16])>,
        lists: &'t Lists,
        scratch: &mut JoinScratch,
        stop: &Stop,
    ) -> Work<Duration> {
        let class = &self.plan.classes[self.unit.class];
        let (mut partners, mut widest) = (Vec::new(), None::<(usize, Range<usize>)>);
        for (rows, table) in row_sets {
            let lanes = self.lanes(rows);
            if !lanes.is_empty() {
                let tree = lists.tree(self.unit.class, colour, rows[ODD ^ colour], stop)?;
                partners.push(Partner {
                    tree,
                    slots: class.rows[EVEN][rows[EVEN]].slots[ODD].clone(),
                    table,
                });
                widest = widest
                    .filter(|(_, slots)| slots.len() > lanes.len())
                    .or(Some((rows[colour], lanes)));
            }
        }
        let Some((half, slots)) = widest else { return Ok(Duration::ZERO) };
        let lanes = lists.lanes(self.unit.class, colour, half, stop)?;
        let (began, origin) = (Instant::now(), self.slots.start);
        self.backend.run(Join { lanes, slots, origin, partners: &mut partners, scratch, stop })?;
        Ok(began.elapsed())
    }

    /// A row set's weighted count on this tile. Clears its tables.
    fn value(&self, rows: [usize; 2], [black, white]: [&mut [u16]; 2], stop: &Stop) -> Work<u128> {
        let (plan, bytes) = (self.plan, self.backend.bytes());
        let class = &plan.classes[self.unit.class];
        let even_rows = &class.rows[EVEN][rows[EVEN]];
        let weight = |parity: usize, slot: usize| {
            plan.symmetry.column_weight(parity, class.columns[parity][slot], even_rows.set)
        };

        // Only the first and the last odd column set can weigh differently from the others.
        let all = even_rows.slots[ODD].clone();
        let edges = [all.start, all.start + 1, (all.end - 1).max(all.start + 1), all.end];
        let mut value = 0;
        for slots in edges.windows(2).map(|edge| edge[0]..edge[1]).filter(|slots| !slots.is_empty())
        {
            let words = (slots.start - all.start) * bytes..(slots.end - all.start) * bytes;
            let tables = [&mut black[words.clone()], &mut white[words]];
            let Product { sums, largest } = self.backend.run(TakeProducts(tables));
            for lane in self.lanes(rows) {
                let word = word_of_lane(lane - self.slots.start, bytes);
                let sum = if largest[word] < plan.saturation {
                    u128::from(sums[word])
                } else {
                    self.recount(rows, lane, slots.clone(), stop)?
                };
                value += sum * u128::from(weight(EVEN, lane).min(weight(ODD, slots.start)));
            }
        }
        Ok(value * u128::from(class.weight(&plan.symmetry, rows[EVEN], rows[ODD])))
    }

    /// A lane's sum of products without the tables, since one of its entries may have saturated.
    /// This is slow, but the largest entry known, at n = 30, is 49,180.
    fn recount(
        &self,
        rows: [usize; 2],
        lane: usize,
        slots: Range<usize>,
        stop: &Stop,
    ) -> Work<u128> {
        let entry =
            |colour, slot| self.plan.plain_entry(self.unit.class, colour, rows, [lane, slot], stop);
        slots
            .map(|slot| Ok(u128::from(entry(BLACK, slot)?) * u128::from(entry(WHITE, slot)?)))
            .sum()
    }
}
