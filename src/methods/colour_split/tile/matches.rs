//! Weighs the heavier colour by the sparse join: each of its placements is worth as many solutions
//! as the lighter colour's table has on the remaining lines.

use super::{Tile, row_set};
use crate::methods::colour_split::dense::word_of_lane;
use crate::methods::colour_split::geometry::{EVEN, ODD};
use crate::methods::colour_split::lists::{ListId, Recipe};
use crate::methods::colour_split::sparse::{Match, Pool, SparseJoin, SparseScratch};
use crate::plan::Work;

/// A lane of the pool.
#[derive(Clone, Copy)]
struct Lane {
    half: usize,
    slot: usize,
}

impl Tile<'_> {
    /// Clears the tables.
    pub(super) fn weigh_matches(
        &self,
        colour: usize,
        lighter: &mut [u16],
        pool: &mut Pool,
        scratch: &mut SparseScratch,
    ) -> Work<u128> {
        let (mut lanes, mut value) = (Vec::new(), 0);
        pool.clear(self.plan.geometry.size);
        for half in self.unit.rows[colour].clone() {
            let slots = self.lanes_of_half(colour, half);
            if slots.is_empty() {
                continue;
            }
            let id = ListId { class: self.unit.class, colour, columns: EVEN, half };
            let recipe = Recipe { id, slots: slots.clone(), trunk: Vec::new() };
            let list = recipe.lanes(self.plan, self.backend, self.stop)?;
            for slot in slots {
                if pool.is_full() {
                    value += self.weigh_pool(colour, lighter, pool, &lanes, scratch)?;
                    pool.clear(self.plan.geometry.size);
                    lanes.clear();
                }
                pool.add(list.lane(slot));
                lanes.push(Lane { half, slot });
            }
        }
        value += self.weigh_pool(colour, lighter, pool, &lanes, scratch)?;
        lighter.fill(0);
        Ok(value)
    }

    fn weigh_pool(
        &self,
        colour: usize,
        lighter: &[u16],
        pool: &mut Pool,
        lanes: &[Lane],
        scratch: &mut SparseScratch,
    ) -> Work<u128> {
        let Tile { plan, unit, backend, stop, .. } = *self;
        let (halves, slots) = (&unit.rows[colour], 0..self.table_slots());
        let (bytes, table_len) = (backend.bytes(), self.table_len());
        let needed = |&other: &usize| {
            halves.clone().any(|half| !self.lanes(row_set(colour, half, other)).is_empty())
        };
        let others: Vec<usize> = unit.rows[colour ^ 1].clone().filter(needed).collect();
        let id = |half| ListId { class: unit.class, colour, columns: ODD, half };
        let partners: Vec<_> = others.iter().map(|&other| id(other).quarter(plan)).collect();
        let sets = &self.class().columns[ODD][slots.clone()];
        let sets: Vec<_> = sets.iter().map(|&set| plan.geometry.share(colour, ODD, set)).collect();

        let odd_weights: Vec<u8> = (unit.rows[EVEN].clone())
            .flat_map(|even| slots.clone().map(move |slot| self.column_weight(ODD, slot, even)))
            .collect();
        let even_weights: Vec<u8> = (unit.rows[EVEN].clone())
            .flat_map(|even| self.slots.clone().map(move |slot| self.column_weight(EVEN, slot, even)))
            .collect();
        let mut row_sets = [[(0u32, 0u16, 0u8); 16]; 16];
        for half in halves.clone() {
            for (partner, &other) in others.iter().enumerate() {
                let rows = row_set(colour, half, other);
                let table = (other - unit.rows[colour ^ 1].start) * halves.len() + half - halves.start;
                let weight = self.class().weight(&plan.symmetry, rows[EVEN], rows[ODD]);
                row_sets[half - halves.start][partner] = ((table * table_len) as u32, (rows[EVEN] - unit.rows[EVEN].start) as u16, weight);
            }
        }
        let small: Vec<[u8; 3]> = lanes.iter().map(|lane| [(lane.half - halves.start) as u8, (lane.slot - self.slots.start) as u8, word_of_lane(lane.slot - self.slots.start, bytes) as u8]).collect();
        let (even_len, odd_len, saturation) = (self.slots.len(), slots.len(), plan.saturation);
        let mut value = 0;
        let mut report = |matches: &[Match]| {
            let mut sum = 0;
            for found in matches {
                let [half, lane, word] = small[usize::from(found.lane)].map(usize::from);
                let slot = usize::from(found.slot);
                let (table, even, weight) = row_sets[half % 16][usize::from(found.partner) % 16];
                let even = usize::from(even);
                let weight = weight * even_weights[even * even_len + lane].min(odd_weights[even * odd_len + slot]);
                let mut entry = u64::from(lighter[table as usize + slot * bytes + word]);
                if entry >= saturation.into() {
                    let rows = row_set(colour, halves.start + half, others[usize::from(found.partner)]);
                    let columns = [self.slots.start + lane, slots.start + slot];
                    entry = plan.plain_entry(unit.class, colour ^ 1, rows, columns, stop)?;
                }
                sum += u128::from(entry * u64::from(weight));
            }
            value += sum;
            if std::hint::black_box(true) { crate::tune::HITS.fetch_add(matches.len() as u64, std::sync::atomic::Ordering::Relaxed); }
            Ok(())
        };
        pool.sort();
        backend.run(SparseJoin { pool, partners: &partners, sets: &sets, report: &mut report, scratch, stop })?;
        Ok(value)
    }
}
