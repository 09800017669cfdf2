//! Black's clans. They decide no unit's value, so they may be tuned.
//!
//! A family costs as much as its stem's lists are long, whatever its size, and a greedy covering ends
//! with many small ones. Annealing fills them: a random family closes or takes another stem, and that
//! stands unless it raises the cost by more than a falling allowance. On the way a set may wait
//! without a family, at a price.
//!
//! In a frame, two sets that differ only in their edge leave white the same rows. They sit together, so
//! that one task has both and makes white's tables once.
//!
//! The tasks of a score are numbered by these clans, so they must be the same on every machine, and a
//! change to them needs a new pool.

mod seating;

use std::collections::BTreeMap;

use super::kernel::PARTNERS;
use super::plan::covering::{Clan, Covering, FAMILIES, Family};
use super::plan::model::Model;
use crate::methods::halves::{HalfSet, Parity};
use seating::Seating;

/// The changes that are tried for each set. Small boards, which have less to gain, get fewer.
const MOST_TRIES: usize = 20;

/// A waiting set's price, in times its share of a full family on its best stem.
const PRICE: i64 = 10;

/// The mean allowance at the start, in times a set's mean share of the greedy covering's cost.
const ALLOWANCE: i64 = 3;

/// Covers `all`, which are of one size and among `width` lines, with at most one of the `edges` each.
pub fn clans(
    model: &Model,
    parity: Parity,
    (width, edges): (usize, HalfSet),
    all: &[HalfSet],
) -> Vec<Clan> {
    // Sets that sit together go by the name of the one with the first edge. Without a stem they cannot.
    let mut together = BTreeMap::<_, Vec<_>>::new();
    for &set in all {
        let name = if set - edges == set || set.len() < 2 {
            set
        } else {
            (set - edges) | HalfSet::only(0)
        };
        together.entry(name).or_default().push(set);
    }
    let mut seats = vec![0; 1 << width];
    together.iter().for_each(|(name, sets)| seats[name.index()] = sets.len() as u8);
    let sets = &together.keys().copied().collect::<Vec<_>>();

    let rows = Rows { model, parity, width, edges, seats: &seats };
    let mut clans = rows.greedy(sets);
    if sets.first().is_some_and(|set| set.len() > 2) {
        let mut search = Search::new(rows, sets, &clans);
        let tries = (sets.len() * MOST_TRIES.min((1 << width) / 256)) as i64;
        let allowance = ALLOWANCE * rows.cost(&clans) / sets.len() as i64;
        (0..tries).rev().for_each(|left| search.try_a_change(allowance * left / tries));
        clans = std::cmp::min_by_key(clans, search.clans(), |clans| rows.cost(clans));
    }

    for family in clans.iter_mut().flat_map(|clan| &mut clan.families) {
        family.partners =
            family.partners.iter().flat_map(|name| &together[name]).copied().collect();
    }

    // No journal or plan would show a set that was lost or doubled here.
    let (mut covered, mut wanted): (Vec<_>, _) =
        (clans.iter().flat_map(Clan::partners).collect(), all.to_vec());
    covered.sort_unstable();
    wanted.sort_unstable();
    assert!(covered == wanted, "each of black's row sets is in exactly one family");
    clans
}

#[derive(Clone, Copy)]
struct Rows<'a> {
    model: &'a Model,
    parity: Parity,
    width: usize,
    edges: HalfSet,
    /// For each half set, how many partners it stands for.
    seats: &'a [u8],
}

impl Rows<'_> {
    fn greedy(self, sets: &[HalfSet]) -> Vec<Clan> {
        let Rows { model, parity, width, edges, seats } = self;
        let (seats, mut worth) = (&|set: HalfSet| seats[set.index()].into(), vec![0; 1 << width]);
        for &set in sets {
            worth[set.index()] = seats(set) as u64 * model.factor(parity, inner(set, 2));
        }
        let mut covering = Covering::new(model, parity, width, worth, &|set| [set; 4]);
        (covering.edges, covering.seats) = (edges, seats);
        sets.first().map_or(Vec::new(), |set| covering.greedy(set.len()))
    }

    /// What a family adds to the cost, beside some `others` on its trunk.
    fn family_cost(self, trunk: HalfSet, stem: HalfSet, others: usize) -> i64 {
        let is_first = u64::from(others.is_multiple_of(FAMILIES));
        let trunk_cost = is_first * self.model.trunk_cost(self.parity, trunk);
        (trunk_cost + self.model.family_cost(self.parity, trunk, stem)) as i64
    }

    fn cost(self, clans: &[Clan]) -> i64 {
        let families = clans.iter().flat_map(|clan| {
            (0..).zip(&clan.families).map(|(others, family)| (clan.trunk, family.stem, others))
        });
        families.map(|(trunk, stem, others)| self.family_cost(trunk, stem, others)).sum()
    }
}

