//! What fills a clan's tables for one base, and the room that its lists are expected to need.
//!
//! A table is linear in its base. So where the lists would not fit, the base is parted by a hash of
//! its placements, and each *portion* adds its share to the same tables.

use super::kernels::{QUAD, TEAM};
use super::levels::{Level, Levels};
use super::lists::Lists;
use super::subtask::Subtask;
use super::tables::Place;
use crate::gpu::Lost;
use crate::methods::families::plan::factors::ONE;
use crate::methods::halves::HalfSet;

/// For the sake of room, and of time alone.
const MOST_PORTIONS: f64 = 4096.0;
const MOST_PORTIONS_FOR_TIME: f64 = 256.0;

/// About how much longer than the mean a level's longest list is.
const SPREAD: f64 = 8.0;

/// What a wave may have.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub lists: &'a Lists,
    /// As [`Kernels::most_turns`](super::kernels::Kernels::most_turns).
    pub turns: usize,
    /// How many times as long as expected its lists may turn out.
    pub margin: f64,
    /// How many times as long as expected they have lately been.
    pub excess: f64,
    pub work: f64,
}

#[derive(Clone, Copy)]
pub struct Growth<'a> {
    pub subtask: &'a Subtask<'a>,
    pub base_rows: HalfSet,
    pub place: Place,
    /// The number of portions, which is a power of two, plus its own from 0.
    pub portion: usize,
    /// How much longer than the [`Levels`] say its lists are: by each row of the base, by each row of
    /// the trunk, and those of all stems together.
    factors: [f64; 3],
}

impl<'a> Growth<'a> {
    /// The whole growth for one of the subtask's bases.
    pub fn new(levels: &Levels, subtask: &'a Subtask, base_rows: HalfSet, place: Place) -> Self {
        let (colour, keyed) = (levels.colour, subtask.class.keyed);
        let clan = &subtask.clans[colour];
        let factor =
            |parity, set| subtask.class.models[colour].factor(parity, set) as f64 / ONE as f64;
        let base = factor(keyed, subtask.frame.geometry.share(colour, keyed, subtask.fixed))
            * factor(colour.across(keyed), base_rows);
        let with = |rows| base * factor(colour.across(!keyed), rows);
        let stems = clan.families.iter().map(|family| with(family.stem)).sum();
        let per_row = |factor: f64, rows: usize| factor.powf(1.0 / rows.max(1) as f64);
        let factors = [
            per_row(base, levels.base),
            per_row(with(clan.trunk) / base, levels.trunk - levels.base),
            stems,
        ];
        Growth { subtask, base_rows, place, portion: 1, factors }
    }

    /// As many portions as it takes for each to fit the `room` and the shaders' limits.
    pub fn portions(
        self,
        levels: &Levels,
        room: &Room,
    ) -> Result<impl Iterator<Item = Self> + use<'a>, Lost> {
        let placements = |depth| room.lists.store(levels, depth).most_placements() as f64;
        let needed = |depth: usize| {
            let parents = levels.all.get(depth + 1).map_or(1, Level::parents);
            let longest = QUAD * TEAM * (room.turns / self.passes(levels, depth)) / parents;
            let mean_len = self.placements(levels, depth) / levels.all[depth].lists as f64;
            let by_length = SPREAD * mean_len / longest as f64;
            room.margin * by_length.max(self.size(levels, depth) / placements(depth))
        };
        let needed = (levels.parting..=levels.trunk).map(needed).fold(1.0, f64::max);
        // An empty base cannot be parted, and tiny portions would be all overhead.
        let most = if levels.base == 0 { 1.0 } else { MOST_PORTIONS.min(placements(levels.trunk)) };
        if needed > most {
            return Err(Lost("its memory is too small for the lists".into()));
        }
        // Each portion has all the lists, so only the placements' work is shared.
        let depths = levels.parting..levels.all.len();
        let shared = room.excess * depths.map(|depth| self.placements(levels, depth)).sum::<f64>();
        let for_time = (shared / room.work).min(MOST_PORTIONS_FOR_TIME).min(most);
        let portions = (needed.max(for_time).ceil() as usize).next_power_of_two();
        Ok((portions..2 * portions).map(move |portion| Growth { portion, ..self }))
    }

    pub fn siblings(&self) -> usize {
        1 << self.portion.ilog2()
    }

    pub fn families(&self, levels: &Levels) -> usize {
        self.subtask.clans[levels.colour].families.len()
    }

    /// How often a workgroup may go through the lists of this depth that it reads: again for a list that
    /// overflows its room, or once for each stem.
    pub fn passes(&self, levels: &Levels, depth: usize) -> usize {
        if depth < levels.trunk { 2 } else { self.families(levels) }
    }

    fn lists(&self, levels: &Levels, depth: usize) -> usize {
        levels.all[depth].lists * if depth > levels.trunk { self.families(levels) } else { 1 }
    }

    /// As expected.
    fn placements(&self, levels: &Levels, depth: usize) -> f64 {
        let [base_row, trunk_row, stems] = self.factors;
        let base_rows = depth.min(levels.base);
        let stored = base_row.powi(base_rows as i32) * trunk_row.powi((depth - base_rows) as i32);
        let factor = if depth > levels.trunk { stems } else { stored };
        let portions = if depth < levels.parting { 1 } else { self.siblings() };
        levels.all[depth].placements * factor / portions as f64
    }

    /// The same with the padding of its lists. The margin must also cover the room that workgroups claim
    /// and do not fill.
    pub fn size(&self, levels: &Levels, depth: usize) -> f64 {
        let placements = self.placements(levels, depth);
        placements + placements.min(self.lists(levels, depth) as f64) * (QUAD / 2) as f64
    }

    /// A measure of a level's time: its placements, and a span's worth for each list.
    pub fn work(&self, levels: &Levels, room: &Room, depth: usize) -> f64 {
        room.excess * self.placements(levels, depth) + (TEAM * self.lists(levels, depth)) as f64
    }
}
