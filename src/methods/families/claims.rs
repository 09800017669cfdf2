//! What the audit's reference is told of the units.

use super::Families;
use super::batch::Tiles;
use super::plan::class::Class;
use super::plan::units::Unit;
use crate::Board;
use crate::methods::halves::reference::Split;
use crate::methods::halves::terms::{Term, stretches};
use crate::methods::halves::{Black, Even, HalfSet, Pair, Terms, White};
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Puts the keyed rows, the open rows, the fixed columns and the open columns in a pair's order.
fn by_parity<T>(class: &Class, [a, b, c, d]: [T; 4]) -> [T; 4] {
    if class.keyed == Even { [a, b, c, d] } else { [b, a, d, c] }
}

impl Split for Families {
    fn board(&self) -> &Board {
        &self.board
    }

    fn black_queens(&self, unit: UnitId) -> usize {
        self.plan.unit(unit).1.black.iter().sum()
    }

    fn terms(&self, unit: UnitId) -> Terms {
        let (geometry, (unit, class, clan)) = (&self.plan.geometry, self.plan.unit(unit));
        let (keyed, open) = (class.keyed, !class.keyed);
        let keyed_rows: Vec<_> = clan.partners().map(|white| geometry.all(keyed) - white).collect();
        let columns = &class.open[..class.open_wanted(class.highest(clan))[1]];
        let in_part = |set: &HalfSet| unit.part.holds(*set, geometry.width(open));
        let open_rows: Vec<_> = columns.iter().copied().filter(in_part).collect();
        let fixed = &class.fixed[unit.fixed.start.into()..unit.fixed.end.into()];

        let mut terms = Vec::new();
        for (index, &rows) in keyed_rows.iter().enumerate() {
            let weights = |open_rows, fixed| class.weights([rows, open_rows], fixed);
            let [whole, any] = class.open_wanted(rows);
            // The first open rows have the lowest key, and so a weight with any keyed ones.
            for (sets, _) in stretches(fixed.len(), |at| weights(class.open[0], fixed[at])) {
                let weights = |at: usize| weights(open_rows[at], fixed[sets.start]);
                for (others, weights) in stretches(open_rows.len(), weights) {
                    let slots = [0..whole, whole..any].into_iter().zip(weights);
                    terms.extend(slots.filter(|(slots, _)| !slots.is_empty()).map(
                        |(slots, weight)| {
                            let stretches = [index..index + 1, others.clone(), sets.clone(), slots];
                            Term { weight, stretches: by_parity(class, stretches) }
                        },
                    ));
                }
            }
        }
        let lists = [(keyed, &*keyed_rows), (open, &*open_rows), (keyed, fixed), (open, columns)];
        let lists = lists
            .map(|(parity, sets)| sets.iter().map(|&set| geometry.on_board(parity, set)).collect());
        Terms { lists: by_parity(class, lists), terms, open }
    }

    fn units_with(&self, pair: Pair) -> Vec<UnitId> {
        let (geometry, units) = (&self.plan.geometry, &self.plan.units);
        let (rows, columns) = (geometry.halves(pair.rows), geometry.halves(pair.columns));
        let mut found = Vec::new();
        for (class_number, class) in (0..).zip(&self.plan.classes) {
            let white = geometry.all(class.keyed) - rows[class.keyed];
            let clans = (0..).zip(&class.clans);
            for (clan, _) in clans.filter(|(_, clan)| clan.partners().any(|set| set == white)) {
                let place = |unit: &Unit| (unit.class, unit.clan).cmp(&(class_number, clan));
                let of_clan = units.partition_point(|unit| place(unit).is_lt())
                    ..units.partition_point(|unit| place(unit).is_le());
                let has_columns = |&unit: &usize| {
                    let mut fixed = units[unit].fixed.clone();
                    fixed.any(|at| class.fixed[usize::from(at)] == columns[class.keyed])
                };
                found.extend(of_clan.filter(has_columns).map(UnitId));
            }
        }
        found
    }

    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, stop: &Stop) -> Work<u128> {
        let (geometry, keyed) = (&self.plan.geometry, self.plan.unit(unit).1.keyed);
        let (rows, fixed) = (geometry.halves(pair.rows), geometry.halves(pair.columns)[keyed]);
        let (tiles, own) =
            (Tiles::new(self, unit, backend), [rows[!keyed], geometry.all(keyed) - rows[keyed]]);
        let mut value = 0;
        for tile in (0..tiles.len()).map(|index| tiles.tile(index, stop)) {
            if tile.fixed == fixed && tile.clans[Black].partners().any(|set| set == own[Black]) {
                let mut partners = tile.partners();
                for colour in [Black, White] {
                    partners[colour].retain(|&(_, set)| set == own[colour]);
                }
                value += self.scratch.lend(|scratch| tile.count(&partners, scratch))?.value;
            }
        }
        Ok(value)
    }
}
