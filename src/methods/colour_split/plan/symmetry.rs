//! Which row sets and column sets are computed, and how many others each stands for.
//!
//! The board's eight symmetries map pairs (black's rows, black's columns) to pairs with as many
//! solutions. The reflections are used up by keeping one row set of each orbit. Transposition swaps
//! rows and columns: each half set has a *key* that reflections preserve, and a column set weighs
//! 2, 1 or 0 as its key is below, equal to or above the row set's.

use crate::methods::halves::{Even, Geometry, HalfSet, Odd, Parity};

pub enum Symmetry {
    /// A restricted board: everything weighs 1.
    None,
    /// On an even board, reflection swaps the colours, and the even lines with the odd lines of the
    /// same bit. On black's rows (e, o) one mirror gives (¬e, ¬o) and the other (¬o, ¬e), so a
    /// half set's key is the smaller of it and its complement.
    EvenSize { all: HalfSet },
    /// On an odd board, reflection keeps colours and parities. One mirror acts on the rows and the
    /// other on the columns, and only the even halves have keys.
    OddSize { mirror: [Vec<HalfSet>; 2] },
}

impl Symmetry {
    pub fn of_open_board(geometry: &Geometry) -> Self {
        if geometry.size.is_multiple_of(2) {
            return Symmetry::EvenSize { all: geometry.all(Even) };
        }
        Symmetry::OddSize { mirror: [Even, Odd].map(|parity| geometry.mirror_images(parity)) }
    }

    /// Whether any row set with these even rows has a weight.
    pub fn keeps_even_rows(&self, even: HalfSet) -> bool {
        match self {
            Symmetry::None => true,
            &Symmetry::EvenSize { all } => (even.len(), even) >= ((even ^ all).len(), even ^ all),
            Symmetry::OddSize { mirror } => even <= mirror[Even][even.index()],
        }
    }

    /// How many row sets this one stands for: 0 if another stands for it.
    #[inline]
    pub fn row_weight(&self, even: HalfSet, odd: HalfSet) -> u8 {
        match self {
            Symmetry::None => 1,
            &Symmetry::EvenSize { all } => {
                let (even_key, odd_key) = (even.min(even ^ all), odd.min(odd ^ all));
                if odd_key > even_key || !self.keeps_even_rows(even) {
                    0
                } else if odd_key < even_key {
                    4
                } else if all == HalfSet::EMPTY {
                    1
                } else {
                    // The halves are equal or complementary, so the orbit has two members.
                    2
                }
            }
            Symmetry::OddSize { mirror } => {
                let image = (mirror[Even][even.index()], mirror[Odd][odd.index()]);
                below_equal_above((even, odd), image)
            }
        }
    }

    /// The factor that one half of black's columns gets, in a row set with these even rows. A whole
    /// column set weighs the smaller of its halves' factors.
    pub fn column_weight(&self, parity: Parity, columns: HalfSet, even_rows: HalfSet) -> u8 {
        match self {
            Symmetry::None => 1,
            &Symmetry::EvenSize { all } => {
                below_equal_above(columns.min(columns ^ all), even_rows.min(even_rows ^ all))
            }
            Symmetry::OddSize { .. } if parity == Odd => 4,
            Symmetry::OddSize { mirror } => {
                let by_mirror = below_equal_above(columns, mirror[Even][columns.index()]);
                by_mirror * below_equal_above(columns, even_rows)
            }
        }
    }

    /// Whether these columns have a weight in any row set.
    pub fn keeps_columns(&self, parity: Parity, columns: HalfSet) -> bool {
        match self {
            Symmetry::OddSize { .. } if parity == Even => self.keeps_even_rows(columns),
            _ => true,
        }
    }

    /// Column sets are filed in the order of this key, so that those with a weight come first.
    pub fn column_key(&self, columns: HalfSet) -> HalfSet {
        match self {
            &Symmetry::EvenSize { all } => columns.min(columns ^ all),
            _ => columns,
        }
    }
}

fn below_equal_above<T: Ord>(own: T, other: T) -> u8 {
    u8::from(own <= other) + u8::from(own < other)
}
