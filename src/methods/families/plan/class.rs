//! The row sets and column sets with one number of black queens: their keys and their weights.
//!
//! All half sets here are black's, apart from the clans, which are white's. The lines of one
//! parity are *keyed*, and the others *open*. A task fixes the keyed columns, and counts all sets of
//! open ones at once.
//!
//! The board's symmetries map a pair (rows, columns) to pairs with as many solutions. A half set has
//! a key that reflections keep, and of each orbit we count the pair whose keyed rows have the highest
//! key. A half set with a lower key has the *factor* 2, one with the same 1, and one with a higher 0.
//!
//! - On an odd board the mirrors act on the rows and on the columns, and transposition swaps those.
//!   The open halves have no keys. A weight is the keyed columns' factor, times the number of
//!   mirror images of the keyed rows and of the keyed columns.
//! - On an even board a half turn swaps the even lines with the odd ones, so all four halves have
//!   keys. A mirror swaps the colours, so only the classes with no more black queens than white are
//!   counted. A weight is twice the open rows' factor, times the lesser of the columns' factors.

use super::covering::{Clan, Covering};
use super::model::Model;
use crate::methods::halves::{Black, Colour, Even, Geometry, HalfSet, Odd, Parity, White, moments};

pub struct Class {
    /// Black's queens on even and on odd lines.
    pub black: [usize; 2],
    pub keyed: Parity,
    /// White's keyed rows, with one of each pair of twins, in the order of their keys.
    pub clans: Vec<Clan>,
    /// The keyed columns that are counted, and the open half sets, in the order of their keys. The
    /// latter serve as rows and as columns.
    pub fixed: Vec<HalfSet>,
    pub open: Vec<HalfSet>,
    pub models: [Model; 2],
    keys: Vec<u16>,
    /// On an odd board, each keyed half set's mirror image.
    mirror: Option<Vec<HalfSet>>,
    size: usize,
}

impl Class {
    /// Every class that symmetry and the [`moments`] leave, fewest black queens first.
    pub fn all(geometry: &Geometry) -> Vec<Class> {
        let (odd_size, width) = (geometry.size % 2, geometry.width(Even));
        let most = if odd_size == 1 { width } else { width / 2 };
        let queens = (odd_size..=most).map(|even| [even, even - odd_size]);
        let possible = |&black: &[usize; 2]| !moments::possible(geometry, black).is_empty();
        queens.filter(possible).map(|black| Class::new(geometry, black)).collect()
    }

    fn new(geometry: &Geometry, black: [usize; 2]) -> Class {
        let size = geometry.size;
        // The even lines of an odd board reach its edges, where last queens multiply a list the most.
        // So the heavier colour gets them, once lists are long enough to be spread over more sets.
        let keyed = if size >= 27 && 2 * (black[Even] + black[Odd]) > size { Odd } else { Even };
        let (width, all) = (geometry.width(keyed), geometry.all(keyed));
        let queens = |colour: Colour, parity: Parity| {
            if colour == Black { black[parity] } else { geometry.width(parity) - black[parity] }
        };
        let models = [Black, White].map(|colour| {
            Model::new(
                geometry,
                queens(colour, keyed),
                queens(colour, !keyed),
                geometry.width(!keyed),
            )
        });
        let mirror = (size % 2 == 1).then(|| geometry.mirror_images(keyed));
        let twin = |set: HalfSet| match &mirror {
            Some(images) => images[set.index()],
            None if 2 * set.len() == width => all - set,
            None => set,
        };

        // A higher key has more column sets to count. So the best clans get the highest keys, and the
        // poor ones that a covering ends with cost next to nothing. A set is worth as much as it has
        // placements.
        let (model, len, mut worth) = (&models[White], queens(White, keyed), vec![0; 1 << width]);
        for set in HalfSet::all(width, len) {
            worth[set.index()] = model.factor(keyed, set) + model.factor(keyed, twin(set));
        }
        let mut clans = Covering { model, parity: keyed, width, worth, twin: &twin }.greedy(len);
        clans.reverse();
        clans.iter_mut().for_each(|clan| clan.families.reverse());
        let mut keys = vec![u16::MAX; 1 << width];
        for (key, white) in (0..).zip(clans.iter().flat_map(Clan::partners)) {
            assert_eq!(keys[(all - white).index()], u16::MAX, "no set is in two families");
            (keys[(all - white).index()], keys[(all - twin(white)).index()]) = (key, key);
        }

        let sets = |parity| HalfSet::all(geometry.width(parity), black[parity]);
        assert!(sets(keyed).all(|set| keys[set.index()] < u16::MAX), "each set is in a family");
        let mut fixed: Vec<_> =
            sets(keyed).filter(|&set| mirror.is_none() || set <= twin(set)).collect();
        fixed.sort_by_key(|set| keys[set.index()]);
        let open = if mirror.is_some() { sets(!keyed).collect() } else { fixed.clone() };
        Class { black, keyed, clans, fixed, open, models, keys, mirror, size }
    }

    /// The keyed rows that go with a clan's last partner, which has its highest key.
    pub fn highest(&self, clan: &Clan) -> HalfSet {
        let all = HalfSet::first(self.keys.len().ilog2() as usize);
        all - clan.partners().next_back().expect("a clan has a partner")
    }

    /// The factor of a half set with a key, beside these keyed rows.
    pub fn factor(&self, set: HalfSet, keyed_rows: HalfSet) -> u8 {
        let (own, highest) = (self.keys[set.index()], self.keys[keyed_rows.index()]);
        u8::from(own <= highest) + u8::from(own < highest)
    }

    /// How many of the first [`fixed`](Class::fixed) sets have a weight with these keyed rows.
    pub fn fixed_wanted(&self, keyed_rows: HalfSet) -> usize {
        self.fixed.partition_point(|&set| self.factor(set, keyed_rows) > 0)
    }

    /// How many of the first [`open`](Class::open) sets have the whole weight, and how many any.
    pub fn open_wanted(&self, keyed_rows: HalfSet) -> [usize; 2] {
        let with = |least| self.open.partition_point(|&set| self.factor(set, keyed_rows) >= least);
        if self.mirror.is_some() { [self.open.len(); 2] } else { [with(2), with(1)] }
    }

    /// The weights of a pair with the first open columns of [`open_wanted`](Class::open_wanted), and
    /// with the others.
    pub fn weights(&self, [keyed_rows, open_rows]: [HalfSet; 2], fixed: HalfSet) -> [u8; 2] {
        let factor = self.factor(fixed, keyed_rows);
        if let Some(mirror) = &self.mirror {
            let images = |set: HalfSet| 1 + u8::from(mirror[set.index()] != set);
            return [factor * images(keyed_rows) * images(fixed); 2];
        }
        // The empty board is its own mirror image.
        let rows = self.factor(open_rows, keyed_rows) * (1 + u8::from(self.size > 0));
        [rows * factor, rows * factor.min(1)]
    }
}
