//! A *class* is the pairs of black's rows and black's columns with one number of queens. This gives each
//! pair a weight, so that the weighted solutions add up to all solutions. Half sets are black's unless named.
//!
//! The lines of one parity are *keyed*, and the others *loose*. A task takes one set of keyed columns, the
//! *fixed* ones, and counts all sets of loose columns at once. A half set's *key* is a number that it
//! shares only with its images. Its *credit* is 2, 1 or 0, as its key is below, at or above the keyed rows'.
//! If a symmetry swaps two half sets, their credits against each other add up to 2. So weighing by the
//! credit counts the pair and its image once each.
//!
//! - On an odd board, transposition swaps the keyed rows with the fixed columns, and each may be mirrored
//!   alone. So one of each set's mirror images is kept, and a weight is the fixed columns' credit times
//!   the numbers of images of both. Loose sets need no keys.
//! - On an even board, a half turn swaps the keyed rows with the loose ones, and transposition swaps the
//!   rows with the columns. So a weight has the loose rows' credit, times the lesser credit of the two
//!   column sets. A mirror swaps the colours, so only one of two such images is kept, and counts twice.
//!   The keyed lines are the odd ones of the [`Frame`], where a set stands for its mirror image too.

use super::covering::{Clan, Covering};
use super::frame::{Frame, View};
use super::model::Model;
use super::settings::Settings;
use super::slides::Slides;
use super::units::Unit;
use crate::methods::halves::{Black, Colour, Even, Geometry, HalfSet, Odd, Parity, White, moments};

/// A *colouring*: the loose rows, or columns, that black takes and those that white takes, in one view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colouring {
    pub sets: [HalfSet; 2],
    pub view: View,
    key: u16,
}

pub struct Class {
    /// Black's queens on even and on odd lines.
    pub black: [usize; 2],
    pub keyed: Parity,
    /// They cover white's keyed rows, with one of each set's images. Keys number their partners in order.
    pub clans: Vec<Clan>,
    /// For each clan, the fixed column sets that have a weight with it, with one of each two mirror
    /// images. They are in the order of their keys, except that a slide's sets follow each other.
    pub fixed: Vec<Vec<HalfSet>>,
    pub slides: Slides,
    /// All colourings, in the order of their keys. They serve as rows and as columns.
    pub loose: Vec<Colouring>,
    pub models: [Model; 2],
    /// For each keyed half set, its key and its mirror image.
    keys: Vec<u16>,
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
        // An odd board's even lines include its outermost, where a queen lengthens a list the most. Last
        // queens are never placed, so the heavier colour should end on even rows. Black ends on the loose
        // rows, and white on the keyed ones. Loose even lines have more sets, so only long lists gain.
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
        // Where swapping the colours keeps the class, a set's complement is one of its images.
        let swap = if is_framed && 2 * black[keyed] == width { all } else { HalfSet::EMPTY };
        let images = |set: HalfSet| {
            let image = mirror[set.index()];
            [set, image, set ^ swap, image ^ swap]
        };

