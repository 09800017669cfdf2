//! Random pieces of the work, for estimates.
//!
//! A probe is one real task, so that its row sets share work as they do in a run. Where a task would
//! take long, each colour's first queens on odd columns are confined to one random column each: a
//! *trunk*. Every placement lies on exactly one trunk, so scaling by their number is unbiased.

use std::time::Instant;

use fastrand::Rng;

use super::ColourSplit;
use super::dense::SUFFIX;
use super::geometry::{BLACK, EVEN, HalfSet, ODD, WHITE};
use super::lists::{Lists, Recipe, Trunks};
use super::tile::{Tile, tiles};
use crate::plan::{Plan, Probe, Stop, Work};
use crate::simd::Backend;

/// A task that is expected to take longer than this gets a trunk, or a longer one.
const LONGEST_SECONDS: f64 = 0.2;

/// The share of the probes that each class should get: half by its time, and half by its count,
/// which falls steeply as the colours become unequal.
pub fn strata(plan: &ColourSplit) -> Vec<f64> {
    let mut entries = vec![0.0; plan.classes.len()];
    plan.units.iter().for_each(|unit| entries[unit.class] += unit.entries as f64);
    let shares = |factor: &dyn Fn(usize) -> f64| -> Vec<f64> {
        let parts = entries.iter().enumerate().map(|(class, entries)| entries * factor(class));
        let total = parts.clone().sum::<f64>().max(f64::MIN_POSITIVE);
        parts.map(|part| part / total).collect()
    };
    let time = shares(&|class| plan.models[class].entry_seconds);
    let count = shares(&|class| (-(plan.models[class].excess.pow(2) as f64) / 12.0).exp());
    time.iter().zip(count).map(|(time, count)| (time + count) / 2.0).collect()
}

/// Probes a unit of `class`, drawn in proportion to its entries.
pub fn probe(
    plan: &ColourSplit,
    class: usize,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<Probe> {
    let first = plan.units.partition_point(|unit| unit.class < class);
    let units = &plan.units[first..plan.units.partition_point(|unit| unit.class <= class)];
    let entries: u64 = units.iter().map(|unit| unit.entries).sum();
    let Some(mut entry) = (entries > 0).then(|| rng.u64(..entries)) else {
        return Ok(Probe::default());
    };
    let before =
        units.iter().map_while(|unit| entry.checked_sub(unit.entries).map(|rest| entry = rest));
    let unit = first + before.count();
    let odds = entries as f64 / plan.units[unit].entries as f64;
    let Probe { count, seconds, list_seconds } = probe_unit(plan, unit, rng, backend, stop)?;
    Ok(Probe { count: odds * count, seconds: odds * seconds, list_seconds: odds * list_seconds })
}

/// Estimates of one unit's totals.
pub fn probe_unit(
    plan: &ColourSplit,
    index: usize,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<Probe> {
    let unit = &plan.units[index];
    let tiles: Vec<_> = tiles(plan, unit, backend.bytes()).collect();
    let (slots, tiles) = (tiles[rng.usize(..tiles.len())].clone(), tiles.len() as f64);
    let trunks =
        [BLACK, WHITE].map(|colour| trunk(plan, unit.class, colour, plan.cost(index) / tiles, rng));
    let width = plan.geometry.width(ODD);
    let odds = trunks
        .each_ref()
        .map(|trunk| (0..trunk.len()).map(|row| (width - row) as f64).product::<f64>());

    // Returns the value, and for each colour the time of its lanes, of its trees and of its joins.
    let run = |trunks: &Trunks| -> Work<(u128, [[f64; 3]; 2])> {
        let mut recipes = Recipe::all(plan, [unit].into_iter());
        for recipe in recipes.iter_mut().filter(|recipe| recipe.id.columns == EVEN) {
            recipe.slots = slots.clone();
        }
        let ids: Vec<_> = recipes.iter().map(|recipe| recipe.id).collect();
        let (lists, mut seconds) =
            (Lists::new(plan, recipes, trunks.clone(), backend), [[0.0; 3]; 2]);
        for (list, id) in ids.into_iter().enumerate() {
            let began = Instant::now();
            lists.get(list, stop)?;
            seconds[id.colour][id.columns] += began.elapsed().as_secs_f64();
        }
        let tile = Tile { plan, unit, slots: slots.clone(), lists: &lists, backend, stop };
        let count = plan.with_scratch(|scratch| tile.count(scratch))?;
        for (seconds, time) in seconds.iter_mut().zip(count.times) {
            seconds[2] = time.as_secs_f64();
        }
        Ok((count.value, seconds))
    };

    // Some work is the same whatever the trunk, and must not be scaled. A run on trunks that lead
    // nowhere measures it.
    let mut dead_ends = trunks.clone();
    for trunk in &mut dead_ends {
        trunk.pop();
        trunk.push(0);
    }
    let fixed = if odds == [1.0; 2] { [[0.0; 3]; 2] } else { run(&dead_ends)?.1 };
    let (value, seconds) = run(&trunks)?;
    let whole = |part: usize| -> f64 {
        let of = |colour: usize| {
            let (seconds, fixed) = (seconds[colour][part], fixed[colour][part]);
            seconds + (odds[colour] - 1.0) * (seconds - fixed).max(0.0)
        };
        of(BLACK) + of(WHITE)
    };
    let lanes = seconds[BLACK][EVEN] + seconds[WHITE][EVEN];
    Ok(Probe {
        count: tiles * odds[BLACK] * odds[WHITE] * value as f64,
        seconds: tiles * whole(2),
        list_seconds: tiles * lanes + whole(ODD),
    })
}

/// A random column for each of a colour's first rows. Only prefix rows are confined, and never the
/// last of them, so that leaves still follow each other as they do in a run.
fn trunk(
    plan: &ColourSplit,
    class: usize,
    colour: usize,
    seconds: f64,
    rng: &mut Rng,
) -> Vec<HalfSet> {
    let width = plan.geometry.width(ODD);
    let wanted = (seconds / LONGEST_SECONDS).max(1.0).log(width.max(2) as f64).ceil() as usize;
    let rows = wanted.min(plan.models[class].queens[colour][ODD].saturating_sub(SUFFIX + 1));
    let mut columns: Vec<HalfSet> = (0..width).map(|column| 1 << column).collect();
    rng.shuffle(&mut columns);
    columns.truncate(rows);
    columns
}
