//! Backtracking without branches.
//!
//! The recursive search spends its time on mispredicted branches. Here each row keeps a buffer of
//! open positions. A *sweep* takes the lowest untried square of each, a vector at a time, then
//! compresses the children that may still succeed into the next row's buffer, and the parents
//! that have squares left back into their own. The search descends when the next buffer is full.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::position::Position;
use crate::simd::{Kernel, Mask32, Vectors};
use crate::stop::{Stop, Work};

/// The positions in a full sweep.
const SWEEP: usize = 256;
/// A buffer holds under `SWEEP` positions when a sweep adds to it, and is written a whole vector,
/// of at most 16 positions, at a time.
const CAPACITY: usize = 2 * SWEEP + 16;

thread_local! {
    /// The buffers of this thread's last search. On a small board, new ones would take longer than the search.
    static SPARE: Cell<Vec<Buffer>> = const { Cell::new(Vec::new()) };
}

/// Counts the ways to fill `rows`, each given as its allowed squares, from `start`.
pub(crate) struct Search<'a> {
    pub start: Position,
    pub rows: &'a [u32],
    pub stop: &'a Stop,
}

impl Kernel for Search<'_> {
    type Output = Work<u128>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<u128> {
        let Search { start, rows, stop } = self;
        if rows.len() < 2 {
            return start.completions(rows, stop);
        }
        // The last row has one column left, so a free square there is a solution.
        let last = rows.len() - 2;
        let mut buffers = SPARE.take();
        buffers.resize(rows.len(), Buffer::EMPTY);
        buffers.iter_mut().for_each(|buffer| buffer.len = 0);
        buffers[0].start(start, start.free(rows[0]));

        // All rows above `top` are finished, so that row is swept even when it is not full.
        let (mut top, mut row, mut solutions) = (0, 0, 0);
        while top <= last {
            stop.check()?;
            let (above, below) = buffers.split_at_mut(row + 1);
            let (parents, children) = (&mut above[row], &mut below[0]);
            solutions += u128::from(match rows[row + 1..] {
                [next] => sweep(vectors, parents, children, [next]),
                [next, second] => sweep(vectors, parents, children, [next, second]),
                [next, second, third, ..] => {
                    sweep(vectors, parents, children, [next, second, third])
                }
                [] => 0,
            });
            if children.len >= SWEEP {
                row += 1;
                continue;
            }
            while row > top && buffers[row].len < SWEEP {
                row -= 1;
            }
            if buffers[top].len == 0 && row == top {
                top += 1;
                row = top;
            }
        }
        SPARE.set(buffers);
        Ok(solutions)
    }
}

/// The open positions of one row, as four arrays: columns, left, right and untried squares.
#[derive(Clone)]
#[repr(align(64))]
struct Buffer {
    fields: [[u32; CAPACITY]; 4],
    len: usize,
}

impl Buffer {
    const EMPTY: Buffer = Buffer { fields: [[0; CAPACITY]; 4], len: 0 };
    const UNTRIED: usize = 3;

    fn start(&mut self, position: Position, untried: u32) {
        let values = [position.columns, position.left, position.right, untried];
        for (field, value) in self.fields.iter_mut().zip(values) {
            field[0] = value;
        }
        self.len = 1;
    }

    #[inline(always)]
    fn load<V: Vectors>(&self, vectors: V, field: usize, at: usize) -> V::u32s {
        V::u32s::from_slice(vectors.token(), &self.fields[field][at..at + V::u32s::LEN])
    }

    /// Writes the positions that `keep` selects from `at` on, and returns where they end.
    #[inline(always)]
    fn store<V: Vectors>(&mut self, at: usize, values: [V::u32s; 4], keep: Mask32<V>) -> usize {
        for (field, value) in self.fields.iter_mut().zip(values) {
            V::store_kept_32(value, keep, &mut field[at..at + V::u32s::LEN]);
        }
        at + keep.to_bitmask().count_ones() as usize
    }
}

/// Tries one more square of the newest parents. `allowed` has the next rows, and a child must leave
/// each of them a free square: looking is cheaper than storing it. If only the last row is left,
/// the children are solutions, which are counted and not stored.
#[inline(always)]
fn sweep<V: Vectors, const ROWS: usize>(
    vectors: V,
    parents: &mut Buffer,
    children: &mut Buffer,
    allowed: [u32; ROWS],
) -> u32 {
    let zero = V::u32s::splat(vectors.token(), 0);
    let end = parents.len;
    // The last vector may run past the end, where nothing must be left to try.
    zero.store_slice(&mut parents.fields[Buffer::UNTRIED][end..end + V::u32s::LEN]);

    let mut at = end.saturating_sub(SWEEP);
    let (mut kept, mut born, mut solutions) = (at, children.len, 0);
    while at < end {
        let columns = parents.load(vectors, 0, at);
        let left = parents.load(vectors, 1, at);
        let right = parents.load(vectors, 2, at);
        let untried = parents.load(vectors, Buffer::UNTRIED, at);
        at += V::u32s::LEN;

        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        let child = [columns | queen, (left | queen) >> 1, (right | queen) << 1];
        let free = !(child[0] | child[1] | child[2]) & allowed[0];
        let mut dead = free.simd_eq(zero) | queen.simd_eq(zero);
        for (down, &allowed) in (1..).zip(&allowed[1..]) {
            dead |= (!(child[0] | child[1] >> down | child[2] << down) & allowed).simd_eq(zero);
        }
        let alive = !dead;
        if ROWS == 1 {
            solutions += alive.to_bitmask().count_ones();
        } else {
            born = children.store::<V>(born, [child[0], child[1], child[2], free], alive);
        }
        kept = parents.store::<V>(kept, [columns, left, right, rest], !rest.simd_eq(zero));
    }
    (parents.len, children.len) = (kept, born);
    solutions
}
