//! The row sets and column sets with one number of black queens.

use super::geometry::{BLACK, EVEN, Geometry, HalfSet, ODD, WHITE};
use super::symmetry::{Symmetry, moment, possible_moments};

/// Black's queens on even lines fix those on odd lines, because white must find as many even rows
/// left as odd columns: one fewer on an odd board, and as many on an even one.
pub struct Class {
    /// Black's queens on even and on odd lines.
    pub black: [usize; 2],
    /// Black's even rows and odd rows, ascending. Any two make a row set.
    pub rows: [Vec<HalfRows>; 2],
    /// Black's even columns and odd columns, in the order of their slots in lists and tables.
    pub columns: [Vec<HalfSet>; 2],
    moments: (usize, usize),
}

#[derive(Clone)]
pub struct HalfRows {
    pub set: HalfSet,
    moment: usize,
    /// For even rows: how many of the even and of the odd column sets have a weight.
    pub slots: [usize; 2],
}

impl Class {
    /// Every class that the board and its symmetry leave, fewest black queens first.
    pub fn all(geometry: &Geometry, symmetry: &Symmetry) -> Vec<Class> {
        let odd_size = geometry.size % 2;
        let class = |even| Class::new(geometry, symmetry, [even, even - odd_size]);
        let possible = |class: &Class| {
            class.rows.iter().all(|sets| !sets.is_empty())
                && class.columns.iter().all(|sets| !sets.is_empty())
        };
        (odd_size..=geometry.width(EVEN)).map(class).filter(possible).collect()
    }

    fn new(geometry: &Geometry, symmetry: &Symmetry, black: [usize; 2]) -> Class {
        // The half sets that leave each colour only lines on which it has a square.
        let sets = |parity: usize, [black_reach, white_reach]: [HalfSet; 2]| {
            let all = geometry.all(parity);
            subsets(all, black[parity])
                .filter(move |set| set & !black_reach == 0 && (set ^ all) & !white_reach == 0)
        };
        let reach = |parity| [BLACK, WHITE].map(|colour| geometry.reach(colour, parity));

        let columns = [EVEN, ODD].map(|parity| {
            let sets = sets(parity, reach(parity).map(|(_, columns)| columns));
            let mut sets: Vec<_> =
                sets.filter(|&set| symmetry.keeps_columns(parity, set)).collect();
            sets.sort_by_key(|&set| symmetry.column_key(set));
            sets
        });
        let slots = |parity: usize, even_rows| {
            columns[parity]
                .partition_point(|&set| symmetry.column_weight(parity, set, even_rows) > 0)
        };
        let rows = [EVEN, ODD].map(|parity| {
            let half_rows = |set| HalfRows {
                set,
                moment: moment(geometry, parity, set),
                slots: [EVEN, ODD]
                    .map(|columns| if parity == EVEN { slots(columns, set) } else { 0 }),
            };
            let sets = sets(parity, reach(parity).map(|(rows, _)| rows));
            sets.filter(|&set| parity == ODD || symmetry.keeps_even_rows(set))
                .map(half_rows)
                .collect()
        });
        Class { black, rows, columns, moments: possible_moments(geometry, black) }
    }

    /// The weight of a row set, given by its halves' indices: 0 if it need not be computed.
    #[inline]
    pub fn weight(&self, symmetry: &Symmetry, even: usize, odd: usize) -> u8 {
        let (even, odd) = (&self.rows[EVEN][even], &self.rows[ODD][odd]);
        let possible = (self.moments.0..=self.moments.1).contains(&(even.moment + odd.moment));
        if possible { symmetry.row_weight(even.set, odd.set) } else { 0 }
    }

    /// How many slots of one parity have a weight with any of these even rows.
    pub fn slots(&self, parity: usize, even_rows: impl Iterator<Item = usize>) -> usize {
        even_rows.map(|even| self.rows[EVEN][even].slots[parity]).max().unwrap_or(0)
    }
}

/// The slot of a column set that is not wanted.
pub const NO_SLOT: u16 = u16::MAX;

/// For every half set of `width` lines, its index in `sets`, or [`NO_SLOT`].
pub fn slots_by_set(width: usize, sets: &[HalfSet]) -> Vec<u16> {
    let mut slots = vec![NO_SLOT; 1 << width];
    (0..).zip(sets).for_each(|(slot, &set)| slots[usize::from(set)] = slot);
    slots
}

/// The subsets of `all`, which is a mask of low bits, that have `size` members, ascending.
pub fn subsets(all: HalfSet, size: usize) -> impl Iterator<Item = HalfSet> {
    // Carry the lowest run of ones one place up, and move the rest of it to the bottom.
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    let sets = std::iter::successors(Some((1 << size) - 1), next);
    sets.take_while(move |&set| set <= all.into()).map(|set| set as HalfSet)
}
