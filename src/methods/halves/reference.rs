//! The audit's reference for the colour methods.
//!
//! It knows only the board and the [`Terms`] that a method claims for its units, and has its own
//! symmetries, search and products. It has three checks:
//!
//! - The kernel gives a piece of a unit the value that its terms have by plain backtracking.
//! - Single [`Entry`]s from all over a real task's tables have their values by plain backtracking.
//! - Over all units' terms, the weights of a pair and its images add up to the number of those
//!   pairs, unless they have no solutions. On an open board that takes a proof, since the pairs that a
//!   faulty bound would drop seldom have any.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::terms::lines_of;
use super::{Black, Colour, Pair, Terms, White, plain};
use crate::Board;
use crate::board::{bits, low_bits};
use crate::methods::Checks;
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// The most pieces that a spot check draws to find one with solutions.
const DRAWS: usize = 8;

/// What a kernel says of a colour's placements, when black takes the lines of `pair`.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub colour: Colour,
    pub pair: Pair,
    pub placements: u64,
}

/// What a colour method tells the reference.
pub trait Split: Send + Sync {
    fn board(&self) -> &Board;

    /// Makes what a unit's terms need, if that takes long.
    fn prepare_terms(&self, _unit: UnitId, _stop: &Stop) -> Work<()> {
        Ok(())
    }

    fn terms(&self, unit: UnitId) -> Terms;

    /// At least the units whose terms have `pair`.
    fn units_with(&self, pair: Pair) -> Vec<UnitId>;

    /// `pair`, and any other that the kernel cannot count apart from it.
    fn together(&self, pair: Pair) -> Vec<Pair> {
        vec![pair]
    }

    /// What a run adds to a unit's value for the pairs that are counted [`together`](Split::together)
    /// with `pair`, and those that differ from them only in the [`loose`](Terms::loose) columns.
    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, stop: &Stop) -> Work<u128>;

    /// Some entries of a random task. A piece has only one row set, so a method whose kernel treats the
    /// row sets of a task differently gives a few entries of each.
    fn entries(&self, _: UnitId, _: &mut Rng, _: Backend, _: &Stop) -> Work<Vec<Entry>> {
        Ok(Vec::new())
    }
}

impl<S: Split> Checks for S {
    fn definition(&self, unit: UnitId) -> String {
        self.terms(unit).to_string()
    }

