//! Cuts units into batches that fit in memory and keep every thread busy.
//!
//! The units of a class follow the Z-order curve, so each square of 2^k units a side is a stretch
//! of them. Doubling a square's side doubles its lists and halves their share of the time.

use std::ops::Range;

use super::ColourSplit;
use super::MOST_HALVES;
use super::plan::units::Unit;
use super::sparse::Flock;
use crate::Error;
use crate::methods::halves::{Even, Odd, Parity};
use crate::plan::UnitId;
use crate::run::Resources;
use crate::run::cpu::Schedule;
use crate::simd::MAX_BYTES;

/// A batch grows while its lists take less than this times the threads plus two, so that even one
/// thread has small classes whole.
const SMALL_BYTES: f64 = 8e6;
/// Until it has a task for each thread, it grows while the run takes less than this for each.
const MODEST_BYTES: f64 = 300e6;
/// No class has more than 2^this units a side.
const LARGEST_ORDER: u32 = 10;
/// A thread's stack, pair tables and suffixes.
const THREAD_BYTES: f64 = 6e6;

/// What some units need.
#[derive(Clone, Copy, Default)]
pub struct Need {
    /// Their lists together, and the largest of them.
    pub lists: f64,
    largest: f64,
    tasks: usize,
}

impl Need {
    /// Of units of one class, counted as the whole rectangle around them.
    pub fn of(split: &ColourSplit, units: &[UnitId]) -> Need {
        let class = split.plan.units[units[0].0].class;
        let around = |parity: Parity| -> Range<usize> {
            let sides = units.iter().map(|&unit| split.plan.units[unit.0].rows[parity].clone());
            sides.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
        };
        let (rows, model) = ([around(Even), around(Odd)], &split.models[class]);
        let slots =
            [Even, Odd].map(|parity| split.plan.classes[class].slots(parity, rows[Even].clone()));
        let mut need =
            Need { tasks: units.len() * slots[Even].div_ceil(MAX_BYTES), ..Need::default() };
        for colour in model.dense_colours() {
            for columns in [Even, Odd] {
                let bytes = model.list_bytes(colour, columns, slots[columns]);
                need.lists += bytes * rows[colour.across(columns)].len() as f64;
                need.largest = need.largest.max(bytes);
            }
        }
        need
    }

    fn and(self, other: Need) -> Need {
        let (lists, tasks) = (self.lists + other.lists, self.tasks + other.tasks);
        Need { lists, largest: self.largest.max(other.largest), tasks }
    }
}

/// A thread's tables, its levels of a dense join and its flock. Each stays as large as it has been.
fn scratch_bytes(split: &ColourSplit, unit: &Unit) -> [f64; 3] {
    let (model, [evens, odds]) = (&split.models[unit.class], &unit.rows);
    let slots = split.plan.classes[unit.class].slots(Odd, evens.clone());
    let tables = (evens.len() + 1) * (odds.len() + 1) * slots * MAX_BYTES * size_of::<u16>();
    let tile = |colour| model.list_bytes(colour, Even, MAX_BYTES);
    // Each level has room for all of the one above, and about a third of it is filled.
    let levels = 3.0 * model.dense_colours().map(tile).fold(0.0, f64::max);
    let gathered = if model.sparse { tile(model.heavier) * MOST_HALVES as f64 } else { 0.0 };
    // Tables keep an eighth in hand.
    [1.125 * tables as f64, levels, Flock::most_bytes(gathered)]
}

struct Shape {
    threads: usize,
    live_batches: usize,
    thread_bytes: f64,
    memory: f64,
}

impl Shape {
    /// A list takes up to twice its size while it is being made.
    fn bytes(&self, batch: Need) -> f64 {
        let in_the_making = batch.lists.min(self.threads as f64 * batch.largest);
        self.live_batches as f64 * batch.lists
            + in_the_making
            + self.threads as f64 * self.thread_bytes
    }

    /// Whether to make one batch of `whole`, of which `part` could be a batch by itself.
    fn grows(&self, part: Need, whole: Need) -> bool {
        let threads = self.threads as f64;
        whole.lists <= SMALL_BYTES * (threads + 2.0)
            || part.tasks < self.threads && self.bytes(whole) <= MODEST_BYTES * threads
    }

