//! What a colour's tables are expected to cost, in integers. It orders the keys and sizes the units.

use crate::methods::halves::{Geometry, HalfSet, Parity};

/// The fixed-point form of 1.
pub const ONE: u64 = 1 << 16;

pub fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) / u128::from(ONE)) as u64
}

/// The model of one colour in one class.
pub struct Model {
    /// For each parity, and the low and the high byte of a half set: the factor by which those lines
    /// lengthen a list. A line's factor is 1 on average.
    factors: [[[u64; 256]; 2]; 2],
    /// The placements of a stem's lists, in the row where they are most, if all factors are 1.
    pub placements: u64,
    /// The nanoseconds of a trunk's lists, of sifting them for a stem, and of a stem's last rows.
    nanoseconds: [u64; 3],
    /// What a trunk and a stem take more, however short their lists are.
    overhead: [u64; 2],
}

impl Model {
    /// The colour has `base` queens on fixed columns, and `open` on `width` open ones.
    pub fn new(geometry: &Geometry, base: usize, open: usize, width: usize) -> Self {
        let (size, queens) = (geometry.size.max(1) as u64, (base + open) as u64);
        // A queen far from the centre attacks less. A fit to measured lists gives its line the
        // factor exp(3 (q d / n²)²), for q queens and a distance of d half squares.
        let factors = geometry.lines.each_ref().map(|lines| {
            let factor = |&line: &usize| {
                let x =
                    3 * ONE * (queens * (2 * line as u64 + 1).abs_diff(size)).pow(2) / size.pow(4);
                ONE + x + times(x, x) / 2 + times(times(x, x), x) / 6
            };
            let factors: Vec<u64> = lines.iter().map(factor).collect();
            let mean = factors.iter().sum::<u64>() / factors.len().max(1) as u64;
            let of = |set: HalfSet| {
                set.bits().filter_map(|bit| factors.get(bit)).fold(ONE, |all, one| all * one / mean)
            };
            [0, 8].map(|shift| std::array::from_fn(|byte| of(HalfSet((byte as u16) << shift))))
        });

        // A square is tested against j queens, who take j of the 3n / 4 diagonals that matter in
        // each direction.
        let stem = open.saturating_sub(2);
        let choices = (1..=base).rev().chain((0..stem).map(|row| width - row));
        let (mut level, mut most, mut tests, mut last_tests) = (u128::from(ONE), 0, 0, 0);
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
        let nanoseconds = [tests / 5, last_tests / 5, last * pairs / 14];
        let overhead = [1500 + lists * 30, 1 + lists * (10 * stem as u64 + 3 * pairs)];
        Model { factors, placements, nanoseconds, overhead }
    }

    /// The product of the factors of a set's lines.
    pub fn factor(&self, parity: Parity, set: HalfSet) -> u64 {
        let ([low, high], factors) = (set.0.to_le_bytes(), &self.factors[parity]);
        times(factors[0][usize::from(low)], factors[1][usize::from(high)]).max(1)
    }

    /// The nanoseconds of a trunk's lists, if the base's lines have the factor 1.
    pub fn trunk_cost(&self, parity: Parity, trunk: HalfSet) -> u64 {
        self.overhead[0] + times(self.nanoseconds[0], self.factor(parity, trunk))
    }

    /// The same for the rest of a family's table.
    pub fn family_cost(&self, parity: Parity, trunk: HalfSet, stem: HalfSet) -> u64 {
        self.overhead[1]
            + times(self.nanoseconds[1], self.factor(parity, trunk))
            + times(self.nanoseconds[2], self.factor(parity, stem))
    }
}
