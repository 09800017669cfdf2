//! One task: a clan of each colour, on one set of fixed columns, or on a slide of them.
//!
//! Each of white's partners fixes black's keyed rows, and so gives tables over all black's partners.
//! A deal of the open rows does the same for white. A row set's value is the dot product of its
//! entries in those.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::colour::{ColourScratch, OneColour, Prepared};
use super::kernel::{Dot, MOST_LINES, Transpose, padded};
use super::layout::Layout;
use super::plan::class::{Class, Deal};
use super::plan::covering::Clan;
use super::plan::frame::Frame;
use super::plan::slides::staying;
use crate::methods::halves::{Black, Colour, HalfSet, White};
use crate::simd::{Aligned, Backend};
use crate::stop::{Stop, Work};

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    colour: ColourScratch,
    /// Each partner's entries side by side, board after board: black's for all white partners, and
    /// white's for one.
    entries: [Aligned<u16>; 2],
}

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub layout: &'a Layout,
    /// Black's open rows and white's keyed rows.
    pub clans: [&'a Clan; 2],
    /// Black's fixed columns on each board of a slide.
    pub fixed: &'a [HalfSet],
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

/// Each board's share of a unit's value, and the time of black's tables, of white's, and of the products.
pub struct TileCount {
    pub values: Vec<u128>,
    pub times: [Duration; 3],
}

impl TileCount {
    pub fn value(&self) -> u128 {
        self.values.iter().sum()
    }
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
        let counts = |keyed, deal| fixed.iter().any(|&fixed| class.counts(keyed, deal, fixed));
        // The last partners have the highest keys, so they are the likeliest to count.
        deals.retain(|&(_, deal)| keyed.iter().rev().any(|&(_, keyed)| counts(keyed, deal)));
        keyed.retain(|&(_, keyed)| deals.iter().any(|&(_, deal)| counts(keyed, deal)));
        deals.sort_by_key(|(_, deal)| deal.sets[White]);
        Rows { deals, keyed }
    }

    /// The value of the row sets that pair some deals with some keyed rows.
    pub fn count(&self, rows: &Rows, scratch: &mut Scratch) -> Work<TileCount> {
        let (boards, slots) = (self.fixed.len(), padded(self.slots));
        let mut count = TileCount { values: vec![0; boards], times: Default::default() };
        if !self.clans.iter().all(|clan| clan.has_ends()) {
            let began = Instant::now();
            for (value, &fixed) in count.values.iter_mut().zip(self.fixed) {
                for &(_, deal) in &rows.deals {
                    for &(_, keyed) in &rows.keyed {
                        *value += self.wide_value(keyed, deal, fixed, &mut scratch.colour)?;
                    }
                }
            }
            count.times[2] = began.elapsed();
            return Ok(count);
        }
        let Scratch { colour: scratch, entries: [all_black, one_white] } = scratch;
        let prepared = [Black, White].map(|colour| self.prepare(colour, scratch));
        let (began, partners) = (Instant::now(), self.clans.map(|clan| clan.partners().count()));
        let lens = partners.map(|partners| boards * partners * slots);
        let (all_black, one_white) =
            (all_black.first(rows.keyed.len() * lens[Black]), one_white.first(lens[White]));

        let mut blacks = Vec::new();
        for (&(_, keyed), entries) in rows.keyed.iter().zip(all_black.chunks_exact_mut(lens[Black]))
        {
            // A board may have a higher key than these rows, although another of its slide has not.
            let counts = |&fixed: &HalfSet| {
                rows.deals.iter().any(|&(_, deal)| self.class.counts(keyed, deal, fixed))
            };
            blacks.push(self.fill(&prepared[Black], keyed, counts, entries, scratch)?);
        }
        count.times[0] = began.elapsed();

        for deals in rows.by_white_rows() {
            let (began, base_rows) = (Instant::now(), deals[0].1.sets[White]);
            let white = self.fill(&prepared[White], base_rows, |_| true, one_white, scratch)?;
            let filled = Instant::now();
            for (board, (value, &fixed)) in count.values.iter_mut().zip(self.fixed).enumerate() {
                for (&(white_place, keyed), black) in rows.keyed.iter().zip(&blacks) {
                    for &(black_place, deal) in deals {
                        let a = black[board * partners[Black] + black_place];
                        let b = white[board * partners[White] + white_place];
                        *value += match a.zip(b) {
                            Some((a, b)) => self.weigh(keyed, deal, fixed, |slots| {
                                self.backend.run(Dot(&a[slots.clone()], &b[slots])).into()
                            }),
                            None => self.wide_value(keyed, deal, fixed, scratch)?,
                        };
                    }
                }
            }
            count.times[1] += filled - began;
            count.times[2] += filled.elapsed();
        }
        Ok(count)
    }

    /// A colour on some `boards`, of which the first has black's `fixed` columns.
    pub fn colour(&self, colour: Colour, fixed: HalfSet, boards: usize) -> OneColour<'_> {
        let Tile { frame, class, clans, root, backend, stop, .. } = *self;
        let fixed = frame.geometry.share(colour, class.keyed, fixed);
        OneColour { frame, class, colour, fixed, boards, clan: clans[colour], root, backend, stop }
    }

    /// Parts the slide into boards that share a colour's tables, as far as the kernel has columns.
    fn prepare(
        &self,
        colour: Colour,
        scratch: &mut ColourScratch,
    ) -> Vec<(OneColour<'_>, Prepared)> {
        let most = (MOST_LINES - self.frame.geometry.size) / 2 + 1;
        let shared = self.fixed.chunk_by(|&fixed, _| staying(fixed) == colour);
        let prepare = |boards: &[HalfSet]| {
            let own = self.colour(colour, boards[0], boards.len());
            let prepared = own.prepare(self.slots, scratch);
            (own, prepared)
        };
        shared.flat_map(|boards| boards.chunks(most)).map(prepare).collect()
    }

    /// A colour's rows on the fixed columns, and those on the open ones.
    pub fn rows_of(&self, colour: Colour, keyed: HalfSet, deal: Deal) -> [HalfSet; 2] {
        let keyed = self.frame.geometry.share(colour, self.class.keyed, keyed);
        if colour == Black { [keyed, deal.sets[Black]] } else { [deal.sets[White], keyed] }
    }

    /// A row set's value, from the sums of its products over ranges of slots.
    fn weigh(
        &self,
        keyed: HalfSet,
        deal: Deal,
        fixed: HalfSet,
        dot: impl Fn(Range<usize>) -> u128,
    ) -> u128 {
        let class = self.class;
        let [whole, any] = class.open_wanted(keyed);
        let ranges = class.weights(keyed, deal, fixed).into_iter().zip([0..whole, whole..any]);
        let wanted = ranges.filter(|(weight, slots)| *weight > 0 && !slots.is_empty());
        let sum: u128 = wanted.map(|(weight, slots)| u128::from(weight) * dot(slots)).sum();
        class.without_repeats(fixed, sum).expect("equal views have equal sums")
    }

    /// Writes a colour's `entries` for its `base_rows`. Returns those of each board and partner, unless
    /// one of them saturated. They may be empty on a board that is not `wanted`.
    fn fill<'e>(
        &self,
        prepared: &[(OneColour, Prepared)],
        base_rows: HalfSet,
        wanted: impl Fn(&HalfSet) -> bool,
        mut entries: &'e mut [u16],
        scratch: &mut ColourScratch,
    ) -> Work<Vec<Option<&'e [u16]>>> {
        let (mut filled, mut first) = (Vec::new(), 0);
        for (colour, prepared) in prepared {
            let boards = &self.fixed[first..][..colour.boards];
            first += boards.len();
            if !boards.iter().any(&wanted) {
                filled.resize(first * colour.clan.partners().count(), Some(&[][..]));
                continue;
            }
            colour.fill_tables(prepared, base_rows, scratch)?;
            for order in &prepared.shape.by_slot {
                for (family, table) in colour.clan.families.iter().zip(&mut scratch.tables) {
                    let out = entries
                        .split_off_mut(..family.partners.len() * order.len())
                        .expect("there is room for every partner");
                    let saturated = self.backend.run(Transpose { table, order, out });
                    let partners = out.chunks_exact(order.len()).zip(saturated);
                    filled.extend(partners.map(|(own, saturated)| (!saturated).then_some(own)));
                }
            }
        }
        Ok(filled)
    }

    /// A row set's value without tables: for a clan without ends, or if 16 bits did not suffice.
    fn wide_value(
        &self,
        keyed: HalfSet,
        deal: Deal,
        fixed: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<u128> {
        let mut entries = |colour: Colour| {
            let [base_rows, open_rows] = self.rows_of(colour, keyed, deal);
            self.colour(colour, fixed, 1).wide_entries(base_rows, open_rows, scratch)
        };
        let (a, b) = (entries(Black)?, entries(White)?);
        Ok(self.weigh(keyed, deal, fixed, |slots| {
            slots.map(|slot| u128::from(a[slot]) * u128::from(b[slot])).sum()
        }))
    }
}
