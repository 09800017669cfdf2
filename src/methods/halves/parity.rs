//! The two kinds of lines and of squares. Each indexes a pair.

use std::ops::{Index, IndexMut, Not};

/// Of a row or a column, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Parity {
    Even,
    Odd,
}

/// A square is black if its row and its column have the same parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    /// The lines that cross those of one parity on squares of this colour.
    pub fn across(self, lines: Parity) -> Parity {
        if self == Colour::Black { lines } else { !lines }
    }
}

macro_rules! one_of_two {
    ($kind:ident: $first:ident, $second:ident) => {
        impl Not for $kind {
            type Output = Self;

            fn not(self) -> Self {
                if self == Self::$first { Self::$second } else { Self::$first }
            }
        }

        impl<T> Index<$kind> for [T; 2] {
            type Output = T;

            fn index(&self, which: $kind) -> &T {
                &self[which as usize]
            }
        }

        impl<T> IndexMut<$kind> for [T; 2] {
            fn index_mut(&mut self, which: $kind) -> &mut T {
                &mut self[which as usize]
            }
        }
    };
}

one_of_two!(Parity: Even, Odd);
one_of_two!(Colour: Black, White);
