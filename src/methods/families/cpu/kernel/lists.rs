//! Grows placements by some rows, in one list for each set of the columns that those rows take.
//!
//! The list of a column set S has, for each column c of S, the *segment* that square (|S|, c) leaves of
//! the list of S − c. So each list is read once for every free column, which is slow unless it is cached.
//!
//! The last few columns are therefore *far*, and the lists are made in *stages*: one for each set of
//! far columns, with all sets of the near ones. A stage's lists fit the cache. They are sifted for
//! the far columns at once, and only the survivors wait, in a queue for each. Adding a column keeps
//! the order of sets, so a queue is read in the order in which it was written.
//!
//! What waits for the very last columns leaves the cache, and most of it belongs to last lists. Those are
//! only counted, which may as well be done in parts. So their long segments are not queued at all. That
//! takes about as long, and spares about a fifth of the traffic to memory, which many cores must share.

use super::bench::{Bench, Handful};
use super::level::{Level, Parents, Places};
use super::queue::Spare;
use super::route::{List, Route};
use super::step::Step;
use super::{COLUMNS, Columns, Placements, Row};
use crate::board::{bits, low_bits};
use crate::simd::Vectors;
use crate::stop::{Stop, Work};

/// The queues of the first few far columns are read so soon that they are still cached.
const CACHED_QUEUES: u32 = 3;

/// What to grow: `roots` through all rows of the `trunk`, and then through each tip by itself.
#[derive(Clone, Copy)]
pub struct Growth<'a> {
    pub roots: Placements<'a>,
    pub trunk: &'a [Row],
    pub tips: &'a [Row],
    pub route: &'a Route,
    /// How many of the columns are far.
    pub far: u32,
    pub stop: &'a Stop,
}

/// Is shown a tip's number and some of its last lists. A list may come in several parts.
pub type Visit<'a> = &'a mut dyn FnMut(usize, Handful);

/// Working memory. It is spoiled if a growth is stopped.
pub struct Lists<V: Vectors> {
    /// A stage's lists of the depth that is being sifted, and those of the next.
    above: Level<V>,
    below: Level<V>,
    places: Box<Places>,
    /// For each row of the trunk and each tip.
    steps: Vec<Step>,
    spare: Spare,
    bench: Bench,
}

impl<V: Vectors> Lists<V> {
    pub fn new(vectors: V) -> Self {
        Lists {
            above: Level::new(vectors),
            below: Level::new(vectors),
            places: vec![[0; 2]; 1 << COLUMNS].try_into().expect("the length is the array's"),
            steps: Vec::new(),
            spare: Spare::default(),
            bench: Bench::new(),
        }
    }

    /// Without rows, the roots are the one last list.
    #[inline(always)]
    pub fn grow(&mut self, vectors: V, growth: Growth, visit: Visit) -> Work<()> {
        let Growth { roots, trunk, tips, route, far, .. } = growth;
        let width = (Columns::BITS - route.columns.leading_zeros()).saturating_sub(far);
        let near = low_bits(width as usize) as Columns;

        let len = roots[0].len();
        let handful = self.bench.make::<V>(&route.by_len[0], len, |_, out, _| {
            out.into_iter().zip(roots).for_each(|(out, words)| out[..len].copy_from_slice(words));
            len
        });
        let Some(&first) = trunk.iter().chain(tips).next() else {
            visit(0, handful);
            return Ok(());
        };
        self.above.clear();
        self.above.add_lists(vectors, handful, first, (&mut self.places, near));

        self.steps.resize_with(self.steps.len().max(trunk.len() + tips.len()), Step::default);
        for (index, (step, &row)) in self.steps.iter_mut().zip(trunk.iter().chain(tips)).enumerate()
        {
            let unqueued = if index < trunk.len() { 0 } else { !near << CACHED_QUEUES };
            step.begin(row, route.columns, unqueued);
        }
        let mut rest = route.by_len.each_ref().map(|lists| &lists[..]);
        for stage in 0..=u32::from(route.columns) >> width {
            let own = rest.each_mut().map(|rest| {
                let is_own = |list: &List| u32::from(list.taken) >> width == stage;
                let len = rest[..rest.len().min(1 << width)].partition_point(is_own);
                rest.split_off(..len).expect("they are among the rest")
            });
            self.stage(vectors, growth, (&own, near), visit)?;
        }
        Ok(())
    }

    /// Makes the lists of one stage, which are given by their number of columns.
    #[inline(always)]
    fn stage(
        &mut self,
        vectors: V,
        Growth { trunk, tips, route, stop, .. }: Growth,
        (lists, near): (&[&[List]], Columns),
        visit: Visit,
    ) -> Work<()> {
        let Lists { above, below, places, steps, spare, bench } = self;
        for index in 0..trunk.len() + tips.len() {
            let (rows, tip) = (index.min(trunk.len()), index.checked_sub(trunk.len()));
            let (step, later) = steps[index..].split_first_mut().expect("each row has a step");
            if index > trunk.len() {
                above.mark(vectors, step.row);
            }
            step.longest = step.longest.max(above.longest);

            if near < route.columns {
                let parents = Parents { bundles: &above.bundles, places, near };
                vectors.apart(
                    #[inline(always)]
                    || step.send(vectors, (parents, spare), lists[rows]),
                );
                if let Some(tip) = tip {
                    let visit = &mut |handful: Handful| visit(tip, handful);
                    for &list in lists[rows] {
                        hand_over_unqueued(vectors, (step, route), (list, parents), bench, visit);
                    }
                }
            }

            below.clear();
            let mut children = lists[rows + 1];
            while !children.is_empty() {
                stop.check()?;
                let parents = Parents { bundles: &above.bundles, places, near };
                // A list has a segment for each row.
                let most = (rows + 1) * step.longest;
                let (step, spare, bench) = (&mut *step, &mut *spare, &mut *bench);
                let handful = vectors.apart(
                    #[inline(always)]
                    move || {
                        bench.make::<V>(
                            children,
                            most,
                            #[inline(always)]
                            move |list, out, at| {
                                step.make(vectors, (parents, spare), list.taken, out, at)
                            },
                        )
                    },
                );
                children = &children[handful.lists.len()..];
                match tip {
                    Some(tip) => visit(tip, handful),
                    None => below.add_lists(vectors, handful, later[0].row, (places, near)),
                }
            }
            if tip.is_none() {
                std::mem::swap(above, below);
            }
        }
        above.clear();
        Ok(())
    }
}

/// Shows `visit` the segments of a `parent` list that a step does not queue.
#[inline(always)]
fn hand_over_unqueued<V: Vectors>(
    vectors: V,
    (step, route): (&Step, &Route),
    (parent, parents): (List, Parents<V>),
    bench: &mut Bench,
    visit: &mut dyn FnMut(Handful),
) {
    let bundles = parents.list(parent.taken);
    let mut columns = bits(step.unqueued(parent, bundles).into()).peekable();
    if columns.peek().is_none() {
        return;
    }
    let (mut children, mut len) = ([List::default(); COLUMNS], 0);
    for column in columns {
        (children[len], len) = (route.list(parent.taken | 1 << column), len + 1);
    }
    let mut children = &children[..len];
    while !children.is_empty() {
        let handful = bench.make::<V>(
            children,
            bundles.len() * V::SPAN,
            #[inline(always)]
            |list, out, at| {
                let column = (list.taken ^ parent.taken).trailing_zeros() as usize;
                vectors.sift::<false>(bundles, step.sieve(column), out, at)
            },
        );
        children = &children[handful.lists.len()..];
        visit(handful);
    }
}
