//! Black's families. They decide no unit's value, so they may be tuned.
//!
//! A family costs as much as its stem's lists are long, whatever its size. A greedy covering ends
//! with many small families. Each of those, the dearest first, passes its partners on to others,
//! along chains if need be. It is closed if none is left, and else moves to the best stem they share.

use std::cmp::Reverse;

use super::kernel::PARTNERS;
use super::plan::covering::{Covering, Family};
use crate::methods::halves::HalfSet;

/// A second round finds a few percent more, and a third next to nothing.
const ROUNDS: usize = 2;

/// Covers `sets`, which are among `width` lines. `cost` gives the product of some lines' factors.
pub fn families(width: usize, sets: &[HalfSet], cost: impl Fn(HalfSet) -> u64) -> Vec<Family> {
    let costs: Vec<u64> = (0..1 << width).map(|set| cost(HalfSet(set))).collect();
    let cost = |set: HalfSet| costs[set.index()];
    // A set is worth what its best stem would cost, which lacks its two outermost lines.
    let best_stem = |HalfSet(set): HalfSet| {
        HalfSet([set; 2].iter().fold(set, |set, _| set & set.wrapping_sub(1)))
    };
    let worth = |stem, set| 1 + (cost(best_stem(set)) << 16) / cost(stem);
    let mut families =
        Covering { width, sets, most_partners: PARTNERS, twin: &|set| set, worth: &worth }.greedy();
    if sets[0].len() < 2 {
        return families;
    }
    for _ in 0..ROUNDS {
        families.sort_by_key(|family| Reverse(cost(family.stem) / family.partners.len() as u64));
        let mut chains = Chains::new(width, &mut families);
        for family in 0..chains.families.len() {
            chains.dissolve(family, cost);
        }
        families.retain(|family| !family.partners.is_empty());
    }
    families
}

fn stems(set: HalfSet, len: usize) -> impl Iterator<Item = HalfSet> {
    let spread = move |HalfSet(picks)| {
        set.bits()
            .enumerate()
            .filter(|(index, _)| picks >> index & 1 == 1)
            .map(|(_, bit)| bit)
            .collect()
    };
    HalfSet::all(set.len(), len).map(spread)
}

struct Chains<'a> {
    families: &'a mut [Family],
    /// For each half set, the families that could take it.
    takers: Vec<Vec<usize>>,
    /// The families from which no chain leads to room.
    tried: Vec<bool>,
    width: usize,
}

impl<'a> Chains<'a> {
    fn new(width: usize, families: &'a mut [Family]) -> Self {
        let (takers, tried) = (vec![Vec::new(); 1 << width], vec![false; families.len()]);
        let mut chains = Chains { families, takers, tried, width };
        (0..chains.families.len()).for_each(|family| chains.offer(family));
        chains
    }

    fn offer(&mut self, family: usize) {
        for set in super::plan::covering::supersets(self.width, self.families[family].stem) {
            self.takers[set.index()].push(family);
        }
    }

    fn dissolve(&mut self, family: usize, cost: impl Fn(HalfSet) -> u64) {
        // Without partners, it takes none either.
        let mut left = std::mem::take(&mut self.families[family].partners);
        self.tried.fill(false);
        left.retain(|&set| !self.place(set) || (self.tried.fill(false), false).1);
        let Some(shared) = left.iter().copied().reduce(|a, b| a & b) else { return };
        let old = self.families[family].stem;
        let stem = stems(shared, old.len()).min_by_key(|&stem| cost(stem)).unwrap_or(old);
        self.families[family] = Family { stem, partners: left };
        if stem != old {
            self.offer(family);
        }
    }

    /// Gives `set` to a family that has room, or that can pass a partner on.
    fn place(&mut self, set: HalfSet) -> bool {
        let open =
            |family: &Family| !family.partners.is_empty() && family.stem & set == family.stem;
        let takers = &self.takers[set.index()];
        let has_room = |&&taker: &&usize| {
            open(&self.families[taker]) && self.families[taker].partners.len() < PARTNERS
        };
        if let Some(&taker) = takers.iter().find(has_room) {
            self.families[taker].partners.push(set);
            return true;
        }
        for index in 0..takers.len() {
            let taker = self.takers[set.index()][index];
            if open(&self.families[taker]) && !std::mem::replace(&mut self.tried[taker], true) {
                for seat in 0..PARTNERS {
                    if self.place(self.families[taker].partners[seat]) {
                        self.families[taker].partners[seat] = set;
                        return true;
                    }
                }
            }
        }
        false
    }
}
