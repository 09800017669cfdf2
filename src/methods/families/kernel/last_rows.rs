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

use std::any::Any;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::meetings::{Agenda, Meetings, Pair};
use super::{List, Lists, PARTNERS, Placements};
use crate::board::low_bits;
use crate::methods::halves::{MAX_WIDTH, Parity};
use crate::simd::{Kernel, Planes, Vectors, unrolled};
use crate::stop::{Stop, Work};

/// The spans that are counted between two updates of the table. Each adds up to 16 to a byte.
const SPANS: usize = 12;
const _: () = assert!(16 * SPANS <= u8::MAX as usize);

/// The columns that one meets at a time, each with its sums in a register.
const AT_ONCE: usize = 7;

/// A slot's entry for each partner. Entries saturate.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Row(pub [u16; PARTNERS]);

/// The two last rows of each partner.
pub struct Ends {
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
    /// For each gap between two columns: all ones for the partners whose queens are safe there.
    safe: [Row; MAX_WIDTH + 1],
    /// The planes of the first column's top square.
    corner: [usize; 2],
}

impl Ends {
    /// `lines` are rows of one parity, as on the board.
    pub fn new(lines: &[[usize; 2]], columns: Parity) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let super::Row([sum, difference]) = super::Row::new(lines[0][0] % 2, columns);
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

/// The [`Cells`] of the back end that last ran.
#[derive(Default)]
pub struct LastRowsScratch(Option<Box<dyn Any + Send>>);

struct Cells<V: Vectors> {
    /// The sum diagonals, and then the difference diagonals backwards, so that both follow the rows.
    planes: [Planes; SPANS],
    /// For each span and each free column, the parts of U and then those of V.
    cells: [[V::u8s; 4 * MAX_WIDTH]; SPANS],
}

/// Adds to `table` the ways to go on from `roots`: through the `stem`, to each partner's `ends`.
pub struct LastRows<'a> {
    pub roots: Placements<'a>,
    pub stem: &'a [super::Row],
    pub ends: &'a Ends,
    /// The number of open columns.
    pub width: usize,
    pub meetings: &'a Meetings,
    pub table: &'a mut [Row],
    pub lists: &'a mut Lists,
    pub scratch: &'a mut LastRowsScratch,
    pub stop: &'a Stop,
}

impl Kernel for LastRows<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let LastRows { roots, stem, ends, width, meetings, table, lists, scratch, stop } = self;
        let zero = V::u8s::splat(vectors.token(), 0);
        let new = || Box::new(Cells { planes: [Planes([0; _]); _], cells: [[zero; _]; _] });
        let mut cells: Box<Cells<V>> =
            scratch.0.take().and_then(|cells| cells.downcast().ok()).unwrap_or_else(new);
        let choices = [vectors.choice(&ends.rows[0]), vectors.choice(&ends.rows[1])];
        let mut finish = Finish { vectors, ends, choices, table };
        let mut agendas = meetings.agendas.iter();
        lists.grow(
            vectors,
            roots,
            (stem, low_bits(width)),
            stop,
            #[inline(always)]
            |list| {
                let agenda = agendas.next().expect("each list has an agenda");
                if list.len > 0 && agenda.len > 0 {
                    let pairs = &meetings.pairs[agenda.first_pair as usize..];
                    vectors.apart(
                        #[inline(always)]
                        || finish.list(list, agenda, pairs, &mut cells),
                    );
                }
            },
        )?;
        scratch.0 = Some(cells);
        Ok(())
    }
}

struct Finish<'a, V: Vectors> {
    vectors: V,
    ends: &'a Ends,
    choices: [V::u8s; 2],
    table: &'a mut [Row],
}

impl<V: Vectors> Finish<'_, V> {
    #[inline(always)]
    fn list(&mut self, list: List, agenda: &Agenda, pairs: &[Pair], scratch: &mut Cells<V>) {
        let Finish { vectors, ends, choices, .. } = *self;
        let table = &mut *self.table;
        let [sums, differences] = list.words;
        for words in sums.chunks(SPANS * V::SPAN).zip(differences.chunks(SPANS * V::SPAN)) {
            let spans = words.0.len() / V::SPAN;
            let (planes, cells) = (&mut scratch.planes[..spans], &mut scratch.cells[..spans]);
            let piece = List { words: words.into(), ..list };
            for ([sums, differences], planes) in piece.spans(vectors).zip(&mut *planes) {
                let (sums, differences) = (vectors.turn(sums), vectors.turn(differences));
                unrolled!(for half in 0..(2) {
                    vectors.store_planes(sums[half], false, planes, 16 * half);
                    vectors.store_planes(differences[half], true, planes, 48 - 16 * half);
                });
            }

            let columns = &agenda.columns[..agenda.len.into()];
            for (planes, cells) in planes.iter().zip(&mut *cells) {
                for (&column, cells) in columns.iter().zip(cells.chunks_exact_mut(2 * V::PARTS)) {
                    let column = usize::from(column);
                    let sums = vectors.load_planes(planes, (ends.corner[0] + column) % 16);
                    let free = !(sums
                        | vectors.load_planes(planes, 33 + (ends.corner[1] - 33 - column) % 16));
                    unrolled!(for row in 0..(2) {
                        let chosen = V::choose(free, choices[row]);
                        unrolled!(for part in 0..(V::PARTS) {
                            cells[row * V::PARTS + part] = V::part(chosen, part, row == 0);
                        });
                    });
                }
            }

            let mut pairs = pairs;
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
}

/// One free column, and the `first` of those that it has yet to meet.
struct Meeting<'a, V: Vectors> {
    vectors: V,
    cells: &'a [[V::u8s; 4 * MAX_WIDTH]],
    own: usize,
    first: usize,
    pairs: &'a [Pair],
    safe: &'a [Row; MAX_WIDTH + 1],
}

impl<V: Vectors> Meeting<'_, V> {
    /// The hot loop. Returns `OTHERS`.
    #[inline(always)]
    fn count<const OTHERS: usize>(self, table: &mut [Row]) -> usize {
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
            let Row(row) = &mut table[slot.index()];
            (vectors.totals(sums[other]) & safe)
                .saturating_add(u16x16::from_slice(token, row))
                .store_slice(row);
        });
        OTHERS
    }
}
