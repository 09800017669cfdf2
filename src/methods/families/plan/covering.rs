//! Groups half sets of rows so that they share their lists of placements.
//!
//! Sets that each add two lines to one *stem* are the *partners* of a *family*. Stems that each add one
//! line, their *tip*, to one *trunk* make a *clan*. A *covering* puts each wanted set in exactly one family.
//! Any covering gives the right count. This one is greedy for *yield*, the worth of the sets per cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::Model;
use crate::methods::halves::{HalfSet, Parity};

/// The most partners in a family, and the most families in a clan.
pub const PARTNERS: usize = 16;
pub const FAMILIES: usize = 4;
pub const MOST_PARTNERS: usize = FAMILIES * PARTNERS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub stem: HalfSet,
    pub partners: Vec<HalfSet>,
}

/// Small sets are special. An empty stem is its own trunk. A set of under two lines is a clan by itself,
/// and is its own stem and trunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clan {
    pub trunk: HalfSet,
    pub families: Vec<Family>,
}

impl Clan {
    pub fn partners(&self) -> impl DoubleEndedIterator<Item = HalfSet> + Clone {
        self.families.iter().flat_map(|family| &family.partners).copied()
    }

    /// Whether its partners add two lines, their *ends*, to their stems. Only the smallest sets do not.
    pub fn has_ends(&self) -> bool {
        self.families[0].stem != self.families[0].partners[0]
    }

    /// Whether its sets nest as the kernels take for granted. They would miscount any other clan.
    pub fn is_nested(&self) -> bool {
        let adds = |lines: usize, smaller: HalfSet, set: HalfSet| {
            set & smaller == smaller && (set - smaller).len() == lines
        };
        let is_nested = |&Family { stem, ref partners }: &Family| {
            let has_tip = stem != HalfSet::EMPTY || self.families.len() > 1;
            adds(has_tip.into(), self.trunk, stem) && partners.iter().all(|&set| adds(2, stem, set))
        };
        !self.has_ends() || self.families.iter().all(is_nested)
    }
}

/// The sets that add two of `width` lines to `stem`.
pub fn supersets(width: usize, stem: HalfSet) -> impl Iterator<Item = HalfSet> {
    let free = HalfSet::first(width) - stem;
    free.bits().flat_map(move |second| {
        let with = move |first| stem | HalfSet::only(first) | HalfSet::only(second);
        (free & HalfSet::first(second)).bits().map(with)
    })
}

/// A covering to be made, of one colour's rows of one parity.
pub struct Covering<'a> {
    model: &'a Model,
    parity: Parity,
    width: usize,
    /// For every half set, what covering it is worth: 0 if it is not wanted, or is covered already.
    worth: Vec<u64>,
    /// The sets that need no family once this one has one, itself among them.
    images: &'a dyn Fn(HalfSet) -> [HalfSet; 4],
    /// The lines that no stem may have.
    pub edges: HalfSet,
    /// How many of a family's [`PARTNERS`] places a set takes.
    pub seats: &'a dyn Fn(HalfSet) -> usize,
}

impl<'a> Covering<'a> {
    pub fn new(
        model: &'a Model,
        parity: Parity,
        width: usize,
        worth: Vec<u64>,
        images: &'a dyn Fn(HalfSet) -> [HalfSet; 4],
    ) -> Self {
        Covering { model, parity, width, worth, images, edges: HalfSet::EMPTY, seats: &|_| 1 }
    }

    /// Covers the wanted sets, which have `len` lines. Each step takes the family with the highest
    /// yield, and builds the best clan around it.
    pub fn greedy(mut self, len: usize) -> Vec<Clan> {
        if len < 2 {
            let alone = |set| Clan {
                trunk: set,
                families: vec![Family { stem: set, partners: vec![set] }],
            };
            let wanted = |&set: &HalfSet| self.is_first_wanted(set, HalfSet::EMPTY);
            return HalfSet::all(self.width, len).filter(wanted).map(alone).collect();
        }
        // A stem's yield only falls as sets are covered. So if the heap's top is up to date, it is the best.
        let stems = HalfSet::all(self.width, len - 2).filter(|&stem| stem - self.edges == stem);
        let mut stems: BinaryHeap<_> = stems.map(|stem| (u64::MAX, stem)).collect();
        let mut clans = Vec::new();
        while let Some((bound, stem)) = stems.pop() {
            let (worth, family) = self.family(stem);
            let stem_yield = per_cost(worth, self.model.family_cost(self.parity, stem, stem));
            if stem_yield == bound {
                let options: Vec<_> =
                    stem.bits().map(|tip| self.clan(stem, stem - HalfSet::only(tip))).collect();
                let best = options.into_iter().max_by_key(|&(clan_yield, _)| clan_yield);
                let clan =
                    best.map_or(Clan { trunk: stem, families: vec![family] }, |(_, clan)| clan);
                clan.partners().for_each(|set| self.set_worth(set, 0));
                clans.push(clan);
            }
            if worth > 0 {
                stems.push((stem_yield, stem));
            }
        }
        clans
    }

