//! A colour's placements by plain backtracking. It shares no list, mask or vector with the kernels,
//! so it can check them, and its counts cannot saturate.

use super::{Black, Colour, Pair};
use crate::board::{bits, low_bits};
use crate::stop::{Stop, Work};

/// The ways to place a colour's queens when black takes `pair`. `allowed` has each row's squares.
pub fn entry(allowed: &[u32], colour: Colour, pair: Pair, stop: &Stop) -> Work<u64> {
    let mut count = 0;
    placements(allowed, colour, (pair, 0), stop, &mut |_| count += 1)?;
    Ok(count)
}

/// Visits the same placements, but lets the colour take any of the `free` columns. For each,
/// `visit` gets the columns that are then black's.
pub fn placements(
    allowed: &[u32],
    colour: Colour,
    (pair, free): (Pair, u32),
    stop: &Stop,
    visit: &mut impl FnMut(u32),
) -> Work<()> {
    let size = allowed.len();
    let flip = if colour == Black { 0 } else { low_bits(size) };
    let squares = |row: usize| {
        let own_colour = 0x5555_5555 << ((row + colour as usize) % 2);
        (row, allowed[row] & own_colour & (pair.columns ^ flip | free))
    };
    let mut rows: Vec<_> = bits(pair.rows ^ flip).map(squares).collect();
    // Rows with few squares prune best, and then those near the centre, whose queens attack the most.
    rows.sort_by_key(|&(row, squares)| (squares.count_ones(), (2 * row + 1).abs_diff(size)));
    search(&rows, 0, [0; 2], stop, &mut |columns| visit(columns ^ flip))
}

/// Square (r, c) is on sum diagonal r + c and on difference diagonal c − r + 31.
fn search(
    rows: &[(usize, u32)],
    columns: u32,
    [sums, differences]: [u64; 2],
    stop: &Stop,
    visit: &mut impl FnMut(u32),
) -> Work<()> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        visit(columns);
        return Ok(());
    };
    stop.check()?;
    for column in bits(squares & !(columns | (sums >> row | differences >> (31 - row)) as u32)) {
        let diagonals = [sums | 1 << (row + column), differences | 1 << (column + 31 - row)];
        search(rest, columns | 1 << column, diagonals, stop, visit)?;
    }
    Ok(())
}
