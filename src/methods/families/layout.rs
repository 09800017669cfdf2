//! Where a class's deals are found. A deal's *slot* is its place among them.

#[cfg(feature = "gpu")]
use super::gpu::Cells;
use super::plan::FamilyPlan;
use super::plan::class::Class;
use crate::methods::halves::{Black, HalfSet, Slot, Slots};

pub struct Layout {
    /// For each view, the slots of black's sets.
    slots: [Slots; 2],
    #[cfg(feature = "gpu")]
    pub cells: Cells,
}

impl Layout {
    /// For each class.
    pub fn all(FamilyPlan { frame, classes, .. }: &FamilyPlan) -> Vec<Self> {
        classes.iter().map(|class| Layout::new(class, frame.geometry.width(!class.keyed))).collect()
    }

    /// There are `width` open lines.
    fn new(class: &Class, width: usize) -> Self {
        let mut slots = [(); 2].map(|()| Slots::new(width, &[]));
        for (slot, deal) in class.open.iter().enumerate() {
            slots[deal.view].set(deal.sets[Black], Slot::at(slot));
        }
        Layout {
            slots,
            #[cfg(feature = "gpu")]
            cells: Cells::new(class, width),
        }
    }

    /// The slots of the deals that give black these lines.
    pub fn slots_of(&self, black: HalfSet) -> impl Iterator<Item = usize> {
        let slots = self.slots.iter().map(move |slots| slots.of(black));
        slots.filter(|&slot| slot != Slot::NONE).map(Slot::index)
    }
}
