//! Where a class's deals are found. A deal's *slot* is its place among them.
//!
//! In a frame, two deals give a colour the same lines unless it takes an edge. They then share a *cell*:
//! one partner in black's covering, and one place in a GPU's tables.

use super::plan::FamilyPlan;
use super::plan::class::{Class, Deal};
use crate::methods::halves::{Black, Colour, HalfSet, Slot, Slots, White};

pub struct Layout {
    /// Each colour's sets of open lines, by cell. The first slots have the first cells.
    pub sets: [Vec<HalfSet>; 2],
    /// For each colour and slot, the cell.
    pub cells: [Vec<u16>; 2],
    /// For each view, the slots of black's sets.
    slots: [Slots; 2],
}

impl Layout {
    /// For each class.
    pub fn all(FamilyPlan { frame, classes, .. }: &FamilyPlan) -> Vec<Self> {
        classes.iter().map(|class| Layout::new(class, frame.geometry.width(!class.keyed))).collect()
    }

    /// There are `width` open lines.
    fn new(class: &Class, width: usize) -> Self {
        let mut sets = [Vec::new(), Vec::new()];
        let cells = [Black, White].map(|colour| {
            let mut known = vec![None; 1 << width];
            let cell = |deal: &Deal| {
                *known[deal.sets[colour].index()].get_or_insert_with(|| {
                    sets[colour].push(deal.sets[colour]);
                    Slot::at(sets[colour].len() - 1).0
                })
            };
            class.open.iter().map(cell).collect()
        });
        let mut slots = [(); 2].map(|()| Slots::new(width, &[]));
        for (slot, deal) in class.open.iter().enumerate() {
            slots[deal.view].set(deal.sets[Black], Slot::at(slot));
        }
        Layout { sets, cells, slots }
    }

    /// How many of a colour's first cells serve the first `slots`.
    pub fn cells_wanted(&self, colour: Colour, slots: usize) -> usize {
        self.cells[colour][..slots].iter().copied().max().map_or(0, |last| usize::from(last) + 1)
    }

    /// The slots of the deals that give black these lines.
    pub fn slots_of(&self, black: HalfSet) -> impl Iterator<Item = usize> {
        let slots = self.slots.iter().map(move |slots| slots.of(black));
        slots.filter(|&slot| slot != Slot::NONE).map(Slot::index)
    }
}
