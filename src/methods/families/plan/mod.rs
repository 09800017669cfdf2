//! The plans of `families`. Journals freeze all that decides their units. They use integers only.
//!
//! Plan 2 is plan 1 with an odd board's fixed column sets in [`slides`].

pub mod class;
pub mod covering;
pub mod frame;
pub mod model;
pub mod slides;
pub mod units;

use crate::Board;
use crate::methods::halves::Geometry;
use crate::plan::UnitId;
use class::Class;
use covering::Clan;
use frame::Frame;
use units::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Plain = 1,
    Sliding = 2,
}

impl Version {
    /// That of a new count. An even board has no slides.
    pub fn of(board: &Board) -> Self {
        if board.size() % 2 == 1 { Version::Sliding } else { Version::Plain }
    }
}

/// An open board's pairs of a row set and a column set, by class and family.
pub struct FamilyPlan {
    pub frame: Frame,
    pub classes: Vec<Class>,
    pub units: Vec<Unit>,
}

impl FamilyPlan {
    pub fn new(board: &Board, version: Version) -> Self {
        assert!(board.is_open(), "the weights need the board's symmetries");
        let frame = Frame::new(board);
        let classes = Class::all(&Geometry::new(board), &frame, version);
        let units = units::units(&frame, &classes);
        FamilyPlan { frame, classes, units }
    }

    /// A unit, with its class and white's clan.
    pub fn unit(&self, UnitId(unit): UnitId) -> (&Unit, &Class, &Clan) {
        let unit = &self.units[unit];
        let class = &self.classes[usize::from(unit.class)];
        (unit, class, &class.clans[usize::from(unit.clan)])
    }
}
