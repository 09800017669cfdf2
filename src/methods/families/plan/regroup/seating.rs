//! Which family each half set is in, while the search changes the families' stems.
//!
//! A family has [`PARTNERS`] *seats*, and a set *fits* it if it contains its stem. Seating is thus a matching:
//! a full family makes room by passing a partner on to another that it fits.

use std::cmp::Reverse;

use crate::methods::families::plan::covering::{PARTNERS, supersets};
use crate::methods::halves::HalfSet;

/// The most families that are asked to pass a partner on, to make room for one set.
const REACH: usize = 20;

/// Families are numbered, and one without a stem is unused.
pub struct Seating<'a> {
    width: usize,
    /// For each half set, the seats that it takes, and for each family those that are taken.
    seats: &'a [u8],
    taken: Vec<u8>,
    pub stems: Vec<Option<HalfSet>>,
    pub partners: Vec<Vec<HalfSet>>,
    /// The sets that are in no family.
    pub waiting: Vec<HalfSet>,
    /// For each half set: the price of leaving it waiting and how fast that rises, its family, and all
    /// families that it fits.
    prices: Vec<[i64; 2]>,
    owners: Vec<Option<usize>>,
    takers: Vec<Vec<usize>>,
    /// The sets that have moved since the last change began, and from where, so that it can be undone.
    moves: Vec<(HalfSet, Option<usize>)>,
    /// The work so far: a step for each change that was tried, and for each family that a search asked.
    pub steps: u64,
    /// For each family, the step at which the last search that asked it began.
    asked: Vec<u64>,
}

impl<'a> Seating<'a> {
    /// All `families` are unused, and all `sets` wait.
    pub fn new(seats: &'a [u8], families: usize, sets: &[HalfSet], prices: Vec<[i64; 2]>) -> Self {
        let width = seats.len().ilog2() as usize;
        Seating {
            width,
            seats,
            taken: vec![0; families],
            stems: vec![None; families],
            partners: vec![Vec::new(); families],
            waiting: sets.to_vec(),
            prices,
            owners: vec![None; 1 << width],
            takers: vec![Vec::new(); 1 << width],
            moves: Vec::new(),
            steps: 0,
            asked: vec![0; families],
        }
    }

    fn price(&self, set: HalfSet) -> i64 {
        self.prices[set.index()][0]
    }

    pub fn raise_prices(&mut self) {
        for set in &self.waiting {
            let [price, rise] = &mut self.prices[set.index()];
            *price += *rise;
        }
    }

    /// Gives a family another stem. Then seeks seats for the waiting sets that fit it, and for the partners
    /// that no longer do. If the price of all that wait rose by `limit` or more, undoes it and returns false.
    pub fn change(&mut self, family: usize, stem: Option<HalfSet>, limit: i64) -> bool {
        let joining = self.waiting.iter().copied().filter(|&set| fits(set, stem));
        let leaving = self.partners[family].iter().copied().filter(|&set| !fits(set, stem));
        let stranded = leaving.clone().filter(|set| self.takers[set.index()].len() == 1);
        let mut slack = limit + joining.clone().map(|set| self.price(set)).sum::<i64>();
        if slack <= stranded.map(|set| self.price(set)).sum() {
            return false;
        }
        let (old, mut sets) = (self.stems[family], joining.chain(leaving).collect::<Vec<_>>());
        self.moves.clear();
        self.set_stem(family, stem);
        // Sets that fit no family come first, and then the dearest, so that a bad change fails soon.
        sets.sort_unstable_by_key(|&set| {
            (!self.takers[set.index()].is_empty(), Reverse(self.price(set)), set)
        });
        sets.iter().for_each(|&set| self.seat(set, None));
        let stands = sets.into_iter().all(|set| {
            slack -= if self.find_seat(set) { 0 } else { self.price(set) };
            slack > 0
        });
        if !stands {
            for (set, owner) in std::mem::take(&mut self.moves).into_iter().rev() {
                self.seat(set, owner);
            }
            self.set_stem(family, old);
        }
        stands
    }

    pub fn set_stem(&mut self, family: usize, stem: Option<HalfSet>) {
        if let Some(old) = std::mem::replace(&mut self.stems[family], stem) {
            supersets(self.width, old)
                .for_each(|set| self.takers[set.index()].retain(|&taker| taker != family));
        }
        if let Some(new) = stem {
            supersets(self.width, new).for_each(|set| self.takers[set.index()].push(family));
        }
    }

    pub fn seat(&mut self, set: HalfSet, owner: Option<usize>) {
        let old = std::mem::replace(&mut self.owners[set.index()], owner);
        if old == owner {
            return;
        }
        self.moves.push((set, old));
        old.into_iter().for_each(|family| self.taken[family] -= self.seats[set.index()]);
        owner.into_iter().for_each(|family| self.taken[family] += self.seats[set.index()]);
        let list = self.list(old);
        list.swap_remove(list.iter().rposition(|&other| other == set).expect("a set is listed"));
        self.list(owner).push(set);
    }

    fn list(&mut self, owner: Option<usize>) -> &mut Vec<HalfSet> {
        owner.map_or(&mut self.waiting, |family| &mut self.partners[family])
    }

    /// Searches breadth first for a chain of families, of which the first takes `set`, each passes a
    /// partner on to the next, and the last has room. Returns whether there is one.
    fn find_seat(&mut self, set: HalfSet) -> bool {
        let began = self.steps;
        // A family, the set that would join it, and the link of the family that would give that up.
        let mut links: Vec<(usize, HalfSet, Option<usize>)> = Vec::with_capacity(REACH + 1);
        let lack = |family: usize, set: HalfSet| {
            (self.taken[family] + self.seats[set.index()]).saturating_sub(PARTNERS as u8)
        };
        let (mut sets, mut giver, mut needed) = (std::slice::from_ref(&set), None, 0);
        'search: loop {
            self.steps += 1;
            for &set in sets.iter().filter(|set| self.seats[set.index()] >= needed) {
                for &taker in &self.takers[set.index()] {
                    let has_room = lack(taker, set) == 0;
                    if (has_room || links.len() < REACH) && self.asked[taker] != began {
                        self.asked[taker] = began;
                        links.push((taker, set, giver));
                        if has_room {
                            break 'search;
                        }
                    }
                }
            }
            let next = giver.map_or(0, |link| link + 1);
            let Some(&(family, joiner, _)) = links.get(next) else { return false };
            (sets, giver, needed) = (&self.partners[family], Some(next), lack(family, joiner));
        }
        for &(family, set, _) in std::iter::successors(links.last(), |link| links.get(link.2?)) {
            self.seat(set, Some(family));
        }
        true
    }
}

fn fits(set: HalfSet, stem: Option<HalfSet>) -> bool {
    stem.is_some_and(|stem| set & stem == stem)
}
