//! Black's clans. They decide no unit's value, so they may be tuned.
//!
//! A family costs as much as its stem's lists are long, whatever its size. A greedy covering ends
//! with many small families. Each of those, the dearest first, passes its partners on to others,
//! along chains if need be, and is closed if none is left.

use std::cmp::Reverse;

use super::kernel::PARTNERS;
use super::plan::covering::{Clan, Covering, Family, supersets};
use super::plan::model::Model;
use crate::methods::halves::{HalfSet, Parity};

/// Covers `sets`, which are of one size and among `width` lines.
pub fn clans(model: &Model, parity: Parity, width: usize, sets: &[HalfSet]) -> Vec<Clan> {
    let Some(len) = sets.first().map(|set| set.len()) else { return Vec::new() };
    // A set is worth what its best stem would cost, which lacks its two outermost lines.
    let mut worth = vec![0; 1 << width];
    for set in sets {
        worth[set.index()] = model.factor(parity, set.bits().skip(2).collect());
    }
    let mut clans = Covering { model, parity, width, worth, twin: &|set| set }.greedy(len);
    if !clans[0].has_ends() {
        return clans;
    }

    let mut families = Vec::new();
    for Clan { trunk, families: own } in &mut clans {
        let trunk_share = model.trunk_cost(parity, *trunk) / own.len() as u64;
        let cost = |family: &Family| {
            (trunk_share + model.family_cost(parity, *trunk, family.stem))
                / family.partners.len() as u64
        };
        families.extend(own.iter_mut().map(|family| (cost(family), family)));
    }
    families.sort_by_key(|&(cost, _)| Reverse(cost));
    let mut chains = Chains::new(width, families.into_iter().map(|(_, family)| family).collect());
    (0..chains.families.len()).for_each(|family| chains.dissolve(family));
    clans.iter_mut().for_each(|clan| clan.families.retain(|family| !family.partners.is_empty()));
    clans.retain(|clan| !clan.families.is_empty());

    // No journal or plan would show a set that was lost or doubled here.
    let (mut covered, mut wanted): (Vec<_>, _) =
        (clans.iter().flat_map(Clan::partners).collect(), sets.to_vec());
    covered.sort_unstable();
    wanted.sort_unstable();
    assert!(covered == wanted, "each of black's row sets is in exactly one family");
    clans
}

struct Chains<'a> {
    families: Vec<&'a mut Family>,
    /// For each half set, the families that could take it.
    takers: Vec<Vec<usize>>,
    /// The families from which no chain leads to room.
    tried: Vec<bool>,
}

impl<'a> Chains<'a> {
    fn new(width: usize, families: Vec<&'a mut Family>) -> Self {
        let mut takers = vec![Vec::new(); 1 << width];
        for (index, family) in families.iter().enumerate() {
            supersets(width, family.stem).for_each(|set| takers[set.index()].push(index));
        }
        Chains { tried: vec![false; families.len()], families, takers }
    }

    fn dissolve(&mut self, family: usize) {
        // While it has no partners, it takes none either.
        let mut left = std::mem::take(&mut self.families[family].partners);
        while let Some(&set) = left.last() {
            self.tried.fill(false);
            if !self.place(set) {
                break;
            }
            left.pop();
        }
        self.families[family].partners = left;
    }

    /// Gives `set` to a family that has room, or that can pass a partner on.
    fn place(&mut self, set: HalfSet) -> bool {
        let takers = &self.takers[set.index()];
        let has_room =
            |&&taker: &&usize| (1..PARTNERS).contains(&self.families[taker].partners.len());
        if let Some(&taker) = takers.iter().find(has_room) {
            self.families[taker].partners.push(set);
            return true;
        }
        for index in 0..takers.len() {
            let taker = self.takers[set.index()][index];
            if std::mem::replace(&mut self.tried[taker], true) {
                continue;
            }
            for seat in 0..self.families[taker].partners.len() {
                if self.place(self.families[taker].partners[seat]) {
                    self.families[taker].partners[seat] = set;
                    return true;
                }
            }
        }
        false
    }
}
