//! Which family each half set is in, while the families change their stems.

use std::cmp::Reverse;

use crate::methods::families::kernel::PARTNERS;
use crate::methods::families::plan::covering::supersets;
use crate::methods::halves::HalfSet;

/// The most families that are asked to pass a partner on, to make room for one set.
const REACH: usize = 20;

/// Families are numbered, and one without a stem is closed.
pub struct Seating<'a> {
    width: usize,
    /// For each half set, the seats that it takes, and for each family those that are taken.
    seats: &'a [u8],
    taken: Vec<u8>,
    pub stems: Vec<Option<HalfSet>>,
    pub partners: Vec<Vec<HalfSet>>,
    /// The sets that are in no family, and the sum of their prices.
    pub waiting: Vec<HalfSet>,
    pub debt: i64,
    /// For each half set: the price of leaving it waiting, its family, and those that could take it.
    prices: Vec<i64>,
    owners: Vec<Option<usize>>,
    takers: Vec<Vec<usize>>,
    /// The sets that have moved since the last change began, and from where.
    moves: Vec<(HalfSet, Option<usize>)>,
}

impl<'a> Seating<'a> {
    /// All `families` are closed, and all `sets` wait.
    pub fn new(seats: &'a [u8], families: usize, sets: &[HalfSet], prices: Vec<i64>) -> Self {
        let width = seats.len().ilog2() as usize;
        Seating {
            width,
            seats,
            taken: vec![0; families],
            stems: vec![None; families],
            partners: vec![Vec::new(); families],
            waiting: sets.to_vec(),
            debt: sets.iter().map(|set| prices[set.index()]).sum(),
            prices,
            owners: vec![None; 1 << width],
            takers: vec![Vec::new(); 1 << width],
            moves: Vec::new(),
        }
    }

    /// A [`change`](Seating::change) raises the debt by at least this, which is quick to find.
    pub fn least_rise(&self, family: usize, stem: Option<HalfSet>) -> i64 {
        let is_stranded =
            |&&set: &&HalfSet| !fits(set, stem) && self.takers[set.index()].len() == 1;
        let price = |set: &HalfSet| self.prices[set.index()];
        let stranded = self.partners[family].iter().filter(is_stranded);
        let saved = self.waiting.iter().filter(|&&set| fits(set, stem));
        stranded.map(price).sum::<i64>() - saved.map(price).sum::<i64>()
    }

    /// Gives a family another stem, and seats its partners and the waiting sets that fit that.
    pub fn change(&mut self, family: usize, stem: Option<HalfSet>) {
        self.moves.clear();
        self.set_stem(family, stem);
        let mut sets = self.partners[family].clone();
        sets.iter().for_each(|&set| self.seat(set, None));
        sets.retain(|&set| !fits(set, stem));
        sets.extend(self.waiting.iter().filter(|&&set| fits(set, stem)));
        sets.sort_by_key(|set| Reverse(self.prices[set.index()]));
        sets.into_iter().for_each(|set| self.find_seat(set));
    }

    /// Takes back the last change, before which the family had this stem.
    pub fn undo(&mut self, family: usize, stem: Option<HalfSet>) {
        for (set, owner) in std::mem::take(&mut self.moves).into_iter().rev() {
            self.seat(set, owner);
        }
        self.set_stem(family, stem);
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
        self.moves.push((set, old));
        self.debt +=
            self.prices[set.index()] * (i64::from(owner.is_none()) - i64::from(old.is_none()));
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
    /// partner on to the next, and the last has room.
    fn find_seat(&mut self, set: HalfSet) {
        // A family, the set that would join it, and the link of the family that would give that up.
        let mut links: Vec<(usize, HalfSet, Option<usize>)> = Vec::with_capacity(REACH + 1);
        let lack = |family: usize, set: HalfSet| {
            (self.taken[family] + self.seats[set.index()]).saturating_sub(PARTNERS as u8)
        };
        let (mut sets, mut giver, mut needed) = (std::slice::from_ref(&set), None, 0);
        'search: loop {
            for &set in sets.iter().filter(|set| self.seats[set.index()] >= needed) {
                for &taker in &self.takers[set.index()] {
                    let has_room = lack(taker, set) == 0;
                    if (has_room || links.len() < REACH) && links.iter().all(|link| link.0 != taker)
                    {
                        links.push((taker, set, giver));
                        if has_room {
                            break 'search;
                        }
                    }
                }
            }
            let next = giver.map_or(0, |link| link + 1);
            let Some(&(family, joiner, _)) = links.get(next) else { return };
            (sets, giver, needed) = (&self.partners[family], Some(next), lack(family, joiner));
        }
        for &(family, set, _) in std::iter::successors(links.last(), |link| links.get(link.2?)) {
            self.seat(set, Some(family));
        }
    }
}

fn fits(set: HalfSet, stem: Option<HalfSet>) -> bool {
    stem.is_some_and(|stem| set & stem == stem)
}
