//! One task: a clan of each colour, on one set of fixed columns.
//!
//! Each of white's partners fixes black's keyed rows, and so gives tables over all black's partners.
//! It is the same the other way round. A row set's value is the dot product of its entries in those.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::colour::{ColourScratch, OneColour, Prepared};
use super::kernel::{Dot, Transpose, padded};
use super::plan::class::Class;
use super::plan::covering::Clan;
use crate::methods::halves::{Black, Colour, Geometry, HalfSet, White};
use crate::simd::{Aligned, Backend};
use crate::stop::{Stop, Work};

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    colour: ColourScratch,
    /// Each partner's entries side by side: black's for all white partners, and white's for one.
    entries: [Aligned<u16>; 2],
}

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub geometry: &'a Geometry,
    pub class: &'a Class,
    /// Black's open rows and white's keyed rows.
    pub clans: [&'a Clan; 2],
    /// Black's fixed columns.
    pub fixed: HalfSet,
    /// The slots that any of white's partners wants.
    pub slots: usize,
    pub root: &'a [u32],
    pub backend: Backend,
    pub stop: &'a Stop,
}

/// A partner, and its place in its clan.
pub type Partner = (usize, HalfSet);

/// A share of a unit's value, and the time of black's tables, of white's, and of the products.
#[derive(Default)]
pub struct TileCount {
    pub value: u128,
    pub times: [Duration; 3],
}

impl Tile<'_> {
    /// Each colour's partners that are in a row set with a weight.
    pub fn partners(&self) -> [Vec<Partner>; 2] {
        [Black, White].map(|colour| {
            let counts = |own, other| {
                self.weights(if colour == Black { [own, other] } else { [other, own] }) != [0; 2]
            };
            // The last partners have the highest keys, so they are the likeliest to count.
            let needed = |&(_, own): &Partner| {
                self.clans[!colour].partners().rev().any(|other| counts(own, other))
            };
            self.clans[colour].partners().enumerate().filter(needed).collect()
        })
    }

    /// The value of the row sets that pair some black and some white partners.
    pub fn count(
        &self,
        [blacks, whites]: &[Vec<Partner>; 2],
        scratch: &mut Scratch,
    ) -> Work<TileCount> {
        let mut count = TileCount::default();
        if !self.clans.iter().all(|clan| clan.has_ends()) {
            let began = Instant::now();
            for (&(_, black), &(_, white)) in
                blacks.iter().flat_map(|black| whites.iter().map(move |white| (black, white)))
            {
                count.value += self.wide_value([black, white], &mut scratch.colour)?;
            }
            count.times[2] = began.elapsed();
            return Ok(count);
        }
        let Scratch { colour: scratch, entries: [all_black, one_white] } = scratch;
        let prepared =
            [Black, White].map(|colour| self.colour(colour).prepare(self.slots, scratch));
        let (began, slots) = (Instant::now(), padded(self.slots));
        let lens = self.clans.map(|clan| clan.partners().count() * slots);
        let (all_black, one_white) =
            (all_black.first(whites.len() * lens[Black]), one_white.first(lens[White]));

        let mut saturated = Vec::new();
        for (&(_, white), entries) in whites.iter().zip(all_black.chunks_exact_mut(lens[Black])) {
            saturated.push(self.fill(Black, &prepared[Black], white, entries, scratch)?);
        }
        count.times[0] = began.elapsed();

        for &(black_place, black) in blacks {
            let began = Instant::now();
            let white_saturated = self.fill(White, &prepared[White], black, one_white, scratch)?;
            let filled = Instant::now();
            for (index, &(white_place, white)) in whites.iter().enumerate() {
                count.value += if saturated[index][black_place] || white_saturated[white_place] {
                    self.wide_value([black, white], scratch)?
                } else {
                    let a = &all_black[index * lens[Black] + black_place * slots..];
                    let b = &one_white[white_place * slots..];
                    self.weigh([black, white], |slots| {
                        self.backend.run(Dot(&a[slots.clone()], &b[slots])).into()
                    })
                };
            }
            count.times[1] += filled - began;
            count.times[2] += filled.elapsed();
        }
        Ok(count)
    }

    pub fn colour(&self, colour: Colour) -> OneColour<'_> {
        let Tile { geometry, class, clans, root, backend, stop, .. } = *self;
        let fixed = geometry.share(colour, class.keyed, self.fixed);
        OneColour { geometry, class, colour, fixed, clan: clans[colour], root, backend, stop }
    }

    /// A colour's rows on the fixed columns: those that a partner of the `other` colour leaves.
    pub fn base_rows(&self, colour: Colour, other: HalfSet) -> HalfSet {
        self.geometry.all(colour.across(self.class.keyed)) - other
    }

    fn weights(&self, [black, white]: [HalfSet; 2]) -> [u8; 2] {
        self.class.weights([self.base_rows(Black, white), black], self.fixed)
    }

    /// A row set's value, from the sums of its products over ranges of slots.
    fn weigh(&self, partners: [HalfSet; 2], dot: impl Fn(Range<usize>) -> u128) -> u128 {
        let [whole, any] = self.class.open_wanted(self.base_rows(Black, partners[White]));
        let ranges = self.weights(partners).into_iter().zip([0..whole, whole..any]);
        let wanted = ranges.filter(|(weight, slots)| *weight > 0 && !slots.is_empty());
        wanted.map(|(weight, slots)| u128::from(weight) * dot(slots)).sum()
    }

    /// Writes a colour's `entries` for a partner of the `other`. Returns which of its own partners
    /// have one that saturated.
    fn fill(
        &self,
        colour: Colour,
        prepared: &Prepared,
        other: HalfSet,
        mut entries: &mut [u16],
        scratch: &mut ColourScratch,
    ) -> Work<Vec<bool>> {
        self.colour(colour).fill_tables(prepared, self.base_rows(colour, other), scratch)?;
        let (slots, mut saturated) = (padded(self.slots), Vec::new());
        for (family, table) in self.clans[colour].families.iter().zip(&mut scratch.tables) {
            let (len, table) = (family.partners.len(), table.rows(slots));
            let out =
                entries.split_off_mut(..len * slots).expect("there is room for every partner");
            saturated.extend(&self.backend.run(Transpose { table, out })[..len]);
        }
        Ok(saturated)
    }

    /// A row set's value without tables: for a clan without ends, or if 16 bits did not suffice.
    fn wide_value(&self, partners: [HalfSet; 2], scratch: &mut ColourScratch) -> Work<u128> {
        let mut entries = |colour: Colour| {
            self.colour(colour).wide_entries(
                self.base_rows(colour, partners[!colour]),
                partners[colour],
                scratch,
            )
        };
        let (a, b) = (entries(Black)?, entries(White)?);
        Ok(self.weigh(partners, |slots| {
            slots.map(|slot| u128::from(a[slot]) * u128::from(b[slot])).sum()
        }))
    }
}
