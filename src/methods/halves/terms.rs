//! What a unit is, in the board's own lines, so that anyone can count it again.
//!
//! `docs/journals.md` defines the text that [`Terms`] prints.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;

use super::Parity;

/// Black's rows and black's columns. Bit i is line i of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    pub rows: u32,
    pub columns: u32,
}

/// All lines of one parity.
pub fn lines_of(parity: Parity) -> u32 {
    0x5555_5555 << parity as u32
}

impl Pair {
    pub fn of_halves([even_rows, odd_rows, even_columns, odd_columns]: [u32; 4]) -> Self {
        Pair { rows: even_rows | odd_rows, columns: even_columns | odd_columns }
    }

    /// The even rows, the odd rows, the even columns and the odd columns.
    pub fn halves(self) -> [u32; 4] {
        let (Pair { rows, columns }, even) = (self, lines_of(Parity::Even));
        [rows & even, rows & !even, columns & even, columns & !even]
    }
}

/// A unit's value is the sum, over its terms and each term's pairs, of the weight times the pair's
/// solutions.
pub struct Terms {
    /// A list for each of a pair's [`halves`](Pair::halves).
    pub lists: [Vec<u32>; 4],
    pub terms: Vec<Term>,
    /// The kernel counts all sets of these columns at once.
    pub loose: Parity,
}

/// Every pair that takes each half from a stretch of its list.
pub struct Term {
    pub weight: u8,
    pub stretches: [Range<usize>; 4],
}

/// The longest stretches of `0..len` in which `weight` is the same and not zero, each with that weight.
pub fn stretches<W: Copy + Default + PartialEq>(
    len: usize,
    weight: impl Fn(usize) -> W,
) -> Vec<(Range<usize>, W)> {
    let mut stretches: Vec<(Range<usize>, W)> = Vec::new();
    for (index, weight) in (0..len).map(|index| (index, weight(index))) {
        match stretches.last_mut() {
            Some((stretch, last)) if *last == weight => stretch.end += 1,
            _ => stretches.push((index..index + 1, weight)),
        }
    }
    stretches.retain(|&(_, weight)| weight != W::default());
    stretches
}

impl Terms {
    /// A pair of a random term.
    pub fn random_pair(&self, rng: &mut Rng) -> Option<Pair> {
        let term = rng.choice(&self.terms)?;
        let half = |half: usize| self.lists[half][rng.usize(term.stretches[half].clone())];
        Some(Pair::of_halves(std::array::from_fn(half)))
    }

    /// The pairs that differ from `pair` only in the `free` columns, each as often as it is counted.
    pub fn like(&self, pair: Pair, free: u32) -> Vec<(Pair, u8)> {
        let places: [Vec<usize>; 4] = std::array::from_fn(|half| {
            let (list, own) = (&self.lists[half], pair.halves()[half]);
            let compared = if half < 2 { u32::MAX } else { !free };
            (0..list.len()).filter(|&place| (list[place] ^ own) & compared == 0).collect()
        });
        let mut pairs = Vec::new();
        for Term { weight, stretches } in &self.terms {
            let sets = |half: usize| {
                let inside =
                    places[half].iter().filter(move |place| stretches[half].contains(place));
                inside.map(move |&place| self.lists[half][place])
            };
            for rows in sets(0).flat_map(|even| sets(1).map(move |odd| even | odd)) {
                let columns = sets(2).flat_map(|even| sets(3).map(move |odd| even | odd));
                pairs.extend(columns.map(|columns| (Pair { rows, columns }, *weight)));
            }
        }
        pairs
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["even-rows", "odd-rows", "even-columns", "odd-columns"];
        for (name, list) in names.iter().zip(&self.lists) {
            write!(f, "{name}")?;
            list.iter().try_for_each(|set| write!(f, " {set:x}"))?;
            writeln!(f)?;
        }
        for Term { weight, stretches: [a, b, c, d] } in &self.terms {
            writeln!(f, "term {weight} {a:?} {b:?} {c:?} {d:?}")?;
        }
        Ok(())
    }
}
