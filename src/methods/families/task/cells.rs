//! The places in a class's tables. In a frame, two colourings give a colour the same lines unless it takes an
//! edge. They then share a *cell*.

use crate::methods::families::plan::class::{Class, Colouring};
use crate::methods::halves::{Black, Colour, HalfSet, Slot, White};

pub struct Cells {
    /// Each colour's sets of loose lines, by cell. The first slots have the first cells.
    pub sets: [Vec<HalfSet>; 2],
    /// For each colour and slot, the cell.
    pub by_slot: [Vec<u16>; 2],
}

impl Cells {
    /// There are `width` loose lines.
    pub fn new(class: &Class, width: usize) -> Self {
        let mut sets = [Vec::new(), Vec::new()];
        let by_slot = [Black, White].map(|colour| {
            let mut known = vec![None; 1 << width];
            let cell = |colouring: &Colouring| {
                *known[colouring.sets[colour].index()].get_or_insert_with(|| {
                    sets[colour].push(colouring.sets[colour]);
                    Slot::at(sets[colour].len() - 1).0
                })
            };
            class.loose.iter().map(cell).collect()
        });
        Cells { sets, by_slot }
    }

    /// How many of a colour's first cells serve the first `slots`.
    pub fn wanted(&self, colour: Colour, slots: usize) -> usize {
        self.by_slot[colour][..slots].iter().copied().max().map_or(0, |last| usize::from(last) + 1)
    }
}
