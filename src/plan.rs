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

/// A hash of lists of numbers, against accidents. Journals record it, so it must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digest(pub u64);

impl Digest {
    /// Each step is one to one, so a change in one number always shows.
    pub fn add(&mut self, list: impl IntoIterator<Item = usize>) {
        for number in list.into_iter().map(|number| number as u64).chain([u64::MAX]) {
            let mixed = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.0 = mixed ^ (mixed >> 32);
        }
    }
}

/// A piece of a plan that takes long to make, and so is made only for the units that need it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LatePart {
    pub number: u32,
    pub digest: Digest,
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

    /// Of all that decides the units' values, apart from the board and the late parts.
    fn digest(&self) -> Digest {
        Digest(self.units() as u64)
    }

    /// The late part on which a unit's value depends, if any. It is quick once the unit is computed.
    fn late_part(&self, _unit: UnitId) -> Option<LatePart> {
        None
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

    /// The share of the whole cost that falls on the `chosen` units. It is 1 only if all are chosen.
    fn share(&self, chosen: &dyn Fn(UnitId) -> bool) -> f64 {
        let mut costs = [0.0; 2];
        (0..self.units())
            .map(UnitId)
            .for_each(|unit| costs[usize::from(chosen(unit))] += self.cost(unit));
        let [others, own] = costs;
        if others == 0.0 { 1.0 } else { (own / (own + others)).min(1f64.next_down()) }
    }

    /// The share of the cost of `units` and `others` that falls on `units`.
    fn share_of_cost(&self, units: &[UnitId], others: &[UnitId]) -> f64 {
        let own = self.total_cost(units);
        if others.is_empty() { 1.0 } else { own / (own + self.total_cost(others)) }
    }
}