    /// Adds a square of 2^`order` units a side as one batch, or else its four quarters.
    fn cut(&self, split: &ColourSplit, units: &[UnitId], order: u32, out: &mut Vec<(usize, Need)>) {
        let need = Need::of(split, units);
        let quarter = Need { tasks: need.tasks / 4, ..need };
        // Two units a side keep the lists to a few percent of the time.
        let wanted = order <= 1 || self.grows(quarter, need);
        if units.len() > 1 && !(wanted && self.bytes(need) <= self.memory) {
            let square = |unit: UnitId| split.plan.units[unit.0].cell >> (2 * (order - 1));
            for units in units.chunk_by(|&a, &b| square(a) == square(b)) {
                self.cut(split, units, order - 1, out);
            }
            return;
        }
        // A batch that is small, or has too few tasks for the threads, takes in the next.
        match out.last_mut() {
            Some((last, so_far))
                if self.grows(*so_far, so_far.and(need))
                    && self.bytes(so_far.and(need)) <= self.memory =>
            {
                *last += units.len();
                *so_far = so_far.and(need);
            }
            _ => out.push((units.len(), need)),
        }
    }
}

pub fn schedule(
    split: &ColourSplit,
    units: &[UnitId],
    resources: Resources,
) -> Result<Schedule, Error> {
    let scratch = units.iter().map(|&unit| scratch_bytes(split, &split.plan.units[unit.0]));
    let scratch =
        scratch.fold([0.0; 3], |most, unit| [0, 1, 2].map(|part| unit[part].max(most[part])));
    let thread_bytes = THREAD_BYTES + scratch.iter().sum::<f64>();
    let most = |a: Need, b: Need| Need {
        lists: a.lists.max(b.lists),
        largest: a.largest.max(b.largest),
        tasks: 0,
    };
    let one_unit = units.iter().map(|&unit| Need::of(split, &[unit])).fold(Need::default(), most);

    // When memory is short, give up the overlap of batches first, and then threads.
    let memory = resources.memory as f64;
    let shape = |threads, live_batches| Shape { threads, live_batches, thread_bytes, memory };
    let mut shapes =
        (1..=resources.threads).rev().flat_map(|threads| [shape(threads, 2), shape(threads, 1)]);
    let Some(shape) = shapes.find(|shape| shape.bytes(one_unit) <= memory) else {
        let needed = shape(1, 1).bytes(one_unit).ceil() as u64;
        return Err(Error::Memory { needed, available: resources.memory });
    };

    let mut batches = Vec::new();
    for units in units.chunk_by(|&a, &b| split.plan.units[a.0].class == split.plan.units[b.0].class)
    {
        shape.cut(split, units, LARGEST_ORDER, &mut batches);
    }
    let shape = Shape { live_batches: shape.live_batches.min(batches.len()).max(1), ..shape };
    let memory = batches.iter().map(|&(_, need)| shape.bytes(need)).fold(0.0, f64::max) as u64;
    let batches = batches.into_iter().map(|(units, _)| units).collect();
    let (live_batches, threads) = (shape.live_batches, shape.threads);
    Ok(Schedule { batches, live_batches, threads, memory })
}

/// The lists that a whole run's `batches` make for a class, as a share of those that its units would
/// make alone.
pub fn list_share(split: &ColourSplit, batches: &[&[UnitId]], class: usize) -> f64 {
    let (mut shared, mut alone) = (0.0, 0.0);
    let same_class =
        |&a: &UnitId, &b: &UnitId| split.plan.units[a.0].class == split.plan.units[b.0].class;
    let squares = batches.iter().flat_map(|batch| batch.chunk_by(same_class));
    for units in squares.filter(|units| split.plan.units[units[0].0].class == class) {
        shared += Need::of(split, units).lists;
        alone += units.iter().map(|&unit| Need::of(split, &[unit]).lists).sum::<f64>();
    }
    if alone > 0.0 { (shared / alone).min(1.0) } else { 0.0 }
}
