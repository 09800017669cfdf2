//! Cuts the classes into units. A unit is one of white's clans on a stretch of its fixed column sets, with
//! all loose rows or one *part* of them. Stretches and parts do not overlap and leave nothing out, so each
//! weighted pair is in exactly one unit.
//!
//! A unit takes column sets until it has its *share* of the whole cost, and then up to the end of a slide.
//! If that is far too much, it is parted. Parting by clans gives each part every k-th of black's clans.
//! Parting by lines gives it the row sets that agree on some central lines. That is slower, because a
//! family must then lie within one part.

use std::ops::Range;

use super::class::Class;
use super::covering::Clan;
use super::factors::times;
use super::frame::Frame;
use super::model::inner;
use super::settings::{Parting, Settings};
use crate::methods::halves::{Black, Colour, HalfSet, White};

/// A count has about this many units, as far as the settings' bounds on their cost allow.
const UNITS: u64 = 1 << 15;

/// A unit is parted by at most so many lines.
const PARTING_LINES: usize = 6;
const _: () = assert!(4 << PARTING_LINES <= 256, "the halves of a part fit in a byte");

#[derive(Clone, Debug)]
pub struct Unit {
    pub class: u8,
    /// Indices into the class's clans, and that clan's fixed column sets.
    pub clan: u16,
    pub fixed: Range<u16>,
    pub part: Part,
    pub nanoseconds: u64,
}

/// Which of black's loose row sets a unit has.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Lines(Lines),
    /// Those of every `step`-th of black's clans, from the `first`.
    Clans {
        first: u8,
        step: u8,
    },
}

impl Part {
    pub const WHOLE: Part = Part::Lines(Lines::ANY);

    pub fn lines(self) -> Lines {
        if let Part::Lines(lines) = self { lines } else { Lines::ANY }
    }

    /// About how many such parts make a whole.
    pub fn in_whole(self) -> u8 {
        match self {
            Part::Lines(lines) => 1 << lines.len(),
            Part::Clans { step, .. } => step,
        }
    }
}

/// The half sets whose highest bits, which are their central lines, are those after this number's
/// leading 1. So 0b1 is all sets, and 0b110 those with the most central line and without the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lines(pub u8);

impl Lines {
    const ANY: Lines = Lines(1);

    fn len(self) -> usize {
        self.0.ilog2() as usize
    }

    fn of(set: HalfSet, width: usize, len: usize) -> Lines {
        Lines(((1 << width | u32::from(set.0)) >> (width - len)) as u8)
    }

    pub fn hold(self, set: HalfSet, width: usize) -> bool {
        Lines::of(set, width, self.len()) == self
    }
}

/// Ascending by class, clan, column set and part.
pub fn units(frame: &Frame, classes: &[Class], settings: &Settings) -> Vec<Unit> {
    let costs: Vec<_> = classes.iter().map(|class| ClanCosts::all(frame, class)).collect();
    let whole = costs.iter().flatten().map(|clan| clan.cost(Lines::ANY, &clan.fixed));
    let [least, greatest] = settings.unit_cost;
    let share = (whole.sum::<u64>() / UNITS).clamp(least, greatest);

    let mut units = Vec::new();
    for ((class, Class { fixed: sets, slides, .. }), clans) in (0..).zip(classes).zip(&costs) {
        for ((clan, costs), sets) in (0..).zip(clans).zip(sets) {
            let fixed = &costs.fixed;
            let cost = |index: usize| costs.cost(Lines::ANY, &fixed[index..=index]);
            let (mut start, mut sum) = (0, 0);
            for end in 1..=fixed.len() {
                sum += cost(end - 1);
                if end < fixed.len()
                    && (sum + cost(end) / 2 < share || slides.leads_to(sets[end - 1], sets[end]))
                {
                    continue;
                }
                let unit = &mut |part, nanoseconds| {
                    let fixed = start as u16..end as u16;
                    units.push(Unit { class, clan, fixed, part, nanoseconds });
                };
                match settings.parting {
                    Parting::ByLines => {
                        costs.by_lines(Lines::ANY, &fixed[start..end], 2 * greatest, unit)
                    }
                    Parting::ByClans(each) => costs.by_clans(sum, greatest, each, unit),
                }
                (start, sum) = (end, 0);
            }
        }
    }
    units
}

