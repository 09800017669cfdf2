//! Checks entries of a colour's table against plain backtracking, for audits.

use std::ops::Range;

use fastrand::Rng;

use super::ColourSplit;
use super::dense::{Join, JoinScratch, Partner, entry_of_lane};
use super::lists::{ListId, Recipe};
use super::sparse::{Match, Pool, SparseJoin, SparseScratch};
use crate::methods::halves::{Black, Colour, Even, Odd, Parity, Slot, White};
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// The lanes that one check joins, which is as many as a pool can tell apart at n = 30.
const LANES: usize = 16;

/// Joins a few lanes of a random row set of `unit` in each colour. Compares a random entry, and
/// also the largest, because most entries of a heavy colour are zero.
pub fn spot_check(
    split: &ColourSplit,
    unit: UnitId,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<bool> {
    let unit = &split.plan.units[unit.0];
    let rows = unit.rows.clone().map(|halves| rng.usize(halves));
    let all_lanes = split.plan.classes[unit.class].columns[Even].len();
    let first = rng.usize(..all_lanes) / LANES * LANES;
    let lanes = first..all_lanes.min(first + LANES);
    for colour in [Black, White] {
        let table = table(split, unit.class, colour, rows, lanes.clone(), backend, stop)?;
        let largest = (0..table.len()).max_by_key(|&entry| table[entry]).unwrap_or(0);
        for entry in [rng.usize(..table.len()), largest] {
            let slots = [first + entry % lanes.len(), entry / lanes.len()].map(Slot::at);
            let plain = split.plain_entry(unit.class, colour, rows, slots, stop)?;
            if u64::from(table[entry]) != plain.min(u16::MAX.into()) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// A colour's entries for at most [`LANES`] lanes, by the join that a run uses: a row of them for
/// each odd column set.
pub fn table(
    split: &ColourSplit,
    class: usize,
    colour: Colour,
    rows: [usize; 2],
    slots: Range<usize>,
    backend: Backend,
    stop: &Stop,
) -> Work<Vec<u16>> {
    let id =
        |columns: Parity| ListId { class, colour, columns, half: rows[colour.across(columns)] };
    let odd_slots = split.plan.classes[class].columns[Odd].len();
    let lanes = &Recipe { id: id(Even), slots: slots.clone() }.lanes(split, backend, stop)?;
    let odd = Recipe { id: id(Odd), slots: 0..odd_slots };

    if split.models[class].dense_colours().any(|dense| dense == colour) {
        let (bytes, width) = (backend.bytes(), slots.len());
        let (tree, mut row_entries) =
            (&odd.tree(split, &[], backend, stop)?, vec![0; odd_slots * bytes]);
        let partners = &mut [Partner { tree, slots: odd_slots, table: &mut row_entries }];
        let scratch = &mut JoinScratch::default();
        backend.run(Join { lanes, origin: slots.start, slots, partners, scratch, stop })?;
        let entry =
            |entry: usize| row_entries[entry / width * bytes + entry_of_lane(entry % width, bytes)];
        return Ok((0..odd_slots * width).map(entry).collect());
    }

    let (mut pool, mut table) = (Pool::default(), vec![0u16; odd_slots * slots.len()]);
    pool.clear(split.plan.geometry.size);
    slots.clone().for_each(|slot| pool.add(lanes.lane(slot)));
    pool.sort();
    let report = &mut |matches: &[Match]| {
        for found in matches {
            let entry = &mut table[found.slot.index() * slots.len() + usize::from(found.lane)];
            *entry = entry.saturating_add(1);
        }
        Ok(())
    };
    let (partners, sets) = (&[odd.id.quarter(split, &[])], &odd.sets(split));
    let scratch = &mut SparseScratch::default();
    backend.run(SparseJoin { pool: &pool, partners, sets, report, scratch, stop })?;
    Ok(table)
}
