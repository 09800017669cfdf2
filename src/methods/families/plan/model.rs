//! What a colour's tables are expected to cost. That chooses the clans and sizes the units.
//!
//! A colour first places its *base*, the queens on the fixed columns. It then adds a trunk's rows and a
//! stem's tip on the loose columns, with a *list* of placements for each set of those. The model follows the
//! lists' total length row by row for average lines, and the factors scale it to the lines at hand.

use super::factors::{ONE, factors, times};
use super::settings::Settings;
use crate::methods::halves::{Geometry, HalfSet, Parity};

/// The model of one colour in one class.
pub struct Model {
    pub settings: Settings,
    /// For each parity and half set, the factor by which those lines lengthen a list.
    factors: [Vec<u32>; 2],
    /// The most placements that the lists have in any row up to the stem, if all factors are 1.
    pub placements: u64,
    /// The nanoseconds of a trunk's lists, of sifting them for a stem, and of a stem's last rows.
    nanoseconds: [u64; 3],
    /// What a trunk and a stem take more, however short their lists are.
    overhead: [u64; 2],
}

impl Model {
    /// The colour has `base` queens on fixed columns, and `loose` on `width` loose ones.
    pub fn new(
        settings: &Settings,
        geometry: &Geometry,
        [base, loose]: [usize; 2],
        width: usize,
    ) -> Self {
        let (size, fit) = (geometry.size.max(1) as u64, &settings.fit);
        let factors =
            geometry.lines.each_ref().map(|lines| factors(fit, geometry.size, lines, base + loose));

        // Each placement of a row's `level` is tested on each column that is left. With j queens placed, a
        // test passes with the chance (1 − j / (3n / 4))², as about 3n / 4 diagonals matter each way.
        let stem = loose.saturating_sub(2);
        let choices = (1..=base).rev().chain((0..stem).map(|row| width - row));
        let (mut level, mut most, mut tests, mut last_tests) = (u128::from(fit.root), 0, 0, 0);
        for (placed, choices) in (0..).zip(choices) {
            let free = (3 * size).saturating_sub(4 * placed).max(size / 2);
            (tests, last_tests) = (tests + last_tests, level * choices as u128);
            level = last_tests * u128::from(free * free) / u128::from(9 * size * size);
            most = most.max(level);
        }
        let [last, placements, tests, last_tests] =
            [level, most, tests, last_tests].map(|count| (count / u128::from(ONE)) as u64);
        let pairs = ((width - stem) * (width - stem).saturating_sub(1) / 2) as u64;
        let lists = HalfSet::all(width, stem).count() as u64;
        let work = [tests, last_tests, last * (pairs + fit.extra_pairs)];
        let nanoseconds = std::array::from_fn(|kind| work[kind] / fit.speeds[kind]);
        let for_a_list = fit.list_cost[0] * stem as u64 + fit.list_cost[1] * pairs;
        let overhead = [1500 + lists * 30, 1 + lists * for_a_list];
        Model { settings: *settings, factors, placements, nanoseconds, overhead }
    }

    pub fn factor(&self, parity: Parity, set: HalfSet) -> u64 {
        self.factors[parity][set.index()].into()
    }

    /// The nanoseconds of a clan of one family, if all factors are 1.
    pub fn usual_cost(&self) -> u64 {
        self.overhead.iter().chain(&self.nanoseconds).sum()
    }

    /// The nanoseconds of a trunk's lists, if the base's lines have the factor 1.
    pub fn trunk_cost(&self, parity: Parity, trunk: HalfSet) -> u64 {
        // Most of the time goes to sifting the lists of the rows before the last.
        let quarters = self.settings.fit.trunk_quarters;
        let part = |dropped: usize| quarters[dropped] * self.factor(parity, inner(trunk, dropped));
        let factor = (part(0) + part(1) + part(2)) / 4;
        self.overhead[0] + times(self.nanoseconds[0], factor)
    }

    /// The same for the rest of a family's table.
    pub fn family_cost(&self, parity: Parity, trunk: HalfSet, stem: HalfSet) -> u64 {
        self.overhead[1]
            + times(self.nanoseconds[1], self.factor(parity, trunk))
            + times(self.nanoseconds[2], self.factor(parity, stem))
    }
}

/// A set less its `dropped` outermost lines. With 2 dropped, that is about its cheapest stem.
pub fn inner(set: HalfSet, dropped: usize) -> HalfSet {
    HalfSet((0..dropped).fold(set.0, |set, _| set & set.wrapping_sub(1)))
}
