//! The row sets and column sets with one number of black queens.

use std::ops::RangeInclusive;

use super::symmetry::Symmetry;
use crate::methods::halves::{Black, Even, Geometry, HalfSet, Odd, Parity, White, moments};

/// Black's queens on even lines fix those on odd lines, because white must find as many even rows
/// left as odd columns: one fewer on an odd board, and as many on an even one.
pub struct Class {
    /// Black's queens on even and on odd lines.
    pub black: [usize; 2],
    /// Black's even rows and odd rows, ascending. Any two make a row set.
    pub rows: [Vec<HalfRows>; 2],
    /// Black's even columns and odd columns, in the order of their slots in lists and tables.
    pub columns: [Vec<HalfSet>; 2],
    moments: RangeInclusive<usize>,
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
        (odd_size..=geometry.width(Even)).map(class).filter(possible).collect()
    }

    fn new(geometry: &Geometry, symmetry: &Symmetry, black: [usize; 2]) -> Class {
        // The half sets that leave each colour only lines on which it has a square.
        let sets = |parity: Parity, [black_reach, white_reach]: [HalfSet; 2]| {
            let all = geometry.all(parity);
            HalfSet::all(all.len(), black[parity]).filter(move |&set| {
                (set - black_reach) | (all - set - white_reach) == HalfSet::EMPTY
            })
        };
        let reach = |parity| [Black, White].map(|colour| geometry.reach(colour, parity));

        let columns = [Even, Odd].map(|parity| {
            let sets = sets(parity, reach(parity).map(|(_, columns)| columns));
            let mut sets: Vec<_> =
                sets.filter(|&set| symmetry.keeps_columns(parity, set)).collect();
            sets.sort_by_key(|&set| symmetry.column_key(set));
            sets
        });
        let slots = |parity: Parity, even_rows| {
            columns[parity]
                .partition_point(|&set| symmetry.column_weight(parity, set, even_rows) > 0)
        };
        let rows = [Even, Odd].map(|parity| {
            let half_rows = |set| HalfRows {
                set,
                moment: moments::moment(geometry, parity, set),
                slots: [Even, Odd]
                    .map(|columns| if parity == Even { slots(columns, set) } else { 0 }),
            };
            let sets = sets(parity, reach(parity).map(|(rows, _)| rows));
            sets.filter(|&set| parity == Odd || symmetry.keeps_even_rows(set))
                .map(half_rows)
                .collect()
        });
        Class { black, rows, columns, moments: moments::possible(geometry, black) }
    }

    /// The weight of a row set, given by its halves' indices: 0 if it need not be computed.
    #[inline]
    pub fn weight(&self, symmetry: &Symmetry, even: usize, odd: usize) -> u8 {
        let (even, odd) = (&self.rows[Even][even], &self.rows[Odd][odd]);
        let possible = self.moments.contains(&(even.moment + odd.moment));
        if possible { symmetry.row_weight(even.set, odd.set) } else { 0 }
    }

    /// How many slots of one parity have a weight with any of these even rows.
    pub fn slots(&self, parity: Parity, even_rows: impl Iterator<Item = usize>) -> usize {
        even_rows.map(|even| self.rows[Even][even].slots[parity]).max().unwrap_or(0)
    }
}
