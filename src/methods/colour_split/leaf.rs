//! The inner loops of the join: at a leaf, every surviving placement meets every suffix.
//!
//! For each square of the suffix rows, a block's *cell* has the placements that leave it free. Two
//! *pair tables* hold the ANDs of the cells of two rows each. One *step* then matches a suffix with
//! the whole block in two look-ups, an AND and a count of each byte's bits.

use fearless_simd::prelude::*;

use super::block::{Deal, deal, transpose};
use super::geometry::{HalfSet, MAX_WIDTH, PADDING_BIT, Row};
use super::join::Partner;
use super::lanes::Chunk;
use super::tree::{Run, Suffix, pair_offset};
use crate::board::bits;
use crate::simd::{Aligned, MAX_BYTES, Vectors};

/// Long enough for a vector at any 16-bit offset, so that a look-up needs no bounds check.
type PairTables = [u8; (1 << 16) + MAX_BYTES];

/// Runs are taken this many at a time, so that their running sums stay in the first cache.
const RUNS_AT_ONCE: usize = 64;
/// The orders of `MAX_SUFFIX` queens.
const LONGEST_RUN: usize = 24;
/// A power of two, so that a mask can replace a bounds check.
const SUMS: usize = (RUNS_AT_ONCE * LONGEST_RUN + 1).next_power_of_two();

pub struct Leaf<'a, V: Vectors> {
    vectors: V,
    /// The suffix rows of all partners, and for each row's bit its index there.
    rows: Vec<Row>,
    row_index: [usize; MAX_WIDTH],
    deals: Vec<Deal>,
    taken: [V::u8s; 64],
    /// For each block: the cells of each row's open columns, and then its real placements.
    cells: Vec<V::u8s>,
    pairs: &'a mut PairTables,
    sums: Box<[V::u8s; SUMS]>,
}

impl<'a, V: Vectors> Leaf<'a, V> {
    #[inline(always)]
    pub fn new(vectors: V, pairs: &'a mut Aligned<u8>) -> Self {
        let zero = V::u8s::splat(vectors, 0);
        let pairs = pairs.first(size_of::<PairTables>()).try_into().expect("the lengths agree");
        let sums = vec![zero; SUMS].try_into().expect("the lengths agree");
        let (rows, deals, cells) = (Vec::new(), Vec::new(), Vec::new());
        Leaf { vectors, rows, row_index: [0; _], deals, taken: [zero; _], cells, pairs, sums }
    }

    /// Notes which rows' cells the partners will need.
    pub fn prepare(&mut self, partners: &[Partner]) {
        self.rows.clear();
        for row in partners.iter().flat_map(|partner| partner.tree.suffix_rows()).flatten() {
            if self.rows.iter().all(|known| known.bit != row.bit) {
                self.row_index[row.bit] = self.rows.len();
                self.rows.push(*row);
            }
        }
    }

    /// Adds to each partner's table the matches of `chunks` with the suffixes of its node `leaf`.
    #[inline(always)]
    pub fn join(&mut self, chunks: &[Chunk], lanes: &[u8], leaf: usize, partners: &mut [Partner]) {
        let columns = partners[0].tree.nodes[leaf].open;
        let open = columns.count_ones() as usize;
        let picks = deal::<V>(lanes, &mut self.deals);
        self.fill_cells(chunks, columns);

        // Neighbouring row sets often have a look-up's rows in common, and then its table stays.
        let mut filled = [None; 2];
        for Partner { tree, slots, table } in partners {
            let runs = tree.runs(leaf);
            let first = runs.partition_point(|run| usize::from(run.slot) < slots.start);
            let end = runs.partition_point(|run| usize::from(run.slot) < slots.end);
            if first == end {
                continue;
            }
            let start = if first == 0 { 0 } else { usize::from(runs[first - 1].end) };
            for block in 0..self.deals.len() {
                for (look_up, rows) in tree.suffix_rows().into_iter().enumerate() {
                    let wanted =
                        Some((block, rows.iter().map(|row| 1 << row.bit).sum::<HalfSet>()));
                    if std::mem::replace(&mut filled[look_up], wanted) != wanted {
                        self.fill_pairs(block, look_up, rows, open);
                    }
                }
                let mut start = start;
                for runs in runs[first..end].chunks(RUNS_AT_ONCE) {
                    let end = usize::from(runs[runs.len() - 1].end);
                    self.step(&tree.suffixes(leaf)[start..end]);
                    if picks == 1 {
                        self.collect::<1>(block, runs, start, slots.start, table);
                    } else {
                        self.collect::<2>(block, runs, start, slots.start, table);
                    }
                    start = end;
                }
            }
        }
    }

