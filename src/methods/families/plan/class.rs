//! The row sets and column sets with one number of black queens: their keys and their weights.
//!
//! Half sets here are black's, apart from the clans, which are white's, and the deals, which have both.
//! The lines of one parity are *keyed*, and the others *open*. A task fixes the keyed columns, and
//! counts all sets of open ones at once. In a [`Frame`] the edges are open, and a keyed set stands for
//! its mirror image too, which is what the board has in the second view.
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
//!   counted. A weight is twice the open rows' factor, times the lesser of the columns' factors. It is
//!   halved if the two views have the same keyed rows, or ones that only swap the colours.

use super::covering::{Clan, Covering};
use super::frame::{Frame, View};
use super::model::Model;
use super::settings::Settings;
use super::slides::Slides;
use super::units::Unit;
use crate::methods::halves::{Black, Colour, Even, Geometry, HalfSet, Odd, Parity, White, moments};

/// How the open rows, or the open columns, are dealt to the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    pub sets: [HalfSet; 2],
    pub view: View,
    key: u16,
}

pub struct Class {
    /// Black's queens on even and on odd lines.
    pub black: [usize; 2],
    pub keyed: Parity,
    /// White's keyed rows, with one of each set's images, in the order of their keys.
    pub clans: Vec<Clan>,
    /// For each clan, the keyed columns that have a weight with it, with one of each set's images. They
    /// are in the order of their keys, but for the `slides`.
    pub fixed: Vec<Vec<HalfSet>>,
    pub slides: Slides,
    /// In the order of their keys. They serve as rows and as columns.
    pub open: Vec<Deal>,
    pub models: [Model; 2],
    keys: Vec<u16>,
    /// Each keyed half set's mirror image.
    mirror: Vec<HalfSet>,
    is_framed: bool,
}

impl Class {
    /// Every class that symmetry and the [`moments`] of the `board` leave, fewest black queens first.
    pub fn all(board: &Geometry, frame: &Frame, settings: &Settings) -> Vec<Class> {
        let (odd_size, width) = (board.size % 2, board.width(Even));
        let most = if odd_size == 1 { width } else { width / 2 };
        let queens = (odd_size..=most).map(|even| [even, even - odd_size]);
        let possible = |&black: &[usize; 2]| !moments::possible(board, black).is_empty();
        queens.filter(possible).map(|black| Class::new(frame, black, settings)).collect()
    }

    fn new(frame: &Frame, black: [usize; 2], settings: &Settings) -> Class {
        let (Frame { size, geometry, .. }, is_framed) = (frame, frame.has_edges());
        // The even lines of an odd board reach its edges, where last queens multiply a list the most.
        // So the heavier colour gets them, once lists are long enough to be spread over more sets.
        let is_black_heavy =
            *size >= settings.odd_keys_from && 2 * (black[Even] + black[Odd]) > *size;
        let keyed = if is_framed || is_black_heavy { Odd } else { Even };
        let (width, all) = (geometry.width(keyed), geometry.all(keyed));
        let queens = |colour: Colour, parity: Parity| {
            let left_out = usize::from(is_framed && parity != keyed);
            let white = geometry.width(parity) - left_out - black[parity];
            if colour == Black { black[parity] } else { white }
        };
        let models = [Black, White].map(|colour| {
            let queens = [queens(colour, keyed), queens(colour, !keyed)];
            Model::new(settings, geometry, queens, geometry.width(!keyed))
        });
        let mirror = geometry.mirror_images(keyed);
        let swap = if is_framed && 2 * black[keyed] == width { all } else { HalfSet::EMPTY };
        let images = |set: HalfSet| {
            let image = mirror[set.index()];
            [set, image, set ^ swap, image ^ swap]
        };

        // A higher key has more column sets to count. So the best clans get the highest keys, and the
        // poor ones that a covering ends with cost next to nothing. A set is worth as much as it has
        // placements.
        let (model, len, mut worth) = (&models[White], queens(White, keyed), vec![0; 1 << width]);
        for set in HalfSet::all(width, len) {
            let factors = images(set).map(|image| model.factor(keyed, image));
            worth[set.index()] = factors.iter().sum::<u64>() / 2;
        }
        let mut clans = Covering::new(model, keyed, width, worth, &images).greedy(len);
        clans.reverse();
        clans.iter_mut().for_each(|clan| clan.families.reverse());
        let mut keys = vec![u16::MAX; 1 << width];
        for (key, white) in (0..).zip(clans.iter().flat_map(Clan::partners)) {
            assert_eq!(keys[(all - white).index()], u16::MAX, "no set is in two families");
            images(white).iter().for_each(|&image| keys[(all - image).index()] = key);
        }

        let sets = || HalfSet::all(width, black[keyed]);
        assert!(sets().all(|set| keys[set.index()] < u16::MAX), "each set is in a family");
        let mut fixed: Vec<_> = sets().filter(|&set| set <= mirror[set.index()]).collect();
        fixed.sort_by_key(|set| keys[set.index()]);
        let slides = Slides::new(settings, frame, keyed, black[keyed], &models);
        let wanted = |clan: &Clan| {
            let highest = clan.partners().map(|white| keys[(all - white).index()]).max();
            let len = fixed.partition_point(|set| Some(keys[set.index()]) <= highest);
            slides.arrange(&fixed[..len], &mirror)
        };
        let fixed = clans.iter().map(wanted).collect();
        let open = deals(frame, !keyed, black[!keyed], &keys);
        Class { black, keyed, clans, fixed, slides, open, models, keys, mirror, is_framed }
    }

