//! Searches for a cheap covering of black's loose rows. Units may be parted by its clans, and a score numbers
//! its tasks by them, so every step of the search is frozen. The result is checked to have each set once.
//!
//! A family costs as much as its stem's lists are long, whatever its size, and a greedy covering ends
//! with many small ones. Annealing fills them: a random family takes another stem or none, and that
//! stands unless it raises the cost by more than a random *allowance*, which falls with time.
//!
//! On the way a set may *wait* without a family, at a *price* that counts as cost and rises while it waits.
//! So the sets that are hard to seat choose the stems, and the others take the seats that are left.
//!
//! In a frame, two sets that differ only in their edge leave white the same rows. They sit together, so
//! that one task has both and makes white's tables once.

mod seating;

use std::collections::{BTreeMap, BTreeSet};

use super::covering::{Clan, Covering, FAMILIES, Family, PARTNERS};
use super::frame::Frame;
use super::model::{Model, inner};
use crate::methods::halves::{HalfSet, Parity};
use crate::stop::{Stop, Work};
use seating::Seating;

/// The search has so many equal *epochs*. After each, the allowance falls and prices rise.
const EPOCHS: u64 = 2000;

/// A set's first price is this many times its share of a full family on its best stem. In each epoch
/// that it waits, it rises by that share over the divisor.
const PRICE: i64 = 4;
const RISE_DIVISOR: i64 = 10;

/// At the start, the mean allowance is the cost of the family that changes, divided by this.
const ALLOWANCE_DIVISOR: i64 = 5;

/// The search has one spare family for each so many of the greedy covering's.
const FAMILIES_FOR_A_SPARE: usize = 10;

/// Covers `all`, which are of one size and have at most one edge each, in a search of so many `steps`.
pub fn clans(
    frame: &Frame,
    model: &Model,
    parity: Parity,
    all: BTreeSet<HalfSet>,
    steps: u64,
    stop: &Stop,
) -> Work<Vec<Clan>> {
    let (width, edges) = (frame.geometry.width(parity), frame.edges);
    // Two sets that differ only in their edge are searched as one, which has the first edge and takes two
    // seats. No stem has an edge, so both fit the same stems. Sets of one line have no stem, and stay apart.
    let mut together = BTreeMap::<_, Vec<_>>::new();
    for &set in &all {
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
    let (mut clans, steps) = (rows.greedy(sets), steps.max(model.settings.least_search_steps));
    if steps >= EPOCHS && sets.first().is_some_and(|set| set.len() > 2) {
        let mut search = Search::new(rows, sets, &clans);
        for epoch in 1..=EPOCHS {
            stop.check()?;
            while search.seating.steps < epoch * steps / EPOCHS {
                search.try_a_change(EPOCHS - epoch);
            }
            search.seating.raise_prices();
        }
        clans = std::cmp::min_by_key(clans, search.clans(), |clans| rows.cost(clans));
    }

    for family in clans.iter_mut().flat_map(|clan| &mut clan.families) {
        family.partners =
            family.partners.iter().flat_map(|name| &together[name]).copied().collect();
    }

    // No journal would show a set that was lost or doubled here.
    let mut covered: Vec<_> = clans.iter().flat_map(Clan::partners).collect();
    covered.sort_unstable();
    assert!(covered.iter().eq(&all), "each of black's row sets is in exactly one family");
    assert!(clans.iter().all(Clan::is_nested));
    Ok(clans)
}

/// The rows that are to be covered, and what their families cost.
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

    /// What a family adds, beside some `others` on its trunk. The first of each clan pays for the trunk.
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

struct Search<'a> {
    rows: Rows<'a>,
    seating: Seating<'a>,
    /// Each family's trunk, if it has a stem, and for each half set how many families have it as theirs.
    trunks: Vec<HalfSet>,
    on_trunk: Vec<usize>,
    random: u64,
}

impl<'a> Search<'a> {
    fn new(rows: Rows<'a>, sets: &[HalfSet], clans: &[Clan]) -> Self {
        let (mut prices, mut on_trunk) = (vec![[0; 2]; 1 << rows.width], vec![0; 1 << rows.width]);
        for &set in sets {
            let cost = rows.family_cost(inner(set, 3), inner(set, 2), 0);
            let share = i64::from(rows.seats[set.index()]) * cost / PARTNERS as i64;
            prices[set.index()] = [PRICE * share, share / RISE_DIVISOR];
        }
        let mut trunks: Vec<_> =
            clans.iter().flat_map(|clan| vec![clan.trunk; clan.families.len()]).collect();
        trunks.resize(trunks.len() + trunks.len() / FAMILIES_FOR_A_SPARE, HalfSet::EMPTY);
        let mut seating = Seating::new(rows.seats, trunks.len(), sets, prices);
        for (index, family) in clans.iter().flat_map(|clan| &clan.families).enumerate() {
            on_trunk[trunks[index].index()] += 1;
            seating.set_stem(index, Some(family.stem));
            family.partners.iter().for_each(|&set| seating.seat(set, Some(index)));
        }
        Search { rows, seating, trunks, on_trunk, random: 0 }
    }

    fn try_a_change(&mut self, epochs_left: u64) {
        self.seating.steps += 1;
        let family = self.below(self.trunks.len());
        let (old, new) = (self.seating.stems[family], self.propose(family));
        if new == old {
            return;
        }
        let heat = self.below(2 * epochs_left as usize) as i64;
        let Search { rows, seating, trunks, on_trunk, .. } = self;

        on_trunk[trunks[family].index()] -= usize::from(old.is_some());
        let on = |trunk: HalfSet, stem| rows.family_cost(trunk, stem, on_trunk[trunk.index()]);
        let best_trunk = |stem: HalfSet| {
            let trunks = stem.bits().map(|tip| stem - HalfSet::only(tip));
            trunks.map(|trunk| (on(trunk, stem), trunk)).min()
        };
        let (cost, trunk) = new.and_then(best_trunk).unwrap_or_default();
        let old_cost = old.map_or(0, |stem| on(trunks[family], stem));
        let allowance = cost.max(old_cost) * heat / (ALLOWANCE_DIVISOR * EPOCHS as i64);
        if seating.change(family, new, allowance + old_cost - cost) {
            trunks[family] = trunk;
        }
        on_trunk[trunks[family].index()] += usize::from(seating.stems[family].is_some());
    }

    /// A new stem for a family: mostly within one of its partners, at times within a waiting set, or none.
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

    /// A random number, from Knuth's linear congruential generator. A library's numbers might change.
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.random >> 32) * bound as u64) >> 32) as usize
    }

    /// The families, grouped by trunk, and a greedy covering of the sets that still wait.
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
