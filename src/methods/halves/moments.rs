//! A bound that rules out the most unequal row sets. Plans depend on it.

use std::ops::RangeInclusive;

use super::{Black, Colour, Even, Geometry, HalfSet, Odd, Parity, White};

/// The sum of the squared distances of a half set's lines from the centre, in half squares.
pub fn moment(geometry: &Geometry, parity: Parity, set: HalfSet) -> usize {
    let distance = |bit: usize| (2 * geometry.lines[parity][bit] + 1).abs_diff(geometry.size);
    set.bits().map(|bit| distance(bit).pow(2)).sum()
}

/// The moments of black's rows at which both colours can be placed, when
/// black has `black` queens on even and on odd lines.
///
/// From the centre, (r + c)² + (r − c)² = 2r² + 2c². A colour's queens need distinct diagonals,
/// which bounds the left side from below, so rows near the centre cannot carry many of them.
pub fn possible(geometry: &Geometry, black: [usize; 2]) -> RangeInclusive<usize> {
    // The lowest bits are the outermost lines.
    let widest = |parity, count: usize| moment(geometry, parity, HalfSet::first(count));
    let innermost_diagonals = |count: usize, parity: usize| -> usize {
        let distance = |k: usize| if parity == 0 { k + k % 2 } else { k | 1 };
        (0..count).map(|k| distance(k).pow(2)).sum()
    };
    let least = |colour: Colour, [even, odd]: [usize; 2]| {
        let sums = innermost_diagonals(even + odd, (colour as usize + geometry.size + 1) % 2);
        let differences = innermost_diagonals(even + odd, colour as usize);
        (2 * (sums + differences)).saturating_sub(widest(Even, even) + widest(Odd, odd))
    };
    let white = [Even, Odd].map(|parity| geometry.width(parity) - black[parity]);
    let total: usize =
        [Even, Odd].iter().map(|&parity| widest(parity, geometry.width(parity))).sum();
    match total.checked_sub(least(White, white)) {
        Some(greatest) => least(Black, black)..=greatest,
        None => RangeInclusive::new(1, 0),
    }
}
