//! Which row sets and column sets are computed, and how many others each stands for.
//!
//! The board's eight symmetries map pairs (black's rows, black's columns) to pairs with as many
//! solutions. The reflections are used up by keeping one row set of each orbit. Transposition swaps
//! rows and columns: each half set has a *key* that reflections preserve, and a column set weighs
//! 2, 1 or 0 as its key is below, equal to or above the row set's.

use crate::methods::halves::{Black, Colour, Even, Geometry, HalfSet, Odd, Parity, White};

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
        let mirror = [Even, Odd].map(|parity| {
            let lines = &geometry.lines[parity];
            let mut images: Vec<HalfSet> = vec![HalfSet::EMPTY];
            for line in lines {
                let image = lines.iter().position(|other| line + other + 1 == geometry.size);
                let image = image.map_or(HalfSet::EMPTY, HalfSet::only);
                images.extend(images.clone().into_iter().map(|set| set | image));
            }
            images
        });
        Symmetry::OddSize { mirror }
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

/// The sum of the squared distances of a half set's lines from the centre, in half squares.
pub fn moment(geometry: &Geometry, parity: Parity, set: HalfSet) -> usize {
    let distance = |bit: usize| (2 * geometry.lines[parity][bit] + 1).abs_diff(geometry.size);
    set.bits().map(|bit| distance(bit).pow(2)).sum()
}

/// The least and the greatest moment of black's rows at which both colours can be placed, when
/// black has `black` queens on even and on odd lines.
///
/// From the centre, (r + c)² + (r − c)² = 2r² + 2c². A colour's queens need distinct diagonals,
/// which bounds the left side from below, so rows near the centre cannot carry many of them.
pub fn possible_moments(geometry: &Geometry, black: [usize; 2]) -> (usize, usize) {
    // The lowest bits are the outermost lines.
    let widest = |parity, count: usize| moment(geometry, parity, HalfSet::first(count));
    let innermost_diagonals = |count: usize, parity: usize| -> usize {
        let distance = |k: usize| if parity == 0 { k + k % 2 } else { k | 1 };
        (0..count).map(|k| distance(k).pow(2)).sum()
    };
    let least = |colour: Colour, [even, odd]: [usize; 2]| {
        let sums = innermost_diagonals(even + odd, (colour as usize + geometry.size + 1) % 2);
        let differences = innermost_diagonals(even + odd, colour as usize);
        (2 * (sums + differences)).saturating_sub(widest(Even, even) + widest(Odd, odd))
    };
    let white = [Even, Odd].map(|parity| geometry.width(parity) - black[parity]);
    let total: usize =
        [Even, Odd].iter().map(|&parity| widest(parity, geometry.width(parity))).sum();
    match total.checked_sub(least(White, white)) {
        Some(greatest) => (least(Black, black), greatest),
        None => (1, 0),
    }
}
