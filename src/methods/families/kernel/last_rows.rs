//! Counts the last two queens of all partners, without placing them.
//!
//! A span of a list is turned into planes, so that each diagonal has bits that say which placements
//! take it. A column's squares lie on consecutive diagonals, so two loads and an OR give its squares
//! in every row. From those, `U[c]` has for each partner the placements that leave its first row free
//! in column c, and `V[c]` the same for its second row. Then for all partners at once
//!
//! ```text
//! table[S + c + d] += ones(U[c] & V[d]) + ones(U[d] & V[c])
//! ```
//!
//! unless those two queens attack each other, which is when their rows are as far apart as c and d.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::buffer::{Piece, SPANS};
use super::meetings::{Meetings, Pair};
use super::{PARTNERS, Row};
use crate::methods::halves::{MAX_WIDTH, Parity};
use crate::simd::{Planes, Vectors, unrolled};

// Each span adds up to 16 to a byte of a sum.
const _: () = assert!(16 * SPANS <= u8::MAX as usize);

/// The columns that one meets at a time, each with its sums in a register.
const AT_ONCE: usize = 7;

/// A slot's entry for each partner. Entries saturate.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct TableRow(pub [u16; PARTNERS]);

/// The two last rows of each partner.
pub struct Ends {
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
    /// For each gap between two columns: all ones for the partners whose queens are safe there.
    safe: [TableRow; MAX_WIDTH + 1],
    /// The planes of the first column's top square.
    corner: [usize; 2],
}

impl Ends {
    /// `lines` are rows of one parity, as on the board.
    pub fn new(lines: &[[usize; 2]], columns: Parity) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let Row([sum, difference]) = Row::new(lines[0][0] % 2, columns);
        let corner = [sum as usize, 63 - difference as usize];
        let mut ends = Ends { rows: Default::default(), safe: Default::default(), corner };
        for (partner, &[first, second]) in lines.iter().enumerate() {
            (ends.rows[0][partner], ends.rows[1][partner]) = (first as u8 / 2, second as u8 / 2);
            for (gap, safe) in ends.safe.iter_mut().enumerate() {
                safe.0[partner] = if 2 * gap == first.abs_diff(second) { 0 } else { u16::MAX };
            }
        }
        ends
    }
}

/// Working memory for one piece.
pub struct Cells<V: Vectors> {
    /// The sum diagonals, and then the difference diagonals backwards, so that both follow the rows.
    planes: [Planes; SPANS],
    /// For each span and each free column, the parts of U and then those of V.
    cells: [[V::u8s; 4 * MAX_WIDTH]; SPANS],
}

impl<V: Vectors> Cells<V> {
    pub fn new(vectors: V) -> Self {
        Cells { planes: [Planes([0; _]); _], cells: [[V::u8s::splat(vectors.token(), 0); _]; _] }
    }
}

/// Finishes the lists of one family.
pub struct Finish<'a, V: Vectors> {
    vectors: V,
    ends: &'a Ends,
    choices: [V::u8s; 2],
    meetings: &'a Meetings,
    table: &'a mut [TableRow],
}

impl<'a, V: Vectors> Finish<'a, V> {
    #[inline(always)]
    pub fn new(
        vectors: V,
        ends: &'a Ends,
        meetings: &'a Meetings,
        table: &'a mut [TableRow],
    ) -> Self {
        let choices = [vectors.choice(&ends.rows[0]), vectors.choice(&ends.rows[1])];
        Finish { vectors, ends, choices, meetings, table }
    }

    /// Adds a piece of the list of this `rank` to the table.
    #[inline(always)]
    pub fn count(&mut self, rank: usize, piece: Piece, scratch: &mut Cells<V>) {
        let Finish { vectors, ends, choices, meetings, .. } = *self;
        let (table, agenda) = (&mut *self.table, &meetings.agendas[rank]);
        let spans = piece.words[0].len() / V::SPAN;
        let (planes, cells) = (&mut scratch.planes[..spans], &mut scratch.cells[..spans]);
        for ([sums, differences], planes) in piece.spans(vectors).zip(&mut *planes) {
            let (sums, differences) = (vectors.turn(sums), vectors.turn(differences));
            unrolled!(for half in 0..(2) {
                vectors.store_planes(sums[half], false, planes, 16 * half);
                vectors.store_planes(differences[half], true, planes, 48 - 16 * half);
            });
        }

        let columns = &agenda.columns[..agenda.len.into()];
        for (own, &column) in columns.iter().enumerate() {
            let first =
                [ends.corner[0] + usize::from(column), ends.corner[1] - usize::from(column)];
            assert!(first[0] <= 16 && first[1] <= 48, "a column's planes are among the 64");
            for (planes, cells) in planes.iter().zip(&mut *cells) {
                let free = !(vectors.load_planes(planes, first[0])
                    | vectors.load_planes(planes, first[1]));
                unrolled!(for row in 0..(2) {
                    let chosen = V::choose(free, choices[row]);
                    unrolled!(for part in 0..(V::PARTS) {
                        cells[(2 * own + row) * V::PARTS + part] = V::part(chosen, part, row == 0);
                    });
                });
            }
        }

        let mut pairs = &meetings.pairs[agenda.first_pair as usize..];
        for (own, &meets) in agenda.meets[..agenda.len.into()].iter().enumerate().skip(1) {
            let (mut first, meets) = (0, usize::from(meets));
            while first < meets {
                let meeting = Meeting { vectors, cells, own, first, pairs, safe: &ends.safe };
                let met = match meets - first {
                    1 => meeting.count::<1>(table),
                    2 => meeting.count::<2>(table),
                    3 => meeting.count::<3>(table),
                    4 | 8 => meeting.count::<4>(table),
                    5 | 9 | 10 => meeting.count::<5>(table),
                    6 => meeting.count::<6>(table),
                    _ => meeting.count::<AT_ONCE>(table),
                };
                (first, pairs) = (first + met, &pairs[met..]);
            }
        }
    }
}

/// One free column, and the `first` of those that it has yet to meet.
struct Meeting<'a, V: Vectors> {
    vectors: V,
    cells: &'a [[V::u8s; 4 * MAX_WIDTH]],
    own: usize,
    first: usize,
    pairs: &'a [Pair],
    safe: &'a [TableRow; MAX_WIDTH + 1],
}

impl<V: Vectors> Meeting<'_, V> {
    /// The hot loop. Returns `OTHERS`.
    #[inline(always)]
    fn count<const OTHERS: usize>(self, table: &mut [TableRow]) -> usize {
        let (vectors, token, cell) = (self.vectors, self.vectors.token(), 2 * V::PARTS);
        let mut sums = [V::u8s::splat(token, 0); OTHERS];
        for cells in self.cells {
            let own = &cells[self.own * cell..][..cell];
            let others = &cells[self.first * cell..][..OTHERS * cell];
            unrolled!(for part in 0..(cell) {
                let (own, other_row) = (own[part], (part + V::PARTS) % cell);
                unrolled!(for other in 0..(OTHERS) {
                    sums[other] =
                        vectors.add_ones(sums[other], own & others[other * cell + other_row]);
                });
            });
        }
        let pairs = &self.pairs[..OTHERS];
        unrolled!(for other in 0..(OTHERS) {
            let Pair { slot, gap } = pairs[other];
            let safe = u16x16::from_slice(token, &self.safe[usize::from(gap) % (MAX_WIDTH + 1)].0);
            let TableRow(row) = &mut table[slot.index()];
            (vectors.totals(sums[other]) & safe)
                .saturating_add(u16x16::from_slice(token, row))
                .store_slice(row);
        });
        OTHERS
    }
}
