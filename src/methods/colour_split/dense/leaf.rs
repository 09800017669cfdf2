//! The inner loops of the dense join: at a leaf, every surviving placement meets every suffix.
//!
//! For each free square of the suffix rows, a sheaf's *cell* has the placements that leave it free.
//! Two *pair tables* hold the ANDs of the cells of two rows each. One *step* then matches a suffix
//! with the whole sheaf in two look-ups, an AND and a count of each byte's bits.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Partner;
use super::level::Level;
use super::sheaf::{MAX_PICKS, Pick, Spread};
use super::tree::{Node, Runs};
use crate::methods::colour_split::transpose::Taken;
use crate::methods::halves::{MAX_WIDTH, Row};
use crate::simd::Vectors;

/// Sheaves take each step together, and so share its decoding and the update of the table.
const TOGETHER: usize = 4;

/// A byte indexes a pair table. The rest keeps the tables from sharing the same sets of the cache.
const PAIRS: usize = 256 + 9;

const _: () = assert!(MAX_WIDTH * MAX_WIDTH <= 256, "a byte indexes two rows' squares");

/// A row that a short suffix lacks has one cell, which holds every placement.
const NO_ROW: usize = MAX_WIDTH;

pub struct Leaf<V: Vectors> {
    vectors: V,
    /// The suffix rows of all partners.
    rows: Vec<Row>,
    /// The two diagonals of each cell but the first, and for each row's bit, its cells.
    squares: Vec<[u8; 2]>,
    cells_of_row: [Range<usize>; MAX_WIDTH + 1],
    spread: Spread,
    taken: Taken<V>,
    /// They take up to 200 KB. To make them on the stack would cost a small board a twentieth of its time in
    /// page faults. Borrow them before a loop: otherwise the compiler reloads this pointer after each store.
    sheaves: Box<[Sheaf<V>; TOGETHER]>,
}

struct Sheaf<V: Vectors> {
    pairs: [[V::u8s; PAIRS]; 2],
    picks: [Pick<V>; MAX_PICKS],
    cells: [V::u8s; MAX_WIDTH * MAX_WIDTH + 1],
}

impl<V: Vectors> Leaf<V> {
    #[inline(always)]
    pub fn new(vectors: V) -> Self {
        let zero = V::u8s::splat(vectors.token(), 0);
        let sheaf = |_| Sheaf { pairs: [[zero; _]; _], picks: [[zero; _]; _], cells: [zero; _] };
        let sheaves: Box<[_]> = (0..TOGETHER).map(sheaf).collect();
        Leaf {
            vectors,
            rows: Vec::new(),
            squares: Vec::new(),
            cells_of_row: [const { 0..1 }; _],
            spread: Spread::default(),
            taken: [zero.bitcast(); _],
            sheaves: sheaves.try_into().ok().expect("that many were made"),
        }
    }

    /// Notes which rows' cells the partners will need.
    pub fn prepare(&mut self, partners: &[Partner]) {
        self.rows.clear();
        for row in partners.iter().flat_map(|partner| partner.tree.suffix_rows()) {
            if self.rows.iter().all(|known| known.bit != row.bit) {
                self.rows.push(*row);
            }
        }
    }

    /// Adds to each partner's table the matches of `level` with the suffixes of its `index`-th node.
    #[inline(always)]
    pub fn join(&mut self, level: &Level, node: &Node, index: usize, partners: &mut [Partner]) {
        self.squares.clear();
        for row in &self.rows {
            let first = self.squares.len() + 1;
            let free = row.free(node.prefix).bits();
            self.squares.extend(free.map(|column| row.diagonal_numbers(column)));
            self.cells_of_row[row.bit] = first..self.squares.len() + 1;
        }
        self.vectors.apart(
            #[inline(always)]
            || self.spread.spread(self.vectors, level),
        );
        let mut first = 0;
        while first < self.spread.sheaves {
            let left = self.spread.sheaves - first;
            let together = if left == TOGETHER + 1 { TOGETHER - 1 } else { left.min(TOGETHER) };
            for sheaf in 0..together {
                self.vectors.apart(
                    #[inline(always)]
                    || self.fill_cells(level, first + sheaf, sheaf),
                );
            }
            match together {
                1 => self.meet::<1>(index, partners),
                2 => self.meet::<2>(index, partners),
                3 => self.meet::<3>(index, partners),
                _ => self.meet::<TOGETHER>(index, partners),
            }
            first += together;
        }
    }