    /// The clan on `trunk` that starts with `stem`, and takes in families while its yield rises.
    /// It is only a trial, so its partners get their worth back.
    fn clan(&mut self, stem: HalfSet, trunk: HalfSet) -> (u64, Clan) {
        let (mut worth, mut cost) = (0, self.model.trunk_cost(self.parity, trunk));
        let (mut families, mut taken, mut stems) = (Vec::new(), Vec::new(), vec![stem]);
        while families.len() < FAMILIES {
            let with = |&stem: &HalfSet| {
                let (added, family) = self.family(stem);
                (worth + added, cost + self.model.family_cost(self.parity, trunk, stem), family)
            };
            let best = stems.iter().map(with).max_by_key(|&(worth, cost, _)| per_cost(worth, cost));
            let better =
                |best: &(u64, u64, Family)| per_cost(best.0, best.1) > per_cost(worth, cost);
            let Some((new_worth, new_cost, family)) = best.filter(better) else { break };
            for &set in &family.partners {
                taken.push((set, self.worth[set.index()]));
                self.set_worth(set, 0);
            }
            (worth, cost) = (new_worth, new_cost);
            families.push(family);
            stems = (HalfSet::first(self.width) - self.edges - trunk)
                .bits()
                .map(|tip| trunk | HalfSet::only(tip))
                .collect();
        }
        taken.into_iter().for_each(|(set, worth)| self.set_worth(set, worth));
        (per_cost(worth, cost), Clan { trunk, families })
    }

    /// A stem's worthiest partners, and their worth together.
    fn family(&self, stem: HalfSet) -> (u64, Family) {
        let mut partners = Vec::with_capacity(64);
        partners.extend(supersets(self.width, stem).filter(|&set| self.is_first_wanted(set, stem)));
        if partners.iter().map(|&set| (self.seats)(set)).sum::<usize>() > PARTNERS {
            partners.sort_unstable_by_key(|&set| (Reverse(self.worth[set.index()]), set));
            let mut room = PARTNERS;
            let fits = |&set: &HalfSet| {
                room.checked_sub((self.seats)(set)).inspect(|&left| room = left).is_some()
            };
            partners.retain(fits);
        }
        (partners.iter().map(|set| self.worth[set.index()]).sum(), Family { stem, partners })
    }

    /// Whether a set is wanted, and is the least of its images on `stem`. A family needs only one of those.
    fn is_first_wanted(&self, set: HalfSet, stem: HalfSet) -> bool {
        let is_before = |&image: &HalfSet| image < set && image & stem == stem;
        self.worth[set.index()] > 0 && !(self.images)(set).iter().any(is_before)
    }

    fn set_worth(&mut self, set: HalfSet, worth: u64) {
        (self.images)(set).iter().for_each(|image| self.worth[image.index()] = worth);
    }
}

fn per_cost(worth: u64, cost: u64) -> u64 {
    (worth << 32) / cost
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each family is its stem and its one partner.
    fn is_nested(trunk: &[usize], families: &[[&[usize]; 2]]) -> bool {
        let set = |bits: &[usize]| HalfSet::from_iter(bits.iter().copied());
        let family =
            |&[stem, partner]: &[_; 2]| Family { stem: set(stem), partners: vec![set(partner)] };
        Clan { trunk: set(trunk), families: families.iter().map(family).collect() }.is_nested()
    }

    #[test]
    fn a_stem_adds_one_line_and_a_partner_two() {
        assert!(is_nested(&[0], &[[&[0, 1], &[0, 1, 2, 3]], [&[0, 2], &[0, 2, 3, 4]]]));
        assert!(is_nested(&[], &[[&[], &[1, 2]]]));
        assert!(!is_nested(&[], &[[&[], &[1, 2]], [&[], &[1, 3]]]));
        assert!(!is_nested(&[0], &[[&[0], &[0, 1, 2]]]));
        assert!(!is_nested(&[0], &[[&[1], &[1, 2, 3]]]));
        assert!(!is_nested(&[0], &[[&[0, 1], &[0, 2, 3]]]));
        assert!(!is_nested(&[0], &[[&[0, 1], &[0, 1, 2, 3, 4]]]));
    }
}
