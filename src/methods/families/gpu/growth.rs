//! What fills a clan's tables for one base, and the room that its lists are expected to need.
//!
//! A table is linear in its base. So where the lists would not fit, the base is parted by a hash of
//! its placements, and each *portion* adds its share to the same tables.

use super::kernels::{GROW_GROUP, MOST_STEPS, SPAN};
use super::levels::Levels;
use super::subtask::Subtask;
use crate::gpu::Lost;
use crate::methods::families::plan::covering::Clan;
use crate::methods::families::plan::factors::ONE;
use crate::methods::halves::HalfSet;

const MOST_PORTIONS: f64 = 4096.0;

/// A stem's list may have this many spans, which bounds a workgroup's time. Lavapipe needs that
/// too: it ends an invocation's loops after 65,535 turns in all.
pub const MOST_SPANS: usize = 128;

/// About how much longer than the mean a level's longest list is.
const SPREAD: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Growth<'a> {
    pub subtask: &'a Subtask<'a>,
    pub clan: &'a Clan,
    pub base_rows: HalfSet,
    /// Where its first family's table begins.
    pub first_entry: usize,
    /// The number of portions, which is a power of two, plus its own from 0.
    pub portion: usize,
    /// How much longer than the [`Levels`] say its lists are: to the base, to the trunk, and those
    /// of all stems together.
    factors: [f64; 3],
}

impl<'a> Growth<'a> {
    /// The whole growth for one of the subtask's bases.
    pub fn new(
        levels: &Levels,
        subtask: &'a Subtask,
        base_rows: HalfSet,
        first_entry: usize,
    ) -> Self {
        let (colour, keyed) = (levels.colour, subtask.class.keyed);
        let clan = &subtask.clans[colour];
        let factor =
            |parity, set| subtask.class.models[colour].factor(parity, set) as f64 / ONE as f64;
        let base = factor(keyed, subtask.frame.geometry.share(colour, keyed, subtask.fixed))
            * factor(colour.across(keyed), base_rows);
        let with = |rows| base * factor(colour.across(!keyed), rows);
        let stems = clan.families.iter().map(|family| with(family.stem)).sum();
        let factors = [base, with(clan.trunk), stems];
        Growth { subtask, clan, base_rows, first_entry, portion: 1, factors }
    }

    /// Its portions, if lists may be `margin` times as long as expected and there is `room` for so many
    /// placements.
    pub fn portions(
        self,
        levels: &Levels,
        margin: f64,
        room: usize,
    ) -> Result<impl Iterator<Item = Self> + use<'a>, Lost> {
        let excess = |depth: usize| {
            let is_stem = depth + 1 == levels.all.len();
            let longest = if is_stem { MOST_SPANS * SPAN[1] } else { MOST_STEPS * GROW_GROUP };
            let by_length = SPREAD / (self.lists(levels, depth) * longest) as f64;
            margin * self.placements(levels, depth) * by_length.max(1.0 / room as f64)
        };
        let needed = (levels.parting..levels.all.len()).map(excess).fold(1.0, f64::max);
        // An empty base cannot be parted, and tiny portions would be all overhead.
        if needed > if levels.base == 0 { 1.0 } else { MOST_PORTIONS.min(room as f64) } {
            return Err(Lost("its memory is too small for the lists".into()));
        }
        let portions = (needed.ceil() as usize).next_power_of_two();
        Ok((portions..2 * portions).map(move |portion| Growth { portion, ..self }))
    }

    pub fn siblings(&self) -> usize {
        1 << self.portion.ilog2()
    }

    pub fn lists(&self, levels: &Levels, depth: usize) -> usize {
        levels.all[depth].lists * if depth > levels.trunk { self.clan.families.len() } else { 1 }
    }

    /// As expected.
    pub fn placements(&self, levels: &Levels, depth: usize) -> f64 {
        let stage = usize::from(depth > levels.base) + usize::from(depth > levels.trunk);
        let portions = if depth < levels.parting { 1 } else { self.siblings() };
        levels.all[depth].placements * self.factors[stage] / portions as f64
    }
}
