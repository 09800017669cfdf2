//! For each list of a stem, which pairs of free columns to count, and where their counts go.
//!
//! On an even board many column sets have no weight. Those sets tend to have the same columns. With
//! such columns last, each column has to meet only the first few of those before it. A frame's edges,
//! which never meet, come last of all.

use super::tables::ROW_STEP;
use super::{Columns, PARTNERS, has_both};
use crate::board::bits;
use crate::methods::halves::{HalfSet, Slots};

#[derive(Default)]
pub struct Meetings {
    /// For each list, by the rank of its column set: where its meetings and its pairs start.
    starts: Vec<[u32; 2]>,
    meetings: Vec<Meeting>,
    pairs: Vec<Pair>,
}

/// A free column, and how many of the list's first free columns it meets.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub column: u8,
    pub others: u8,
}

impl Meeting {
    /// Meetings that have every wanted pair of the `free` columns once, fewest others first.
    ///
    /// A meeting leaves its column's cells in the place after its others. So each of the first few
    /// columns, which later ones meet, meets all before it, and is the last to have that many others.
    fn all(free: &[u8], is_wanted: impl Fn(u8, u8) -> bool) -> Vec<Meeting> {
        let least = |(place, &column): (usize, &u8)| {
            let last = free[..place].iter().rposition(|&other| is_wanted(column, other));
            Meeting { column, others: last.map_or(0, |last| last as u8 + 1) }
        };
        let mut all: Vec<_> = free.iter().enumerate().map(least).collect();
        let met = all.iter().map(|meeting| meeting.others).max().unwrap_or(0);
        all.drain(..usize::from(met));
        all.retain(|meeting| meeting.others > 0);
        all.extend((0..met).zip(free).map(|(others, &column)| Meeting { column, others }));
        // The sort is stable, so those stay last among their size.
        all.sort_by_key(|meeting| meeting.others);
        all
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Where the table's row starts, in steps of [`ROW_STEP`].
    pub row: u16,
    /// How far apart the two columns are, times [`PARTNERS`].
    pub gap: u8,
}

impl Meetings {
    /// `sets` are the column sets by cell, of at least two among `width`. The first are `wanted`.
    pub fn new((width, edges): (usize, Columns), sets: &[Columns], wanted: usize) -> Self {
        let as_key = |columns: Columns| HalfSet(columns as u16);
        let cells = Slots::new(width, &sets.iter().copied().map(as_key).collect::<Vec<_>>());
        let mut order: Vec<u8> = (0..width as u8).collect();
        order.sort_by_cached_key(|column| {
            let unwanted = sets[wanted..].iter().filter(|&set| set >> column & 1 == 1);
            (edges >> column & 1, unwanted.count())
        });

        let (mut starts, mut meetings, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        for HalfSet(taken) in HalfSet::all(width, bits(sets[0]).count() - 2) {
            starts.push([meetings.len() as u32, pairs.len() as u32]);
            let is_free = |&column: &u8| {
                taken >> column & 1 == 0 && !has_both(Columns::from(taken) | 1 << column, edges)
            };
            let free: Vec<_> = order.iter().copied().filter(is_free).collect();
            let cell = |a: u8, b: u8| cells.of(HalfSet(taken | 1 << a | 1 << b)).index();
            for Meeting { column, others } in Meeting::all(&free, |a, b| cell(a, b) < wanted) {
                pairs.extend(free[..usize::from(others)].iter().map(|&other| {
                    Pair {
                        row: u16::try_from(cell(column, other) * PARTNERS / ROW_STEP)
                            .expect("a table has that row"),
                        gap: column.abs_diff(other) * PARTNERS as u8,
                    }
                }));
                meetings.push(Meeting { column, others });
            }
        }
        starts.push([meetings.len() as u32, pairs.len() as u32]);
        Meetings { starts, meetings, pairs }
    }

    /// A list's meetings, and the pairs from its first one on.
    #[inline(always)]
    pub(super) fn of_list(&self, rank: usize) -> (&[Meeting], &[Pair]) {
        let ([start, first_pair], [end, _]) = (self.starts[rank], self.starts[rank + 1]);
        (&self.meetings[start as usize..end as usize], &self.pairs[first_pair as usize..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wanted_pair_meets_once_while_its_cells_are_in_place() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (free, density) = (Vec::from_iter(0..rng.u8(..=16)), rng.f64());
            let pairs = free.iter().flat_map(|&a| (0..a).map(move |b| [a, b]));
            let wanted: Vec<_> = pairs.filter(|_| rng.f64() < density * density).collect();
            let (mut places, mut met) = ([None; 16], Vec::new());
            for Meeting { column, others } in Meeting::all(&free, |a, b| wanted.contains(&[a, b])) {
                for other in 0..others {
                    assert_eq!(places[usize::from(other)], Some(other), "{wanted:?}");
                    met.push([column, other]);
                }
                places[usize::from(others)] = Some(column);
            }
            met.retain(|pair| wanted.contains(pair));
            met.sort();
            assert_eq!(met, wanted);
        }
    }
}
