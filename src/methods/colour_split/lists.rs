//! The lists that some units need, each made once, by whichever thread first asks for it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::ColourSplit;
use super::dense::{MakeTree, Tree};
use super::geometry::{BLACK, EVEN, HalfSet, ODD, Quarter, WHITE};
use super::lanes::{Lanes, MakeLanes};
use super::units::Unit;
use crate::plan::{Stop, Work};
use crate::simd::Backend;

/// Names a quarter's list: the lanes if its columns are even, and the tree if they are odd.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId {
    pub class: usize,
    pub colour: usize,
    pub columns: usize,
    /// An index into the class's rows of parity `columns ^ colour`.
    pub half: usize,
}

impl ListId {
    /// The lists of a unit, each with the slots that the unit needs of it.
    pub fn of(plan: &ColourSplit, unit: &Unit) -> impl Iterator<Item = (ListId, Range<usize>)> {
        let quarters = [(BLACK, EVEN), (WHITE, EVEN), (BLACK, ODD), (WHITE, ODD)];
        let dense = move |&(colour, _): &_| {
            plan.models[unit.class].dense_colours().any(|dense| dense == colour)
        };
        quarters.into_iter().filter(dense).flat_map(move |(colour, columns)| {
            let slots = 0..plan.classes[unit.class].slots(columns, unit.rows[EVEN].clone());
            let id = move |half| ListId { class: unit.class, colour, columns, half };
            unit.rows[columns ^ colour].clone().map(move |half| (id(half), slots.clone()))
        })
    }

    /// The quarter, with its first rows confined to the columns of `trunk`.
    pub fn quarter(self, plan: &ColourSplit, trunk: &[HalfSet]) -> Quarter {
        let rows = &plan.classes[self.class].rows[self.columns ^ self.colour][self.half];
        let mut quarter = plan.geometry.quarter(self.colour, self.columns, rows.set);
        quarter.rows.iter_mut().zip(trunk).for_each(|(row, columns)| row.allowed &= columns);
        quarter
    }
}

/// For each colour, the columns that its first rows on odd columns are confined to. Only a probe
/// confines any.
pub type Trunks = [Vec<HalfSet>; 2];

/// What goes into a list.
#[derive(Clone)]
pub struct Recipe {
    pub id: ListId,
    pub slots: Range<usize>,
}

impl Recipe {
    /// The lists that `units` need, in the order of their names.
    pub fn all<'u>(plan: &ColourSplit, units: impl Iterator<Item = &'u Unit>) -> Vec<Recipe> {
        let mut needed = BTreeMap::<ListId, Range<usize>>::new();
        for (id, slots) in units.flat_map(|unit| ListId::of(plan, unit)) {
            // The ranges are nested, so the longest holds them all.
            let known = needed.entry(id).or_default();
            if slots.len() > known.len() {
                *known = slots;
            }
        }
        needed.into_iter().map(|(id, slots)| Recipe { id, slots }).collect()
    }

    pub fn lanes(&self, plan: &ColourSplit, backend: Backend, stop: &Stop) -> Work<Lanes> {
        let mut lanes = Lanes::default();
        self.remake(&mut lanes, plan, backend, stop)?;
        lanes.shrink();
        Ok(lanes)
    }

    /// Makes lanes in the memory of others, which spares the system finding pages for them.
    pub fn remake(
        &self,
        lanes: &mut Lanes,
        plan: &ColourSplit,
        backend: Backend,
        stop: &Stop,
    ) -> Work<()> {
        let (quarter, first_slot) = (&self.id.quarter(plan, &[]), self.slots.start);
        backend.run(MakeLanes { quarter, sets: self.sets(plan), first_slot, lanes, stop })
    }

    /// The slots must start at 0.
    pub fn tree(
        &self,
        plan: &ColourSplit,
        trunk: &[HalfSet],
        backend: Backend,
        stop: &Stop,
    ) -> Work<Tree> {
        backend.run(MakeTree {
            quarter: &self.id.quarter(plan, trunk),
            sets: self.sets(plan),
            stop,
        })
    }

    /// The colour's own column sets, in the order of their slots.
    pub fn sets(&self, plan: &ColourSplit) -> Vec<HalfSet> {
        let ListId { class, colour, columns, .. } = self.id;
        let sets = plan.classes[class].columns[columns][self.slots.clone()].iter();
        sets.map(|&set| plan.geometry.share(colour, columns, set)).collect()
    }
}

pub enum List {
    Lanes(Lanes),
    Tree(Tree),
}

pub struct Lists<'a> {
    plan: &'a ColourSplit,
    backend: Backend,
    pub trunks: Trunks,
    lists: Vec<(Recipe, OnceLock<Work<List>>)>,
}

impl<'a> Lists<'a> {
    /// `recipes` must be in the order of their names.
    pub fn new(
        plan: &'a ColourSplit,
        recipes: Vec<Recipe>,
        trunks: Trunks,
        backend: Backend,
    ) -> Self {
        let lists = recipes.into_iter().map(|recipe| (recipe, OnceLock::new())).collect();
        Lists { plan, backend, trunks, lists }
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    pub fn get(&self, index: usize, stop: &Stop) -> Work<&List> {
        let (recipe, list) = &self.lists[index];
        let list = list.get_or_init(|| match recipe.id {
            ListId { columns: EVEN, .. } => {
                recipe.lanes(self.plan, self.backend, stop).map(List::Lanes)
            }
            ListId { colour, .. } => {
                recipe.tree(self.plan, &self.trunks[colour], self.backend, stop).map(List::Tree)
            }
        });
        list.as_ref().map_err(|&stopped| stopped)
    }

    fn find(&self, id: ListId, stop: &Stop) -> Work<&List> {
        let index = self.lists.binary_search_by_key(&id, |(recipe, _)| recipe.id);
        self.get(index.expect("a unit asks only for its own lists"), stop)
    }

    pub fn lanes(&self, class: usize, colour: usize, half: usize, stop: &Stop) -> Work<&Lanes> {
        match self.find(ListId { class, colour, columns: EVEN, half }, stop)? {
            List::Lanes(lanes) => Ok(lanes),
            List::Tree(_) => unreachable!("even columns make lanes"),
        }
    }

    pub fn tree(&self, class: usize, colour: usize, half: usize, stop: &Stop) -> Work<&Tree> {
        match self.find(ListId { class, colour, columns: ODD, half }, stop)? {
            List::Tree(tree) => Ok(tree),
            List::Lanes(_) => unreachable!("odd columns make trees"),
        }
    }
}
