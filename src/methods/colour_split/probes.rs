//! Random pieces of the work, for estimates.
//!
//! A probe is one real task, so that its row sets share work as they do in a run. Where a task would
//! take long, each colour's first queens on odd columns are confined to one random column each: a
//! *trunk*. Every placement lies on exactly one trunk, so scaling by their number is unbiased.

use std::time::Instant;

use fastrand::Rng;

use super::lists::{ListId, Lists, Recipe, Trunks};
use super::plan::units::Unit;
use super::tile::{Tile, tiles};
use super::{ColourSplit, SUFFIX};
use crate::methods::halves::{Black, Colour, Even, HalfSet, Odd, White};
use crate::plan::{Plan, UnitId};
use crate::run::Probe;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// A task that is expected to take longer than this gets a trunk, or a longer one.
const LONGEST_SECONDS: f64 = 0.2;

/// The share of the probes that each class should get: half by its time, and half by its count,
/// which falls steeply as the colours become unequal.
pub fn strata(split: &ColourSplit) -> Vec<f64> {
    let mut entries = vec![0.0; split.plan.classes.len()];
    split.plan.units.iter().for_each(|unit| entries[unit.class] += unit.entries as f64);
    let shares = |factor: &dyn Fn(usize) -> f64| -> Vec<f64> {
        let parts = entries.iter().enumerate().map(|(class, entries)| entries * factor(class));
        let total = parts.clone().sum::<f64>().max(f64::MIN_POSITIVE);
        parts.map(|part| part / total).collect()
    };
    let time = shares(&|class| split.models[class].entry_seconds);
    let count = shares(&|class| (-(split.models[class].excess.pow(2) as f64) / 12.0).exp());
    time.iter().zip(count).map(|(time, count)| (time + count) / 2.0).collect()
}

/// Probes a unit of `class`, drawn in proportion to its entries.
pub fn probe(
    split: &ColourSplit,
    class: usize,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<Probe> {
    let first = split.plan.units.partition_point(|unit| unit.class < class);
    let units =
        &split.plan.units[first..split.plan.units.partition_point(|unit| unit.class <= class)];
    let entries: u64 = units.iter().map(|unit| unit.entries).sum();
    let Some(mut entry) = (entries > 0).then(|| rng.u64(..entries)) else {
        return Ok(Probe::default());
    };
    let before =
        units.iter().map_while(|unit| entry.checked_sub(unit.entries).map(|rest| entry = rest));
    let unit = first + before.count();
    let odds = entries as f64 / split.plan.units[unit].entries as f64;
    let Probe { count, seconds, list_seconds } =
        probe_unit(split, UnitId(unit), rng, backend, stop)?;
    Ok(Probe { count: odds * count, seconds: odds * seconds, list_seconds: odds * list_seconds })
}

/// Estimates of one unit's totals.
fn probe_unit(
    split: &ColourSplit,
    id: UnitId,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<Probe> {
    let unit = &split.plan.units[id.0];
    let tiles: Vec<_> = tiles(split, unit, backend.bytes()).collect();
    let (slots, tiles) = (tiles[rng.usize(..tiles.len())].clone(), tiles.len() as f64);
    let seconds = split.cost(id) / tiles;
    let [(black, black_odds), (white, white_odds)] =
        [Black, White].map(|colour| trunk(split, unit, colour, seconds, rng));
    let (trunks, odds) = ([black, white], [black_odds, white_odds]);

    let run = |trunks: &Trunks| -> Work<(u128, [Times; 2])> {
        let recipes = Recipe::of_tile(split, unit, &slots);
        let ids: Vec<_> = recipes.iter().map(|recipe| recipe.id).collect();
        let (lists, mut times) =
            (Lists::new(split, recipes, trunks.clone(), backend), [Times::default(); 2]);
        for (list, ListId { colour, columns, .. }) in ids.into_iter().enumerate() {
            let (began, Times { lanes, trees, .. }) = (Instant::now(), &mut times[colour]);
            lists.get(list, stop)?;
            *(if columns == Even { lanes } else { trees }) += began.elapsed().as_secs_f64();
        }
        let tile = Tile { split, unit, slots: slots.clone(), lists: &lists, backend, stop };
        let count = split.scratch.lend(|scratch| tile.count(scratch))?;
        for (times, time) in times.iter_mut().zip(count.times) {
            times.joins = time.as_secs_f64();
        }
        Ok((count.value, times))
    };

    // Some work is the same whatever the trunk, and must not be scaled. A run on trunks that lead
    // nowhere measures it.
    let mut dead_ends = trunks.clone();
    for trunk in &mut dead_ends {
        trunk.pop();
        trunk.push(HalfSet::EMPTY);
    }
    let fixed = if odds == [1.0; 2] { Default::default() } else { run(&dead_ends)?.1 };
    let (value, times) = run(&trunks)?;
    let on_all_trunks = |part: fn(Times) -> f64| -> f64 {
        let of = |colour: Colour| {
            let (seconds, fixed) = (part(times[colour]), part(fixed[colour]));
            seconds + (odds[colour] - 1.0) * (seconds - fixed).max(0.0)
        };
        of(Black) + of(White)
    };
    let lanes = times[Black].lanes + times[White].lanes;
    Ok(Probe {
        count: tiles * odds[Black] * odds[White] * value as f64,
        seconds: tiles * on_all_trunks(|times| times.joins),
        list_seconds: tiles * lanes + on_all_trunks(|times| times.trees),
    })
}

/// The seconds that one colour took in a probe.
#[derive(Clone, Copy, Default)]
struct Times {
    lanes: f64,
    trees: f64,
    joins: f64,
}

/// A random column for each of a colour's first rows, until a task of `seconds` is short enough, and
/// the odds against drawing them. Only prefix rows are confined, and never the last of them, so that
/// leaves still follow each other as they do in a run.
fn trunk(
    split: &ColourSplit,
    unit: &Unit,
    colour: Colour,
    seconds: f64,
    rng: &mut Rng,
) -> (Vec<HalfSet>, f64) {
    let quarter =
        |half| ListId { class: unit.class, colour, columns: Odd, half }.quarter(split, &[]);
    let quarters: Vec<_> = unit.rows[colour.across(Odd)].clone().map(quarter).collect();
    let (mut trunk, mut taken, mut odds) = (Vec::new(), HalfSet::EMPTY, 1.0);
    for row in 0..split.models[unit.class].queens[colour][Odd].saturating_sub(SUFFIX + 1) {
        let allowed =
            quarters.iter().fold(HalfSet::EMPTY, |all, quarter| all | quarter.rows[row].allowed);
        let columns: Vec<usize> = (allowed - taken).bits().collect();
        let Some(&column) = rng.choice(&columns).filter(|_| seconds / odds > LONGEST_SECONDS)
        else {
            break;
        };
        trunk.push(HalfSet::only(column));
        (taken, odds) = (taken | HalfSet::only(column), odds * columns.len() as f64);
    }
    (trunk, odds)
}
