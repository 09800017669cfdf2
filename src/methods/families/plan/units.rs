//! The units: one family, on a stretch of the fixed column sets, with a stretch of the open rows.
//!
//! A unit takes column sets until it has its share of the cost. That makes neighbours cost about
//! the same, so each is a block. Only where one column set is too much are the open rows cut.

use std::ops::Range;

use super::class::Class;
use super::model::ONE;
use crate::methods::halves::{Black, Colour, Geometry, HalfSet, White};

/// A count has about this many units, within the bounds on a unit's nanoseconds.
const UNITS: u64 = 1 << 15;
const SHORTEST: u64 = 20_000_000;
const LONGEST: u64 = 60_000_000_000;

/// Black's families are the engine's choice. They are taken to have this many partners.
const USUAL_PARTNERS: u64 = 14;

#[derive(Clone, Debug, Hash)]
pub struct Unit {
    pub class: u8,
    /// Indices into the class's families, its fixed column sets, and its open half sets.
    pub family: u16,
    pub fixed: Range<u16>,
    pub open_rows: Range<u16>,
    pub nanoseconds: u64,
}

/// Ascending by class, family, column set and open rows.
pub fn units(geometry: &Geometry, classes: &[Class]) -> Vec<Unit> {
    let costs: Vec<_> = classes.iter().map(|class| Costs::new(geometry, class)).collect();
    let total: u64 =
        costs.iter().flat_map(|costs| costs.families().flat_map(|(_, _, costs)| costs)).sum();
    let share = (total / UNITS).clamp(SHORTEST, LONGEST);

    let mut units = Vec::new();
    for (class, costs) in (0..).zip(&costs) {
        for (family, open_rows, columns) in costs.families() {
            let (mut start, mut nanoseconds) = (0, 0);
            for (end, &cost) in (1..).zip(&columns) {
                nanoseconds += cost;
                if columns.get(usize::from(end)).is_some_and(|next| nanoseconds + next / 2 < share)
                {
                    continue;
                }
                let parts = nanoseconds.div_ceil(2 * LONGEST);
                let all = costs.open_rows[open_rows];
                let edge =
                    |part| costs.open_rows.partition_point(|&sum| sum < all * part / parts) as u16;
                units.extend((0..parts).map(|part| Unit {
                    class,
                    family,
                    fixed: start..end,
                    open_rows: edge(part)..edge(part + 1),
                    nanoseconds: nanoseconds / parts,
                }));
                (start, nanoseconds) = (end, 0);
            }
        }
    }
    units
}

/// The model's factors for one class.
struct Costs<'a> {
    class: &'a Class,
    all: HalfSet,
    /// For each fixed column set, by colour.
    fixed: Vec<[u64; 2]>,
    /// White's, summed over the first open rows.
    open_rows: Vec<u64>,
}

impl<'a> Costs<'a> {
    fn new(geometry: &Geometry, class: &'a Class) -> Self {
        let factor = |colour: Colour, parity, black| {
            class.models[colour].factor(parity, geometry.share(colour, parity, black))
        };
        let fixed = class
            .fixed
            .iter()
            .map(|&set| [Black, White].map(|colour| factor(colour, class.keyed, set)));
        let mut open_rows = vec![0];
        for (index, &set) in class.open.iter().enumerate() {
            open_rows.push(open_rows[index] + factor(White, !class.keyed, set));
        }
        Costs { class, all: geometry.all(class.keyed), fixed: fixed.collect(), open_rows }
    }

    /// Each family's number, its number of open rows, and its cost on each of its column sets.
    fn families(&self) -> impl Iterator<Item = (u16, usize, Vec<u64>)> {
        let Costs { class, all, .. } = *self;
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) / u128::from(ONE)) as u64;
        (0..).zip(&class.families).map(move |(number, family)| {
            let highest = all - family.partners[family.partners.len() - 1];
            let [_, open_rows] = class.open_wanted(highest);
            let [black, white] = &class.models;
            let own: u64 =
                family.partners.iter().map(|&set| black.factor(class.keyed, all - set)).sum();
            let black = times(black.nanoseconds, own) * (open_rows as u64).div_ceil(USUAL_PARTNERS);
            let white = times(
                times(white.nanoseconds, white.factor(class.keyed, family.stem)),
                self.open_rows[open_rows],
            );
            let cost = |factors: &[u64; 2]| {
                1 + times(black, factors[Black]) + times(white, factors[White])
            };
            (
                number,
                open_rows,
                self.fixed[..class.fixed_wanted(highest)].iter().map(cost).collect(),
            )
        })
    }
}
