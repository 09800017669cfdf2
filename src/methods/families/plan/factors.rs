//! A half set's *factor*: how many times as many placements a colour has on those lines as on average ones.
//! Queens that lie far from the centre, or far apart, attack each other less.

use super::settings::Fit;
use crate::methods::halves::HalfSet;

/// The fixed-point form of 1.
pub const ONE: u64 = 1 << 16;

pub fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) / u128::from(ONE)) as u64
}

/// By the first four terms of its series.
fn exp(x: u64) -> u64 {
    ONE + x + times(x, x) / 2 + times(times(x, x), x) / 6
}

/// The factor of every half set of some `lines`, for a colour with so many `queens`. It is about 1 on
/// average among the sets of each size.
pub fn factors(fit: &Fit, size: usize, lines: &[usize], queens: usize) -> Vec<u32> {
    let (size, queens) = (size.max(1) as u64, queens as u64);
    // exp(spread · (q d / n²)²), for q queens and a line that is d half squares from the centre.
    let squared = |&line: &usize| (queens * (2 * line as u64 + 1).abs_diff(size)).pow(2);
    let own: Vec<_> =
        lines.iter().map(|line| exp(fit.spread * squared(line) / size.pow(4))).collect();
    let factors = if fit.has_gaps { by_lines_and_gaps(&own, lines) } else { by_lines(&own) };
    factors.into_iter().map(|factor| factor.max(1).try_into().expect("it is near 1")).collect()
}

/// For each set, the product of its lines' factors. Units depend on how it is truncated, byte by byte.
fn by_lines(of_lines: &[u64]) -> Vec<u64> {
    let mean = of_lines.iter().sum::<u64>() / of_lines.len().max(1) as u64;
    let [low, high] = [0, 8].map(|shift| {
        let of = |byte: u16| {
            let own = HalfSet(byte << shift).bits().filter_map(|bit| of_lines.get(bit));
            own.fold(ONE, |all, one| all * one / mean)
        };
        (0..256).map(of).collect::<Vec<_>>()
    });
    (0..1 << of_lines.len()).map(|set| times(low[set % 256], high[set / 256])).collect()
}

/// The same, times exp(g / (10 w)) for each two of the w lines that are g squares apart. That tells two
/// outer lines on one side from one on each. It misses a list's length by 2 to 5%, and lines alone by 10%.
fn by_lines_and_gaps(of_lines: &[u64], lines: &[usize]) -> Vec<u64> {
    let (width, mut factors) = (lines.len(), vec![ONE]);
    for (bit, line) in lines.iter().enumerate() {
        let mut added = vec![of_lines[bit]];
        for other in &lines[..bit] {
            let of_gap = exp(ONE * line.abs_diff(*other) as u64 / (10 * width as u64));
            added.extend(added.clone().into_iter().map(|factor| times(factor, of_gap)));
        }
        added.iter_mut().zip(&factors).for_each(|(added, &rest)| *added = times(*added, rest));
        factors.extend(added);
    }
    for sets in (0..=width).map(|len| HalfSet::all(width, len).collect::<Vec<_>>()) {
        let mean = sets.iter().map(|set| factors[set.index()]).sum::<u64>() / sets.len() as u64;
        sets.iter().for_each(|set| factors[set.index()] = factors[set.index()] * ONE / mean);
    }
    factors
}