/// A set without its outermost lines, which would make the longest lists.
fn inner(set: HalfSet, dropped: usize) -> HalfSet {
    set.bits().skip(dropped).collect()
}

struct Search<'a> {
    rows: Rows<'a>,
    seating: Seating<'a>,
    /// Each open family's trunk, and for each half set how many have it.
    trunks: Vec<HalfSet>,
    on_trunk: Vec<usize>,
    random: u64,
}

impl<'a> Search<'a> {
    fn new(rows: Rows<'a>, sets: &[HalfSet], clans: &[Clan]) -> Self {
        let (mut prices, mut on_trunk) = (vec![0; 1 << rows.width], vec![0; 1 << rows.width]);
        for &set in sets {
            let cost = rows.family_cost(inner(set, 3), inner(set, 2), 0);
            prices[set.index()] =
                PRICE * i64::from(rows.seats[set.index()]) * cost / PARTNERS as i64;
        }
        let trunks: Vec<_> =
            clans.iter().flat_map(|clan| vec![clan.trunk; clan.families.len()]).collect();
        let mut seating = Seating::new(rows.seats, trunks.len(), sets, prices);
        for (index, family) in clans.iter().flat_map(|clan| &clan.families).enumerate() {
            on_trunk[trunks[index].index()] += 1;
            seating.set_stem(index, Some(family.stem));
            family.partners.iter().for_each(|&set| seating.seat(set, Some(index)));
        }
        Search { rows, seating, trunks, on_trunk, random: 0 }
    }

    fn try_a_change(&mut self, allowance: i64) {
        let family = self.below(self.trunks.len());
        let (old, new) = (self.seating.stems[family], self.propose(family));
        let limit = allowance * self.below(256) as i64 / 128;
        let Search { rows, seating, trunks, on_trunk, .. } = self;

        on_trunk[trunks[family].index()] -= usize::from(old.is_some());
        let on = |trunk: HalfSet, stem| rows.family_cost(trunk, stem, on_trunk[trunk.index()]);
        let best_trunk = |stem: HalfSet| {
            let trunks = stem.bits().map(|tip| stem - HalfSet::only(tip));
            trunks.map(|trunk| (on(trunk, stem), trunk)).min()
        };
        let (cost, trunk) = new.and_then(best_trunk).unwrap_or_default();
        let slack = limit + old.map_or(0, |stem| on(trunks[family], stem)) - cost;
        if seating.least_rise(family, new) < slack {
            let debt = seating.debt;
            seating.change(family, new);
            if seating.debt - debt < slack {
                trunks[family] = trunk;
            } else {
                seating.undo(family, old);
            }
        }
        on_trunk[trunks[family].index()] += usize::from(seating.stems[family].is_some());
    }

    /// Mostly a stem of one of the family's partners, at times of a waiting set, and rarely none.
    fn propose(&mut self, family: usize) -> Option<HalfSet> {
        let (kind, place) = (self.below(16), self.below(1 << 16));
        let Seating { partners, waiting, .. } = &self.seating;
        let sets = match kind {
            0 => return None,
            4.. if !partners[family].is_empty() => &partners[family],
            _ => waiting,
        };
        let set = sets[place.checked_rem(sets.len())?];
        let mut stem = set - self.rows.edges;
        while stem.len() + 2 > set.len() {
            stem = stem - HalfSet::only(stem.bits().nth(self.below(stem.len()))?);
        }
        Some(stem)
    }

    /// A linear congruential generator with Knuth's factor. A library's numbers may change.
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.random >> 32) * bound as u64) >> 32) as usize
    }

    fn clans(self) -> Vec<Clan> {
        let Seating { stems, partners, waiting, .. } = self.seating;
        let mut by_trunk = BTreeMap::<_, Vec<_>>::new();
        for ((trunk, stem), partners) in self.trunks.into_iter().zip(stems).zip(partners) {
            if let Some(stem) = stem.filter(|_| !partners.is_empty()) {
                by_trunk.entry(trunk).or_default().push(Family { stem, partners });
            }
        }
        let clans = by_trunk.iter().flat_map(|(&trunk, families)| {
            families.chunks(FAMILIES).map(move |families| Clan { trunk, families: families.into() })
        });
        clans.chain(self.rows.greedy(&waiting)).collect()
    }
}
