//! The rows of a colour's tables, each for one set of open columns.
//!
//! A table may serve several boards of a slide, each of which begins one open column after the last.
//! Its rows are in the order of the lists, so that one list adds to rows near those of the next.

use super::kernel::{Columns, Meetings, Row, padded};

pub struct Shape {
    pub meetings: Meetings,
    pub rows: usize,
    /// For each board, the row of each wanted slot, and of a few more up to a [`padded`] length.
    pub by_slot: Vec<Vec<u16>>,
}

impl Shape {
    /// `sets` has each slot's columns, and the first are `wanted`. All `boards` together have `width`
    /// columns. The colour's rows on them have the parity of the `top` one.
    pub fn new(sets: &[Columns], wanted: usize, [boards, width]: [usize; 2], top: Row) -> Self {
        let on_board = |board: usize| sets.iter().map(move |set| set << board);
        let mut all: Vec<_> = (0..boards).flat_map(on_board).collect();
        all.sort_unstable();
        all.dedup();
        let mut is_wanted = vec![false; all.len()];
        let mut by_slot = |board| {
            let row = |set| all.partition_point(|&other| other < set);
            let rows = on_board(board).take(wanted).map(row).inspect(|&row| is_wanted[row] = true);
            let mut rows: Vec<_> = rows.map(|row| row as u16).collect();
            rows.resize(padded(wanted), rows[0]);
            rows
        };
        let by_slot = (0..boards).map(&mut by_slot).collect();
        Shape { meetings: Meetings::new(width, top, &all, &is_wanted), rows: all.len(), by_slot }
    }
}