    #[inline(always)]
    fn fill_cells(&mut self, chunks: &[Chunk], columns: HalfSet) {
        let open = columns.count_ones() as usize;
        let stride = self.rows.len() * open + 1;
        if self.cells.len() < self.deals.len() * stride {
            self.cells.resize(self.deals.len() * stride, self.taken[0]);
        }
        for (deal, cells) in self.deals.iter().zip(self.cells.chunks_exact_mut(stride)) {
            transpose(self.vectors, chunks, deal, &mut self.taken);
            for (index, row) in self.rows.iter().enumerate() {
                for (cell, column) in cells[index * open..].iter_mut().zip(bits(columns.into())) {
                    let diagonals = row.diagonals[column % row.diagonals.len()];
                    let sum = self.taken[diagonals.trailing_zeros() as usize % 64];
                    let difference = self.taken[(diagonals | 1).ilog2() as usize];
                    *cell = !(sum | difference);
                }
            }
            cells[stride - 1] = !self.taken[PADDING_BIT];
        }
    }

    #[inline(always)]
    fn fill_pairs(&mut self, block: usize, look_up: usize, rows: &[Row], open: usize) {
        let stride = self.rows.len() * open + 1;
        let cells = &self.cells[block * stride..][..stride];
        // A missing row has one column, which every real placement allows.
        let [firsts, seconds] = [0, 1].map(|index| match rows.get(index) {
            Some(row) => &cells[self.row_index[row.bit] * open..][..open],
            None => &cells[stride - 1..],
        });
        for (column, &second) in seconds.iter().enumerate() {
            let entries = &mut self.pairs[pair_offset(look_up, open, 0, column) * V::BYTES..];
            for (entry, &first) in entries.chunks_exact_mut(V::BYTES).zip(firsts) {
                (first & second).store_slice(entry);
            }
        }
    }

    /// The hot loop. It keeps a running sum of matches in each byte and stores it after every
    /// suffix, so it need not know where the runs end: they are far too short to predict.
    #[inline(always)]
    fn step(&mut self, suffixes: &[Suffix]) {
        let mut sum = V::u8s::splat(self.vectors, 0);
        for (stored, &[first, second]) in self.sums[1..].iter_mut().zip(suffixes) {
            let first = V::u8s::from_slice(self.vectors, &self.pairs[first.into()..][..V::BYTES]);
            let second = V::u8s::from_slice(self.vectors, &self.pairs[second.into()..][..V::BYTES]);
            sum += (first & second).count_ones();
            *stored = sum;
        }
    }

    /// Adds each run's matches to its row of the table. They are the difference of two running
    /// sums: those wrap, but a run has fewer than 256 matches in a byte, so the difference is exact.
    #[inline(always)]
    fn collect<const PICKS: usize>(
        &self,
        block: usize,
        runs: &[Run],
        start: usize,
        first_slot: usize,
        table: &mut [u16],
    ) {
        let vectors = self.vectors;
        let mut before = V::u8s::splat(vectors, 0);
        let mut picks = [[before; PICKS]; 2];
        for (half, picks) in picks.iter_mut().enumerate() {
            for (pick, indices) in picks.iter_mut().zip(&self.deals[block].picks) {
                *pick = V::u8s::from_slice(vectors, &indices[half * V::BYTES..][..V::BYTES]);
            }
        }
        for run in runs {
            let after = self.sums[(usize::from(run.end) - start) % SUMS];
            let matches = after - before;
            before = after;
            let row = &mut table[(usize::from(run.slot) - first_slot) * V::BYTES..][..V::BYTES];
            for (words, picks) in row.chunks_exact_mut(V::BYTES / 2).zip(&picks) {
                let mut counts = V::u16s::from_slice(vectors, words);
                for &pick in picks {
                    counts = counts.saturating_add(V::pick(matches, pick).pairwise_widening_add());
                }
                counts.store_slice(words);
            }
        }
    }
}
