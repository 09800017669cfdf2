//! What the audit's reference is told of the units.

use super::Families;
use super::batch::Tiles;
use super::plan::class::Deal;
use super::plan::frame::View;
use super::plan::units::Unit;
use super::tile::Rows;
use crate::Board;
use crate::methods::halves::reference::Split;
use crate::methods::halves::terms::{Term, stretches};
use crate::methods::halves::{Black, Even, HalfSet, Pair, Parity, Terms};
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Puts the keyed rows, the open rows, the fixed columns and the open columns in a pair's order.
fn by_parity<T>(keyed: Parity, [a, b, c, d]: [T; 4]) -> [T; 4] {
    if keyed == Even { [a, b, c, d] } else { [b, a, d, c] }
}

impl Split for Families {
    fn board(&self) -> &Board {
        &self.board
    }

    fn black_queens(&self, unit: UnitId) -> usize {
        self.plan.unit(unit).1.black.iter().sum()
    }

    /// Each view has rows of its own, and gives the board other fixed columns.
    fn terms(&self, unit: UnitId) -> Terms {
        let (frame, (unit, class, clan)) = (&self.plan.frame, self.plan.unit(unit));
        let (keyed, open, views) = (class.keyed, !class.keyed, frame.views().len());
        let (all, board_keyed) = (frame.geometry.all(keyed), frame.parity_on_board(keyed));
        let wanted = &class.open[..class.open_wanted(class.highest(clan))[1]];
        let in_view = |view: View| wanted.iter().filter(move |deal| deal.view == view);
        let on_board = |deal: &Deal| frame.on_board(open, deal.sets[Black], deal.view);
        let (fixed, in_part) = (class.fixed_of(unit), self.plan.in_part(unit));
        let distinct = |&set: &HalfSet| {
            (0..views / usize::from(class.repeats(set))).map(move |view| (set, view))
        };
        let fixed: Vec<_> = fixed.iter().flat_map(distinct).collect();

        let (mut keyed_rows, mut open_rows, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for view in frame.views() {
            let is_inside = |deal: &Deal| in_part[deal.sets[Black].index()];
            let deals: Vec<_> = in_view(view).copied().filter(is_inside).collect();
            for rows in clan.partners().map(|white| all - white) {
                let (index, first) = (keyed_rows.len(), open_rows.len());
                keyed_rows.push(frame.on_board(keyed, rows, view));
                let weights = |deal, at: usize| class.weights(rows, deal, fixed[at].0);
                // Every key is as common in one view as in the other.
                let [whole, any] = class.open_wanted(rows).map(|slots| slots / views);
                // The first deal has the lowest key, and so a weight with any keyed rows.
                for (sets, _) in stretches(fixed.len(), |at| weights(class.open[0], at)) {
                    for (others, weights) in
                        stretches(deals.len(), |at| weights(deals[at], sets.start))
                    {
                        let others = first + others.start..first + others.end;
                        let slots = [0..whole, whole..any].into_iter().zip(weights);
                        terms.extend(slots.filter(|(slots, _)| !slots.is_empty()).map(
                            |(slots, weight)| {
                                let stretches =
                                    [index..index + 1, others.clone(), sets.clone(), slots];
                                Term { weight, stretches: by_parity(board_keyed, stretches) }
                            },
                        ));
                    }
                }
            }
            open_rows.extend(deals.iter().map(on_board));
        }
        let fixed = fixed.iter().map(|&(set, view)| frame.on_board(keyed, set, view)).collect();
        let lists = [keyed_rows, open_rows, fixed, in_view(0).map(on_board).collect()];
        Terms { lists: by_parity(board_keyed, lists), terms, open: !board_keyed }
    }

    fn units_with(&self, pair: Pair) -> Vec<UnitId> {
        let (frame, units, mut found) = (&self.plan.frame, &self.plan.units, Vec::new());
        for (class_number, class) in (0..).zip(&self.plan.classes) {
            let all = frame.geometry.all(class.keyed);
            let [rows, columns] =
                [pair.rows, pair.columns].map(|lines| self.keyed_views(lines, class.keyed));
            let clans = (0..).zip(&class.clans);
            for (clan, _) in
                clans.filter(|(_, clan)| clan.partners().any(|set| rows.contains(&(all - set))))
            {
                let place = |unit: &Unit| (unit.class, unit.clan).cmp(&(class_number, clan));
                let of_clan = units.partition_point(|unit| place(unit).is_lt())
                    ..units.partition_point(|unit| place(unit).is_le());
                let has_columns = |&unit: &usize| {
                    class.fixed_of(&units[unit]).iter().any(|set| columns.contains(set))
                };
                found.extend(of_clan.filter(has_columns).map(UnitId));
            }
        }
        found
    }

    /// A task counts both views of its fixed columns, which in a frame are the odd ones.
    fn together(&self, pair: Pair) -> Vec<Pair> {
        let frame = &self.plan.frame;
        let [open, fixed] = frame.halves(pair.columns, 0);
        let in_view = |view| frame.on_board(Even, open, 0) | frame.on_board(!Even, fixed, view);
        let mut pairs: Vec<_> =
            frame.views().map(|view| Pair { columns: in_view(view), ..pair }).collect();
        pairs.dedup();
        pairs
    }

    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, stop: &Stop) -> Work<u128> {
        let tiles = Tiles::new(self, unit, backend);
        let value = |(index, board, rows): (usize, usize, Rows)| {
            Ok(self.scratch.lend(|scratch| tiles.tile(index, stop).count(&rows, scratch))?.values
                [board])
        };
        self.tasks_with(unit, pair).into_iter().map(value).sum()
    }
}

impl Families {
    /// The keyed half that some of the board's lines have in each view.
    fn keyed_views(&self, lines: u32, keyed: Parity) -> Vec<HalfSet> {
        let frame = &self.plan.frame;
        frame.views().map(|view| frame.halves(lines, view)[keyed]).collect()
    }

    /// The tasks that count a [`piece`](Split::piece), each with the piece's board of its slide, and only
    /// the piece's rows.
    pub(super) fn tasks_with(&self, unit: UnitId, pair: Pair) -> Vec<(usize, usize, Rows)> {
        let (frame, keyed) = (&self.plan.frame, self.plan.unit(unit).1.keyed);
        let (tiles, stop) = (Tiles::new(self, unit, Backend::Portable), Stop::default());
        let (columns, mut found) = (self.keyed_views(pair.columns, keyed), Vec::new());
        for view in frame.views() {
            let own = frame.halves(pair.rows, view);
            for (index, tile) in (0..tiles.len()).map(|index| (index, tiles.tile(index, &stop))) {
                if let Some(board) = tile.fixed.iter().position(|set| columns.contains(set))
                    && tile.clans[Black].partners().any(|set| set == own[!keyed])
                {
                    let mut rows = tile.rows();
                    rows.deals
                        .retain(|(_, deal)| (deal.view, deal.sets[Black]) == (view, own[!keyed]));
                    rows.keyed.retain(|&(_, set)| set == own[keyed]);
                    if !rows.deals.is_empty() && !rows.keyed.is_empty() {
                        found.push((index, board, rows));
                    }
                }
            }
        }
        found
    }
}
