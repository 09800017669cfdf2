//! What the CPU and a GPU both compute.
//!
//! A *task* is a clan of each colour, on one set of fixed columns or on a slide of them. A unit has one for
//! each of its slides and each of black's clans. Tasks share nothing.
//!
//! Each of white's partners fixes black's keyed rows. Those are a *base*: black's queens on them take the
//! fixed columns, and go on to a table over all of black's partners. A colouring of the loose rows gives white
//! a base in the same way. A row set's value is the dot product of its entries in the two tables.

#[cfg(feature = "gpu")]
pub mod cells;
pub mod layout;

use std::sync::Arc;

use super::plan::FamilyPlan;
use super::plan::class::{Class, Colouring};
use super::plan::covering::Clan;
use super::plan::frame::Frame;
use crate::methods::halves::{Black, Colour, HalfSet, White};
use crate::plan::UnitId;
use layout::Layout;

/// The tasks of all units of a plan.
pub struct Catalogue {
    pub plan: Arc<FamilyPlan>,
    /// For each class.
    layouts: Vec<Layout>,
}

impl Catalogue {
    pub fn new(plan: Arc<FamilyPlan>) -> Self {
        let width = |class: &Class| plan.frame.geometry.width(!class.keyed);
        let layouts = plan.classes.iter().map(|class| Layout::new(class, width(class))).collect();
        Catalogue { plan, layouts }
    }

    /// This is quick once the unit is prepared.
    pub fn tasks(&self, id: UnitId) -> Tasks<'_> {
        let (unit, class, white) = self.plan.unit(id);
        let [_, slots] = class.loose_wanted(class.highest(white));
        let (frame, layout) = (&self.plan.frame, &self.layouts[usize::from(unit.class)]);
        Tasks {
            common: Task { frame, class, layout, clans: [white; 2], fixed: &[], slots },
            slides: class.slides.among(class.fixed_of(unit)).collect(),
            blacks: self.plan.black_clans(unit),
        }
    }
}

/// The tasks of one unit. Scores know them by their indices.
pub struct Tasks<'a> {
    /// All but black's clan and the fixed columns.
    common: Task<'a>,
    slides: Vec<&'a [HalfSet]>,
    blacks: Vec<&'a Clan>,
}

impl<'a> Tasks<'a> {
    pub fn len(&self) -> usize {
        self.slides.len() * self.blacks.len()
    }

    pub fn get(&self, index: usize) -> Task<'a> {
        let Tasks { common, slides, blacks } = self;
        let clans = [blacks[index % blacks.len()], common.clans[White]];
        Task { clans, fixed: slides[index / blacks.len()], ..*common }
    }
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub frame: &'a Frame,
    pub class: &'a Class,
    pub layout: &'a Layout,
    /// Black's loose rows and white's keyed rows.
    pub clans: [&'a Clan; 2],
    /// Black's fixed columns on each board of a slide.
    pub fixed: &'a [HalfSet],
    /// How many of the first slots any of white's partners wants.
    pub slots: usize,
}

/// A task's rows that are in a row set with a weight, each with its partner's place in that clan.
#[derive(Clone)]
pub struct Rows {
    /// Those that give white the same rows follow each other.
    pub colourings: Vec<(usize, Colouring)>,
    /// Black's keyed rows, which are those that a white partner leaves.
    pub keyed: Vec<(usize, HalfSet)>,
}

impl Rows {
    /// The colourings, by the tables of white's that they share.
    pub fn by_white_rows(&self) -> impl Iterator<Item = &[(usize, Colouring)]> {
        self.colourings.chunk_by(|(_, a), (_, b)| a.sets[White] == b.sets[White])
    }
}

impl Task<'_> {
    pub fn rows(&self) -> Rows {
        let Task { frame, class, layout, clans, fixed, .. } = *self;
        let all = frame.geometry.all(class.keyed);
        let mut keyed: Vec<_> = clans[White].partners().map(|set| all - set).enumerate().collect();
        let mut colourings = Vec::new();
        for (place, black) in clans[Black].partners().enumerate() {
            colourings.extend(layout.slots_of(black).map(|slot| (place, class.loose[slot])));
        }
        let counts =
            |keyed, colouring| fixed.iter().any(|&fixed| class.counts(keyed, colouring, fixed));
        // The last partners have the highest keys, so they are the likeliest to count.
        colourings.retain(|&(_, colouring)| {
            keyed.iter().rev().any(|&(_, keyed)| counts(keyed, colouring))
        });
        keyed.retain(|&(_, keyed)| {
            colourings.iter().any(|&(_, colouring)| counts(keyed, colouring))
        });
        colourings.sort_by_key(|(_, colouring)| colouring.sets[White]);
        Rows { colourings, keyed }
    }

    /// A colour's rows on the fixed columns, and those on the loose ones.
    pub fn rows_of(&self, colour: Colour, keyed: HalfSet, colouring: Colouring) -> [HalfSet; 2] {
        let keyed = self.frame.geometry.share(colour, self.class.keyed, keyed);
        if colour == Black {
            [keyed, colouring.sets[Black]]
        } else {
            [colouring.sets[White], keyed]
        }
    }
}