    #[inline(always)]
    fn fill_cells(&mut self, level: &Level, source: usize, sheaf: usize) {
        let Sheaf { picks, cells, .. } = &mut self.sheaves[sheaf];
        *picks = self.spread.pick(self.vectors, source);
        let real = self.spread.transpose(self.vectors, level, source, &mut self.taken);
        cells[0] = real;
        for (cell, &[sum, difference]) in cells[1..].iter_mut().zip(&self.squares) {
            let taken =
                self.taken[usize::from(sum) % 64] | self.taken[usize::from(difference) % 64];
            *cell = real & !taken.to_bytes();
        }
    }

    #[inline(always)]
    fn meet<const SHEAVES: usize>(&mut self, index: usize, partners: &mut [Partner]) {
        // Neighbouring row sets often have a look-up's rows in common, and then its table stays.
        let mut filled = [None; 2];
        for Partner { tree, slots, table } in partners {
            let runs = tree.runs(index);
            if runs.is_empty() {
                continue;
            }
            for (look_up, rows) in tree.look_ups.into_iter().enumerate() {
                if filled[look_up].replace(rows) != Some(rows) {
                    self.fill_pairs::<SHEAVES>(look_up, rows);
                }
            }
            if self.spread.picks == 1 {
                self.vectors.apart(
                    #[inline(always)]
                    || self.step::<SHEAVES, 1>(runs, &mut table[..*slots * V::BYTES]),
                );
            } else {
                self.vectors.apart(
                    #[inline(always)]
                    || self.step::<SHEAVES, 2>(runs, &mut table[..*slots * V::BYTES]),
                );
            }
        }
    }

    #[inline(always)]
    fn fill_pairs<const SHEAVES: usize>(&mut self, look_up: usize, rows: [Option<u8>; 2]) {
        let cells = |row: Option<u8>| self.cells_of_row[row.map_or(NO_ROW, usize::from)].clone();
        let (firsts, seconds) = (cells(rows[0]), cells(rows[1]));
        let (sheaves, mut pair) = (&mut *self.sheaves, 0u8);
        for second in seconds {
            let mut kept = [sheaves[0].cells[second]; SHEAVES];
            for (kept, sheaf) in kept.iter_mut().zip(&*sheaves) {
                *kept = sheaf.cells[second];
            }
            for first in firsts.clone() {
                for (second, sheaf) in kept.into_iter().zip(&mut *sheaves) {
                    sheaf.pairs[look_up][usize::from(pair)] = sheaf.cells[first] & second;
                }
                pair += 1;
            }
        }
    }

    /// The hot loop. The matches of a run add up in bytes, and then go to its row of the table.
    #[inline(always)]
    fn step<const SHEAVES: usize, const PICKS: usize>(&self, runs: Runs, table: &mut [u16]) {
        let (vectors, sheaves) = (self.vectors, &*self.sheaves);
        for (len, mut runs) in runs {
            while let Some(([slot, suffixes @ ..], rest)) = runs.split_at_checked(len + 1) {
                runs = rest;
                let start = usize::from(u16::from_le_bytes(*slot)) * V::BYTES;
                let Some(row) = table.get_mut(start..start + V::BYTES) else { break };
                let mut sums = [V::u8s::splat(vectors.token(), 0); SHEAVES];
                for &[first, second] in suffixes {
                    for (sum, Sheaf { pairs, .. }) in sums.iter_mut().zip(sheaves) {
                        *sum += (pairs[0][usize::from(first)] & pairs[1][usize::from(second)])
                            .count_ones();
                    }
                }
                for (half, entries) in row.chunks_exact_mut(V::BYTES / 2).enumerate() {
                    // At most 4 · 4 bytes of under 256 each, so this sum cannot overflow.
                    let mut counts = V::u16s::splat(vectors.token(), 0);
                    for (sum, sheaf) in sums.into_iter().zip(sheaves) {
                        for pick in &sheaf.picks[..PICKS] {
                            counts += V::pick(sum, pick[half]).pairwise_widening_add();
                        }
                    }
                    counts
                        .saturating_add(V::u16s::from_slice(vectors.token(), entries))
                        .store_slice(entries);
                }
            }
        }
    }
}
