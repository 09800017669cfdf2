//! The lines on which the method works: those of an odd board, or of an even board's *frame*.
//!
//! The frame has one more row and one more column. Leaving out its first row or its last gives two
//! *views* of the board's rows, of which the second is read from the bottom, and likewise for the
//! columns. A colour's count depends only on the distances between its lines, so a colour that takes
//! neither edge has the same count in both views, which is computed once.

use std::ops::Range;

use crate::Board;
use crate::methods::halves::{Geometry, HalfSet, Parity};

/// Which of a frame's edges is left out. An odd board has only view 0.
pub type View = usize;

pub struct Frame {
    /// The board's, and not the frame's.
    pub size: usize,
    /// It takes the frame for a board, and so numbers lines as the frame does.
    pub geometry: Geometry,
    /// A frame's first and last line, which are even. An odd board has none, and nor has an empty one.
    pub edges: HalfSet,
}

impl Frame {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        if size % 2 == 1 || size == 0 {
            return Frame { size, geometry: Geometry::new(board), edges: HalfSet::EMPTY };
        }
        Frame { size, geometry: Geometry::one_larger(board), edges: HalfSet::first(2) }
    }

    pub fn has_edges(&self) -> bool {
        self.edges != HalfSet::EMPTY
    }

    pub fn views(&self) -> Range<View> {
        0..self.edges.len().max(1)
    }

    /// The edge that a view leaves out, if there is one.
    pub fn left_out(&self, view: View) -> HalfSet {
        self.edges & HalfSet::only(view)
    }

    /// Whether a colour with these open lines has one count in two views.
    pub fn is_shared(&self, set: HalfSet) -> bool {
        self.has_edges() && set & self.edges == HalfSet::EMPTY
    }

    /// The parity that lines have on the board.
    pub fn parity_on_board(&self, parity: Parity) -> Parity {
        if self.has_edges() { !parity } else { parity }
    }

    /// The board's own lines that a half set of the frame has in a view.
    pub fn on_board(&self, parity: Parity, set: HalfSet, view: View) -> u32 {
        self.turned(self.geometry.on_board(parity, set), view) >> u32::from(self.has_edges())
    }

    /// The even half and the odd half that some of the board's lines have in the frame.
    pub fn halves(&self, lines: u32, view: View) -> [HalfSet; 2] {
        self.geometry.halves(self.turned(lines << u32::from(self.has_edges()), view))
    }

    fn turned(&self, lines: u32, view: View) -> u32 {
        if view == 0 { lines } else { lines.reverse_bits() >> (32 - self.geometry.size) }
    }
}
