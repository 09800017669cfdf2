//! The steps by which one colour's lists grow in one class, and how long they are expected to be.

use crate::methods::families::plan::class::Class;
use crate::methods::families::plan::factors::ONE;
use crate::methods::halves::{Colour, Geometry, HalfSet, Parity};

/// Portions part the placements of this many queens, which are numerous enough to part evenly.
const PARTING_DEPTH: usize = 6;

/// The *fork* is the last level that is so many times smaller than the trunk. The levels up to it have too
/// few lists to keep a card busy, unless they are made for several waves at once. It is the root if no
/// level from the parting on is so small.
const FORK_RATIO: f64 = 8.0;

/// All lists of one number of queens, which is their *depth*.
#[derive(Clone, Copy)]
pub struct Level {
    /// The size of the column sets that name the lists, and how many there are.
    pub set_len: usize,
    pub lists: usize,
    /// In all lists together, on lines of the model's factor 1.
    pub placements: f64,
    /// The share of its parents' placements that have room for its queen.
    pub survival: f64,
}

impl Level {
    /// The lists that each of its own is sifted from.
    pub fn parents(&self) -> usize {
        self.set_len.max(1)
    }
}

pub struct Levels {
    pub colour: Colour,
    /// By depth, from the root to the stem. Only those up to the trunk are stored.
    pub all: Vec<Level>,
    /// The depths of the base, of the trunk, of the parting and of the fork.
    pub base: usize,
    pub trunk: usize,
    pub parting: usize,
    pub fork: usize,
    /// The queens on loose columns, and how many of those columns a stem leaves free.
    pub loose: usize,
    pub free: usize,
}

impl Levels {
    pub fn new(geometry: &Geometry, class: &Class, colour: Colour) -> Self {
        let (keyed, width) = (class.keyed, geometry.width(!class.keyed));
        let base = geometry.share(colour, keyed, class.fixed[0][0]).len();
        let loose = class.loose[0].sets[colour].len();
        let [trunk, stem] =
            if loose < 2 { [loose; 2] } else { [loose.saturating_sub(3), loose - 2] };

        let placements = class.models[colour].settings.fit.root as f64 / ONE as f64;
        let mut all = vec![Level { set_len: 0, lists: 1, placements, survival: 1.0 }];
        for (width, rows) in [(base, base), (width, stem)] {
            let mut lists = 1;
            for set_len in 1..=rows {
                // Each queen takes one of the 3n / 4 diagonals that matter in each direction.
                let (placed, choices) = (all.len() - 1, width + 1 - set_len);
                let free = (1.0 - placed as f64 / (0.75 * geometry.size as f64)).max(1.0 / 6.0);
                let placements = all[placed].placements * choices as f64 * free * free;
                lists = lists * choices / set_len;
                all.push(Level { set_len, lists, placements, survival: free * free });
            }
        }
        let (trunk, parting) = (base + trunk, base.min(PARTING_DEPTH));
        let is_small = |&depth: &usize| FORK_RATIO * all[depth].placements <= all[trunk].placements;
        // Before the parting, portions could not make it fit.
        let fork = (parting..trunk).rfind(is_small).unwrap_or(0);
        Levels { colour, all, base, trunk, parting, fork, loose, free: width - stem }
    }

    pub fn has_ends(&self) -> bool {
        self.loose >= 2
    }
}

/// A half set as the shaders number it: bit i is line 2i or 2i + 1.
pub fn in_order(geometry: &Geometry, parity: Parity, set: HalfSet) -> HalfSet {
    set.bits().map(|bit| geometry.lines[parity][bit] / 2).collect()
}
