//! One task: a family of each colour, on one set of fixed columns.
//!
//! Each of white's partners fixes black's keyed rows, and so gives one table over black's partners.
//! It is the same the other way round. A row set's value is the dot product of its two columns there.

use std::time::{Duration, Instant};

use super::colour::{ColourScratch, OneColour};
use super::kernel::{Dot, PARTNERS, TableRow, Transpose, padded};
use super::plan::class::Class;
use super::plan::covering::Family;
use crate::methods::halves::{Black, Colour, Geometry, HalfSet, White};
use crate::simd::{Aligned, Backend};
use crate::stop::{Stop, Work};

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    pub colour: ColourScratch,
    table: Vec<TableRow>,
    /// All of black's tables and one of white's, transposed.
    entries: [Aligned<u16>; 2],
}

pub struct Tile<'a> {
    pub geometry: &'a Geometry,
    pub class: &'a Class,
    /// Black's open rows and white's keyed rows. Either may lack partners that it has elsewhere.
    pub families: [&'a Family; 2],
    /// Black's fixed columns.
    pub fixed: HalfSet,
    /// The slots that white's whole family wants.
    pub slots: usize,
    pub root: &'a [u32],
    pub backend: Backend,
    pub stop: &'a Stop,
}

/// A tile's share of its unit's value, and the time of black's tables, white's, and the products.
#[derive(Default)]
pub struct TileCount {
    pub value: u128,
    pub times: [Duration; 3],
}

impl Tile<'_> {
    pub fn count(&self, scratch: &mut Scratch) -> Work<TileCount> {
        let [blacks, whites] = self.families.map(|family| 0..family.partners.len());
        let mut count = TileCount::default();
        if self.families.iter().any(|family| family.stem == family.partners[0]) {
            let began = Instant::now();
            for (black, white) in
                blacks.flat_map(|black| whites.clone().map(move |white| (black, white)))
            {
                count.value += self.wide_value(black, white, scratch)?;
            }
            count.times[2] = began.elapsed();
            return Ok(count);
        }
        [Black, White]
            .into_iter()
            .for_each(|colour| self.colour(colour).prepare(self.slots, &mut scratch.colour));

        let (began, slots) = (Instant::now(), padded(self.slots));
        let mut saturated = [[false; PARTNERS]; PARTNERS];
        for white in
            whites.clone().filter(|&white| blacks.clone().any(|black| self.counts(black, white)))
        {
            saturated[white] = self.fill(Black, white, scratch)?;
        }
        count.times[0] = began.elapsed();

        for black in blacks.filter(|&black| whites.clone().any(|white| self.counts(black, white))) {
            let began = Instant::now();
            let white_saturated = self.fill(White, black, scratch)?;
            let filled = Instant::now();
            for white in whites.clone().filter(|&white| self.counts(black, white)) {
                count.value += if saturated[white][black] || white_saturated[white] {
                    self.wide_value(black, white, scratch)?
                } else {
                    let [all, one] = &mut scratch.entries;
                    let a = &all.first(PARTNERS * PARTNERS * slots)
                        [(white * PARTNERS + black) * slots..];
                    let b = &one.first(PARTNERS * slots)[white * slots..];
                    self.weigh(black, white, |slots| {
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
        let Tile { geometry, class, root, backend, stop, .. } = *self;
        let fixed = geometry.share(colour, class.keyed, self.fixed);
        OneColour { geometry, class, colour, fixed, root, backend, stop }
    }

    /// A colour's rows on the fixed columns: those that a partner of the other colour leaves.
    pub fn base_rows(&self, colour: Colour, other: usize) -> HalfSet {
        self.geometry.all(colour.across(self.class.keyed)) - self.families[!colour].partners[other]
    }

    fn weights(&self, black: usize, white: usize) -> [u8; 2] {
        self.class.weights(
            [self.base_rows(Black, white), self.families[Black].partners[black]],
            self.fixed,
        )
    }

    fn counts(&self, black: usize, white: usize) -> bool {
        self.weights(black, white) != [0; 2]
    }

    /// A row set's value, from the sums of its products over ranges of slots.
    fn weigh(
        &self,
        black: usize,
        white: usize,
        dot: impl Fn(std::ops::Range<usize>) -> u128,
    ) -> u128 {
        let [whole, any] = self.class.open_wanted(self.base_rows(Black, white));
        let [first, others] = self.weights(black, white).map(u128::from);
        first * dot(0..whole) + others * dot(whole..any)
    }

    /// Makes and transposes a colour's table for a partner of the other. Returns which of its own
    /// partners have an entry that saturated.
    fn fill(&self, colour: Colour, other: usize, scratch: &mut Scratch) -> Work<[bool; PARTNERS]> {
        let Scratch { colour: lists, table, entries } = scratch;
        table.resize(padded(self.class.open.len()), TableRow::default());
        self.colour(colour).table(
            self.base_rows(colour, other),
            self.families[colour],
            table,
            lists,
        )?;

        let (table, len) = (&table[..padded(self.slots)], PARTNERS * padded(self.slots));
        let (tables, index) = if colour == Black { (PARTNERS, other) } else { (1, 0) };
        let out = &mut entries[colour].first(tables * len)[index * len..][..len];
        Ok(self.backend.run(Transpose { table, out }))
    }

    /// A row set's value without tables: for a colour with under two open queens, or whose 16-bit
    /// entries did not suffice.
    fn wide_value(&self, black: usize, white: usize, scratch: &mut Scratch) -> Work<u128> {
        if !self.counts(black, white) {
            return Ok(0);
        }
        let mut entries = |colour: Colour, own: usize, other| {
            let rows = self.families[colour].partners[own];
            self.colour(colour).wide_entries(
                self.base_rows(colour, other),
                rows,
                &mut scratch.colour,
            )
        };
        let (a, b) = (entries(Black, black, white)?, entries(White, white, black)?);
        Ok(self.weigh(black, white, |slots| {
            slots.map(|slot| u128::from(a[slot]) * u128::from(b[slot])).sum()
        }))
    }
}
