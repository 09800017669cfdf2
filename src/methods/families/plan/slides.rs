//! Orders an odd board's fixed column sets so that neighbours share tables.
//!
//! Move the board two columns to the right. It loses its first keyed column and gains a last one, which
//! goes to the same colour. That gives the *next* set of fixed columns, in which the other colour's have
//! stayed where they were. A count depends only on the distances between lines, so one table with one more
//! loose column serves that colour on both boards. A *slide* is a few such boards in a row.
//!
//! Only the order changes, and which of two mirror images stands for both. Neither changes the total.

use std::cmp::Reverse;

use super::frame::Frame;
use super::model::Model;
use super::settings::Settings;
use crate::methods::halves::{Black, Colour, HalfSet, Parity, White};

/// The colour whose columns stay when black's `fixed` ones move on to the next board.
pub fn staying(fixed: HalfSet) -> Colour {
    // Bit 0 is the leftmost keyed column, whose owner is the colour that moves.
    if fixed & HalfSet::only(0) == HalfSet::EMPTY { Black } else { White }
}

pub struct Slides {
    /// The most boards in a slide. A task keeps black's tables for all of them.
    pub longest: usize,
    /// For each half set of black's, that of the next board.
    next: Vec<HalfSet>,
    /// The class's sets, first those whose staying colour has the longest lists, and so saves the most.
    best_first: Vec<HalfSet>,
}

impl Slides {
    /// Black has `len` of the `keyed` columns.
    pub fn new(
        settings: &Settings,
        frame: &Frame,
        keyed: Parity,
        len: usize,
        models: &[Model; 2],
    ) -> Self {
        let Frame { size, geometry, .. } = frame;
        let longest = if size % 2 == 1 { (settings.longest_slide)(*size) } else { 1 };
        if longest == 1 {
            return Slides { longest, next: Vec::new(), best_first: Vec::new() };
        }
        let width = geometry.width(keyed);
        let next = geometry.images(keyed, |line| (line + 2 * width - 2) % (2 * width));
        let mut best_first: Vec<_> = HalfSet::all(width, len).collect();
        best_first.sort_by_cached_key(|&set| {
            let (colour, model) = (staying(set), &models[staying(set)]);
            Reverse(model.placements * model.factor(keyed, geometry.share(colour, keyed, set)))
        });
        Slides { longest, next, best_first }
    }

    /// Cuts sets that were [arranged](Slides::arrange) into their slides.
    pub fn among<'a>(&'a self, sets: &'a [HalfSet]) -> impl Iterator<Item = &'a [HalfSet]> {
        sets.chunk_by(|&set, &next| self.leads_to(set, next))
            .flat_map(|all| all.chunks(self.longest))
    }

    pub fn leads_to(&self, set: HalfSet, next: HalfSet) -> bool {
        self.next.get(set.index()) == Some(&next)
    }

    /// Each of `sets` or its `mirror` image, slide after slide. Every set begins as a slide of its own, its
    /// *home*. Two are joined, in the earlier place, if one ends with a set and the other begins with the next.
    pub fn arrange(&self, sets: &[HalfSet], mirror: &[HalfSet]) -> Vec<HalfSet> {
        if self.longest == 1 {
            return sets.to_vec();
        }
        // A slide's mirror images, read backwards, are a slide too.
        let turn = |slide: &mut Vec<HalfSet>| {
            slide.reverse();
            slide.iter_mut().for_each(|set| *set = mirror[set.index()]);
        };
        let mut slides: Vec<_> = sets.iter().map(|&set| vec![set]).collect();
        let mut homes = vec![None; mirror.len()];
        let settle = |homes: &mut [_], set: HalfSet, home: usize| {
            (homes[set.index()], homes[mirror[set.index()].index()]) = (Some(home), Some(home));
        };
        (0..).zip(sets).for_each(|(home, &set)| settle(&mut homes, set, home));
        for &set in &self.best_first {
            let next = self.next[set.index()];
            let Some((a, b)) = homes[set.index()].zip(homes[next.index()]) else { continue };
            let Ok([before, after]) = slides.get_disjoint_mut([a, b]) else { continue };
            // A slide stays turned even if it is then not joined. That is harmless, and journals rely on it.
            if before.last() != Some(&set) {
                turn(before);
            }
            if after[0] != next {
                turn(after);
            }
            if before.last() == Some(&set)
                && after[0] == next
                && before.len() + after.len() <= self.longest
            {
                let joined = [std::mem::take(before), std::mem::take(after)].concat();
                joined.iter().for_each(|&set| settle(&mut homes, set, a.min(b)));
                slides[a.min(b)] = joined;
            }
        }
        slides.concat()
    }
}
