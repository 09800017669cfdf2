//! A family's last two rows, in the form in which they are counted.

use super::tables::{STEP, row_of};
use super::{COLUMNS, Columns, PARTNERS, Row};
use crate::methods::halves::Parity;
use crate::simd::{Backend, Kernel, Vectors};

/// The planes of a column's differences start this far on, or up to fifteen more.
const DIFFERENCES: usize = 33;

/// The two last rows of each partner, for one back end.
#[repr(C, align(32))]
pub struct Ends {
    /// For each gap between two columns: a mask that keeps the partners whose queens are safe there. It
    /// is long enough for any two bytes as [`Column::steps`], which spares the hot loop a check.
    pub(super) safe: [u16; 2 * STEP * 256 + PARTNERS],
    /// The back end's mask that keeps a partner.
    keep: u16,
    /// Counted among the rows of their parity, from the top.
    rows: [[u8; PARTNERS]; 2],
    /// For each four columns and each set of those, its members from the left.
    members: [[[Column; 4]; 16]; COLUMNS / 4],
}

/// Where to find what belongs to a column.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Column {
    /// Its share of where a pair's row is in a table: in double steps if it is the pair's right column, and
    /// in steps if it is the left one. Column 15's steps would pass 16 bits, but it is never a left one.
    rows: [u16; 2],
    /// The same for the pair's mask, in steps.
    steps: [u8; 2],
    /// Where its planes start, in four bits for each direction.
    planes: u8,
}

impl Column {
    /// Its shares of where a row and a mask are, in entries, as a pair's left column.
    #[inline(always)]
    pub fn as_left(&self) -> [usize; 2] {
        [STEP * usize::from(self.rows[1]), STEP * usize::from(self.steps[1])]
    }

    #[inline(always)]
    pub fn as_right(&self) -> [usize; 2] {
        [2 * STEP * usize::from(self.rows[0]), STEP * usize::from(self.steps[0])]
    }

    /// The two planes of its top square.
    #[inline(always)]
    pub fn first_planes(&self) -> [usize; 2] {
        [usize::from(self.planes % 16), DIFFERENCES + usize::from(self.planes / 16)]
    }
}

impl Ends {
    /// `lines` are rows of one parity, counted among all. They meet `width` columns of one `parity`.
    pub fn new(lines: &[[usize; 2]], parity: Parity, width: usize, backend: Backend) -> Self {
        assert!(lines.len() <= PARTNERS, "a vector has sixteen planes");
        let (keep, (rows, members)) = (backend.run(KeepingMask), Default::default());
        let mut ends = Ends { safe: [0; _], keep, rows, members };
        for (partner, &[first, second]) in lines.iter().enumerate() {
            (ends.rows[0][partner], ends.rows[1][partner]) = (first as u8 / 2, second as u8 / 2);
            for gap in (1..COLUMNS).filter(|gap| 2 * gap != first.abs_diff(second)) {
                ends.safe[(COLUMNS + gap) * PARTNERS + partner] = keep;
            }
        }
        let Row(top) = Row::new(lines[0][0] % 2, parity);
        for index in 0..width {
            let [sum, difference] = top.map(|diagonal| diagonal as usize + index);
            assert!(sum < 16 && difference < 31, "a column's planes start among sixteen");
            let steps = usize::from(row_of(1 << index)) * PARTNERS / STEP;
            let column = Column {
                rows: [steps / 2, if index + 1 < COLUMNS { steps } else { 0 }].map(|at| at as u16),
                steps: [index, COLUMNS - index].map(|gap| (gap * PARTNERS / STEP) as u8),
                planes: (sum + 16 * (63 - DIFFERENCES - difference)) as u8,
            };
            let (sets, own) = (&mut ends.members[index / 4], 1 << (index % 4));
            for (set, members) in sets.iter_mut().enumerate().filter(|(set, _)| set & own != 0) {
                members[(set % own).count_ones() as usize] = column;
            }
        }
        ends
    }

    /// Writes the members of a `set` to the front of `out`, from the left, and anything to the rest. A loop
    /// over them would take a twentieth of a short list's time.
    #[inline(always)]
    pub(super) fn list_columns(&self, set: Columns, out: &mut [Column; COLUMNS]) {
        let set = usize::from(set);
        for (four, members) in self.members.iter().enumerate() {
            let before = (set % (1 << (4 * four))).count_ones() as usize;
            out[before..][..4].copy_from_slice(&members[(set >> (4 * four)) % 16]);
        }
    }

    pub fn choices<V: Vectors>(&self, vectors: V) -> [V::u8s; 2] {
        assert_eq!(self.keep, V::KEEP, "the masks are this back end's");
        self.rows.each_ref().map(|rows| vectors.choice(rows))
    }
}

struct KeepingMask;

impl Kernel for KeepingMask {
    type Output = u16;

    fn run<V: Vectors>(self, _: V) -> u16 {
        V::KEEP
    }
}