    fn spot_check(
        &self,
        unit: UnitId,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Option<bool>> {
        self.prepare_terms(unit, stop)?;
        let terms = self.terms(unit);
        // A piece without solutions shows little, and most in the unequal classes have none.
        let mut drawn = None;
        for pair in (0..DRAWS).map_while(|_| terms.random_pair(rng)) {
            if drawn.insert((pair, piece(self, &terms, pair, stop)?)).1 > 0 {
                break;
            }
        }
        let Some((pair, expected)) = drawn else { return Ok(None) };
        let allowed = self.board().allowed();
        for Entry { colour, pair, placements } in self.entries(unit, rng, backend, stop)? {
            if plain::entry(&allowed, colour, pair, stop)? != placements {
                return Ok(Some(false));
            }
        }
        Ok(Some(self.piece(unit, pair, backend, stop)? == expected))
    }

    fn miscounted_pair(&self, rng: &mut Rng, stop: &Stop) -> Work<Option<[u32; 2]>> {
        let board = self.board();
        let pair = random_pair(board.size(), rng);
        let images = if board.is_open() { images(board.size(), pair) } else { vec![pair] };
        let mut weight = 0;
        for &image in &images {
            for unit in self.units_with(image) {
                self.prepare_terms(unit, stop)?;
                let counted = self.terms(unit).like(image, 0);
                weight += counted.iter().map(|&(_, weight)| usize::from(weight)).sum::<usize>();
            }
        }
        let sound = weight == images.len()
            || is_crowded(board.size(), pair)
            || !board.is_open() && !has_solutions(&board.allowed(), pair, stop)?;
        Ok((!sound).then_some([pair.rows, pair.columns]))
    }
}

/// The value that [`Split::piece`] should have.
pub fn piece(method: &impl Split, terms: &Terms, pair: Pair, stop: &Stop) -> Work<u128> {
    let allowed = method.board().allowed();
    method
        .together(pair)
        .into_iter()
        .map(|pair| on_fixed_columns(&allowed, terms, pair, stop))
        .sum()
}

fn on_fixed_columns(allowed: &[u32], terms: &Terms, pair: Pair, stop: &Stop) -> Work<u128> {
    let free = lines_of(terms.loose);
    // The lines of one parity fold into 16 bits without a clash.
    let place = |columns: u32| usize::from((columns & free | (columns & free) >> 15) as u16);
    let mut tables = [vec![0u64; 1 << 16], vec![0; 1 << 16]];
    for colour in [Black, White] {
        let count = &mut |columns| tables[colour][place(columns)] += 1;
        plain::placements(allowed, colour, (pair, free), stop, count)?;
    }
    let value = |(pair, weight): (Pair, u8)| {
        let [black, white] = tables.each_ref().map(|table| u128::from(table[place(pair.columns)]));
        u128::from(weight) * black * white
    };
    Ok(terms.like(pair, free).into_iter().map(value).sum())
}

/// Whether a colour's lines are too near the centre for its queens to have distinct diagonals. From
/// the centre, (r + c)² + (r − c)² = 2r² + 2c², and the right side's sum is known from the lines.
fn is_crowded(size: usize, pair: Pair) -> bool {
    let from_centre = |line: usize| 2 * line as i64 + 1 - size as i64;
    [(0, 0), (1, low_bits(size))].into_iter().any(|(colour, flip)| {
        let (rows, columns) = (pair.rows ^ flip, pair.columns ^ flip);
        let least = |direction: i64| {
            let squares = (0..size * size).map(|at| (at / size, at % size));
            let own = squares.filter(|(row, column)| (row + column) % 2 == colour);
            let diagonals = own.map(|(r, c)| from_centre(r) + direction * from_centre(c));
            let central_first: BTreeSet<_> = diagonals.map(|at| (at * at, at)).collect();
            central_first.iter().take(bits(rows).count()).map(|(square, _)| square).sum::<i64>()
        };
        let lines = bits(rows).chain(bits(columns));
        lines.map(|line| 2 * from_centre(line).pow(2)).sum::<i64>() < least(1) + least(-1)
    })
}

fn has_solutions(allowed: &[u32], pair: Pair, stop: &Stop) -> Work<bool> {
    // The colour with fewer queens is far quicker to search.
    let lighter = if 2 * pair.rows.count_ones() as usize <= allowed.len() { Black } else { White };
    Ok(plain::entry(allowed, lighter, pair, stop)? > 0
        && plain::entry(allowed, !lighter, pair, stop)? > 0)
}

/// The distinct pairs into which the symmetries of the open board turn `pair`.
fn images(size: usize, pair: Pair) -> Vec<Pair> {
    // Turning an even board upside down swaps the colours.
    let swap = if size.is_multiple_of(2) { low_bits(size) } else { 0 };
    let (mut images, mut last) = (Vec::new(), pair);
    for _ in 0..4 {
        let upside_down = last.rows.reverse_bits().unbounded_shr(32 - size as u32);
        let flipped = Pair { rows: upside_down ^ swap, columns: last.columns ^ swap };
        last = Pair { rows: flipped.columns, columns: flipped.rows };
        images.extend([flipped, last]);
    }
    images.sort_unstable();
    images.dedup();
    images
}

/// The pair of some random rooks. Weights are most intricate where halves are images of each other,
/// so some are made so.
fn random_pair(size: usize, rng: &mut Rng) -> Pair {
    let mut columns: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut columns);
    let black = (0..size).filter(|&row| (row + columns[row]).is_multiple_of(2));
    let rows = black.clone().map(|row| 1 << row).sum();
    let mut halves = Pair { rows, columns: black.map(|row| 1 << columns[row]).sum() }.halves();
    for half in 0..4 {
        let images = images(size, Pair::of_halves(halves));
        let other = images[rng.usize(..images.len())].halves()[half];
        if other.count_ones() == halves[half].count_ones() && rng.bool() {
            halves[half] = other;
        }
    }
    Pair::of_halves(halves)
}
