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

use super::level::load;
use super::lists::Handful;
use super::meetings::{Meeting, Meetings, Pair};
use super::tables::{Entries, ROW_STEP};
use super::{COLUMNS, PARTNERS, Row};
use crate::methods::halves::Parity;
use crate::simd::{Planes, Vectors};

/// The spans that are counted between two updates of the table. Each adds up to 16 to a byte.
const SPANS: usize = 15;
const _: () = assert!(16 * SPANS <= u8::MAX as usize);

/// The columns that one can meet. Where there are sixteen, two are a frame's edges, which never meet.
const MOST_OTHERS: usize = COLUMNS - 2;

/// The two last rows of each partner.
#[repr(C, align(32))]
pub struct Ends {
    /// For each gap between two columns: all ones for the partners whose queens are safe there.
    safe: [u16; (COLUMNS + 1) * PARTNERS],
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
    /// The planes of the first column's top square.
    corner: [usize; 2],
}

impl Ends {
    /// `lines` are rows of one parity, counted among all.
    pub fn new(lines: &[[usize; 2]], columns: Parity) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let Row([sum, difference]) = Row::new(lines[0][0] % 2, columns);
        let corner = [sum as usize, 63 - difference as usize];
        let mut ends = Ends { safe: [0; _], rows: Default::default(), corner };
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

/// Working memory for some spans of a list.
///
/// Each span has a box of its own. The compiler then reaches all cells from one pointer, where it
/// would else add an index to several, which on Intel's CPUs makes two operations of each AND.
pub struct Cells<V: Vectors>([Box<SpanCells<V>>; SPANS]);

struct SpanCells<V: Vectors> {
    /// The sum diagonals, and then the difference diagonals backwards, so that both follow the rows.
    /// The latter are inverted, which makes a column's free squares one instruction.
    planes: Planes,
    /// For each place, the parts of U and then those of V, of the column that was last put there.
    cells: [V::u8s; 4 * COLUMNS],
}

impl<V: Vectors> Cells<V> {
    pub fn new(vectors: V) -> Self {
        let zero = V::u8s::splat(vectors.token(), 0);
        Cells(std::array::from_fn(|_| {
            Box::new(SpanCells { planes: Planes([0; _]), cells: [zero; _] })
        }))
    }
}

/// Adds some of a family's lists to its `table`.
#[inline(always)]
pub fn count<V: Vectors>(
    vectors: V,
    handful: Handful,
    (ends, choices): (&Ends, [V::u8s; 2]),
    meetings: &Meetings,
    table: &mut Entries,
    Cells(scratch): &mut Cells<V>,
) {
    for (rank, &[start, end]) in (handful.first..).zip(handful.lists) {
        let (meetings, pairs) = meetings.of_list(rank);
        let (mut at, end) = (start as usize, end as usize);
        while at < end {
            let spans = &mut scratch[..(end - at).div_ceil(V::SPAN).min(SPANS)];
            for span in &mut *spans {
                let [sums, differences] = handful.words;
                let [low, high] = load(vectors, differences, at);
                vectors.turn([load(vectors, sums, at), [!low, !high]], &mut span.planes);
                at += V::SPAN;
            }
            Counter { vectors, ends, choices, spans, pairs, table }.meet_all(meetings);
        }
    }
}

struct Counter<'a, V: Vectors> {
    vectors: V,
    ends: &'a Ends,
    choices: [V::u8s; 2],
    spans: &'a mut [Box<SpanCells<V>>],
    /// Those that are yet to be counted.
    pairs: &'a [Pair],
    table: &'a mut Entries,
}

impl<V: Vectors> Counter<'_, V> {
    /// Each size of meeting has its own code. The sizes ascend, so one leads on to the next, with no
    /// jump through a table for the CPU to mispredict.
    #[inline(always)]
    fn meet_all(&mut self, mut meetings: &[Meeting]) {
        // Checked here, it is not checked in each meeting.
        assert!(!self.spans.is_empty());
        macro_rules! meet {
            ($($others:literal)*) => {$(
                loop {
                    match meetings {
                        [] => return,
                        [Meeting { column, others: $others }, rest @ ..] => {
                            self.meet::<$others>($others, *column);
                            meetings = rest;
                        }
                        _ => break,
                    }
                }
            )*};
        }
        if V::IN_REGISTERS {
            meet!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
        }
        for &Meeting { column, others } in meetings {
            assert!(!V::IN_REGISTERS, "a column has at most {MOST_OTHERS} others");
            self.meet::<MOST_OTHERS>(others.into(), column);
        }
    }

    /// Counts a free column's pairs with the first `others`, of which there are at most `MOST`, and puts
    /// its cells after theirs. This is the hot loop.
    #[inline(always)]
    fn meet<const MOST: usize>(&mut self, others: usize, column: u8) {
        let (column, [sum, difference]) = (usize::from(column), self.ends.corner);
        let (vectors, token, cell) = (self.vectors, self.vectors.token(), 2 * V::PARTS);
        // The remainders change nothing, but show that the planes are there.
        let first = [(sum + column) % 16, 33 + (difference - column - 33) % 16];
        let sums = &mut [V::u8s::splat(token, 0); MOST][..others];
        for span in &mut *self.spans {
            let SpanCells { planes, cells } = &mut **span;
            let free =
                !vectors.load_planes(planes, first[0]) & vectors.load_planes(planes, first[1]);
            for row in 0..2 {
                let chosen = V::choose(free, self.choices[row]);
                for part in 0..V::PARTS {
                    let own = V::part(chosen, part, row == 0);
                    for (other, sum) in sums.iter_mut().enumerate() {
                        *sum = vectors.add_ones(
                            *sum,
                            own & cells[other * cell + (1 - row) * V::PARTS + part],
                        );
                    }
                    cells[others * cell + row * V::PARTS + part] = own;
                }
            }
        }
        let (pairs, rest) = self.pairs.split_at(others);
        for (&sum, &Pair { row, gap }) in sums.iter().zip(pairs) {
            let safe = u16x16::from_slice(token, &self.ends.safe[usize::from(gap)..][..PARTNERS]);
            let row = &mut self.table[usize::from(row) * ROW_STEP..][..PARTNERS];
            (vectors.totals(sum) & safe)
                .saturating_add(u16x16::from_slice(token, row))
                .store_slice(row);
        }
        self.pairs = rest;
    }
}
