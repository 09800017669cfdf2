//! Weighs the heavier colour by the dense join: a row set's value is the dot product of its tables.

use std::ops::Range;

use super::{Tile, row_set};
use crate::methods::colour_split::dense::{JoinScratch, Multiply, Product, word_of_lane};
use crate::methods::colour_split::geometry::{BLACK, EVEN, ODD, WHITE};
use crate::stop::Work;

impl Tile<'_> {
    /// The tile's value. `heavier` is room for the tables of one half of `colour`.
    pub(super) fn weigh_tables(
        &self,
        colour: usize,
        lighter: &[u16],
        heavier: &mut [u16],
        scratch: &mut JoinScratch,
    ) -> Work<u128> {
        let (halves, others) = (&self.unit.rows[colour], &self.unit.rows[colour ^ 1]);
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
        let weight = |parity, slot| self.column_weight(parity, slot, rows[EVEN]);

        // The last odd column sets may weigh less than the others.
        let end = self.class().rows[EVEN][rows[EVEN]].slots[ODD];
        let edge = (0..end)
            .rposition(|slot| weight(ODD, slot) == weight(ODD, 0))
            .map_or(0, |last| last + 1);
        let mut value = 0;
        for slots in [0..edge, edge..end].into_iter().filter(|slots| !slots.is_empty()) {
            let words = slots.start * bytes..slots.end * bytes;
            let tables = [&first[words.clone()], &second[words]];
            let Product { sums, largest } = self.backend.run(Multiply(tables));
            let odd_weight = weight(ODD, slots.start);
            for lane in self.lanes(rows) {
                let word = word_of_lane(lane - self.slots.start, bytes);
                let sum = if largest[word] < self.plan.saturation {
                    u128::from(sums[word])
                } else {
                    self.recount(rows, lane, slots.clone())?
                };
                value += sum * u128::from(weight(EVEN, lane).min(odd_weight));
            }
        }
        Ok(value * u128::from(self.class().weight(&self.plan.symmetry, rows[EVEN], rows[ODD])))
    }

    /// A lane's sum of products without the tables, since one of its entries may have saturated.
    /// This is slow, but the largest entry known, at n = 30, is 49,180.
    fn recount(&self, rows: [usize; 2], lane: usize, slots: Range<usize>) -> Work<u128> {
        let entry = |colour, slot| {
            self.plan.plain_entry(self.unit.class, colour, rows, [lane, slot], self.stop)
        };
        slots
            .map(|slot| Ok(u128::from(entry(BLACK, slot)?) * u128::from(entry(WHITE, slot)?)))
            .sum()
    }
}
