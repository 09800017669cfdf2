//! Which of black's clans a unit has. They cover the loose rows that have a weight in it.
//!
//! Units that want the same loose rows share a covering. Its search can take a second or two, so only the
//! coverings of the units at hand are made. Each depends on the plan alone, so all machines find the same.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::covering::Clan;
use super::units::{Lines, Part, Unit};
use super::{FamilyPlan, regroup};
use crate::methods::halves::{Black, HalfSet, White};
use crate::plan::UnitId;

/// On an even board only the first colourings have a weight in a unit, which would leave the families of
/// one common covering part empty. So their number is raised to one of so many, each with its own covering.
const BANDS: usize = 12;

/// The search for a covering gets a step for so many nanoseconds of its tables, and all together at most
/// so many. Ten times the steps make those tables about 5% quicker.
const NANOSECONDS_FOR_A_STEP: u64 = 250_000;
const MOST_STEPS: u64 = 16_000_000;

/// What a covering is of: a class, how many of its first colourings, and which of their row sets.
type OpenRows = (u8, usize, Lines);

pub struct LateClans {
    steps: u64,
    pub clans: OnceLock<Vec<Clan>>,
}

pub type Coverings = HashMap<OpenRows, LateClans>;

impl FamilyPlan {
    /// They cover at least those of a unit's loose rows that have a weight.
    pub fn black_clans(&self, unit: &Unit) -> Vec<&Clan> {
        let rows @ (class, wanted, lines) = self.open_rows(unit);
        let (class, late) = (&self.classes[usize::from(class)], &self.coverings()[&rows]);
        let all = late.clans.get_or_init(|| {
            let width = self.frame.geometry.width(!class.keyed);
            let sets = class.open[..wanted].iter().map(|deal| deal.sets[Black]);
            let sets = sets.filter(|&set| lines.hold(set, width)).collect();
            regroup::clans(&self.frame, &class.models[Black], !class.keyed, sets, late.steps)
        });
        match unit.part {
            Part::Lines(_) => all.iter().collect(),
            Part::Clans { first, step } => {
                all.iter().skip(first.into()).step_by(step.into()).collect()
            }
        }
    }

    /// For each half set of black's loose rows, whether it is in a unit's part.
    pub fn in_part(&self, unit: &Unit) -> Vec<bool> {
        let width = self.frame.geometry.width(!self.classes[usize::from(unit.class)].keyed);
        if let Part::Lines(lines) = unit.part {
            return (0..=HalfSet::first(width).0)
                .map(|set| lines.hold(HalfSet(set), width))
                .collect();
        }
        let mut inside = vec![false; 1 << width];
        let sets = self.black_clans(unit).into_iter().flat_map(Clan::partners);
        sets.for_each(|set| inside[set.index()] = true);
        inside
    }

    /// The first of `units` to need each covering.
    pub fn pioneers(&self, units: &[UnitId]) -> Vec<UnitId> {
        let (unit, mut seen) = (|&UnitId(id): &UnitId| &self.units[id], HashSet::new());
        let firsts = units.chunk_by(|a, b| have_same_rows(unit(a), unit(b))).map(|alike| alike[0]);
        firsts.filter(|first| seen.insert(self.open_rows(unit(first)))).collect()
    }

    fn open_rows(&self, unit: &Unit) -> OpenRows {
        let class = &self.classes[usize::from(unit.class)];
        let [_, wanted] = class.open_wanted(class.highest(&class.clans[usize::from(unit.clan)]));
        let band = (wanted * BANDS).div_ceil(class.open.len());
        (unit.class, band * class.open.len() / BANDS, unit.part.lines())
    }

    fn coverings(&self) -> &Coverings {
        self.coverings.get_or_init(|| {
            let mut times = HashMap::<_, u64>::new();
            for units in self.units.chunk_by(have_same_rows) {
                let class = &self.classes[usize::from(units[0].class)];
                let [black, white] = [Black, White].map(|colour| class.models[colour].usual_cost());
                let time = units.iter().map(|unit| unit.nanoseconds).sum::<u64>();
                *times.entry(self.open_rows(&units[0])).or_default() +=
                    time / (black + white) * black;
            }
            let each = NANOSECONDS_FOR_A_STEP.max(times.values().sum::<u64>() / MOST_STEPS);
            let late = |time| LateClans { steps: time / each, clans: OnceLock::new() };
            times.into_iter().map(|(rows, time)| (rows, late(time))).collect()
        })
    }
}

fn have_same_rows(a: &Unit, b: &Unit) -> bool {
    (a.class, a.clan, a.part.lines()) == (b.class, b.clan, b.part.lines())
}
