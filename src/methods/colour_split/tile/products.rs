//! Weighs the heavier colour by the dense join: a row set's value is the dot product of its tables.

use std::ops::Range;

use super::{SATURATED, Tile, row_set};
use crate::methods::colour_split::dense::{JoinScratch, Multiply, Product, entry_of_lane};
use crate::methods::halves::{Black, Colour, Even, Odd, Slot, White};
use crate::simd::MAX_BYTES;
use crate::stop::Work;

/// For each entry of a table row, the factor of its lane's even column set. It is 0 outside the
/// [lanes](Tile::lanes) that a row set needs, so it does not matter what the tables hold there.
type LaneWeights = [u8; MAX_BYTES];

impl Tile<'_> {
    /// The tile's value. `heavier` is room for the tables of one half of `colour`.
    pub(super) fn weigh_tables(
        &self,
        colour: Colour,
        lighter: &[u16],
        heavier: &mut [u16],
        scratch: &mut JoinScratch,
    ) -> Work<u128> {
        let (halves, others) =
            (&self.unit.rows[colour.across(Even)], &self.unit.rows[colour.across(Odd)]);
        let (table_len, mut value) = (self.table_len(), 0);
        let evens = &self.unit.rows[Even];
        let weights: Vec<_> = evens.clone().map(|even| self.lane_weights(even)).collect();
        for (index, half) in halves.clone().enumerate() {
            self.join(colour, half, heavier, scratch)?;
            let lighter = lighter.chunks_exact(table_len).skip(index).step_by(halves.len());
            for (other, tables) in others.clone().zip(lighter.zip(heavier.chunks_exact(table_len)))
            {
                let rows = row_set(colour, half, other);
                if !self.lanes(rows).is_empty() {
                    value += self.value(rows, tables.into(), &weights[rows[Even] - evens.start])?;
                }
            }
        }
        Ok(value)
    }

    /// The weights depend only on the `even` rows, so many row sets share them.
    fn lane_weights(&self, even: usize) -> LaneWeights {
        let mut weights = [0; _];
        for (lane, slot) in self.slots.clone().enumerate() {
            weights[entry_of_lane(lane, self.backend.bytes())] =
                self.column_weight(Even, slot, even);
        }
        weights
    }

    /// A row set's weighted count on this tile.
    fn value(
        &self,
        rows: [usize; 2],
        [first, second]: [&[u16]; 2],
        weights: &LaneWeights,
    ) -> Work<u128> {
        let bytes = self.backend.bytes();
        let weight = |slot| self.column_weight(Odd, slot, rows[Even]);

        // The last odd column sets may weigh less than the others.
        let end = self.class().rows[Even][rows[Even]].slots[Odd];
        let edge = (0..end).rposition(|slot| weight(slot) == weight(0)).map_or(0, |last| last + 1);
        let mut value = 0;
        for slots in [0..edge, edge..end].into_iter().filter(|slots| !slots.is_empty()) {
            let entries = slots.start * bytes..slots.end * bytes;
            let tables = [&first[entries.clone()], &second[entries]];
            let Product { mut sums, largest } = self.backend.run(Multiply(tables));
            let odd_weight = weight(slots.start);
            let weights = weights.map(|even_weight| even_weight.min(odd_weight));
            if largest.contains(&SATURATED) {
                for lane in self.lanes(rows) {
                    let entry = entry_of_lane(lane - self.slots.start, bytes);
                    if largest[entry] == SATURATED {
                        sums[entry] = 0;
                        value +=
                            self.recount(rows, lane, slots.clone())? * u128::from(weights[entry]);
                    }
                }
            }
            // At most 2⁶ sums below 2⁴⁸, with weights below 2⁸, fit in 64 bits.
            let weighted =
                sums.into_iter().zip(weights).map(|(sum, weight)| sum * u64::from(weight));
            value += u128::from(weighted.sum::<u64>());
        }
        Ok(value
            * u128::from(self.class().weight(&self.split.plan.symmetry, rows[Even], rows[Odd])))
    }

    /// A lane's sum of products without the tables, since one of its entries may have saturated.
    /// This is slow, but the largest entry known, at n = 30, is 49,180.
    fn recount(&self, rows: [usize; 2], lane: usize, slots: Range<usize>) -> Work<u128> {
        let entry = |colour, slot| {
            self.split.plain_entry(
                self.unit.class,
                colour,
                rows,
                [lane, slot].map(Slot::at),
                self.stop,
            )
        };
        slots
            .map(|slot| Ok(u128::from(entry(Black, slot)?) * u128::from(entry(White, slot)?)))
            .sum()
    }
}
