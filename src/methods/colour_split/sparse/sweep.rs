//! The inner loops of the sparse join: at a leaf, each sheaf of the flock meets the suffixes.

use fearless_simd::prelude::*;

use super::suffix::{Label, Suffixes, cell};
use super::{Flock, Match};
use crate::methods::colour_split::MOST_HALVES;
use crate::methods::colour_split::SUFFIX;
use crate::methods::colour_split::lanes::{Chunk, PADDING, append_clear, pad, room};
use crate::methods::colour_split::transpose::{Taken, transpose};
use crate::methods::halves::{HalfSet, MAX_WIDTH, Prefix, Quarter, Slot, Slots};
use crate::simd::{Vectors, unrolled};
use crate::stop::Work;

/// Matches are reported about this many at a time, so that their look-ups miss the cache together.
const REPORT: usize = 512;

/// A suffix as a leaf keeps it: its label, with its slot for its columns and its key on top.
#[derive(Clone, Copy)]
struct Step(u64);

impl Step {
    const KEY_SHIFT: u32 = Label::PARTNER_SHIFT + MOST_HALVES.ilog2();
    /// The top bit of the slot, which no slot has.
    const ONLY_PADDING: u64 = 1 << 47;

    #[inline(always)]
    fn new(label: Label, slot: Slot, key: u16) -> Self {
        let slot = u64::from(label.columns().0 ^ slot.0) << Label::COLUMNS_SHIFT;
        Step(label.0 ^ slot | u64::from(key) << Self::KEY_SHIFT)
    }

    /// The sheaf's placements that leave all four squares free.
    #[inline(always)]
    fn fits<V: Vectors>(self, cells: &[V::u64s; 256]) -> V::u64s {
        let cell = |queen: u32| usize::from((self.0 >> (8 * queen)) as u8);
        cells[cell(0)] & cells[cell(1)] & cells[cell(2)] & cells[cell(3)]
    }

    #[inline(always)]
    fn matched(self, lane: u16) -> Match {
        let partner = (self.0 >> Label::PARTNER_SHIFT) as u16 % MOST_HALVES as u16;
        Match { lane, partner, slot: Slot((self.0 >> Label::COLUMNS_SHIFT) as u16) }
    }
}

#[derive(Default)]
pub struct SweepScratch {
    /// The leaf's free squares: the cell and the two diagonals of each.
    squares: Vec<[u8; 3]>,
    /// The leaf's steps, those that avoid a sheaf's common diagonals, and those that match in it.
    steps: Vec<u64>,
    live: Vec<u64>,
    hits: Vec<u64>,
    matches: Vec<Match>,
}

pub struct Sweep<'a, V: Vectors> {
    vectors: V,
    flock: &'a Flock,
    report: &'a mut dyn FnMut(&[Match]) -> Work<()>,
    scratch: &'a mut SweepScratch,
    slots: Slots,
    taken: Box<Taken<V>>,
    /// For each square, the sheaf's placements that leave it free.
    cells: Box<[V::u64s; 256]>,
}

impl<'a, V: Vectors> Sweep<'a, V> {
    /// A sheaf has one placement for each bit of a vector.
    const SHEAF: usize = 8 * V::BYTES;

    #[inline(always)]
    pub fn new(
        vectors: V,
        flock: &'a Flock,
        width: usize,
        sets: &[HalfSet],
        report: &'a mut dyn FnMut(&[Match]) -> Work<()>,
        scratch: &'a mut SweepScratch,
    ) -> Self {
        let zero = V::u64s::splat(vectors.token(), 0);
        Sweep {
            vectors,
            flock,
            report,
            scratch,
            slots: Slots::new(width, sets),
            taken: Box::new([zero; _]),
            cells: Box::new([zero; _]),
        }
    }

