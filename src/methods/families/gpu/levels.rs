//! The steps by which one colour's lists grow in one class, and how long they are expected to be.

use crate::methods::families::plan::class::Class;
use crate::methods::families::plan::factors::ONE;
use crate::methods::families::task::layout::Layout;
use crate::methods::halves::{Colour, Geometry, HalfSet, Parity};

/// Portions part the placements of this many queens, which are numerous enough to part evenly.
const PARTING_DEPTH: usize = 6;

/// All lists of one number of queens, which is their *depth*.
#[derive(Clone, Copy)]
pub struct Level {
    /// The parity and the size of the column sets that name the lists, and how many there are.
    pub columns: Parity,
    pub set_len: usize,
    pub lists: usize,
    /// In all lists together, on lines of the model's factor 1.
    pub placements: f64,
}

pub struct Levels {
    pub colour: Colour,
    /// By depth, from the root to the stem.
    pub all: Vec<Level>,
    /// The depths of the base, of the trunk and of the parting.
    pub base: usize,
    pub trunk: usize,
    pub parting: usize,
    /// The queens on loose columns.
    pub loose: usize,
}

impl Levels {
    pub fn new(geometry: &Geometry, class: &Class, colour: Colour) -> Self {
        let (keyed, width) = (class.keyed, geometry.width(!class.keyed));
        let base = geometry.share(colour, keyed, class.fixed[0][0]).len();
        let loose = class.loose[0].sets[colour].len();
        let [trunk, stem] =
            if loose < 2 { [loose; 2] } else { [loose.saturating_sub(3), loose - 2] };

        let placements = class.models[colour].settings.fit.root as f64 / ONE as f64;
        let mut all = vec![Level { columns: keyed, set_len: 0, lists: 1, placements }];
        for (columns, width, rows) in [(keyed, base, base), (!keyed, width, stem)] {
            let mut lists = 1;
            for set_len in 1..=rows {
                // Each queen takes one of the 3n / 4 diagonals that matter in each direction.
                let (placed, choices) = (all.len() - 1, width + 1 - set_len);
                let free = (1.0 - placed as f64 / (0.75 * geometry.size as f64)).max(1.0 / 6.0);
                let placements = all[placed].placements * choices as f64 * free * free;
                lists = lists * choices / set_len;
                all.push(Level { columns, set_len, lists, placements });
            }
        }
        Levels { colour, all, base, trunk: base + trunk, parting: base.min(PARTING_DEPTH), loose }
    }

    pub fn stem(&self) -> Level {
        self.all[self.all.len() - 1]
    }

    pub fn has_ends(&self) -> bool {
        self.loose >= 2
    }
}

/// A half set as the shaders number it: bit i is line 2i or 2i + 1.
pub fn in_order(geometry: &Geometry, parity: Parity, set: HalfSet) -> HalfSet {
    set.bits().map(|bit| geometry.lines[parity][bit] / 2).collect()
}

/// For each of a colour's sets of `loose` columns, [`in_order`], its cell.
pub fn cells(geometry: &Geometry, loose: Parity, layout: &Layout, colour: Colour) -> Vec<u32> {
    let mut cells = vec![u32::MAX; 1 << geometry.width(loose)];
    for (cell, &set) in (0..).zip(&layout.cells.sets[colour]) {
        cells[in_order(geometry, loose, set).index()] = cell;
    }
    cells
}
