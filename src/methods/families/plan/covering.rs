//! Families, and a greedy way to cover half sets with them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::methods::halves::HalfSet;

/// Half sets that each add two lines to one stem. A set of under two lines is a family by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub stem: HalfSet,
    pub partners: Vec<HalfSet>,
}

/// The sets that add two of `width` lines to `stem`.
pub fn supersets(width: usize, stem: HalfSet) -> impl Iterator<Item = HalfSet> {
    let free = HalfSet::first(width) - stem;
    free.bits().flat_map(move |second| {
        let with = move |first| stem | HalfSet::only(first) | HalfSet::only(second);
        (free & HalfSet::first(second)).bits().map(with)
    })
}

/// A covering to be made.
pub struct Covering<'a> {
    pub width: usize,
    /// Of one size, and at least one.
    pub sets: &'a [HalfSet],
    pub most_partners: usize,
    /// A set that needs no family once this one has one, or itself.
    pub twin: &'a dyn Fn(HalfSet) -> HalfSet,
    /// What covering a set from a stem is worth. Always positive.
    pub worth: &'a dyn Fn(HalfSet, HalfSet) -> u64,
}

impl Covering<'_> {
    /// Takes the family that is worth the most, again and again. Ties go to the higher stem, and
    /// among partners to the lower set.
    pub fn greedy(&self) -> Vec<Family> {
        let Some(stem_len) = self.sets[0].len().checked_sub(2) else {
            let sets = self.sets.iter().filter(|&&set| set <= (self.twin)(set));
            return sets.map(|&set| Family { stem: set, partners: vec![set] }).collect();
        };
        let mut wanted = vec![false; 1 << self.width];
        self.sets.iter().for_each(|set| wanted[set.index()] = true);

        // A stem's worth only falls, so its last known worth is a bound.
        let mut stems: BinaryHeap<_> =
            HalfSet::all(self.width, stem_len).map(|stem| (u64::MAX, stem)).collect();
        let mut families = Vec::new();
        while let Some((bound, stem)) = stems.pop() {
            let (worth, partners) = self.best_partners(stem, &wanted);
            if worth == bound {
                for &set in &partners {
                    (wanted[set.index()], wanted[(self.twin)(set).index()]) = (false, false);
                }
                families.push(Family { stem, partners });
            }
            if worth > 0 {
                stems.push((worth, stem));
            }
        }
        families
    }

    fn best_partners(&self, stem: HalfSet, wanted: &[bool]) -> (u64, Vec<HalfSet>) {
        let candidate = |&set: &HalfSet| {
            let twin = (self.twin)(set);
            wanted[set.index()] && !(twin < set && twin & stem == stem)
        };
        let rank = |set| (Reverse((self.worth)(stem, set)), set);
        let mut ranked: Vec<_> = supersets(self.width, stem).filter(candidate).map(rank).collect();
        ranked.sort_unstable();
        ranked.truncate(self.most_partners);
        let worth = ranked.iter().map(|(Reverse(worth), _)| worth).sum();
        (worth, ranked.into_iter().map(|(_, set)| set).collect())
    }
}
