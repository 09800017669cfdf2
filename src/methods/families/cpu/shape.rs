//! The column sets that a colour's tables are made for.
//!
//! A table may serve several boards of a slide, each of which begins one loose column after the last.

use super::kernel::{Columns, Route, padded};

pub struct Shape {
    pub route: Route,
    /// For each board, the columns of each wanted slot, and of a few more up to a [`padded`] length.
    pub by_slot: Vec<Vec<Columns>>,
}

impl Shape {
    /// `sets` has the columns of each wanted slot on the first of the `boards`.
    pub fn new(sets: &[Columns], boards: usize) -> Self {
        let on_board = |board: usize| {
            let sets = sets.iter().cycle().take(padded(sets.len()));
            sets.map(|set| set << board).collect()
        };
        let by_slot: Vec<Vec<_>> = (0..boards).map(on_board).collect();
        Shape { route: Route::to(by_slot.iter().flatten().copied()), by_slot }
    }
}
