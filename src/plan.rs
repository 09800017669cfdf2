//! What a method says about a board: a numbered list of independent units whose values add up to
//! the count. Journals and shards know only this.

use std::fmt;
use std::ops::Range;

/// A unit's number in its plan, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UnitId(pub usize);

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A board's count, cut into units.
///
/// The units' numbers, values and blocks depend only on the board, the method and the version of
/// its plan, because journals record them.
pub(crate) trait Plan: Send + Sync {
    /// How many units there are.
    fn units(&self) -> usize;

    /// The groups of neighbours that a shard takes whole, in order, covering every unit.
    /// Neighbouring blocks tend to cost about the same.
    fn blocks(&self) -> Vec<Range<usize>> {
        (0..self.units()).map(|unit| unit..unit + 1).collect()
    }

    /// A unit's rough cost, in seconds of one core. Always positive. No journal records it.
    fn cost(&self, unit: UnitId) -> f64;

    /// Black's queens in a unit, if the method splits the board by colour.
    fn class(&self, _unit: UnitId) -> Option<usize> {
        None
    }

    fn all_units(&self) -> Vec<UnitId> {
        (0..self.units()).map(UnitId).collect()
    }

    fn total_cost(&self, units: &[UnitId]) -> f64 {
        units.iter().fold(0.0, |sum, &unit| sum + self.cost(unit))
    }

    /// The share of the cost of `units` and `others` that falls on `units`.
    fn share_of_cost(&self, units: &[UnitId], others: &[UnitId]) -> f64 {
        let own = self.total_cost(units);
        if others.is_empty() { 1.0 } else { own / (own + self.total_cost(others)) }
    }
}
