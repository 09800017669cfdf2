//! Which lists must be made on the way to the wanted column sets.

use super::{COLUMNS, Columns};
use crate::board::bits;

/// A list on a route.
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    /// The columns that its placements take.
    pub taken: Columns,
    /// Those in which a further queen leads to a wanted set.
    pub onward: Columns,
}

/// Every subset of some wanted column sets.
pub struct Route {
    /// By the number of columns, and then ascending as numbers.
    pub(super) by_len: [Vec<List>; COLUMNS + 1],
    /// The columns that any of them takes.
    pub(super) columns: Columns,
    /// For each set that is on the route, its onward columns.
    onward: Vec<Option<Columns>>,
}

impl Route {
    pub fn to(wanted: impl Iterator<Item = Columns> + Clone) -> Self {
        let columns = wanted.clone().fold(0, |all, set| all | set);
        let mut onward = vec![None; usize::from(columns) + 1];
        wanted.for_each(|set| onward[usize::from(set)] = Some(0));

        let mut by_len: [Vec<List>; _] = std::array::from_fn(|_| Vec::new());
        let next_lower = |set: &Columns| Some(set.checked_sub(1)? & columns);
        for taken in std::iter::successors(Some(columns), next_lower) {
            let Some(own) = onward[usize::from(taken)] else { continue };
            by_len[taken.count_ones() as usize].push(List { taken, onward: own });
            for column in bits(taken.into()) {
                *onward[usize::from(taken) ^ 1 << column].get_or_insert(0) |= 1 << column;
            }
        }
        by_len.iter_mut().for_each(|lists| lists.reverse());
        Route { by_len, columns, onward }
    }

    #[inline(always)]
    pub(super) fn list(&self, taken: Columns) -> List {
        List { taken, onward: self.onward[usize::from(taken)].expect("the set is on the route") }
    }
}
