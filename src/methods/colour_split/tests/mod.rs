mod joins;
mod memory;
mod plan;

use std::collections::HashMap;

use super::lists::{List, Lists, Recipe, Trunks};
use super::plan::class::Class;
use super::plan::symmetry::Symmetry;
use super::plan::units::{Unit, units};
use super::schedule::Need;
use super::tile::{Tile, tiles};
use super::*;
use crate::methods::Checks;
use crate::methods::halves::{Black, Geometry, HalfSet, Parity, White};
use crate::{Method, Solution, Square, published};

fn open(size: usize) -> ColourSplit {
    ColourSplit::new(&Board::new(size).unwrap())
}

/// Each unit's value.
fn values(split: &ColourSplit, backend: Backend) -> Vec<u128> {
    values_of(split, &*split.batch(&split.all_units(), backend))
}

fn values_of(split: &ColourSplit, batch: &dyn Batch) -> Vec<u128> {
    let mut values = vec![0; split.units()];
    for (index, task) in batch.tasks().iter().enumerate() {
        values[task.unit.0] += batch.run(index, &Stop::default()).unwrap();
    }
    values
}

/// Black's rows and columns in a solution.
fn black_lines(geometry: &Geometry, solution: Solution) -> [[HalfSet; 2]; 2] {
    let black = || solution.queens().filter(|queen| (queen.row + queen.column) % 2 == 0);
    [|queen: Square| queen.row, |queen: Square| queen.column].map(|line_of| {
        geometry.lines.each_ref().map(|lines| {
            let bit = |queen| lines.iter().position(|&line| line == line_of(queen));
            black().filter_map(bit).collect()
        })
    })
}

fn solutions(board: &Board) -> impl Iterator<Item = Solution> + use<> {
    board.solutions(Method::Auto).unwrap()
}

/// The unit that counts a solution, the slot of its even columns, and its weight, unless that is 0.
fn weighed(plan: &Rectangles, solution: Solution) -> Option<(usize, usize, u128)> {
    let [rows, columns] = black_lines(&plan.geometry, solution);
    let weight = |parity| plan.symmetry.column_weight(parity, columns[parity], rows[Even]);
    let weight = plan.symmetry.row_weight(rows[Even], rows[Odd]) * weight(Even).min(weight(Odd));
    let class = plan.classes.iter().position(|class| class.black == rows.map(HalfSet::len));
    let class = class.filter(|_| weight > 0)?;
    let Class { rows: halves, columns: sets, .. } = &plan.classes[class];
    let [even, odd] = [Even, Odd]
        .map(|parity| halves[parity].iter().position(|half| half.set == rows[parity]).unwrap());
    let holds = |unit: &Unit| {
        unit.class == class && unit.rows[Even].contains(&even) && unit.rows[Odd].contains(&odd)
    };
    let slot = sets[Even].iter().position(|&set| set == columns[Even]).unwrap();
    Some((plan.units.iter().position(holds).unwrap(), slot, weight.into()))
}

fn board_without(size: usize, blocked: impl FnMut(&Square) -> bool) -> Board {
    let squares = (0..size * size).map(|at| Square::new(at / size, at % size));
    squares.filter(blocked).try_fold(Board::new(size).unwrap(), Board::with_blocked).unwrap()
}

/// The value of a unit on some even column sets. `edit` may change its lists first.
fn tile_value(
    split: &ColourSplit,
    unit: &Unit,
    slots: Range<usize>,
    backend: Backend,
    edit: impl Fn(&mut Lists),
) -> u128 {
    let recipes = Recipe::all(split, [unit].into_iter());
    let mut lists = Lists::new(split, recipes, Trunks::default(), backend);
    edit(&mut lists);
    let tile = Tile { split, unit, slots, lists: &lists, backend, stop: &Stop::default() };
    tile.count(&mut Scratch::default()).unwrap().value
}