    /// Finds the matches of `chunks` with the `suffixes` of a whole prefix.
    #[inline(always)]
    pub fn leaf(
        &mut self,
        prefix: Prefix,
        partners: &[Quarter],
        chunks: &[Chunk],
        suffixes: &Suffixes,
    ) -> Work<()> {
        let steps = self.vectors.apart(
            #[inline(always)]
            || self.list_steps(prefix, suffixes),
        );
        if steps == 0 {
            return Ok(());
        }
        self.list_squares(prefix, partners);
        for sheaf in chunks.as_flattened().chunks(Self::SHEAF) {
            self.vectors.apart(
                #[inline(always)]
                || self.sheaf(sheaf, steps),
            );
            if self.scratch.matches.len() >= REPORT {
                self.flush()?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Work<()> {
        (self.report)(&self.scratch.matches)?;
        self.scratch.matches.clear();
        Ok(())
    }

    /// Keeps the suffixes that complete a wanted column set. Returns their length in chunks.
    #[inline(always)]
    fn list_steps(&mut self, prefix: Prefix, suffixes: &Suffixes) -> usize {
        let (steps, mut len) = (room(&mut self.scratch.steps, suffixes.len), 0);
        for (diagonals, label) in suffixes.iter() {
            let slot = self.slots.of(prefix.columns | label.columns());
            steps[len] = Step::new(label, slot, self.flock.key(diagonals)).0;
            len += usize::from(slot != Slot::NONE);
        }
        pad(&mut self.scratch.steps, len) / 8
    }

    #[inline(always)]
    fn list_squares(&mut self, prefix: Prefix, partners: &[Quarter]) {
        self.scratch.squares.clear();
        let mut seen = [false; MAX_WIDTH];
        for row in partners.iter().flat_map(|partner| &partner.rows[partner.rows.len() - SUFFIX..])
        {
            if !std::mem::replace(&mut seen[row.bit], true) {
                self.scratch.squares.extend(row.free(prefix).bits().map(|column| {
                    let [sum, difference] = row.diagonal_numbers(column);
                    [cell(row, column), sum, difference]
                }));
            }
        }
    }

    #[inline(always)]
    fn sheaf(&mut self, sheaf: &[u64], steps: usize) {
        let SweepScratch { squares, steps: all_steps, live, hits, matches, .. } = self.scratch;
        let (vectors, taken, cells) = (self.vectors, &mut *self.taken, &mut *self.cells);
        let mut common = V::u64s::splat(vectors.token(), !0);
        transpose::<V>(
            #[inline(always)]
            |group| {
                let mut rows = [V::u64s::splat(vectors.token(), PADDING); 8];
                let items = sheaf.get(group * V::BYTES..).unwrap_or_default();
                unrolled!(for row in 0..(8) {
                    if let Some(items) = items.get(row * V::u64s::LEN..(row + 1) * V::u64s::LEN) {
                        rows[row] = V::u64s::from_slice(vectors.token(), items);
                        common &= rows[row];
                    }
                });
                rows
            },
            taken,
        );
        let common = common.as_slice().iter().fold(!0, |all, word| all & word);
        for &[cell, sum, difference] in &squares[..] {
            cells[usize::from(cell)] =
                !(taken[usize::from(sum) % 64] | taken[usize::from(difference) % 64]);
        }

        let common = u64::from(self.flock.key(common)) << Step::KEY_SHIFT | Step::ONLY_PADDING;
        let len = append_clear(vectors, &all_steps.as_chunks().0[..steps], common, 0, live, 0);

        // The hot loop. It only notes which words have a match, so it has no branch.
        let (hits, mut found) = (room(hits, len), 0);
        for (index, &step) in live[..len].iter().enumerate() {
            let words = V::nonzero_words(Step(step).fits::<V>(cells));
            hits[found] = (index as u64) << 8 | u64::from(words);
            found += usize::from(words != 0);
        }

        let lane_shift = self.flock.diagonal_bits();
        for &hit in &hits[..found] {
            let (step, mut words) = (Step(live[(hit >> 8) as usize]), hit as u8);
            let all_fits = step.fits::<V>(cells);
            while words != 0 {
                let word = words.trailing_zeros() as usize % V::u64s::LEN;
                words &= words - 1;
                let mut fits = all_fits[word];
                while fits != 0 {
                    let item = sheaf[fits.trailing_zeros() as usize * V::u64s::LEN + word];
                    fits &= fits - 1;
                    matches.push(step.matched((item >> lane_shift) as u16));
                }
            }
        }
    }
}
