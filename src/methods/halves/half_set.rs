//! Sets of lines of one parity, and their places in lists and tables.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use crate::board::{bits, low_bits};

/// A set of the even lines or of the odd lines, be they rows or columns.
///
/// The nearer a line is to the centre, the higher its bit. Sets that are close as numbers thus
/// agree on their central lines, which is what lets neighbouring row sets share work. Plans depend
/// on this numbering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HalfSet(pub u16);

impl HalfSet {
    pub const EMPTY: HalfSet = HalfSet(0);

    /// The `count` outermost lines.
    pub fn first(count: usize) -> Self {
        HalfSet(low_bits(count) as u16)
    }

    #[inline(always)]
    pub fn only(bit: usize) -> Self {
        HalfSet(1 << bit)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its place in a table of all half sets.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The bits of its lines, outermost first.
    #[inline(always)]
    pub fn bits(self) -> impl Iterator<Item = usize> + Clone {
        bits(self.0.into())
    }

    pub fn centre_first(self) -> impl Iterator<Item = usize> + Clone {
        bits(u32::from(self.0).reverse_bits()).map(|bit| 31 - bit)
    }

    /// The sets of `len` among `width` lines, ascending.
    pub fn all(width: usize, len: usize) -> impl Iterator<Item = HalfSet> {
        // Carry the lowest run of ones one place up, and move the rest of it to the bottom.
        let next = |&set: &u32| {
            let carried = set + (set & set.wrapping_neg());
            (set != 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
        };
        let sets = std::iter::successors(Some(low_bits(len)), next);
        sets.take_while(move |&set| set >> width == 0).map(|set| HalfSet(set as u16))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $trait for HalfSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, HalfSet($b): Self) -> Self {
                let $a = self.0;
                HalfSet($bits)
            }
        }
    };
}

operator!(BitAnd, bitand, |a, b| a & b);
operator!(BitOr, bitor, |a, b| a | b);
operator!(BitXor, bitxor, |a, b| a ^ b);
operator!(Sub, sub, |a, b| a & !b);

impl FromIterator<usize> for HalfSet {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        bits.into_iter().map(HalfSet::only).fold(HalfSet::EMPTY, BitOr::bitor)
    }
}

/// The place of a column set in a list or a table. A class has at most 2 × C(15, 7) = 12,870.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot(pub u16);

impl Slot {
    /// Of a column set that is not wanted.
    pub const NONE: Slot = Slot(u16::MAX);

    pub fn at(index: usize) -> Self {
        Slot(index.try_into().expect("there are fewer than 2¹⁶ half sets"))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The slot of every half set.
pub struct Slots(Vec<Slot>);

impl Slots {
    /// `sets`, which are among `width` lines, fill the slots in order.
    pub fn new(width: usize, sets: &[HalfSet]) -> Self {
        let mut slots = vec![Slot::NONE; 1 << width];
        (0..).zip(sets).for_each(|(slot, set)| slots[set.index()] = Slot(slot));
        Slots(slots)
    }

    pub fn set(&mut self, set: HalfSet, slot: Slot) {
        self.0[set.index()] = slot;
    }

    #[inline(always)]
    pub fn of(&self, set: HalfSet) -> Slot {
        self.0[set.index()]
    }
}
