//! The plans of `families`. Journals freeze all that decides their units. They use integers only.
//!
//! - Plan 2 is plan 1 with an odd board's fixed column sets in [`slides`].
//! - Plan 3 has better [`factors`] too, and longer slides where their tables are small. It parts its long
//!   [`units`] by black's clans, so all that decides those is frozen as well: the costs, and the search.

mod black_clans;
pub mod class;
pub mod covering;
pub mod factors;
pub mod frame;
pub mod model;
mod regroup;
pub mod settings;
pub mod slides;
pub mod units;

use std::sync::OnceLock;

use crate::Board;
use crate::methods::halves::Geometry;
use crate::plan::UnitId;
use black_clans::Coverings;
use class::Class;
use covering::Clan;
use frame::Frame;
use settings::Settings;
pub use settings::Version;
use units::Unit;

/// An open board's pairs of a row set and a column set, by class and family.
pub struct FamilyPlan {
    pub frame: Frame,
    pub classes: Vec<Class>,
    pub units: Vec<Unit>,
    pub coverings: OnceLock<Coverings>,
}

impl FamilyPlan {
    /// Takes a [`Version`], or a test's own [`Settings`].
    pub fn new(board: &Board, settings: impl Into<Settings>) -> Self {
        assert!(board.is_open(), "the weights need the board's symmetries");
        let (frame, settings) = (Frame::new(board), &settings.into());
        let classes = Class::all(&Geometry::new(board), &frame, settings);
        let units = units::units(&frame, &classes, settings);
        FamilyPlan { frame, classes, units, coverings: OnceLock::new() }
    }

    /// A unit, with its class and white's clan.
    pub fn unit(&self, UnitId(unit): UnitId) -> (&Unit, &Class, &Clan) {
        let unit = &self.units[unit];
        let class = &self.classes[usize::from(unit.class)];
        (unit, class, &class.clans[usize::from(unit.clan)])
    }
}
