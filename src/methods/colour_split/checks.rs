//! What the audit's reference is told of the units.

use std::ops::Range;

use super::ColourSplit;
use super::lists::{Lists, Recipe, Trunks};
use super::plan::units::Unit;
use super::tile::Tile;
use crate::Board;
use crate::methods::halves::reference::Split;
use crate::methods::halves::terms::{Term, stretches};
use crate::methods::halves::{Even, Odd, Pair, Parity, Terms};
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

impl ColourSplit {
    /// The places of a pair's even rows and odd rows in a class.
    fn rows_of(&self, class: usize, pair: Pair) -> Option<[usize; 2]> {
        let (class, sets) = (&self.plan.classes[class], self.plan.geometry.halves(pair.rows));
        let place =
            |parity: Parity| class.rows[parity].iter().position(|half| half.set == sets[parity]);
        Some([place(Even)?, place(Odd)?])
    }
}

impl Split for ColourSplit {
    fn board(&self) -> &Board {
        &self.board
    }

    fn terms(&self, unit: UnitId) -> Terms {
        let (plan, Unit { class, rows, .. }) = (&self.plan, &self.plan.units[unit.0]);
        let (class, mut terms) = (&plan.classes[*class], Vec::new());
        for (index, even) in rows[Even].clone().enumerate() {
            let half = &class.rows[Even][even];
            let [evens, odds] = [Even, Odd].map(|parity| {
                let weight = |set| plan.symmetry.column_weight(parity, set, half.set);
                stretches(half.slots[parity], |slot| weight(class.columns[parity][slot]))
            });
            let weight = |odd| class.weight(&plan.symmetry, even, rows[Odd].start + odd);
            for (odd_rows, row_weight) in stretches(rows[Odd].len(), weight) {
                for (a, b) in evens.iter().flat_map(|a| odds.iter().map(move |b| (a, b))) {
                    let stretches = [index..index + 1, odd_rows.clone(), a.0.clone(), b.0.clone()];
                    terms.push(Term { weight: row_weight * a.1.min(b.1), stretches });
                }
            }
        }
        let [[even_rows, even_columns], [odd_rows, odd_columns]] = [Even, Odd].map(|parity| {
            let on_board = |set| plan.geometry.on_board(parity, set);
            let halves = class.rows[parity][rows[parity].clone()].iter();
            let columns = class.columns[parity][..class.slots(parity, rows[Even].clone())].iter();
            [
                halves.map(|half| on_board(half.set)).collect(),
                columns.copied().map(on_board).collect(),
            ]
        });
        Terms { lists: [even_rows, odd_rows, even_columns, odd_columns], terms, loose: Odd }
    }

    fn units_with(&self, pair: Pair) -> Vec<UnitId> {
        let (units, mut found) = (&self.plan.units, Vec::new());
        for (number, class) in self.plan.classes.iter().enumerate() {
            let counts =
                |&[even, odd]: &[usize; 2]| class.weight(&self.plan.symmetry, even, odd) > 0;
            let Some([even, odd]) = self.rows_of(number, pair).filter(counts) else { continue };
            let of_class = units.partition_point(|unit| unit.class < number)
                ..units.partition_point(|unit| unit.class <= number);
            let holds =
                |rows: &[Range<usize>; 2]| rows[Even].contains(&even) && rows[Odd].contains(&odd);
            found.extend(of_class.filter(|&unit| holds(&units[unit].rows)).map(UnitId));
        }
        found
    }

    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, stop: &Stop) -> Work<u128> {
        let (unit, columns) = (&self.plan.units[unit.0], self.plan.geometry.halves(pair.columns));
        let sets = &self.plan.classes[unit.class].columns[Even];
        let slot = sets.iter().position(|&set| set == columns[Even]);
        let Some((rows, slot)) = self.rows_of(unit.class, pair).zip(slot) else { return Ok(0) };
        let unit = &Unit { rows: rows.map(|half| half..half + 1), ..*unit };
        let slots = slot..slot + 1;
        let lists =
            &Lists::new(self, Recipe::of_tile(self, unit, &slots), Trunks::default(), backend);
        let tile = Tile { split: self, unit, slots, lists, backend, stop };
        self.scratch.lend(|scratch| Ok(tile.count(scratch)?.value))
    }
}
