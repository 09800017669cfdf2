//! What the methods that split the board by colour share.
//!
//! Square (r, c) is black when r + c is even. A diagonal has one colour, so a black queen and a
//! white one can clash only by row or column. If the black queens take rows R and columns C, the
//! white ones take the rest:
//!
//! ```text
//! Q(n) = Σ over R, C of black(R, C) · white(not R, not C)
//! ```
//!
//! where `black(R, C)` counts the placements on black squares that use exactly those lines.
//!
//! Each colour splits again, into a quarter on even columns and one on odd columns. Those share no
//! row and no column, so they can clash only by diagonal.

mod geometry;
mod half_set;
pub mod moments;
mod parity;
pub mod plain;
pub mod reference;
pub mod terms;

pub use geometry::{Geometry, Prefix, Quarter, Row};
pub use half_set::{HalfSet, Slot, Slots};
pub use parity::Colour::{self, Black, White};
pub use parity::Parity::{self, Even, Odd};
pub use terms::{Pair, Terms};

/// The largest board. Its half sets have 15 bits, those of the next have 16, and a colour's diagonals fit in 64.
pub const MAX_SIZE: usize = 30;

/// The most lines of one parity on such a board.
pub const MAX_WIDTH: usize = MAX_SIZE / 2;
