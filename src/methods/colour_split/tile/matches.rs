//! Weighs the heavier colour by the sparse join: each of its placements is worth as many solutions
//! as the lighter colour's table has on the remaining lines.

use super::{Tile, row_set};
use crate::methods::colour_split::dense::word_of_lane;
use crate::methods::colour_split::geometry::{EVEN, ODD};
use crate::methods::colour_split::lists::{ListId, Recipe};
use crate::methods::colour_split::sparse::{Match, Pool, SparseJoin, SparseScratch};
use crate::methods::colour_split::units::LONGEST_SIDE;
use crate::plan::Work;

/// A lane of the pool. Its half counts from the unit's first, and its slot from the tile's.
#[derive(Clone, Copy)]
struct Lane {
    half: u8,
    slot: u8,
    word: u8,
}

/// Looks up what matches are worth.
struct Scales<'a> {
    tile: &'a Tile<'a>,
    colour: usize,
    lighter: &'a [u16],
    /// The halves of the partners.
    others: Vec<usize>,
    /// By half and partner.
    row_sets: [[RowSet; LONGEST_SIDE]; LONGEST_SIDE],
    /// For each of the unit's even halves: the weights of the tile's slots, then of the odd slots.
    column_weights: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct RowSet {
    /// Where its table starts, and where its column weights do.
    table: u32,
    column_weights: u32,
    weight: u8,
}

impl Tile<'_> {
    /// Clears the tables.
    pub(super) fn weigh_matches(
        &self,
        colour: usize,
        lighter: &mut [u16],
        pool: &mut Pool,
        scratch: &mut SparseScratch,
    ) -> Work<u128> {
        let Tile { plan, unit, backend, stop, .. } = *self;
        let scales = Scales::new(self, colour, lighter);
        let id = |columns, half| ListId { class: unit.class, colour, columns, half };
        let quarter = |&other| id(ODD, other).quarter(plan, &self.lists.trunks[colour]);
        let partners: &Vec<_> = &scales.others.iter().map(quarter).collect();
        let sets = &Recipe { id: id(ODD, 0), slots: 0..self.table_slots() }.sets(plan);

        let (mut lanes, mut value) = (Vec::new(), 0);
        let mut join = |pool: &mut Pool, lanes: &mut Vec<Lane>| {
            pool.sort();
            let report =
                &mut |matches: &[Match]| scales.weigh(lanes, matches).map(|sum| value += sum);
            backend.run(SparseJoin { pool, partners, sets, report, scratch, stop })?;
            pool.clear(plan.geometry.size);
            lanes.clear();
            Ok(())
        };
        pool.clear(plan.geometry.size);
        for (index, half) in (0..).zip(unit.rows[colour].clone()) {
            let slots = self.lanes_of_half(colour, half);
            if slots.is_empty() {
                continue;
            }
            let list =
                Recipe { id: id(EVEN, half), slots: slots.clone() }.lanes(plan, backend, stop)?;
            for (lane, slot) in (0..).zip(slots) {
                if pool.is_full() {
                    join(pool, &mut lanes)?;
                }
                pool.add(list.lane(slot));
                let word = word_of_lane(lane.into(), backend.bytes()) as u8;
                lanes.push(Lane { half: index, slot: lane, word });
            }
        }
        join(pool, &mut lanes)?;
        lighter.fill(0);
        Ok(value)
    }
}

impl<'a> Scales<'a> {
    fn new(tile: &'a Tile, colour: usize, lighter: &'a [u16]) -> Self {
        let (rows, mut column_weights) = (&tile.unit.rows, Vec::new());
        for even in rows[EVEN].clone() {
            column_weights
                .extend(tile.slots.clone().map(|slot| tile.column_weight(EVEN, slot, even)));
            column_weights
                .extend((0..tile.table_slots()).map(|slot| tile.column_weight(ODD, slot, even)));
        }
        let needed = |&other: &usize| !tile.lanes_of_half(colour ^ 1, other).is_empty();
        let others: Vec<usize> = rows[colour ^ 1].clone().filter(needed).collect();

        let (table_len, weights_len) = (tile.table_len(), column_weights.len() / rows[EVEN].len());
        let mut row_sets = [[RowSet::default(); _]; _];
        for (index, (half, row_sets)) in rows[colour].clone().zip(&mut row_sets).enumerate() {
            for (&other, entry) in others.iter().zip(row_sets) {
                let [even, odd] = row_set(colour, half, other);
                let table = (other - rows[colour ^ 1].start) * rows[colour].len() + index;
                *entry = RowSet {
                    table: (table * table_len) as u32,
                    column_weights: ((even - rows[EVEN].start) * weights_len) as u32,
                    weight: tile.class().weight(&tile.plan.symmetry, even, odd),
                };
            }
        }
        Scales { tile, colour, lighter, others, row_sets, column_weights }
    }

    /// The weighted solutions that `matches` complete.
    fn weigh(&self, lanes: &[Lane], matches: &[Match]) -> Work<u128> {
        let Tile { plan, unit, ref slots, backend, stop, .. } = *self.tile;
        let (bytes, mut sum) = (backend.bytes(), 0);
        for found in matches {
            let (lane, slot) = (lanes[usize::from(found.lane)], usize::from(found.slot));
            let (half, partner) = (usize::from(lane.half), usize::from(found.partner));
            let RowSet { table, column_weights, weight } = self.row_sets[half][partner];
            let column_weight = |at: usize| self.column_weights[column_weights as usize + at];
            let weight =
                weight * column_weight(lane.slot.into()).min(column_weight(slots.len() + slot));

            let mut entry =
                self.lighter[table as usize + slot * bytes + usize::from(lane.word)].into();
            if entry >= plan.saturation.into() {
                let half = unit.rows[self.colour].start + half;
                let rows = row_set(self.colour, half, self.others[partner]);
                let columns = [slots.start + usize::from(lane.slot), slot];
                entry = plan.plain_entry(unit.class, self.colour ^ 1, rows, columns, stop)?;
            }
            sum += u128::from(entry * u64::from(weight));
        }
        Ok(sum)
    }
}
