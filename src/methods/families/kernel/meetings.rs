//! For each list of a stem, which free columns meet in pairs, and where each pair's count goes.
//!
//! On an even board many column sets have no weight. A column that would make only such sets stays away.

use super::tables::ROW_STEP;
use super::{COLUMNS, Columns, PARTNERS, Row};
use crate::board::bits;
use crate::methods::halves::{HalfSet, Slots};

/// The planes of a column's differences start this far on, or up to fifteen more.
const DIFFERENCES: usize = 33;

pub struct Meetings {
    /// For each list, by the rank of its column set.
    lists: Vec<Meeting>,
    pairs: Vec<Pair>,
}

/// The free columns of one list. Each has a *place*, and makes a pair with all before it.
pub(super) struct Meeting {
    /// Where each one's planes start, four bits for each direction, which spares the hot loop a check.
    columns: [u8; COLUMNS],
    len: u8,
    pairs: u8,
    first_pair: u32,
}

impl Meeting {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    /// The two planes of a column's top square.
    #[inline(always)]
    pub fn first_planes(&self, place: usize) -> [usize; 2] {
        let both = usize::from(self.columns[place]);
        [both % 16, DIFFERENCES + both / 16]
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
    /// `sets` has the columns of each row of the table, at least two among `width`, and `wanted` says
    /// which rows are. The last two rows of the board have the parity of the `top` one.
    pub fn new(width: usize, Row(top): Row, sets: &[Columns], wanted: &[bool]) -> Self {
        let as_key = |columns: Columns| HalfSet(columns as u16);
        let rows = Slots::new(width, &sets.iter().copied().map(as_key).collect::<Vec<_>>());
        let (mut lists, mut pairs) = (Vec::new(), Vec::new());
        for HalfSet(taken) in HalfSet::all(width, bits(sets[0]).count() - 2) {
            // Columns that lie on no one board make no set. Their count goes to a spare row.
            let row =
                |a: u8, b: u8| rows.of(HalfSet(taken | 1 << a | 1 << b)).index().min(sets.len());
            let free = (0..width as u8).filter(|&column| taken >> column & 1 == 0);
            let is_wanted = |&a: &u8| free.clone().any(|b| wanted.get(row(a, b)) == Some(&true));
            let free: Vec<_> = free.clone().filter(is_wanted).collect();

            let (mut columns, first_pair) = ([0; _], pairs.len());
            for (place, &column) in free.iter().enumerate() {
                let [sum, difference] = top.map(|diagonal| diagonal as u8 + column);
                assert!(sum < 16 && difference < 31, "a column's planes start among sixteen");
                columns[place] = sum + 16 * (63 - DIFFERENCES as u8 - difference);
                pairs.extend(free[..place].iter().map(|&other| {
                    Pair {
                        row: u16::try_from(row(column, other) * PARTNERS / ROW_STEP)
                            .expect("a table has that row"),
                        gap: (column - other) * PARTNERS as u8,
                    }
                }));
            }
            let (len, pairs) = (free.len() as u8, (pairs.len() - first_pair) as u8);
            lists.push(Meeting { columns, len, pairs, first_pair: first_pair as u32 });
        }
        Meetings { lists, pairs }
    }

    /// A list's meeting and its pairs, unless it has none.
    #[inline(always)]
    pub(super) fn of_list(&self, rank: usize) -> Option<(&Meeting, &[Pair])> {
        let meeting = &self.lists[rank];
        let pairs = &self.pairs[meeting.first_pair as usize..][..meeting.pairs.into()];
        (!pairs.is_empty()).then_some((meeting, pairs))
    }
}
