//! The units of the colour split.
//!
//! Each list depends on the even rows alone or on the odd rows alone, so a unit is a rectangle: a
//! few neighbouring even halves by a few neighbouring odd halves, of one class. Its value is the
//! weighted count of the solutions in which black takes such rows.

use std::ops::Range;

use super::class::Class;
use super::symmetry::Symmetry;
use crate::methods::halves::{Even, Odd};

#[derive(Clone)]
pub struct Unit {
    pub class: usize,
    /// Indices into the class's even rows and odd rows.
    pub rows: [Range<usize>; 2],
    /// Its place on its class's Z-order curve.
    pub cell: usize,
    /// Counts up through the plan, and is equal for units that a shard takes together.
    pub block: usize,
    /// The table entries that have a weight, in one colour, over all its row sets.
    pub entries: u64,
}

/// More half sets share more of the join, and fewer need less memory and keep a unit to minutes.
fn side(size: usize) -> usize {
    if size <= 26 { 16 } else { 8 }
}

/// A block is a square of 2^this units a side. A shard makes the lists of each of its blocks, so
/// large boards need large ones, and small boards need many to make their shards equal.
fn block_order(size: usize) -> u32 {
    match size {
        0..=22 => 0,
        23..=25 => 1,
        26 => 2,
        _ => 3,
    }
}

/// Every rectangle that has a row set with a weight. Within a class they follow the Z-order curve,
/// so that any stretch of units is nearly a square and needs few lists.
pub fn units(size: usize, classes: &[Class], symmetry: &Symmetry) -> Vec<Unit> {
    let side = side(size);
    let (mut units, mut first_block) = (Vec::new(), 0);
    for (index, class) in classes.iter().enumerate() {
        let lens = class.rows.each_ref().map(Vec::len);
        let cells = lens[Even].max(lens[Odd]).div_ceil(side).next_power_of_two().pow(2);
        for cell in 0..cells {
            let stretch = |at: usize, len: usize| at * side..len.min((at + 1) * side);
            let rows =
                [stretch(even_bits(cell >> 1), lens[Even]), stretch(even_bits(cell), lens[Odd])];
            let entries = |even: usize| {
                let row_sets =
                    rows[Odd].clone().filter(|&odd| class.weight(symmetry, even, odd) > 0);
                let [even_slots, odd_slots] = &class.rows[Even][even].slots;
                row_sets.count() as u64 * (even_slots * odd_slots) as u64
            };
            let entries = rows[Even].clone().map(entries).sum();
            if entries > 0 {
                let block = first_block + (cell >> (2 * block_order(size)));
                units.push(Unit { class: index, rows, cell, block, entries });
            }
        }
        first_block += cells;
    }
    units
}

/// The number that bits 0, 2, 4, … of `code` spell.
fn even_bits(code: usize) -> usize {
    (0..12).map(|bit| (code >> (2 * bit) & 1) << bit).sum()
}
