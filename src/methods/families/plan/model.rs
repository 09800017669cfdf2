//! What a colour's table is expected to cost, in integers. It orders the keys and sizes the units.

use crate::methods::halves::{Geometry, HalfSet, Parity};

/// The fixed-point form of 1.
pub const ONE: u64 = 1 << 16;

/// The model of one colour in one class.
pub struct Model {
    /// For each parity and bit, the factor by which that line lengthens a list.
    factors: [Vec<u64>; 2],
    /// The placements of all of a stem's lists at their most, and a table's time in nanoseconds,
    /// if the factors of all lines are 1.
    pub placements: u64,
    pub nanoseconds: u64,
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
                ONE + x + x * x / ONE / 2 + x * x * x / ONE / ONE / 6
            };
            let factors: Vec<u64> = lines.iter().map(factor).collect();
            let mean = factors.iter().sum::<u64>() / factors.len().max(1) as u64;
            factors.iter().map(|factor| factor * ONE / mean).collect()
        });

        // A square is tested against j queens, who take j of the 3n / 4 diagonals that matter in
        // each direction.
        let choices = (1..=base).rev().chain((0..open.saturating_sub(2)).map(|row| width - row));
        let (mut level, mut most, mut tests) = (u128::from(ONE), 0, 0);
        for (placed, choices) in (0..).zip(choices) {
            let free = (3 * size).saturating_sub(4 * placed).max(size / 2);
            tests += level * choices as u128;
            level = level * u128::from(choices as u64 * free * free) / u128::from(9 * size * size);
            most = most.max(level);
        }
        let [last, most, tests] =
            [level, most, tests].map(|count| (count / u128::from(ONE)) as u64);
        let pairs = ((width - open + 2) * (width - open + 1) / 2) as u64;
        let lists = HalfSet::all(width, open.saturating_sub(2)).count() as u64;
        let nanoseconds = tests / 4 + last * pairs / 16 + lists * (100 + 2 * pairs);
        Model { factors, placements: most, nanoseconds }
    }

    /// The product of the factors of a set's lines.
    pub fn factor(&self, parity: Parity, set: HalfSet) -> u64 {
        set.centre_first()
            .fold(ONE, |product, bit| product * self.factors[parity][bit] / ONE)
            .max(1)
    }
}
