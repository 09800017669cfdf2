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

use super::level::{self, Level, PADDING, Placements, Places};
use super::step::Step;
use super::{COLUMNS, Columns, Reach, Row};
use crate::methods::halves::HalfSet;
use crate::simd::{Aligned, Bundle, Vectors};
use crate::stop::{Stop, Work};

/// Lists are handed over once they have this many placements, or are this many, while they are still
/// in the first-level cache.
const HANDFUL: usize = 1024;
const MOST_LISTS: usize = 64;

/// The sets of `len` among `width` columns, ascending.
fn sets(width: usize, len: Option<usize>) -> &'static [HalfSet] {
    static BY_LEN: LazyLock<[Vec<HalfSet>; COLUMNS + 1]> =
        LazyLock::new(|| std::array::from_fn(|len| HalfSet::all(COLUMNS, len).collect()));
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
    /// Unless it is any, the `columns` must be the first ones.
    pub reach: Reach,
    /// How many of the columns are far.
    pub far: usize,
    /// Whether to drop queens that leave a later row no square.
    pub look_ahead: bool,
    pub stop: &'a Stop,
}

/// Some of one tip's lists. Their column sets follow each other, from the one of rank `first` on.
pub struct Handful<'a> {
    pub tip: usize,
    pub first: usize,
    /// Each list is padded to whole spans.
    pub words: Placements<'a>,
    /// Where each starts and ends, without its padding.
    pub lists: &'a [[u32; 2]],
}

/// Working memory.
pub struct Lists<V: Vectors> {
    /// A stage's lists of the last two depths.
    levels: [Level<V>; 2],
    places: Places,
    /// For each row of the trunk and each tip.
    steps: Vec<Step>,
    bench: Bench,
}

/// Where a handful is made.
struct Bench {
    words: [Aligned<u32>; 2],
    lists: [[u32; 2]; MOST_LISTS],
}

impl<V: Vectors> Lists<V> {
    pub fn new() -> Self {
        let bench = Bench { words: Default::default(), lists: [[0; 2]; _] };
        Lists { levels: [Level::EMPTY; 2], places: Places::new(), steps: Vec::new(), bench }
    }

    /// Without rows, the roots are the one last list.
    #[inline(always)]
    pub fn grow(&mut self, vectors: V, growth: Growth, visit: &mut dyn FnMut(Handful)) -> Work<()> {
        let Growth { roots, trunk, tips, columns, reach, far, look_ahead, stop } = growth;
        let Lists { levels: [above, below], places, steps, bench } = self;
        let (mut above, mut below, depth) = (above, below, trunk.len());
        steps.resize_with(steps.len().max(depth + tips.len()), Step::default);
        let steps = &mut steps[..depth + tips.len()];
        steps
            .iter_mut()
            .zip(trunk.iter().chain(tips))
            .for_each(|(step, &row)| step.begin(row, columns, reach));

        let (handful, near, mut first) =
            (bench.copy(roots, V::SPAN), columns.count_ones() as usize - far, 0);
        let Some(step) = steps.first() else {
            visit(handful);
            return Ok(());
        };
        above.clear();
        above.extend(vectors, handful.words, step.row);
        above.longest = roots[0].len();
        places.set(HalfSet::EMPTY, 0, above.len);

        for stage in (0..1u32 << far).filter(|stage| stage.count_ones() as usize <= depth + 1) {
            let (taken, free) = (stage << near, (!stage & ((1 << far) - 1)) << near);
            let sets = |depth: usize| sets(near, depth.checked_sub(stage.count_ones() as usize));
            for index in 0..steps.len() {
                let (rows, tip) = (index.min(depth), index.checked_sub(depth));
                let (step, later) =
                    steps[index..].split_first_mut().expect("the index is in range");
                if index > depth {
                    above.mark(vectors, step.row);
                }
                if free != 0 {
                    let parents = (&above.bundles[..], &*places);
                    vectors.apart(
                        #[inline(always)]
                        || step.send(vectors, parents, (sets(rows), taken), free),
                    );
                }
                // A list has a segment for each row.
                let most = (rows + 1) * above.longest.max(step.longest_sent);
                let (all, mut done) = (sets(rows + 1), 0);
                below.clear();
                while done < all.len() {
                    stop.check()?;
                    let (parents, sets) = ((&above.bundles[..], &*places), &all[done..]);
                    let (step, bench) = (&mut *step, &mut *bench);
                    let (words, lists) = vectors.apart(
                        #[inline(always)]
                        move || bench.make(vectors, step, parents, (sets, taken), most),
                    );
                    if let Some(tip) = tip {
                        visit(Handful { tip, first: first + done, words, lists });
                    } else {
                        let (sets, row) = (&sets[..lists.len()], later[0].row);
                        below.add_lists(vectors, (sets, lists), words, row, places);
                        if look_ahead && index + 1 < depth {
                            let next = trunk.get(index + 2..=index + 2).unwrap_or(tips);
                            for &set in sets {
                                let used = taken | Columns::from(set.0);
                                let left = (columns & !used & reach.around(used)) as u16;
                                for bundle in &mut below.bundles[places.range(set)] {
                                    level::look_ahead(vectors, bundle, row, next, left);
                                }
                            }
                        }
                    }
                    done += lists.len();
                }
                if tip.is_none() {
                    std::mem::swap(&mut above, &mut below);
                }
            }
            first += sets(depth + 1).len();
            above.clear();
        }
        Ok(())
    }
}

impl Bench {
    fn copy(&mut self, list: Placements, span: usize) -> Handful<'_> {
        let len = list[0].len();
        self.lists[0] = [0, len.try_into().expect("a list has fewer than 2³² placements")];
        let [sums, differences] =
            self.words.each_mut().map(|words| words.first(len.next_multiple_of(span)));
        for (out, words) in [&mut *sums, &mut *differences].into_iter().zip(list) {
            out[..len].copy_from_slice(words);
            out[len..].fill(PADDING);
        }
        Handful { tip: 0, first: 0, words: [sums, differences], lists: &self.lists[..1] }
    }

    /// Makes the lists of the first few `sets`, with the `far` columns. None has over `most` placements.
    #[inline(always)]
    fn make<V: Vectors>(
        &mut self,
        vectors: V,
        step: &mut Step,
        parents: (&[Bundle<V>], &Places),
        (sets, far): (&[HalfSet], Columns),
        most: usize,
    ) -> (Placements<'_>, &[[u32; 2]]) {
        let room = HANDFUL + most + V::SPAN;
        assert!(u32::try_from(room).is_ok(), "a list has fewer than 2³² placements");
        let [sums, differences] = &mut self.words;
        // Slices of one length need one check between them.
        let (sums, differences) =
            (&mut sums.first(room)[..room], &mut differences.first(room)[..room]);
        let (mut start, mut made) = (0, 0);
        for (&set, list) in sets.iter().zip(&mut self.lists) {
            let end = step.make(vectors, parents, (set, far), [sums, differences], start);
            *list = [start as u32, end as u32];
            (start, made) = (end.next_multiple_of(V::SPAN), made + 1);
            if start >= HANDFUL {
                break;
            }
        }
        ([&sums[..start], &differences[..start]], &self.lists[..made])
    }
}
