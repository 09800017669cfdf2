//! One entry of a colour's table by plain backtracking. It shares no list, mask or vector with the
//! kernels, so it can check them, and it counts in 64 bits, so it can replace a saturated entry.

use super::{Colour, Even, Geometry, HalfSet, Odd, Parity};
use crate::board::bits;
use crate::stop::{Stop, Work};

/// The ways to place a colour's queens on exactly its rows and columns, when black takes
/// `black_rows` and `black_columns`. `allowed` has each row's squares, as on the board.
pub fn placements(
    geometry: &Geometry,
    allowed: &[u32],
    colour: Colour,
    black_rows: [HalfSet; 2],
    black_columns: [HalfSet; 2],
    stop: &Stop,
) -> Work<u64> {
    let lines = |parity: Parity, black: [HalfSet; 2]| {
        let share = geometry.share(colour, parity, black[parity]);
        share.bits().map(move |bit| geometry.lines[parity][bit])
    };
    let mut rows = Vec::new();
    for parity in [Even, Odd] {
        let columns: u32 =
            lines(colour.across(parity), black_columns).map(|column| 1 << column).sum();
        rows.extend(lines(parity, black_rows).map(|row| (row, columns & allowed[row])));
    }
    // Queens near the centre attack the most, so they prune best.
    rows.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(geometry.size));
    search(&rows, 0, 0, 0, stop)
}

/// Square (r, c) is on sum diagonal r + c and on difference diagonal c − r + 31.
fn search(
    rows: &[(usize, u32)],
    columns: u32,
    sums: u64,
    differences: u64,
    stop: &Stop,
) -> Work<u64> {
    let Some((&(row, squares), rest)) = rows.split_first() else { return Ok(1) };
    stop.check()?;
    let free = squares & !(columns | (sums >> row | differences >> (31 - row)) as u32);
    let below = |column: usize| {
        let (sum, difference) = (1 << (row + column), 1 << (column + 31 - row));
        search(rest, columns | 1 << column, sums | sum, differences | difference, stop)
    };
    bits(free).map(below).sum()
}
