//! Grows placements by some rows, in one list for each set of the columns that those rows take.
//!
//! The list of a column set S is, for each column c of S, what square (|S|, c) leaves of the list of
//! S − c. So each list is read once for every free column, which is slow unless it is cached.
//!
//! The last few columns are therefore *far*, and the lists are made in stages: one for each set of
//! far columns, with all sets of the near ones. A stage's lists fit the cache. They are sifted for
//! the far columns at once, and only the survivors wait, in a queue for each. Adding a column keeps
//! the order of sets, so a queue is read in the order in which it was written.

use fearless_simd::prelude::*;

use super::buffer::{Buffer, Piece, Placements, Writer, load, store};
use super::queue::Queue;
use super::{Columns, Row};
use crate::board::bits;
use crate::methods::halves::{HalfSet, MAX_WIDTH};
use crate::simd::{Span, Vectors};
use crate::stop::{Stop, Work};

/// Indices below this need no check once they are taken modulo it.
const COLUMNS: usize = MAX_WIDTH + 1;

/// What to grow: `roots` through all rows of the `trunk`, and then through each `tip` by itself.
#[derive(Clone, Copy)]
pub struct Growth<'a> {
    pub roots: Placements<'a>,
    pub trunk: &'a [Row],
    pub tips: &'a [Row],
    pub columns: Columns,
    /// How many of the columns are far.
    pub far: usize,
    pub stop: &'a Stop,
}

/// Working memory.
pub struct Lists<V: Vectors> {
    /// A stage's lists of the last two depths.
    levels: [Level<V>; 2],
    /// Where the list of each set of near columns lies in its level.
    ranges: Box<[[u32; 2]; 1 << COLUMNS]>,
    /// For each row of the trunk and each tip.
    steps: Vec<Step>,
    buffer: Buffer,
}

/// A span of placements.
#[derive(Clone, Copy)]
struct Bundle<V: Vectors> {
    words: [Span<V>; 2],
    /// For each, the squares that it attacks in the next row.
    attacks: V::u16s,
}

type Level<V> = Vec<Bundle<V>>;

/// The adding of one row. Columns are counted among those of the growth.
#[derive(Default)]
struct Step {
    row: Row,
    /// For each column: the square's two diagonals, and its bit in the attacks of two placements.
    squares: [[u32; 4]; COLUMNS],
    queues: [Queue; COLUMNS],
    /// How many lists it has made.
    lists: usize,
}

impl<V: Vectors> Lists<V> {
    pub fn new() -> Self {
        let ranges = vec![[0; 2]; 1 << COLUMNS].try_into().expect("the length is the array's");
        Lists {
            levels: [Vec::new(), Vec::new()],
            ranges,
            steps: Vec::new(),
            buffer: Buffer([[0; _]; 2]),
        }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let queues = self.steps.iter().flat_map(|step| &step.queues).map(Queue::bytes);
        queues
            .chain(self.levels.iter().map(|level| level.capacity() * size_of::<Bundle<V>>()))
            .sum()
    }

