//! The lines on which the method works: those of an odd board, or of an even board's *frame*.
//!
//! The frame has one more row and one more column, and its first and last lines are its *edges*. Leaving
//! out one edge gives a *view* of the board's rows, and likewise of its columns. Line i of the board is
//! the frame's i + 1 in view 0, and n − 1 − i in view 1. Both keep the squares' colours, and the distances
//! between lines, on which alone a count depends. So a colour that takes neither edge has the same count
//! in both views, which is computed once.

use std::ops::Range;

use crate::Board;
use crate::methods::halves::{Geometry, HalfSet, Parity};

/// Which of a frame's edges is left out. An odd board has only view 0.
pub type View = usize;

pub struct Frame {
    /// The board's size. A frame has one line more.
    pub size: usize,
    /// The frame's lines, or an odd board's own.
    pub geometry: Geometry,
    /// A set of even lines. It is empty for an odd board, and for n = 0.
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

    /// Whether a colour with these loose lines has one count in two views.
    pub fn is_shared(&self, set: HalfSet) -> bool {
        self.has_edges() && set & self.edges == HalfSet::EMPTY
    }

    /// The parity on the board of the frame's lines of some `parity`.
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
