//! Cuts the sum of [`halves`](crate::methods::halves) into units. `docs/families.md` has drawings and proofs.
//!
//! A [`class`] weighs its pairs of a row set and a column set, so that one stands for its images under the
//! board's symmetries. A [`covering`] groups row sets that can share work, and [`slides`] do so for column
//! sets. [`units`] cuts the weighted pairs into pieces, by the costs of a [`model`]. A wrong cost only loses
//! time. But costs decide the units, which journals record, so all here is frozen and uses integers only.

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
use crate::plan::{Digest, LatePart, Plan, UnitId};
use black_clans::Coverings;
use class::Class;
use covering::Clan;
use frame::Frame;
use settings::Settings;
pub use settings::Version;
use units::{Part, Unit};

/// The units of an open board, and the sets that they name.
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

    /// How many more queens one colour has than the other.
    pub fn excess(&self, class: &Class) -> f64 {
        (2 * (class.black[0] + class.black[1])).abs_diff(self.frame.size) as f64
    }
}

impl Plan for FamilyPlan {
    fn units(&self) -> usize {
        self.units.len()
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest::default();
        for Class { black, keyed, clans, fixed, loose, .. } in &self.classes {
            digest.add([black[0], black[1], *keyed as usize]);
            for (clan, fixed) in clans.iter().zip(fixed) {
                digest.add(clan.partners().map(|set| set.index()));
                digest.add(fixed.iter().map(|set| set.index()));
            }
            digest.add(loose.iter().flat_map(|each| [each.sets[0].index(), each.view]));
        }
        for Unit { class, clan, fixed, part, .. } in &self.units {
            let [first, step] = match *part {
                Part::Lines(lines) => [lines.0, 0],
                Part::Clans { first, step } => [first, step],
            };
            let numbers =
                [(*class).into(), *clan, fixed.start, fixed.end, first.into(), step.into()];
            digest.add(numbers.map(usize::from));
        }
        digest
    }

    fn late_part(&self, UnitId(unit): UnitId) -> Option<LatePart> {
        self.shared_out_covering(&self.units[unit])
    }

    fn cost(&self, unit: UnitId) -> f64 {
        1e-9 * self.units[unit.0].nanoseconds as f64
    }

    fn class(&self, unit: UnitId) -> Option<usize> {
        Some(self.unit(unit).1.black.iter().sum())
    }
}
