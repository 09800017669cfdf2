//! Where a class's colourings are found. A colouring's *slot* is its place among them.

#[cfg(feature = "gpu")]
use super::cells::Cells;
use crate::methods::families::plan::class::Class;
use crate::methods::halves::{Black, HalfSet, Slot, Slots};

pub struct Layout {
    /// For each view, the slots of black's sets.
    slots: [Slots; 2],
    #[cfg(feature = "gpu")]
    pub cells: Cells,
}

impl Layout {
    /// There are `width` loose lines.
    pub fn new(class: &Class, width: usize) -> Self {
        let mut slots = [(); 2].map(|()| Slots::new(width, &[]));
        for (slot, colouring) in class.loose.iter().enumerate() {
            slots[colouring.view].set(colouring.sets[Black], Slot::at(slot));
        }
        Layout {
            slots,
            #[cfg(feature = "gpu")]
            cells: Cells::new(class, width),
        }
    }

    /// The slots of the colourings that give black these lines.
    pub fn slots_of(&self, black: HalfSet) -> impl Iterator<Item = usize> {
        let slots = self.slots.iter().map(move |slots| slots.of(black));
        slots.filter(|&slot| slot != Slot::NONE).map(Slot::index)
    }
}
