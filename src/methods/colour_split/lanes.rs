//! The quarter on even columns: the diagonals of each of its placements, by column set.

use crate::methods::halves::{HalfSet, Quarter};
use crate::simd::{Kernel, Vectors};
use crate::stop::{Stop, Work};

/// Eight placements, which become the eight bits of one byte of a sheaf.
pub type Chunk = [u64; 8];

/// Fills lists up to whole chunks. It has every bit, so it clashes with everything.
pub const PADDING: u64 = u64::MAX;

/// One list, or *lane*, for each slot of a range. Each is padded to whole chunks.
#[derive(Default)]
pub struct Lanes {
    /// Anything may follow the last lane.
    items: Vec<u64>,
    /// Room for the lists of one row less.
    shorter: Vec<u64>,
    first_slot: usize,
    /// 0, and then where each lane's padding begins. The next lane starts with the next chunk.
    ends: Vec<usize>,
}

impl Lanes {
    /// A slot's placements, without the padding.
    pub fn lane(&self, slot: usize) -> &[u64] {
        let end = |slot| self.ends[slot - self.first_slot];
        &self.items[end(slot).next_multiple_of(8)..end(slot + 1)]
    }

    /// Gives up the room that only the making of lanes needs.
    pub fn shrink(&mut self) {
        self.shorter = Vec::new();
        self.items.truncate(self.ends.last().map_or(0, |end| end.next_multiple_of(8)));
        self.items.shrink_to_fit();
    }

    /// These lanes with each placement as many `times` over as its slot has.
    #[cfg(test)]
    pub fn repeated(&self, times: impl Fn(usize) -> usize) -> Lanes {
        let (mut items, mut ends) = (Vec::new(), vec![0]);
        for slot in (self.first_slot..).take(self.ends.len() - 1) {
            items.extend(self.lane(slot).repeat(times(slot)));
            ends.push(items.len());
            items.resize(items.len().next_multiple_of(8), PADDING);
        }
        Lanes { items, ends, shorter: Vec::new(), ..*self }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..])
    }
}

/// Lists a quarter's placements on each of `sets`, which fill the slots from `first_slot` on.
///
/// The lists grow a row at a time. The placements of k rows on a column set S are, for each column
/// c of S, those of k − 1 rows on S − c that leave square (k, c) free. That is one vector filter
/// for each c, and its output is already grouped by column set.
pub struct MakeLanes<'a> {
    pub quarter: &'a Quarter,
    pub sets: Vec<HalfSet>,
    pub first_slot: usize,
    /// Takes the result, in the memory that it has.
    pub lanes: &'a mut Lanes,
    pub stop: &'a Stop,
}

impl Kernel for MakeLanes<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let MakeLanes { quarter, sets, first_slot, lanes, stop } = self;
        let needed = needed_sets(quarter, &sets);
        // Where each set's list lies among those of its size, without its padding.
        let mut lists = vec![(0, 0); 1 << quarter.width];
        lists[0] = (0, 1);
        room(&mut lanes.items, 1)[0] = 0;
        pad(&mut lanes.items, 1);

        for (row, sets) in quarter.rows.iter().zip(needed.iter().rev()) {
            std::mem::swap(&mut lanes.items, &mut lanes.shorter);
            let mut end = 0;
            for &set in sets {
                stop.check()?;
                let start = end;
                for column in (set & row.allowed).bits() {
                    let (from, to) = lists[(set - HalfSet::only(column)).index()];
                    let (shorter, square) = (
                        &lanes.shorter.as_chunks().0[from / 8..usize::div_ceil(to, 8)],
                        row.diagonals[column],
                    );
                    end = append_clear(vectors, shorter, square, square, &mut lanes.items, end);
                }
                lists[set.index()] = (start, end);
                end = pad(&mut lanes.items, end);
            }
        }
        let ends = sets.iter().map(|&set| lists[set.index()].1);
        (lanes.ends, lanes.first_slot) = ([0].into_iter().chain(ends).collect(), first_slot);
        Ok(())
    }
}

/// For each row, from the last back to the first, the column sets that can grow into `wanted`.
fn needed_sets(quarter: &Quarter, wanted: &[HalfSet]) -> Vec<Vec<HalfSet>> {
    let mut seen = vec![false; 1 << quarter.width];
    let mut sets = wanted.to_vec();
    let one_row_less = |allowed: HalfSet| {
        let mut smaller = Vec::new();
        for &set in &sets {
            for subset in (set & allowed).bits().map(|column| set - HalfSet::only(column)) {
                if !std::mem::replace(&mut seen[subset.index()], true) {
                    smaller.push(subset);
                }
            }
        }
        std::mem::replace(&mut sets, smaller)
    };
    quarter.rows.iter().rev().map(|row| row.allowed).map(one_row_less).collect()
}

/// Writes `item | add`, for each item that has no bit of `mask`, to `out` from `end` on. Returns
/// the new end. `out` grows as needed, and holds anything past that end.
#[inline(always)]
pub fn append_clear<V: Vectors>(
    vectors: V,
    chunks: &[Chunk],
    mask: u64,
    add: u64,
    out: &mut Vec<u64>,
    mut end: usize,
) -> usize {
    let out = room(out, end + 8 * chunks.len());
    for chunk in chunks {
        let kept = vectors.clear(chunk, mask);
        vectors.keep(chunk, kept, add, chunk_at(out, end));
        end += kept.count_ones() as usize;
    }
    end
}

/// Pads the items before `end` to whole chunks, and returns the new end.
#[inline(always)]
pub fn pad(items: &mut Vec<u64>, end: usize) -> usize {
    *chunk_at(room(items, end + 8), end) = [PADDING; 8];
    end.next_multiple_of(8)
}

/// At least `len` items. They grow by a few pages at a time, which stay cached until written.
#[inline(always)]
pub fn room(items: &mut Vec<u64>, len: usize) -> &mut [u64] {
    if items.len() < len {
        items.resize(len + 1024, 0);
    }
    items
}

#[inline(always)]
pub fn chunk_at(items: &mut [u64], at: usize) -> &mut Chunk {
    (&mut items[at..at + 8]).try_into().expect("the slice has the length of a chunk")
}
