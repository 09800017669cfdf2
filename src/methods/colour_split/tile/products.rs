//! Weighs the heavier colour by the dense join: a row set's value is the dot product of its tables.

use std::ops::Range;

use super::{SATURATED, Tile, row_set};
use crate::methods::colour_split::dense::{JoinScratch, Multiply, Product, entry_of_lane};
use crate::methods::halves::{Black, Colour, Even, Odd, Slot, White};
use crate::stop::Work;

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
        for (index, half) in halves.clone().enumerate() {
            self.join(colour, half, heavier, scratch)?;
            let lighter = lighter.chunks_exact(table_len).skip(index).step_by(halves.len());
            for (other, tables) in others.clone().zip(lighter.zip(heavier.chunks_exact(table_len)))
            {
                let rows = row_set(colour, half, other);
                if !self.lanes(rows).is_empty() {
                    value += self.value(rows, tables.into())?;
                }
            }
        }
        Ok(value)
    }

    /// A row set's weighted count on this tile.
    fn value(&self, rows: [usize; 2], [first, second]: [&[u16]; 2]) -> Work<u128> {
        let bytes = self.backend.bytes();
        let weight = |parity, slot| self.column_weight(parity, slot, rows[Even]);

        // The last odd column sets may weigh less than the others.
        let end = self.class().rows[Even][rows[Even]].slots[Odd];
        let edge = (0..end)
            .rposition(|slot| weight(Odd, slot) == weight(Odd, 0))
            .map_or(0, |last| last + 1);
        let mut value = 0;
        for slots in [0..edge, edge..end].into_iter().filter(|slots| !slots.is_empty()) {
            let entries = slots.start * bytes..slots.end * bytes;
            let tables = [&first[entries.clone()], &second[entries]];
            let Product { sums, largest } = self.backend.run(Multiply(tables));
            let odd_weight = weight(Odd, slots.start);
            for lane in self.lanes(rows) {
                let entry = entry_of_lane(lane - self.slots.start, bytes);
                let sum = if largest[entry] < SATURATED {
                    u128::from(sums[entry])
                } else {
                    self.recount(rows, lane, slots.clone())?
                };
                value += sum * u128::from(weight(Even, lane).min(odd_weight));
            }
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