    /// Shows `visit` each piece of each last list, with its tip and its column set's rank.
    #[inline(always)]
    pub fn grow(
        &mut self,
        vectors: V,
        growth: Growth,
        mut visit: impl FnMut(usize, usize, Piece),
    ) -> Work<()> {
        let Growth { roots, trunk, tips, columns, far, stop } = growth;
        let Lists { levels: [parents, children], ranges, steps, buffer } = self;
        steps.resize_with(steps.len().max(trunk.len() + tips.len()), Step::default);
        steps
            .iter_mut()
            .zip(trunk.iter().chain(tips))
            .for_each(|(step, &row)| step.begin(row, columns));
        let (width, depth) = (columns.count_ones() as usize, trunk.len());
        let near = width - far;

        for stage in (0..1u32 << far).filter(|stage| stage.count_ones() as usize <= depth + 1) {
            let (taken, free) = (stage << near, (!stage & ((1 << far) - 1)) << near);
            let near_sets = |depth: usize| {
                depth
                    .checked_sub(stage.count_ones() as usize)
                    .map(|len| HalfSet::all(near, len))
                    .into_iter()
                    .flatten()
            };
            parents.clear();
            if stage == 0 {
                let mut writer = Writer::new(vectors, buffer, keeper(vectors, parents));
                for (sums, differences) in roots[0].chunks(V::SPAN).zip(roots[1].chunks(V::SPAN)) {
                    writer.add(sums.len(), |room| {
                        room[0][..sums.len()].copy_from_slice(sums);
                        room[1][..sums.len()].copy_from_slice(differences);
                    });
                }
                writer.finish();
                ranges[0] = [0, parents.len() as u32];
            }
            for (index, step) in steps[..depth + tips.len()].iter_mut().enumerate() {
                step.mark(parents);
                if free != 0 {
                    for set in near_sets(index.min(depth)) {
                        step.send(vectors, list(parents, ranges, set), free);
                    }
                }
                if let Some(tip) = index.checked_sub(depth) {
                    for set in near_sets(depth + 1) {
                        stop.check()?;
                        let rank = step.lists;
                        let writer = Writer::new(
                            vectors,
                            buffer,
                            #[inline(always)]
                            |piece: Piece| visit(tip, rank, piece),
                        );
                        step.make(vectors, parents, ranges, (set, taken), writer);
                    }
                    continue;
                }
                children.clear();
                for set in near_sets(index + 1) {
                    stop.check()?;
                    let start = children.len();
                    let writer = Writer::new(vectors, buffer, keeper(vectors, children));
                    step.make(vectors, parents, ranges, (set, taken), writer);
                    ranges[set.index()] = [start as u32, children.len() as u32];
                }
                assert!(u32::try_from(children.len()).is_ok(), "a range has 32 bits");
                std::mem::swap(parents, children);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn keeper<V: Vectors>(vectors: V, level: &mut Level<V>) -> impl FnMut(Piece) {
    #[inline(always)]
    move |piece| {
        for words in piece.spans(vectors) {
            level.push(Bundle { words, attacks: V::u16s::splat(vectors.token(), 0) });
        }
    }
}

#[inline(always)]
fn list<'a, V: Vectors>(
    level: &'a [Bundle<V>],
    ranges: &[[u32; 2]; 1 << COLUMNS],
    set: HalfSet,
) -> &'a [Bundle<V>] {
    let [start, end] = ranges[set.index()];
    &level[start as usize..end as usize]
}

impl<V: Vectors> Bundle<V> {
    /// A bit for each placement that leaves a square free.
    #[inline(always)]
    fn leaving(&self, square: V::u16s) -> u32 {
        (self.attacks & square).simd_eq(0).to_bitmask() as u32
    }
}

impl Step {
    fn begin(&mut self, row: Row, columns: Columns) {
        (self.row, self.lists) = (row, 0);
        self.queues.iter_mut().for_each(Queue::clear);
        for (square, column) in self.squares.iter_mut().zip(bits(columns)) {
            *square = [1 << row.0[0], 1 << row.0[1], 0x1_0001, 0].map(|bits| bits << column);
        }
    }

    /// Notes which squares of this row each placement attacks.
    #[inline(always)]
    fn mark<V: Vectors>(&self, level: &mut [Bundle<V>]) {
        let Row([sum, difference]) = self.row;
        for Bundle { words: [sums, differences], attacks } in level {
            let low = sums[0] >> sum | differences[0] >> difference;
            *attacks = low.narrow(sums[1] >> sum | differences[1] >> difference);
        }
    }

    /// Queues what each of some far `columns` leaves of `list`. The reader adds the queen.
    #[inline(always)]
    fn send<V: Vectors>(&mut self, vectors: V, list: &[Bundle<V>], columns: Columns) {
        for column in bits(columns).map(|column| column % COLUMNS) {
            let square = V::u32s::splat(vectors.token(), self.squares[column][2]).bitcast();
            // The reader loads whole spans.
            self.queues[column].push(
                (list.len() + 1) * V::SPAN,
                #[inline(always)]
                |[sums, differences]| {
                    let mut end = 0;
                    for bundle in list {
                        let (keep, room) = (bundle.leaving(square), end..end + V::SPAN);
                        vectors.sift(
                            bundle.words,
                            keep,
                            [0; 2],
                            [&mut sums[room.clone()], &mut differences[room]],
                        );
                        end += keep.count_ones() as usize;
                    }
                    end
                },
            );
        }
    }

    /// Writes the list of some near and some far columns.
    #[inline(always)]
    fn make<V: Vectors>(
        &mut self,
        vectors: V,
        parents: &[Bundle<V>],
        ranges: &[[u32; 2]; 1 << COLUMNS],
        (near, far): (HalfSet, Columns),
        mut writer: Writer<V, impl FnMut(Piece)>,
    ) {
        for column in bits(far).map(|column| column % COLUMNS) {
            let ([sum, difference, ..], (len, words)) =
                (self.squares[column], self.queues[column].pop());
            let mut at = 0;
            while at < len {
                writer.add(
                    V::SPAN.min(len - at),
                    #[inline(always)]
                    |room| {
                        store::<V>(load(vectors, &words[0][at..]), sum, room[0]);
                        store::<V>(load(vectors, &words[1][at..]), difference, room[1]);
                    },
                );
                at += V::SPAN;
            }
        }
        for column in near.bits() {
            let [sum, difference, square, _] = self.squares[column % COLUMNS];
            let square = V::u32s::splat(vectors.token(), square).bitcast();
            for bundle in list(parents, ranges, near ^ HalfSet::only(column)) {
                let keep = bundle.leaving(square);
                writer.add(
                    keep.count_ones() as usize,
                    #[inline(always)]
                    |room| vectors.sift(bundle.words, keep, [sum, difference], room),
                );
            }
        }
        writer.finish();
        self.lists += 1;
    }
}