/// What one of white's clans costs, by column set and part.
struct ClanCosts {
    /// Each fixed column set's factor, by colour.
    fixed: Vec<[u64; 2]>,
    /// How many colourings have a weight with the clan.
    colourings: usize,
    /// For all [`Lines`] that have row sets, each colour's nanoseconds on columns of the factor 1.
    parts: Vec<Option<[u64; 2]>>,
}

impl ClanCosts {
    /// For each clan.
    fn all(frame: &Frame, class: &Class) -> Vec<Self> {
        let geometry = &frame.geometry;
        let (keyed, loose, [black, white]) = (class.keyed, !class.keyed, &class.models);
        let (all, width) = (geometry.all(keyed), geometry.width(loose));
        let factor = |colour: Colour, set| {
            class.models[colour].factor(keyed, geometry.share(colour, keyed, set))
        };
        let factors = |&set: &HalfSet| [Black, White].map(|colour| factor(colour, set));

        // For each part, two sums over its loose row sets: of their shares in black's tables, and of
        // white's factors. Each clan wants all that the one before does, so the sums run on.
        let (lines, mut seen) = (width.min(PARTING_LINES), 0);
        let mut sums = vec![None; 2 << lines];
        let clan = |(clan, fixed): (&Clan, &Vec<HalfSet>)| {
            let [_, wanted] = class.loose_wanted(class.highest(clan));
            for colouring in &class.loose[std::mem::replace(&mut seen, wanted)..wanted] {
                let set = colouring.sets[Black];
                // Black's clans are not yet known, so assume two families of eight partners.
                let (trunk, stem) = (inner(set, 3), inner(set, 2));
                let share = (black.trunk_cost(loose, trunk) / 2
                    + black.family_cost(loose, trunk, stem))
                    / 8;
                let own = |colour: Colour, cost| {
                    cost >> u8::from(frame.is_shared(colouring.sets[colour]))
                };
                let added =
                    [own(Black, share), own(White, white.factor(loose, colouring.sets[White]))];
                for Lines(part) in (0..=lines).map(|lines| Lines::of(set, width, lines)) {
                    let sum = sums[usize::from(part)].get_or_insert([0; 2]);
                    *sum = [sum[0] + added[0], sum[1] + added[1]];
                }
            }
            let bases: u64 = clan.partners().map(|set| black.factor(keyed, all - set)).sum();
            let families = clan
                .families
                .iter()
                .map(|family| white.family_cost(keyed, clan.trunk, family.stem));
            let tables = white.trunk_cost(keyed, clan.trunk) + families.sum::<u64>();
            let costs = |sum: &Option<[u64; 2]>| {
                sum.map(|sum| [times(sum[0], bases), times(tables, sum[1])])
            };
            ClanCosts {
                fixed: fixed.iter().map(factors).collect(),
                colourings: wanted,
                parts: sums.iter().map(costs).collect(),
            }
        };
        class.clans.iter().zip(&class.fixed).map(clan).collect()
    }

    fn cost(&self, Lines(part): Lines, columns: &[[u64; 2]]) -> u64 {
        let [black, white] = self.parts[usize::from(part)].unwrap_or_default();
        columns
            .iter()
            .map(|factors| 1 + times(black, factors[Black]) + times(white, factors[White]))
            .sum()
    }

    /// Shows `unit` the pieces of `part` that have row sets, each with its cost. It halves them by one
    /// more line while they cost over `most`.
    fn by_lines(
        &self,
        part: Lines,
        columns: &[[u64; 2]],
        most: u64,
        unit: &mut impl FnMut(Part, u64),
    ) {
        let (cost, halves) = (self.cost(part, columns), [2 * part.0, 2 * part.0 + 1]);
        if cost > most && usize::from(halves[0]) < self.parts.len() {
            halves.into_iter().for_each(|half| self.by_lines(Lines(half), columns, most, unit));
        } else if self.parts[usize::from(part.0)].is_some() {
            unit(Part::Lines(part), cost);
        }
    }

    /// Shows `unit` equal parts of a `cost`, of about `aim`, but at most one for `each` so many colourings.
    fn by_clans(&self, cost: u64, aim: u64, each: usize, unit: &mut impl FnMut(Part, u64)) {
        let fewest_clans = self.colourings.div_ceil(each) as u64;
        let parts = ((cost + aim / 2) / aim).min(fewest_clans);
        match parts.try_into().expect("a class has fewer than 2¹⁴ colourings") {
            0 | 1 => unit(Part::WHOLE, cost),
            step => (0..step).for_each(|first| unit(Part::Clans { first, step }, cost / parts)),
        }
    }
}
