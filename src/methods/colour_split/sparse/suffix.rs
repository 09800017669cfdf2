//! The placements of the last rows of the quarters on odd columns.

use crate::board::bits;
use crate::methods::colour_split::geometry::{HalfSet, Quarter, Row};

/// The queens in a suffix.
pub const SUFFIX: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Suffix {
    pub diagonals: u64,
    /// Its squares. See [`cell`].
    pub cells: [u8; SUFFIX],
    pub columns: HalfSet,
    pub partner: u16,
}

/// A square's number, which is the same in all partners.
#[inline(always)]
pub fn cell(row: &Row, column: usize) -> u8 {
    (row.bit * 16 + column) as u8
}

/// Every partner's suffixes, in the order of the partners.
#[inline(always)]
pub fn all(partners: &[Quarter]) -> Vec<Suffix> {
    let (mut all, mut shorter, mut longer) = (Vec::new(), Vec::new(), Vec::new());
    let mut clear = Vec::new();
    for (partner, quarter) in (0..).zip(partners) {
        shorter.clear();
        shorter.push(Suffix { partner, ..Suffix::default() });
        for (index, row) in quarter.rows[quarter.rows.len() - SUFFIX..].iter().enumerate() {
            longer.clear();
            for column in bits(row.allowed.into()) {
                let square = row.diagonals[column];
                let with_queen = |suffix: &Suffix| Suffix {
                    diagonals: suffix.diagonals | square,
                    cells: (u32::from_le_bytes(suffix.cells)
                        | u32::from(cell(row, column)) << (8 * index))
                        .to_le_bytes(),
                    columns: suffix.columns | 1 << column,
                    partner,
                };
                longer.extend(
                    keep_clear(&shorter, column, square, &mut clear).iter().map(with_queen),
                );
            }
            std::mem::swap(&mut shorter, &mut longer);
        }
        all.extend_from_slice(&shorter);
    }
    all
}

/// The suffixes that a queen in `column`, on `diagonals`, does not attack. `out` only grows.
#[inline(always)]
pub fn keep_clear<'a>(
    suffixes: &[Suffix],
    column: usize,
    diagonals: u64,
    out: &'a mut Vec<Suffix>,
) -> &'a [Suffix] {
    if out.len() < suffixes.len() {
        out.resize(suffixes.len(), Suffix::default());
    }
    let (out, mut len) = (&mut out[..], 0);
    for suffix in suffixes {
        out[len] = *suffix;
        let clashes = suffix.diagonals & diagonals | u64::from(suffix.columns & 1 << column);
        len += usize::from(clashes == 0);
    }
    &out[..len]
}
