//! A task on a CPU: each colour's tables by the [`kernel`], and their products.

pub mod colour;
pub mod kernel;
mod shape;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::plan::class::Colouring;
use super::plan::slides::staying;
use super::task::{Rows, Task};
use crate::methods::halves::{Black, Colour, HalfSet, White};
use crate::simd::{Aligned, Backend};
use crate::stop::{Stop, Work};
use colour::{ColourScratch, OneColour, Prepared};
use kernel::{Dot, MOST_LINES, Transpose, padded};

/// A thread's working memory.
#[derive(Default)]
pub struct Scratch {
    colour: ColourScratch,
    /// Each partner's entries side by side, board after board: black's for all white partners, and
    /// white's for one.
    entries: [Aligned<u16>; 2],
}

#[derive(Clone, Copy)]
pub struct OnCpu<'a> {
    pub task: Task<'a>,
    /// The placements from which all others grow, as one word each. A count has just the empty one.
    pub roots: &'a [u32],
    pub backend: Backend,
    pub stop: &'a Stop,
}

/// Each board's share of a unit's value, and the time of black's tables, of white's, and of the products.
pub struct TaskCount {
    pub values: Vec<u128>,
    pub times: [Duration; 3],
}

impl TaskCount {
    pub fn value(&self) -> u128 {
        self.values.iter().sum()
    }
}

impl<'a> OnCpu<'a> {
    pub fn new(task: Task<'a>, backend: Backend, stop: &'a Stop) -> Self {
        OnCpu { task, roots: &[0], backend, stop }
    }

    /// The whole task's share of its unit's value.
    pub fn value(&self, scratch: &mut Scratch) -> Work<u128> {
        Ok(self.count(&self.task.rows(), scratch)?.value())
    }

    /// The value of the row sets that pair some colourings with some keyed rows.
    pub fn count(&self, rows: &Rows, scratch: &mut Scratch) -> Work<TaskCount> {
        let (boards, slots) = (self.task.fixed.len(), padded(self.task.slots));
        let mut count = TaskCount { values: vec![0; boards], times: Default::default() };
        if !self.task.clans.iter().all(|clan| clan.has_ends()) {
            let began = Instant::now();
            for (value, &fixed) in count.values.iter_mut().zip(self.task.fixed) {
                for &(_, colouring) in &rows.colourings {
                    for &(_, keyed) in &rows.keyed {
                        *value += self.wide_value(keyed, colouring, fixed, &mut scratch.colour)?;
                    }
                }
            }
            count.times[2] = began.elapsed();
            return Ok(count);
        }
        let Scratch { colour: scratch, entries: [all_black, one_white] } = scratch;
        let prepared = [Black, White].map(|colour| self.prepare(colour, scratch));
        let (began, partners) =
            (Instant::now(), self.task.clans.map(|clan| clan.partners().count()));
        let lens = partners.map(|partners| boards * partners * slots);
        let (all_black, one_white) =
            (all_black.first(rows.keyed.len() * lens[Black]), one_white.first(lens[White]));

        let mut blacks = Vec::new();
        for (&(_, keyed), entries) in rows.keyed.iter().zip(all_black.chunks_exact_mut(lens[Black]))
        {
            // A board may have a higher key than these rows, although another of its slide has not.
            let counts = |&fixed: &HalfSet| {
                rows.colourings
                    .iter()
                    .any(|&(_, colouring)| self.task.class.counts(keyed, colouring, fixed))
            };
            blacks.push(self.fill(&prepared[Black], keyed, counts, entries, scratch)?);
        }
        count.times[0] = began.elapsed();

        for colourings in rows.by_white_rows() {
            let (began, base_rows) = (Instant::now(), colourings[0].1.sets[White]);
            let white = self.fill(&prepared[White], base_rows, |_| true, one_white, scratch)?;
            let filled = Instant::now();
            for (board, (value, &fixed)) in count.values.iter_mut().zip(self.task.fixed).enumerate()
            {
                for (&(white_place, keyed), black) in rows.keyed.iter().zip(&blacks) {
                    for &(black_place, colouring) in colourings {
                        let a = black[board * partners[Black] + black_place];
                        let b = white[board * partners[White] + white_place];
                        *value += match a.zip(b) {
                            Some((a, b)) => self.weigh(keyed, colouring, fixed, |slots| {
                                self.backend.run(Dot(&a[slots.clone()], &b[slots])).into()
                            }),
                            None => self.wide_value(keyed, colouring, fixed, scratch)?,
                        };
                    }
                }
            }
            count.times[1] += filled - began;
            count.times[2] += filled.elapsed();
        }
        Ok(count)
    }

    /// A colour's entries for its `base_rows`, made just as a count makes them: for each board and then each
    /// partner, by slot. A partner has none if one of them saturated.
    pub fn entries<'s>(
        &self,
        colour: Colour,
        base_rows: HalfSet,
        scratch: &'s mut Scratch,
    ) -> Work<Vec<Option<&'s [u16]>>> {
        let Scratch { colour: scratch, entries: [entries, _] } = scratch;
        let Task { clans, fixed, slots, .. } = self.task;
        let entries = entries.first(fixed.len() * clans[colour].partners().count() * padded(slots));
        self.fill(&self.prepare(colour, scratch), base_rows, |_| true, entries, scratch)
    }

    /// A colour on some `boards`, of which the first has black's `fixed` columns.
    pub fn colour(&self, colour: Colour, fixed: HalfSet, boards: usize) -> OneColour<'_> {
        let OnCpu { task: Task { frame, class, clans, .. }, roots, backend, stop } = *self;
        let fixed = frame.geometry.share(colour, class.keyed, fixed);
        OneColour { frame, class, colour, fixed, boards, clan: clans[colour], roots, backend, stop }
    }

    /// Parts the slide into boards that share a colour's tables, as far as the kernel has columns.
    fn prepare(
        &self,
        colour: Colour,
        scratch: &mut ColourScratch,
    ) -> Vec<(OneColour<'_>, Prepared)> {
        let most = (MOST_LINES - self.task.frame.geometry.size) / 2 + 1;
        let shared = self.task.fixed.chunk_by(|&fixed, _| staying(fixed) == colour);
        let prepare = |boards: &[HalfSet]| {
            let own = self.colour(colour, boards[0], boards.len());
            let prepared = own.prepare(self.task.slots, scratch);
            (own, prepared)
        };
        shared.flat_map(|boards| boards.chunks(most)).map(prepare).collect()
    }

    /// A row set's value, from the sums of its products over ranges of slots.
    fn weigh(
        &self,
        keyed: HalfSet,
        colouring: Colouring,
        fixed: HalfSet,
        dot: impl Fn(Range<usize>) -> u128,
    ) -> u128 {
        let class = self.task.class;
        let [whole, any] = class.loose_wanted(keyed);
        let ranges = class.weights(keyed, colouring, fixed).into_iter().zip([0..whole, whole..any]);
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
            let boards = &self.task.fixed[first..][..colour.boards];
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
        colouring: Colouring,
        fixed: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<u128> {
        let mut entries = |colour: Colour| {
            let [base_rows, loose_rows] = self.task.rows_of(colour, keyed, colouring);
            self.colour(colour, fixed, 1).wide_entries(base_rows, loose_rows, scratch)
        };
        let (a, b) = (entries(Black)?, entries(White)?);
        Ok(self.weigh(keyed, colouring, fixed, |slots| {
            slots.map(|slot| u128::from(a[slot]) * u128::from(b[slot])).sum()
        }))
    }
}
