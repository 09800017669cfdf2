//! Plan 1 of the colour split. Journals freeze everything in this folder.

pub mod class;
pub mod symmetry;
pub mod units;

use std::ops::Range;

use crate::Board;
use crate::methods::halves::Geometry;
use class::Class;
use symmetry::Symmetry;
use units::Unit;

/// A board's row sets, by class, in rectangles.
pub struct Rectangles {
    pub geometry: Geometry,
    pub symmetry: Symmetry,
    pub classes: Vec<Class>,
    pub units: Vec<Unit>,
}

impl Rectangles {
    pub fn new(board: &Board) -> Self {
        let geometry = Geometry::new(board);
        let symmetry =
            if board.is_open() { Symmetry::of_open_board(&geometry) } else { Symmetry::None };
        let classes = Class::all(&geometry, &symmetry);
        let units = units::units(geometry.size, &classes, &symmetry);
        Rectangles { geometry, symmetry, classes, units }
    }

    pub fn blocks(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let range = |block: &[Unit]| {
            end += block.len();
            end - block.len()..end
        };
        self.units.chunk_by(|a, b| a.block == b.block).map(range).collect()
    }
}
