//! What the audit's reference is told of the units.

use fastrand::Rng;

use super::Families;
use super::cpu::OnCpu;
use super::plan::class::{Class, Colouring};
use super::plan::frame::View;
use super::plan::units::Unit;
use super::task::{Rows, Task};
use crate::Board;
use crate::methods::halves::reference::{Entry, Split};
use crate::methods::halves::terms::{Term, stretches};
use crate::methods::halves::{Black, Even, HalfSet, Pair, Parity, Terms, White};
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Puts the keyed rows, the loose rows, the fixed columns and the loose columns in a pair's order.
fn by_parity<T>(keyed: Parity, [a, b, c, d]: [T; 4]) -> [T; 4] {
    if keyed == Even { [a, b, c, d] } else { [b, a, d, c] }
}

impl Split for Families {
    fn board(&self) -> &Board {
        &self.board
    }

    fn prepare_terms(&self, unit: UnitId, stop: &Stop) -> Work<()> {
        self.plan.prepare_unit(unit, stop)
    }

    /// Each view has rows of its own, and gives the board other fixed columns.
    fn terms(&self, unit: UnitId) -> Terms {
        let (frame, (unit, class, clan)) = (&self.plan.frame, self.plan.unit(unit));
        let (keyed, loose, views) = (class.keyed, !class.keyed, frame.views().len());
        let (all, board_keyed) = (frame.geometry.all(keyed), frame.parity_on_board(keyed));
        let wanted = &class.loose[..class.loose_wanted(class.highest(clan))[1]];
        let in_view = |view: View| wanted.iter().filter(move |colouring| colouring.view == view);
        let on_board =
            |colouring: &Colouring| frame.on_board(loose, colouring.sets[Black], colouring.view);
        let (fixed, in_part) = (class.fixed_of(unit), self.plan.in_part(unit));
        let distinct = |&set: &HalfSet| {
            (0..views / usize::from(class.repeats(set))).map(move |view| (set, view))
        };
        let fixed: Vec<_> = fixed.iter().flat_map(distinct).collect();

        let (mut keyed_rows, mut loose_rows, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for view in frame.views() {
            let is_inside = |colouring: &Colouring| in_part[colouring.sets[Black].index()];
            let colourings: Vec<_> = in_view(view).copied().filter(is_inside).collect();
            for rows in clan.partners().map(|white| all - white) {
                let (index, first) = (keyed_rows.len(), loose_rows.len());
                keyed_rows.push(frame.on_board(keyed, rows, view));
                let weights = |colouring, at: usize| class.weights(rows, colouring, fixed[at].0);
                // Every key is as common in one view as in the other.
                let [whole, any] = class.loose_wanted(rows).map(|slots| slots / views);
                // The first colouring has the lowest key, and so a weight with any keyed rows.
                for (sets, _) in stretches(fixed.len(), |at| weights(class.loose[0], at)) {
                    for (others, weights) in
                        stretches(colourings.len(), |at| weights(colourings[at], sets.start))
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
            loose_rows.extend(colourings.iter().map(on_board));
        }
        let fixed = fixed.iter().map(|&(set, view)| frame.on_board(keyed, set, view)).collect();
        let lists = [keyed_rows, loose_rows, fixed, in_view(0).map(on_board).collect()];
        Terms { lists: by_parity(board_keyed, lists), terms, loose: !board_keyed }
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
        let [loose, fixed] = frame.halves(pair.columns, 0);
        let in_view = |view| frame.on_board(Even, loose, 0) | frame.on_board(!Even, fixed, view);
        let mut pairs: Vec<_> =
            frame.views().map(|view| Pair { columns: in_view(view), ..pair }).collect();
        pairs.dedup();
        pairs
    }

    fn piece(&self, unit: UnitId, pair: Pair, backend: Backend, stop: &Stop) -> Work<u128> {
        let tasks = self.catalogue.tasks(unit);
        let value = |(index, board, rows): (usize, usize, Rows)| {
            let task = OnCpu::new(tasks.get(index), backend, stop);
            Ok(self.scratch.lend(|scratch| task.count(&rows, scratch))?.values[board])
        };
        self.tasks_with(unit, pair).into_iter().map(value).sum()
    }

    /// Each colour fills its tables for one random base. Those have every partner on every board, and each
    /// gives two entries in every view of its rows.
    fn entries(
        &self,
        unit: UnitId,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Vec<Entry>> {
        let (tasks, mut found) = (self.catalogue.tasks(unit), Vec::new());
        let has_tables = |task: &Task| {
            task.clans.iter().all(|clan| clan.has_ends()) && !task.rows().keyed.is_empty()
        };
        let drawn = (0..tasks.len()).map(|_| tasks.get(rng.usize(..tasks.len()))).find(has_tables);
        let Some(task) = drawn else { return Ok(found) };
        let Rows { colourings, keyed } = task.rows();
        let (one_keyed, one_colouring) =
            (keyed[rng.usize(..keyed.len())].1, colourings[rng.usize(..colourings.len())].1);
        let all = task.frame.geometry.all(task.class.keyed);
        let keyed =
            Vec::from_iter(task.clans[White].partners().map(|white| all - white).enumerate());
        let same_base =
            colourings.iter().filter(|(_, own)| own.sets[White] == one_colouring.sets[White]);
        // Each row set has its partner's place in the colour's clan.
        let row_sets: [Vec<_>; 2] = [
            colourings.iter().map(|&(place, own)| (place, one_keyed, own)).collect(),
            same_base
                .flat_map(|&(_, own)| keyed.iter().map(move |&(place, rows)| (place, rows, own)))
                .collect(),
        ];
        for colour in [Black, White] {
            let [base_rows, _] = task.rows_of(colour, one_keyed, one_colouring);
            self.scratch.lend(|scratch| {
                let all = OnCpu::new(task, backend, stop).entries(colour, base_rows, scratch)?;
                for (partners, &fixed) in all.chunks(all.len() / task.fixed.len()).zip(task.fixed) {
                    for &(place, keyed, colouring) in &row_sets[colour] {
                        let Some(entries) = partners[place] else { continue };
                        let rows = self.on_board(task.class, keyed, colouring);
                        found.extend(two_slots(task, entries, rng).map(|slot| {
                            let columns = self.on_board(task.class, fixed, task.class.loose[slot]);
                            Entry {
                                colour,
                                pair: Pair { rows, columns },
                                placements: entries[slot].into(),
                            }
                        }));
                    }
                }
                Ok(())
            })?;
        }
        Ok(found)
    }
}

/// Any slot, and one of the other view of the columns, if there are two. A heavy colour's entries are
/// nearly all 0, which shows little, so the second is above 0 if it can be.
fn two_slots(task: Task, entries: &[u16], rng: &mut Rng) -> [usize; 2] {
    let (first, view) = (rng.usize(..task.slots), |slot: usize| task.class.loose[slot].view);
    let start = rng.usize(..task.slots);
    let in_turn = (start..task.slots).chain(0..start);
    let mut others = in_turn.filter(|&slot| !task.frame.has_edges() || view(slot) != view(first));
    [first, others.clone().find(|&slot| entries[slot] > 0).or(others.next()).unwrap_or(start)]
}

impl Families {
    /// Black's rows, or its columns, in the board's own lines.
    fn on_board(&self, class: &Class, keyed: HalfSet, loose: Colouring) -> u32 {
        let frame = &self.plan.frame;
        frame.on_board(class.keyed, keyed, loose.view)
            | frame.on_board(!class.keyed, loose.sets[Black], loose.view)
    }

    /// The keyed half that some of the board's lines have in each view.
    fn keyed_views(&self, lines: u32, keyed: Parity) -> Vec<HalfSet> {
        let frame = &self.plan.frame;
        frame.views().map(|view| frame.halves(lines, view)[keyed]).collect()
    }

    /// The tasks that count a [`piece`](Split::piece), each with the piece's board of its slide, and only
    /// the piece's rows.
    pub(super) fn tasks_with(&self, unit: UnitId, pair: Pair) -> Vec<(usize, usize, Rows)> {
        let (frame, keyed) = (&self.plan.frame, self.plan.unit(unit).1.keyed);
        let tasks = self.catalogue.tasks(unit);
        let (columns, mut found) = (self.keyed_views(pair.columns, keyed), Vec::new());
        for view in frame.views() {
            let own = frame.halves(pair.rows, view);
            for (index, task) in (0..tasks.len()).map(|index| (index, tasks.get(index))) {
                if let Some(board) = task.fixed.iter().position(|set| columns.contains(set))
                    && task.clans[Black].partners().any(|set| set == own[!keyed])
                {
                    let mut rows = task.rows();
                    rows.colourings.retain(|(_, colouring)| {
                        (colouring.view, colouring.sets[Black]) == (view, own[!keyed])
                    });
                    rows.keyed.retain(|&(_, set)| set == own[keyed]);
                    if !rows.colourings.is_empty() && !rows.keyed.is_empty() {
                        found.push((index, board, rows));
                    }
                }
            }
        }
        found
    }
}
