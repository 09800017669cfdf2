//! Grows placements by some rows, and sorts them by the columns that those rows take.
//!
//! The list of a column set S is, for each column c of S, what square (|S|, c) leaves of the list of
//! S − c. The sets are visited in ascending order, and each list is sifted for all its free columns
//! while it is in the first-level cache. What is left for column c waits in a queue. Adding c keeps
//! the order of sets, so the queue is read in the order in which it was written.
//!
//! No list is kept. Each queue holds about half as much as the next, and all together about an
//! eighth of the placements, where reading each list once for every column would miss the cache.

use fearless_simd::prelude::*;

use super::{Columns, Row};
use crate::board::bits;
use crate::methods::halves::MAX_WIDTH;
use crate::simd::{Aligned, Kernel, Span, Vectors};
use crate::stop::{Stop, Work};

/// Fills a list up to whole spans. It has every diagonal, so it leaves no square free.
const PADDING: u32 = u32::MAX;

/// The sum words and the difference words of some placements.
pub type Placements<'a> = [&'a [u32]; 2];

/// The placements on one column set.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub columns: Columns,
    pub len: usize,
    /// Padded to whole spans.
    pub words: Placements<'a>,
}

impl List<'_> {
    #[inline(always)]
    pub fn spans<V: Vectors>(&self, vectors: V) -> impl Iterator<Item = [Span<V>; 2]> {
        let [sums, differences] = self.words;
        sums.chunks_exact(V::SPAN).zip(differences.chunks_exact(V::SPAN)).map(
            #[inline(always)]
            move |(sums, differences)| [load(vectors, sums), load(vectors, differences)],
        )
    }
}

#[inline(always)]
fn load<V: Vectors>(vectors: V, words: &[u32]) -> Span<V> {
    let (low, high) = words[..V::SPAN].split_at(V::SPAN / 2);
    [V::u32s::from_slice(vectors.token(), low), V::u32s::from_slice(vectors.token(), high)]
}

#[inline(always)]
fn store<V: Vectors>([low, high]: Span<V>, bits: u32, words: &mut [u32]) {
    (low | bits).store_slice(&mut words[..V::SPAN / 2]);
    (high | bits).store_slice(&mut words[V::SPAN / 2..V::SPAN]);
}

/// Working memory.
#[derive(Default)]
pub struct Lists {
    /// One for each row.
    levels: Vec<Level>,
    list: [Aligned<u32>; 2],
    /// For each placement of the list, the next row's squares that it attacks.
    attacked: Aligned<u16>,
}

#[derive(Default)]
struct Level {
    queues: [Queue; MAX_WIDTH + 1],
    /// No segment is longer.
    longest: usize,
}

/// Segments of lists, each after its length. Their new queen is added when they are read.
#[derive(Default)]
struct Queue {
    /// The sum words in the first half, and the difference words in the second.
    words: Vec<u32>,
    read: usize,
    written: usize,
}

impl Queue {
    #[inline(always)]
    fn room(&mut self, len: usize) -> [&mut [u32]; 2] {
        if 2 * (self.written + len) > self.words.len() {
            self.grow(len);
        }
        let half = self.words.len() / 2;
        let (sums, differences) = self.words.split_at_mut(half);
        [&mut sums[self.written..][..len], &mut differences[self.written..][..len]]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let (old, new) = (self.words.len() / 2, (self.written + len) * 5 / 4);
        self.words.reserve_exact(2 * (new - old));
        self.words.resize(2 * new, 0);
        self.words.copy_within(old..old + self.written, new);
    }
}