        // Rows with a higher key have a weight with more column sets. So the best clans, which a greedy
        // covering finds first, get the highest keys, and the poor ones cost next to nothing. A set's
        // worth follows its number of placements.
        let (model, len, mut worth) = (&models[White], queens(White, keyed), vec![0; 1 << width]);
        for set in HalfSet::all(width, len) {
            let factors = images(set).map(|image| model.factor(keyed, image));
            worth[set.index()] = factors.iter().sum::<u64>() / 2;
        }
        let mut clans = Covering::new(model, keyed, width, worth, &images).greedy(len);
        assert!(clans.iter().all(Clan::is_nested));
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
        let loose = colourings(frame, !keyed, black[!keyed], &keys);
        Class { black, keyed, clans, fixed, slides, loose, models, keys, mirror, is_framed }
    }

    fn all_keyed(&self) -> HalfSet {
        HalfSet::first(self.keys.len().ilog2() as usize)
    }

    /// Black's keyed rows with the highest key in one of white's clans: those that its last partner leaves.
    pub fn highest(&self, clan: &Clan) -> HalfSet {
        self.all_keyed() - clan.partners().next_back().expect("a clan has a partner")
    }

    /// The credit of a half set with this key, beside these keyed rows.
    fn credit(&self, key: u16, keyed_rows: HalfSet) -> u8 {
        let highest = self.keys[keyed_rows.index()];
        u8::from(key <= highest) + u8::from(key < highest)
    }

    /// Black's fixed column sets in one of the class's units.
    pub fn fixed_of(&self, Unit { clan, fixed, .. }: &Unit) -> &[HalfSet] {
        &self.fixed[usize::from(*clan)][fixed.start.into()..fixed.end.into()]
    }

    /// How many of the first colourings have the credit 2, and how many at least 1. On an odd board, all.
    pub fn loose_wanted(&self, keyed_rows: HalfSet) -> [usize; 2] {
        let with = |least| {
            self.loose.partition_point(|colouring| self.credit(colouring.key, keyed_rows) >= least)
        };
        if self.is_framed { [with(2), with(1)] } else { [self.loose.len(); 2] }
    }

    /// A pair's weight if its loose columns have the credit 2, and if they have the credit 1.
    pub fn weights(&self, keyed_rows: HalfSet, loose_rows: Colouring, fixed: HalfSet) -> [u8; 2] {
        let credit = self.credit(self.keys[fixed.index()], keyed_rows);
        let images = |set: HalfSet| 1 + u8::from(self.mirror[set.index()] != set);
        if !self.is_framed {
            return [credit * images(keyed_rows) * images(fixed); 2];
        }
        // The 2 for swapping the colours falls away if both views count the same keyed rows, or if the
        // second view is itself the first with the colours swapped.
        let swaps_colours = self.mirror[keyed_rows.index()] == self.all_keyed() - keyed_rows;
        let views = if swaps_colours { 1 } else { images(keyed_rows) };
        let rows = views * self.credit(loose_rows.key, keyed_rows);
        [rows * credit, rows * credit.min(1)]
    }

    /// Whether a pair has a weight with any loose columns.
    pub fn counts(&self, keyed_rows: HalfSet, loose_rows: Colouring, fixed: HalfSet) -> bool {
        self.weights(keyed_rows, loose_rows, fixed) != [0; 2]
    }

    /// A task sums over both views of the columns. That counts a symmetric set of fixed ones twice.
    pub fn repeats(&self, fixed: HalfSet) -> u8 {
        1 + u8::from(self.is_framed && self.mirror[fixed.index()] == fixed)
    }

    /// The value for a `sum` over all views. Equal views have equal sums, so a remainder is a fault.
    pub fn without_repeats(&self, fixed: HalfSet, sum: u128) -> Option<u128> {
        let repeats = self.repeats(fixed).into();
        sum.is_multiple_of(repeats).then_some(sum / repeats)
    }
}

/// The colourings that give black `len` of the `loose` lines, in the order of their keys.
fn colourings(frame: &Frame, loose: Parity, len: usize, keys: &[u16]) -> Vec<Colouring> {
    let mut all = Vec::new();
    for view in frame.views() {
        let lines = frame.geometry.all(loose) - frame.left_out(view);
        for black in
            HalfSet::all(frame.geometry.width(loose), len).filter(|&set| set & lines == set)
        {
            // A loose set takes the key of the keyed set that lies one line before it on the board.
            let as_keyed = || frame.halves(frame.on_board(loose, black, view) >> 1, 0)[!loose];
            let key = if frame.has_edges() { keys[as_keyed().index()] } else { 0 };
            all.push(Colouring { sets: [black, lines - black], view, key });
        }
    }
    all.sort_by_key(|colouring| colouring.key);
    all
}
