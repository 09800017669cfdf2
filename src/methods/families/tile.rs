//! One task: a clan of each colour, on one set of fixed columns.
//!
//! Each of white's partners fixes black's keyed rows, and so gives tables over all black's partners.
//! A deal of the open rows does the same for white. A row set's value is the dot product of its
//! entries in those.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::colour::{ColourScratch, OneColour, Prepared};
use super::kernel::{Dot, Transpose, padded};
use super::layout::Layout;
use super::plan::class::{Class, Deal};
use super::plan::covering::Clan;
use super::plan::frame::Frame;
use crate::methods::halves::{Black, Colour, HalfSet, White};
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
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub layout: &'a Layout,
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

/// A task's rows that are in a row set with a weight, each with its partner's place in that clan.
#[derive(Clone)]
pub struct Rows {
    /// Those that give white the same rows follow each other.
    pub deals: Vec<(usize, Deal)>,
    /// Black's keyed rows, which are those that a white partner leaves.
    pub keyed: Vec<(usize, HalfSet)>,
}

impl Rows {
    /// The deals, by the tables of white's that they share.
    pub fn by_white_rows(&self) -> impl Iterator<Item = &[(usize, Deal)]> {
        self.deals.chunk_by(|(_, a), (_, b)| a.sets[White] == b.sets[White])
    }
}

/// A share of a unit's value, and the time of black's tables, of white's, and of the products.
#[derive(Default)]
pub struct TileCount {
    pub value: u128,
    pub times: [Duration; 3],
}

impl Tile<'_> {
    pub fn rows(&self) -> Rows {
        let Tile { frame, class, layout, clans, fixed, .. } = *self;
        let all = frame.geometry.all(class.keyed);
        let mut keyed: Vec<_> = clans[White].partners().map(|set| all - set).enumerate().collect();
        let mut deals = Vec::new();
        for (place, black) in clans[Black].partners().enumerate() {
            deals.extend(layout.slots_of(black).map(|slot| (place, class.open[slot])));
        }
        let counts = |keyed, deal| class.weights(keyed, deal, fixed) != [0; 2];
        // The last partners have the highest keys, so they are the likeliest to count.
        deals.retain(|&(_, deal)| keyed.iter().rev().any(|&(_, keyed)| counts(keyed, deal)));
        keyed.retain(|&(_, keyed)| deals.iter().any(|&(_, deal)| counts(keyed, deal)));
        deals.sort_by_key(|(_, deal)| deal.sets[White]);
        Rows { deals, keyed }
    }

    /// The value of the row sets that pair some deals with some keyed rows.
    pub fn count(&self, rows: &Rows, scratch: &mut Scratch) -> Work<TileCount> {
        let mut count = TileCount::default();
        if !self.clans.iter().all(|clan| clan.has_ends()) {
            let began = Instant::now();
            for &(_, deal) in &rows.deals {
                for &(_, keyed) in &rows.keyed {
                    count.value += self.wide_value(keyed, deal, &mut scratch.colour)?;
                }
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
            (all_black.first(rows.keyed.len() * lens[Black]), one_white.first(lens[White]));

        let mut saturated = Vec::new();
        for (&(_, keyed), entries) in rows.keyed.iter().zip(all_black.chunks_exact_mut(lens[Black]))
        {
            saturated.push(self.fill(Black, &prepared[Black], keyed, entries, scratch)?);
        }
        count.times[0] = began.elapsed();

        for deals in rows.by_white_rows() {
            let (began, base_rows) = (Instant::now(), deals[0].1.sets[White]);
            let white_saturated =
                self.fill(White, &prepared[White], base_rows, one_white, scratch)?;
            let filled = Instant::now();
            for (index, &(white_place, keyed)) in rows.keyed.iter().enumerate() {
                for &(black_place, deal) in deals {
                    count.value += if saturated[index][black_place] || white_saturated[white_place]
                    {
                        self.wide_value(keyed, deal, scratch)?
                    } else {
                        let a = &all_black[index * lens[Black] + black_place * slots..];
                        let b = &one_white[white_place * slots..];
                        self.weigh(keyed, deal, |slots| {
                            self.backend.run(Dot(&a[slots.clone()], &b[slots])).into()
                        })
                    };
                }
            }
            count.times[1] += filled - began;
            count.times[2] += filled.elapsed();
        }
        Ok(count)
    }

    pub fn colour(&self, colour: Colour) -> OneColour<'_> {
        let Tile { frame, class, layout, clans, root, backend, stop, .. } = *self;
        let fixed = frame.geometry.share(colour, class.keyed, self.fixed);
        OneColour { frame, class, layout, colour, fixed, clan: clans[colour], root, backend, stop }
    }

    /// A colour's rows on the fixed columns, and those on the open ones.
    pub fn rows_of(&self, colour: Colour, keyed: HalfSet, deal: Deal) -> [HalfSet; 2] {
        let keyed = self.frame.geometry.share(colour, self.class.keyed, keyed);
        if colour == Black { [keyed, deal.sets[Black]] } else { [deal.sets[White], keyed] }
    }

    /// A row set's value, from the sums of its products over ranges of slots.
    fn weigh(&self, keyed: HalfSet, deal: Deal, dot: impl Fn(Range<usize>) -> u128) -> u128 {
        let Tile { class, fixed, .. } = *self;
        let [whole, any] = class.open_wanted(keyed);
        let ranges = class.weights(keyed, deal, fixed).into_iter().zip([0..whole, whole..any]);
        let wanted = ranges.filter(|(weight, slots)| *weight > 0 && !slots.is_empty());
        let sum: u128 = wanted.map(|(weight, slots)| u128::from(weight) * dot(slots)).sum();
        class.without_repeats(fixed, sum).expect("equal views have equal sums")
    }

    /// Writes a colour's `entries` for its `base_rows`. Returns which of its partners have one that
    /// saturated.
    fn fill(
        &self,
        colour: Colour,
        prepared: &Prepared,
        base_rows: HalfSet,
        mut entries: &mut [u16],
        scratch: &mut ColourScratch,
    ) -> Work<Vec<bool>> {
        self.colour(colour).fill_tables(prepared, base_rows, scratch)?;
        let (cells, mut saturated) = (&self.layout.cells[colour][..padded(self.slots)], Vec::new());
        for (family, table) in self.clans[colour].families.iter().zip(&mut scratch.tables) {
            let (len, table) = (family.partners.len(), table.rows(self.layout.sets[colour].len()));
            let out = entries
                .split_off_mut(..len * cells.len())
                .expect("there is room for every partner");
            saturated.extend(&self.backend.run(Transpose { table, cells, out })[..len]);
        }
        Ok(saturated)
    }

    /// A row set's value without tables: for a clan without ends, or if 16 bits did not suffice.
    fn wide_value(&self, keyed: HalfSet, deal: Deal, scratch: &mut ColourScratch) -> Work<u128> {
        let mut entries = |colour: Colour| {
            let [base_rows, open_rows] = self.rows_of(colour, keyed, deal);
            self.colour(colour).wide_entries(base_rows, open_rows, scratch)
        };
        let (a, b) = (entries(Black)?, entries(White)?);
        Ok(self.weigh(keyed, deal, |slots| {
            slots.map(|slot| u128::from(a[slot]) * u128::from(b[slot])).sum()
        }))
    }
}
