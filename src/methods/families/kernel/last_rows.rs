//! Counts the last two queens of all partners, without placing them.
//!
//! A span of a list is turned into planes, so that each diagonal has a bit for each placement. A
//! column's squares lie on consecutive diagonals, so two loads and an AND NOT give its free squares in
//! every row. From those, `U[c]` has for each partner the placements that leave its first row free in
//! column c, and `V[c]` the same for its second row. Then for all partners at once
//!
//! ```text
//! table[S + c + d] += ones(U[c] & V[d]) + ones(U[d] & V[c])
//! ```
//!
//! unless those two queens attack each other, which is when their rows are as far apart as c and d.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::level::{Placements, load};
use super::lists::Handful;
use super::meetings::{Meeting, Meetings, Pair};
use super::tables::{Entries, ROW_STEP};
use super::{COLUMNS, PARTNERS};
use crate::simd::{Planes, Vectors, Width, unrolled};

/// The spans that are counted between two updates of the table. Each adds up to 16 to a byte.
const SPANS: usize = 15;
const _: () = assert!(16 * SPANS <= u8::MAX as usize);

/// The two last rows of each partner.
#[repr(C, align(32))]
pub struct Ends {
    /// For each gap between two columns: all ones for the partners whose queens are safe there.
    safe: [u16; (COLUMNS + 1) * PARTNERS],
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
}

impl Ends {
    /// `lines` are rows of one parity, counted among all.
    pub fn new(lines: &[[usize; 2]]) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let mut ends = Ends { safe: [0; _], rows: Default::default() };
        for (partner, &[first, second]) in lines.iter().enumerate() {
            (ends.rows[0][partner], ends.rows[1][partner]) = (first as u8 / 2, second as u8 / 2);
            for gap in (1..COLUMNS).filter(|gap| 2 * gap != first.abs_diff(second)) {
                ends.safe[gap * PARTNERS + partner] = u16::MAX;
            }
        }
        ends
    }

    pub fn choices<V: Vectors>(&self, vectors: V) -> [V::u8s; 2] {
        self.rows.each_ref().map(|rows| vectors.choice(rows))
    }
}

/// What a span leaves free in one column: each part of U, and the same part of V after it.
type Cell<V> = [<V as Width>::u8s; 4];

/// Working memory.
pub struct Tally<V: Vectors> {
    /// For each span of a handful: the sum diagonals, and then the difference diagonals backwards, so
    /// that both follow the rows. The latter are inverted, which makes a column's free squares one
    /// instruction.
    planes: Vec<Planes>,
    /// For each free column of a span.
    cells: [Cell<V>; COLUMNS],
    /// For each pair of those, the ones that are not yet in the table.
    sums: [V::u8s; COLUMNS * (COLUMNS - 1) / 2],
}

impl<V: Vectors> Tally<V> {
    pub fn new(vectors: V) -> Self {
        let zero = V::u8s::splat(vectors.token(), 0);
        Tally { planes: Vec::new(), cells: [[zero; _]; _], sums: [zero; _] }
    }

    /// Adds some of a family's lists to its `table`.
    #[inline(always)]
    pub fn count(
        &mut self,
        vectors: V,
        handful: Handful,
        (ends, choices): (&Ends, [V::u8s; 2]),
        meetings: &Meetings,
        table: &mut Entries,
    ) {
        let (Tally { planes, cells, sums }, token) = (self, vectors.token());
        turn(vectors, handful.words, planes);
        for (rank, &[start, end]) in (handful.first..).zip(handful.lists) {
            let Some((meeting, pairs)) = meetings.of_list(rank) else { continue };
            let list = &planes[start as usize / V::SPAN..(end as usize).div_ceil(V::SPAN)];
            for spans in list.chunks(SPANS) {
                for planes in spans {
                    SpanCounter { vectors, choices, meeting, planes, cells, sums }.count();
                }
                for (sum, &Pair { row, gap }) in sums.iter_mut().zip(pairs) {
                    let sum = vectors.totals(std::mem::replace(sum, V::u8s::splat(token, 0)));
                    let safe = &ends.safe[usize::from(gap)..][..PARTNERS];
                    let row = &mut table[usize::from(row) * ROW_STEP..][..PARTNERS];
                    (sum & u16x16::from_slice(token, safe))
                        .saturating_add(u16x16::from_slice(token, row))
                        .store_slice(row);
                }
            }
        }
    }
}

#[inline(always)]
fn turn<V: Vectors>(vectors: V, [sums, differences]: Placements, planes: &mut Vec<Planes>) {
    let spans = sums.chunks_exact(V::SPAN).zip(differences.chunks_exact(V::SPAN));
    if planes.len() < spans.len() {
        planes.resize(spans.len(), Planes([0; _]));
    }
    for ((sums, differences), planes) in spans.zip(planes) {
        let [low, high] = load(vectors, differences, 0);
        vectors.turn([load(vectors, sums, 0), [!low, !high]], planes);
    }
}

/// Adds one span to the `sums`. This is the hot loop.
struct SpanCounter<'a, V: Vectors> {
    vectors: V,
    choices: [V::u8s; 2],
    meeting: &'a Meeting,
    planes: &'a Planes,
    cells: &'a mut [Cell<V>; COLUMNS],
    sums: &'a mut [V::u8s],
}

impl<V: Vectors> SpanCounter<'_, V> {
    /// The code for all places is written out, so that no branch depends on a list's length.
    #[inline(always)]
    fn count(&mut self) {
        let mut own = self.cell(0);
        if V::IN_REGISTERS {
            unrolled!(place, COLUMNS, {
                let Some(next) = self.step(own, place) else { return };
                own = next;
            }, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
        for place in 0..COLUMNS {
            let Some(next) = self.step(own, place) else { return };
            own = next;
        }
    }

    /// Counts the pairs of a free column with those before it, and returns the next one's cell.
    ///
    /// That cell is begun first, since the CPU would else idle while it waits for it.
    #[inline(always)]
    fn step(&mut self, own: Cell<V>, place: usize) -> Option<Cell<V>> {
        if place + 1 == COLUMNS || place + 1 == self.meeting.len() {
            self.meet(own, place);
            return None;
        }
        self.cells[place][..2 * V::PARTS].copy_from_slice(&own[..2 * V::PARTS]);
        let next = self.cell(place + 1);
        self.meet(own, place);
        Some(next)
    }

    #[inline(always)]
    fn cell(&self, place: usize) -> Cell<V> {
        let SpanCounter { vectors, choices, meeting, planes, .. } = *self;
        let [sums, differences] = meeting.first_planes(place);
        let free = !vectors.load_planes(planes, sums) & vectors.load_planes(planes, differences);
        let (u, v) = (V::choose(free, choices[0]), V::choose(free, choices[1]));
        [V::part(u, 0, true), V::part(v, 0, false), V::part(u, 1, true), V::part(v, 1, false)]
    }

    #[inline(always)]
    fn meet(&mut self, own: Cell<V>, place: usize) {
        // Without this the compiler undoes the order of a step, and spills the cells a second time.
        std::hint::black_box(());
        let sums = &mut self.sums[(place * place - place) / 2..][..place];
        for (sum, other) in sums.iter_mut().zip(&self.cells[..place]) {
            for part in 0..2 * V::PARTS {
                *sum = self.vectors.add_ones(*sum, own[part] & other[part ^ 1]);
            }
        }
    }
}