    fn all_keyed(&self) -> HalfSet {
        HalfSet::first(self.keys.len().ilog2() as usize)
    }

    /// The keyed rows that go with a clan's last partner, which has its highest key.
    pub fn highest(&self, clan: &Clan) -> HalfSet {
        self.all_keyed() - clan.partners().next_back().expect("a clan has a partner")
    }

    /// The factor of a half set with this key, beside these keyed rows.
    fn factor(&self, key: u16, keyed_rows: HalfSet) -> u8 {
        let highest = self.keys[keyed_rows.index()];
        u8::from(key <= highest) + u8::from(key < highest)
    }

    /// Black's fixed column sets in one of the class's units.
    pub fn fixed_of(&self, Unit { clan, fixed, .. }: &Unit) -> &[HalfSet] {
        &self.fixed[usize::from(*clan)][fixed.start.into()..fixed.end.into()]
    }

    /// How many of the first [`open`](Class::open) deals have the whole weight, and how many any.
    pub fn open_wanted(&self, keyed_rows: HalfSet) -> [usize; 2] {
        let with =
            |least| self.open.partition_point(|deal| self.factor(deal.key, keyed_rows) >= least);
        if self.is_framed { [with(2), with(1)] } else { [self.open.len(); 2] }
    }

    /// The weights of a pair with the first open columns of [`open_wanted`](Class::open_wanted), and
    /// with the others.
    pub fn weights(&self, keyed_rows: HalfSet, open_rows: Deal, fixed: HalfSet) -> [u8; 2] {
        let factor = self.factor(self.keys[fixed.index()], keyed_rows);
        let images = |set: HalfSet| 1 + u8::from(self.mirror[set.index()] != set);
        if !self.is_framed {
            return [factor * images(keyed_rows) * images(fixed); 2];
        }
        let swaps_colours = self.mirror[keyed_rows.index()] == self.all_keyed() - keyed_rows;
        let views = if swaps_colours { 1 } else { images(keyed_rows) };
        let rows = views * self.factor(open_rows.key, keyed_rows);
        [rows * factor, rows * factor.min(1)]
    }

    /// Whether a pair has a weight with any open columns.
    pub fn counts(&self, keyed_rows: HalfSet, open_rows: Deal, fixed: HalfSet) -> bool {
        self.weights(keyed_rows, open_rows, fixed) != [0; 2]
    }

    /// How many views give the board the same fixed columns, which count only once.
    pub fn repeats(&self, fixed: HalfSet) -> u8 {
        1 + u8::from(self.is_framed && self.mirror[fixed.index()] == fixed)
    }

    /// The value for a `sum` over all views. Equal views have equal sums, so a remainder is a fault.
    pub fn without_repeats(&self, fixed: HalfSet, sum: u128) -> Option<u128> {
        let repeats = self.repeats(fixed).into();
        sum.is_multiple_of(repeats).then_some(sum / repeats)
    }
}

/// The deals that give black `len` of the `open` lines, in the order of their keys.
fn deals(frame: &Frame, open: Parity, len: usize, keys: &[u16]) -> Vec<Deal> {
    let mut deals = Vec::new();
    for view in frame.views() {
        let lines = frame.geometry.all(open) - frame.left_out(view);
        for black in HalfSet::all(frame.geometry.width(open), len).filter(|&set| set & lines == set)
        {
            // A step toward the first line makes keyed lines of the board's open ones.
            let as_keyed = || frame.halves(frame.on_board(open, black, view) >> 1, 0)[!open];
            let key = if frame.has_edges() { keys[as_keyed().index()] } else { 0 };
            deals.push(Deal { sets: [black, lines - black], view, key });
        }
    }
    deals.sort_by_key(|deal| deal.key);
    deals
}