impl Lists {
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let queues = self.levels.iter().flat_map(|level| &level.queues);
        queues.map(|queue| size_of_val(&queue.words[..])).sum()
    }

    /// Shows `visit` the list of each set of as many `columns` as there are `rows`, ascending.
    #[inline(always)]
    pub fn grow<V: Vectors>(
        &mut self,
        vectors: V,
        roots: Placements,
        (rows, columns): (&[Row], Columns),
        stop: &Stop,
        mut visit: impl FnMut(List),
    ) -> Work<()> {
        let Lists { levels, list: [sums, differences], attacked } = self;
        levels.resize_with(levels.len().max(rows.len()), Level::default);
        for level in &mut levels[..rows.len()] {
            level.longest = 0;
            level.queues.iter_mut().for_each(|queue| (queue.read, queue.written) = (0, 0));
        }
        let mut set: Columns = 0;
        loop {
            stop.check()?;
            let depth = set.count_ones() as usize;
            let most =
                depth.checked_sub(1).map_or(roots[0].len(), |row| depth * levels[row].longest);
            let [sums, differences] =
                [sums.first(most + V::SPAN), differences.first(most + V::SPAN)];
            let len = if let Some(row) = depth.checked_sub(1) {
                levels[row].gather(vectors, rows[row], set, [sums, differences])
            } else {
                sums[..most].copy_from_slice(roots[0]);
                differences[..most].copy_from_slice(roots[1]);
                most
            };
            sums[len..][..V::SPAN].fill(PADDING);
            differences[len..][..V::SPAN].fill(PADDING);
            let padded = len.next_multiple_of(V::SPAN);
            let list = List { columns: set, len, words: [&sums[..padded], &differences[..padded]] };

            // The carry skips the columns that are not ours, and then the sets that are too large.
            let carry = if let Some(&row) = rows.get(depth) {
                levels[depth].sift(vectors, list, row, columns & !set, attacked.first(padded));
                1
            } else {
                visit(list);
                set & set.wrapping_neg()
            };
            set = (set | !columns).wrapping_add(carry) & columns;
            if set == 0 {
                return Ok(());
            }
        }
    }
}

impl Level {
    /// Queues what each of the `free` squares of `row` leaves of `list`.
    #[inline(always)]
    fn sift<V: Vectors>(
        &mut self,
        vectors: V,
        list: List,
        Row(row): Row,
        free: Columns,
        attacked: &mut [u16],
    ) {
        self.longest = self.longest.max(list.len);
        for ([sums, differences], out) in
            list.spans(vectors).zip(attacked.chunks_exact_mut(V::SPAN))
        {
            let low = sums[0] >> row[0] | differences[0] >> row[1];
            low.narrow(sums[1] >> row[0] | differences[1] >> row[1]).store_slice(out);
        }
        for column in bits(free) {
            let queue = &mut self.queues[column % (MAX_WIDTH + 1)];
            // A reader may load a span past the end.
            let [sums, differences] = queue.room(1 + attacked.len() + V::SPAN);
            let (square, mut end) = (V::u16s::splat(vectors.token(), 1 << column), 1);
            for (spans, attacked) in list.spans(vectors).zip(attacked.chunks_exact(V::SPAN)) {
                let attacked = V::u16s::from_slice(vectors.token(), attacked);
                let keep = (attacked & square).simd_eq(0).to_bitmask() as u32;
                let room = end..end + V::SPAN;
                vectors.sift(spans, keep, [&mut sums[room.clone()], &mut differences[room]]);
                end += keep.count_ones() as usize;
            }
            sums[0] = u32::try_from(end - 1).expect("a list has fewer than 2³² placements");
            queue.written += end;
        }
    }

    /// Joins the next segment of each column of `set`, with its queen in `row`. Returns their length.
    #[inline(always)]
    fn gather<V: Vectors>(
        &mut self,
        vectors: V,
        Row(row): Row,
        set: Columns,
        [sums, differences]: [&mut [u32]; 2],
    ) -> usize {
        let mut end = 0;
        for column in bits(set) {
            let queue = &mut self.queues[column % (MAX_WIDTH + 1)];
            let (len, start) = (queue.words[queue.read] as usize, queue.read + 1);
            let padded = (len / V::SPAN + 1) * V::SPAN;
            let half = queue.words.len() / 2;
            let words = [&queue.words[start..][..padded], &queue.words[half + start..][..padded]];
            let segment = List { columns: set, len, words };
            let out = sums[end..][..padded].chunks_exact_mut(V::SPAN);
            let out = out.zip(differences[end..][..padded].chunks_exact_mut(V::SPAN));
            for (spans, out) in segment.spans(vectors).zip(out) {
                store::<V>(spans[0], 1 << row[0] << column, out.0);
                store::<V>(spans[1], 1 << row[1] << column, out.1);
            }
            end += len;
            // An empty queue starts again at its front, which is still cached.
            let empty = start + len == queue.written;
            queue.read = std::hint::select_unpredictable(empty, 0, start + len);
            queue.written = std::hint::select_unpredictable(empty, 0, queue.written);
        }
        end
    }
}

/// [`Lists::grow`] for callers that have no vectors.
pub struct Grow<'a> {
    pub lists: &'a mut Lists,
    pub roots: Placements<'a>,
    pub rows: &'a [Row],
    pub columns: Columns,
    pub visit: &'a mut dyn FnMut(List),
    pub stop: &'a Stop,
}

impl Kernel for Grow<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        self.lists.grow(vectors, self.roots, (self.rows, self.columns), self.stop, self.visit)
    }
}
