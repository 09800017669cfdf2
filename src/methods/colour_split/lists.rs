//! The lists that some units need, each made once, by whichever thread first asks for it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::ColourSplit;
use super::dense::{MakeTree, Tree};
use super::lanes::{Lanes, MakeLanes};
use super::plan::units::Unit;
use crate::methods::halves::{Colour, Even, HalfSet, Odd, Parity, Quarter};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// Names a quarter's list: the lanes if its columns are even, and the tree if they are odd.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId {
    pub class: usize,
    pub colour: Colour,
    pub columns: Parity,
    /// An index into the class's rows of parity `colour.across(columns)`.
    pub half: usize,
}

impl ListId {
    /// The quarter, with its first rows confined to the columns of `trunk`.
    pub fn quarter(self, split: &ColourSplit, trunk: &[HalfSet]) -> Quarter {
        let rows =
            &split.plan.classes[self.class].rows[self.colour.across(self.columns)][self.half];
        let mut quarter = split.plan.geometry.quarter(self.colour, self.columns, rows.set);
        quarter
            .rows
            .iter_mut()
            .zip(trunk)
            .for_each(|(row, &columns)| row.allowed = row.allowed & columns);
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
    pub fn all<'u>(split: &ColourSplit, units: impl Iterator<Item = &'u Unit>) -> Vec<Recipe> {
        // Units that share any list of a quarter share a whole side, named here by its first list.
        let mut sides = BTreeMap::<ListId, (Range<usize>, usize)>::new();
        for &Unit { class, ref rows, .. } in units {
            for columns in [Even, Odd] {
                let slots = split.plan.classes[class].slots(columns, rows[Even].clone());
                for colour in split.models[class].dense_colours() {
                    let halves = &rows[colour.across(columns)];
                    let first = ListId { class, colour, columns, half: halves.start };
                    let (_, most) = sides.entry(first).or_insert((halves.clone(), 0));
                    *most = slots.max(*most);
                }
            }
        }
        let recipes = |(first, (halves, slots)): (ListId, (Range<usize>, usize))| {
            halves.map(move |half| Recipe { id: ListId { half, ..first }, slots: 0..slots })
        };
        sides.into_iter().flat_map(recipes).collect()
    }

    /// The lists that one tile of a unit needs.
    pub fn of_tile(split: &ColourSplit, unit: &Unit, slots: &Range<usize>) -> Vec<Recipe> {
        let mut recipes = Recipe::all(split, [unit].into_iter());
        for recipe in recipes.iter_mut().filter(|recipe| recipe.id.columns == Even) {
            recipe.slots = slots.clone();
        }
        recipes
    }

    pub fn lanes(&self, split: &ColourSplit, backend: Backend, stop: &Stop) -> Work<Lanes> {
        let mut lanes = Lanes::default();
        self.remake(&mut lanes, split, backend, stop)?;
        lanes.shrink();
        Ok(lanes)
    }

    /// Makes lanes in the memory of others, which spares the system finding pages for them.
    pub fn remake(
        &self,
        lanes: &mut Lanes,
        split: &ColourSplit,
        backend: Backend,
        stop: &Stop,
    ) -> Work<()> {
        let (quarter, first_slot) = (&self.id.quarter(split, &[]), self.slots.start);
        backend.run(MakeLanes { quarter, sets: self.sets(split), first_slot, lanes, stop })
    }

    /// The slots must start at 0.
    pub fn tree(
        &self,
        split: &ColourSplit,
        trunk: &[HalfSet],
        backend: Backend,
        stop: &Stop,
    ) -> Work<Tree> {
        backend.run(MakeTree {
            quarter: &self.id.quarter(split, trunk),
            sets: self.sets(split),
            stop,
        })
    }

    /// The colour's own column sets, in the order of their slots.
    pub fn sets(&self, split: &ColourSplit) -> Vec<HalfSet> {
        let ListId { class, colour, columns, .. } = self.id;
        let sets = split.plan.classes[class].columns[columns][self.slots.clone()].iter();
        sets.map(|&set| split.plan.geometry.share(colour, columns, set)).collect()
    }
}

pub enum List {
    Lanes(Lanes),
    Tree(Tree),
}

pub struct Lists<'a> {
    split: &'a ColourSplit,
    backend: Backend,
    pub trunks: Trunks,
    lists: Vec<(Recipe, OnceLock<Work<List>>)>,
}

impl<'a> Lists<'a> {
    /// `recipes` must be in the order of their names.
    pub fn new(
        split: &'a ColourSplit,
        recipes: Vec<Recipe>,
        trunks: Trunks,
        backend: Backend,
    ) -> Self {
        let lists = recipes.into_iter().map(|recipe| (recipe, OnceLock::new())).collect();
        Lists { split, backend, trunks, lists }
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    pub fn get(&self, index: usize, stop: &Stop) -> Work<&List> {
        let (recipe, list) = &self.lists[index];
        let list = list.get_or_init(|| match recipe.id {
            ListId { columns: Even, .. } => {
                recipe.lanes(self.split, self.backend, stop).map(List::Lanes)
            }
            ListId { colour, .. } => {
                recipe.tree(self.split, &self.trunks[colour], self.backend, stop).map(List::Tree)
            }
        });
        list.as_ref().map_err(|&stopped| stopped)
    }

    #[cfg(test)]
    pub fn set(&mut self, index: usize, list: List) {
        self.lists[index].1 = OnceLock::from(Ok(list));
    }

    fn find(&self, id: ListId, stop: &Stop) -> Work<&List> {
        let index = self.lists.binary_search_by_key(&id, |(recipe, _)| recipe.id);
        self.get(index.expect("a unit asks only for its own lists"), stop)
    }

    pub fn lanes(&self, class: usize, colour: Colour, half: usize, stop: &Stop) -> Work<&Lanes> {
        match self.find(ListId { class, colour, columns: Even, half }, stop)? {
            List::Lanes(lanes) => Ok(lanes),
            List::Tree(_) => unreachable!("even columns make lanes"),
        }
    }

    pub fn tree(&self, class: usize, colour: Colour, half: usize, stop: &Stop) -> Work<&Tree> {
        match self.find(ListId { class, colour, columns: Odd, half }, stop)? {
            List::Tree(tree) => Ok(tree),
            List::Lanes(_) => unreachable!("odd columns make trees"),
        }
    }
}
