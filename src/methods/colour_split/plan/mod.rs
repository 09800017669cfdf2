//! Plan 1 of the colour split. Journals freeze everything in this folder.

pub mod class;
pub mod symmetry;
pub mod units;

use std::ops::Range;

use crate::Board;
use crate::methods::halves::Geometry;
use crate::plan::Digest;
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

    pub fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        for Class { black, rows, columns, .. } in &self.classes {
            digest.add(*black);
            for (rows, columns) in rows.iter().zip(columns) {
                digest.add(
                    rows.iter().flat_map(|rows| [rows.set.index(), rows.slots[0], rows.slots[1]]),
                );
                digest.add(columns.iter().map(|set| set.index()));
            }
        }
        for Unit { class, rows: [even, odd], .. } in &self.units {
            digest.add([*class, even.start, even.end, odd.start, odd.end]);
        }
        digest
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
