//! Grows placements by some rows, in one list for each set of the columns that those rows take.
//!
//! The list of a column set S is, for each column c of S, what square (|S|, c) leaves of the list of
//! S − c. So each list is read once for every free column, which is slow unless it is cached.
//!
//! The last few columns are therefore *far*, and the lists are made in stages: one for each set of
//! far columns, with all sets of the near ones. A stage's lists fit the cache. They are sifted for
//! the far columns at once, and only the survivors wait, in a queue for each. Adding a column keeps
//! the order of sets, so a queue is read in the order in which it was written.

use std::sync::LazyLock;

use super::level::{Level, PADDING, Placements, Places};
use super::step::{Parents, Step};
use super::{Columns, Row};
use crate::methods::halves::{HalfSet, MAX_WIDTH};
use crate::simd::Vectors;
use crate::stop::{Stop, Work};

/// The last lists are handed over once they have this many placements, while they are still in the
/// first-level cache.
const HANDFUL: usize = 512;

/// The sets of `len` among `width` columns, ascending.
fn sets(width: usize, len: Option<usize>) -> &'static [HalfSet] {
    static BY_LEN: LazyLock<[Vec<HalfSet>; MAX_WIDTH + 1]> =
        LazyLock::new(|| std::array::from_fn(|len| HalfSet::all(MAX_WIDTH, len).collect()));
    let Some(len) = len.filter(|&len| len <= width) else { return &[] };
    &BY_LEN[len][..(0..len).fold(1, |ways, taken| ways * (width - taken) / (taken + 1))]
}

/// What to grow: `roots` through all rows of the `trunk`, and then through each tip by itself.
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

/// Some of one tip's lists. Their column sets follow each other, from the one of rank `first` on.
pub struct Handful<'a> {
    pub tip: usize,
    pub first: usize,
    pub words: Placements<'a>,
    sets: &'a [HalfSet],
    places: &'a Places,
}

impl Handful<'_> {
    /// The rank of each list, where it starts, and its length without the padding.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        self.sets.iter().enumerate().map(|(index, &set)| (self.first + index, self.places.get(set)))
    }
}

/// Working memory.
#[derive(Default)]
pub struct Lists {
    /// A stage's lists of the last two depths.
    levels: [Level; 2],
    places: Places,
    /// For each row of the trunk and each tip.
    steps: Vec<Step>,
}

impl Lists {
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let queues = self.steps.iter().flat_map(|step| &step.queues).map(|queue| queue.bytes());
        queues.chain(self.levels.iter().map(Level::bytes)).sum()
    }

    #[inline(always)]
    pub fn grow<V: Vectors>(
        &mut self,
        vectors: V,
        growth: Growth,
        mut visit: impl FnMut(Handful),
    ) -> Work<()> {
        let Growth { roots, trunk, tips, columns, far, stop } = growth;
        let Lists { levels: [above, below], places, steps } = self;
        let (mut above, mut below, depth) = (above, below, trunk.len());
        steps.resize_with(steps.len().max(depth + tips.len()), Step::default);
        steps
            .iter_mut()
            .zip(trunk.iter().chain(tips))
            .for_each(|(step, &row)| step.begin(row, columns));
        let (near, mut first) = (columns.count_ones() as usize - far, 0);

        for stage in (0..1u32 << far).filter(|stage| stage.count_ones() as usize <= depth + 1) {
            let (taken, free) = (stage << near, (!stage & ((1 << far) - 1)) << near);
            let sets = |depth: usize| sets(near, depth.checked_sub(stage.count_ones() as usize));
            above.clear();
            if stage == 0 {
                let (len, padded) = (roots[0].len(), roots[0].len().next_multiple_of(V::SPAN));
                for (words, roots) in above.room(padded).into_iter().zip(roots) {
                    words[..len].copy_from_slice(roots);
                    words[len..padded].fill(PADDING);
                }
                (above.end, above.longest) = (padded, padded);
                places.set(HalfSet::EMPTY, 0, len);
            }
            for (index, step) in steps[..depth + tips.len()].iter_mut().enumerate() {
                let (rows, longest, tip) =
                    (index.min(depth), above.longest, index.checked_sub(depth));
                let parents = step.mark(vectors, above.lists());
                if free != 0 {
                    vectors.apart(
                        #[inline(always)]
                        || step.send(vectors, parents, places, sets(rows), free),
                    );
                }
                // A list has a segment for each row.
                let most = (rows + 1) * longest.max(step.longest_sent) + V::SPAN;
                let (all, mut done) = (sets(rows + 1), 0);
                below.clear();
                while done < all.len() {
                    stop.check()?;
                    let enough = if tip.is_some() { HANDFUL } else { usize::MAX };
                    let (step, places, level) = (&mut *step, &mut *places, &mut *below);
                    let maker = Maker { step, parents, places, level, far: taken, most, enough };
                    let made = vectors.apart(
                        #[inline(always)]
                        move || maker.make(vectors, &all[done..]),
                    );
                    if let Some(tip) = tip {
                        let (words, sets) = (below.lists().0, &all[done..done + made]);
                        visit(Handful { tip, first: first + done, words, sets, places });
                        below.clear();
                    }
                    done += made;
                }
                if tip.is_none() {
                    std::mem::swap(&mut above, &mut below);
                }
            }
            first += sets(depth + 1).len();
        }
        Ok(())
    }
}

/// Adds lists of at `most` so many placements to a level, until it is full or has `enough`.
struct Maker<'a> {
    step: &'a mut Step,
    parents: Parents<'a>,
    places: &'a mut Places,
    level: &'a mut Level,
    far: Columns,
    most: usize,
    enough: usize,
}

impl Maker<'_> {
    /// Returns how many of `sets` it made, which is at least one.
    #[inline(always)]
    fn make<V: Vectors>(self, vectors: V, sets: &[HalfSet]) -> usize {
        let Maker { step, parents, places, level, far, most, enough } = self;
        let (mut end, mut longest, mut made) = (level.end, level.longest, 0);
        let [sums, differences] = level.room(most + HANDFUL);
        assert!(u32::try_from(sums.len()).is_ok(), "a place has 32 bits");
        let enough = enough.min(sums.len() - most);
        for &set in sets {
            let len = step.make(vectors, (parents, places), (set, far), [sums, differences], end);
            places.set(set, end, len);
            let padded = len.next_multiple_of(V::SPAN);
            (end, longest, made) = (end + padded, longest.max(padded), made + 1);
            if end >= enough {
                break;
            }
        }
        (level.end, level.longest) = (end, longest);
        made
    }
}
