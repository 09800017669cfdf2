//! Weighs the heavier colour by the sparse join: each of its placements is worth as many solutions
//! as the lighter colour's table has on the remaining lines.

use super::{SATURATED, Tile, row_set};
use crate::methods::colour_split::MOST_HALVES;
use crate::methods::colour_split::dense::entry_of_lane;
use crate::methods::colour_split::lanes::Lanes;
use crate::methods::colour_split::lists::{ListId, Recipe};
use crate::methods::colour_split::sparse::{Flock, Match, SparseJoin, SparseScratch};
use crate::methods::halves::{Colour, Even, Odd, Slot};
use crate::stop::Work;

/// The matches that are looked up together.
const AT_ONCE: usize = 128;

#[derive(Default)]
pub struct MatchScratch {
    list: Lanes,
    flock: Flock,
    join: SparseScratch,
}

/// A lane of the flock. Its half counts from the unit's first, and its slot from the tile's.
#[derive(Clone, Copy)]
struct Lane {
    half: u8,
    slot: u8,
    entry: u8,
}

/// Looks up what matches are worth.
struct Scales<'a> {
    tile: &'a Tile<'a>,
    colour: Colour,
    lighter: &'a [u16],
    /// The halves of the partners.
    others: Vec<usize>,
    /// By half and partner.
    row_sets: [[RowSet; MOST_HALVES]; MOST_HALVES],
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
    pub(super) fn weigh_matches(
        &self,
        colour: Colour,
        lighter: &[u16],
        MatchScratch { list, flock, join: scratch }: &mut MatchScratch,
    ) -> Work<u128> {
        let Tile { split, unit, backend, stop, .. } = *self;
        let scales = Scales::new(self, colour, lighter);
        let id = |columns, half| ListId { class: unit.class, colour, columns, half };
        let quarter = |&other| id(Odd, other).quarter(split, &self.lists.trunks[colour]);
        let partners: &Vec<_> = &scales.others.iter().map(quarter).collect();
        let sets = &Recipe { id: id(Odd, 0), slots: 0..self.table_slots() }.sets(split);

        let (mut lanes, mut value) = (Vec::new(), 0);
        let mut join = |flock: &mut Flock, lanes: &mut Vec<Lane>| {
            flock.sort();
            let report =
                &mut |matches: &[Match]| scales.weigh(lanes, matches).map(|sum| value += sum);
            backend.run(SparseJoin { flock, partners, sets, report, scratch, stop })?;
            flock.clear(split.plan.geometry.size);
            lanes.clear();
            Ok(())
        };
        flock.clear(split.plan.geometry.size);
        let at_once = Flock::lanes_at_once(split.models[unit.class].placements[colour][Even]);
        for (index, half) in (0..).zip(unit.rows[colour.across(Even)].clone()) {
            let slots = self.lanes_of_half(colour, half);
            for first in slots.clone().step_by(at_once) {
                let recipe =
                    Recipe { id: id(Even, half), slots: first..slots.end.min(first + at_once) };
                recipe.remake(list, split, backend, stop)?;
                for slot in recipe.slots {
                    if flock.is_full() {
                        join(flock, &mut lanes)?;
                    }
                    flock.add(list.lane(slot));
                    let lane = slot - self.slots.start;
                    let entry = entry_of_lane(lane, backend.bytes()) as u8;
                    lanes.push(Lane { half: index, slot: lane as u8, entry });
                }
            }
        }
        join(flock, &mut lanes)?;
        Ok(value)
    }
}

impl<'a> Scales<'a> {
    fn new(tile: &'a Tile, colour: Colour, lighter: &'a [u16]) -> Self {
        let (rows, mut column_weights) = (&tile.unit.rows, Vec::new());
        for even in rows[Even].clone() {
            column_weights
                .extend(tile.slots.clone().map(|slot| tile.column_weight(Even, slot, even)));
            column_weights
                .extend((0..tile.table_slots()).map(|slot| tile.column_weight(Odd, slot, even)));
        }
        let needed = |&other: &usize| !tile.lanes_of_half(!colour, other).is_empty();
        let others: Vec<usize> = rows[colour.across(Odd)].clone().filter(needed).collect();

        let (table_len, weights_len) = (tile.table_len(), column_weights.len() / rows[Even].len());
        let mut row_sets = [[RowSet::default(); _]; _];
        for (index, (half, row_sets)) in
            rows[colour.across(Even)].clone().zip(&mut row_sets).enumerate()
        {
            for (&other, entry) in others.iter().zip(row_sets) {
                let [even, odd] = row_set(colour, half, other);
                let table = (other - rows[colour.across(Odd)].start)
                    * rows[colour.across(Even)].len()
                    + index;
                *entry = RowSet {
                    table: (table * table_len) as u32,
                    column_weights: ((even - rows[Even].start) * weights_len) as u32,
                    weight: tile.class().weight(&tile.split.plan.symmetry, even, odd),
                };
            }
        }
        Scales { tile, colour, lighter, others, row_sets, column_weights }
    }

    /// The weighted solutions that `matches` complete.
    fn weigh(&self, lanes: &[Lane], matches: &[Match]) -> Work<u128> {
        let Tile { ref slots, backend, .. } = *self.tile;
        let (bytes, mut total) = (backend.bytes(), 0);
        for matches in matches.chunks(AT_ONCE) {
            let (mut places, mut weights, mut entries) = ([0; AT_ONCE], [0; AT_ONCE], [0; AT_ONCE]);
            for ((found, place), weight) in matches.iter().zip(&mut places).zip(&mut weights) {
                let (lane, slot) = (lanes[usize::from(found.lane)], found.slot.index());
                let row_set = self.row_sets[usize::from(lane.half)][usize::from(found.partner)];
                let column = |at: usize| self.column_weights[row_set.column_weights as usize + at];
                *weight = row_set.weight * column(lane.slot.into()).min(column(slots.len() + slot));
                *place = row_set.table + (slot * bytes) as u32 + u32::from(lane.entry);
            }
            // These loads miss the cache. In a loop of their own, many wait at the same time.
            for (entry, &place) in entries.iter_mut().zip(&places[..matches.len()]) {
                *entry = self.lighter[place as usize];
            }
            for ((found, entry), weight) in matches.iter().zip(entries).zip(weights) {
                let entry = if entry < SATURATED || weight == 0 {
                    entry.into()
                } else {
                    self.recount(lanes, found)?
                };
                total += u128::from(entry * u64::from(weight));
            }
        }
        Ok(total)
    }

    /// The lighter colour's entry for a match, without its table, where it may have saturated.
    #[cold]
    fn recount(&self, lanes: &[Lane], found: &Match) -> Work<u64> {
        let Tile { split, unit, ref slots, stop, .. } = *self.tile;
        let lane = lanes[usize::from(found.lane)];
        let half = unit.rows[self.colour.across(Even)].start + usize::from(lane.half);
        let rows = row_set(self.colour, half, self.others[usize::from(found.partner)]);
        let columns = [Slot::at(slots.start + usize::from(lane.slot)), found.slot];
        split.plain_entry(unit.class, !self.colour, rows, columns, stop)
    }
}
