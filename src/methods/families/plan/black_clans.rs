//! Which of black's clans a unit has. They cover the loose rows that have a weight in it.
//!
//! Units that want the same loose rows share a covering. Its search can take a second or two, so only the
//! coverings of the units at hand are made. Each depends on the plan alone, so all machines find the same.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::covering::Clan;
use super::units::{Lines, Part, Unit};
use super::{FamilyPlan, regroup};
use crate::methods::halves::{Black, HalfSet, White};
use crate::plan::{Digest, LatePart, UnitId};
use crate::stop::{Stop, Work};

/// On an even board only the first colourings have a weight in a unit, which would leave the families of
/// one common covering part empty. So their number is raised to one of so many, each with its own covering.
const BANDS: usize = 12;

/// The search for a covering gets a step for so many nanoseconds of its tables, and all together at most
/// so many. Ten times the steps make those tables about 5% quicker.
const NANOSECONDS_FOR_A_STEP: u64 = 250_000;
const MOST_STEPS: u64 = 16_000_000;

/// What a covering is of: a class, how many of its first colourings, and which of their row sets.
type LooseRows = (u8, usize, Lines);

pub struct LateClans {
    steps: u64,
    /// Whoever holds it searches, and others who need the clans wait.
    searching: Mutex<()>,
    pub clans: OnceLock<Vec<Clan>>,
}

pub type Coverings = HashMap<LooseRows, LateClans>;

impl FamilyPlan {
    /// Makes the coverings of `units`, on all threads of the current rayon pool.
    pub fn prepare(&self, units: &[UnitId], stop: &Stop) -> Work<()> {
        let unit = |&UnitId(id): &UnitId| &self.units[id];
        let alike = units.chunk_by(|a, b| have_same_rows(unit(a), unit(b)));
        let wanted: HashSet<_> = alike.map(|alike| self.loose_rows(unit(&alike[0]))).collect();
        let mut wanted = Vec::from_iter(wanted);
        // The longest searches go first, so that the threads finish together.
        wanted.sort_by_key(|rows| Reverse(self.coverings()[rows].steps));
        wanted.into_iter().par_bridge().try_for_each(|rows| self.covering(rows, stop).map(drop))
    }

    /// The same for one unit, on this thread.
    pub fn prepare_unit(&self, UnitId(unit): UnitId, stop: &Stop) -> Work<()> {
        self.covering(self.loose_rows(&self.units[unit]), stop).map(drop)
    }

    fn covering(&self, rows @ (class, wanted, lines): LooseRows, stop: &Stop) -> Work<&[Clan]> {
        let (class, late) = (&self.classes[usize::from(class)], &self.coverings()[&rows]);
        let _searching = late.clans.get().is_none().then(|| late.searching.lock());
        if let Some(clans) = late.clans.get() {
            return Ok(clans);
        }
        let width = self.frame.geometry.width(!class.keyed);
        let sets = class.loose[..wanted].iter().map(|colouring| colouring.sets[Black]);
        let sets = sets.filter(|&set| lines.hold(set, width)).collect();
        let clans = regroup::clans(
            &self.frame,
            &class.models[Black],
            !class.keyed,
            sets,
            late.steps,
            stop,
        )?;
        Ok(late.clans.get_or_init(|| clans))
    }

    /// They cover at least those of a unit's loose rows that have a weight. If the unit is not prepared, that
    /// is done now, and cannot be stopped.
    pub fn black_clans(&self, unit: &Unit) -> Vec<&Clan> {
        let all = self.covering(self.loose_rows(unit), &Stop::default()).expect("nothing stops it");
        match unit.part {
            Part::Lines(_) => all.iter().collect(),
            Part::Clans { first, step } => {
                all.iter().skip(first.into()).step_by(step.into()).collect()
            }
        }
    }

    /// The covering of a unit that has only some of its clans. To any other unit, all coverings give
    /// the same value.
    pub(super) fn shared_out_covering(&self, unit: &Unit) -> Option<LatePart> {
        let Part::Clans { .. } = unit.part else { return None };
        let (rows @ (class, wanted, _), mut digest) = (self.loose_rows(unit), Digest::default());
        for clan in self.covering(rows, &Stop::default()).expect("nothing stops it") {
            let mut sets = Vec::from_iter(clan.partners().map(|set| set.index()));
            sets.sort_unstable();
            digest.add(sets);
        }
        // A class has fewer than 100,000 colourings.
        Some(LatePart { number: 100_000 * u32::from(class) + wanted as u32, digest })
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

    fn loose_rows(&self, unit: &Unit) -> LooseRows {
        let class = &self.classes[usize::from(unit.class)];
        let [_, wanted] = class.loose_wanted(class.highest(&class.clans[usize::from(unit.clan)]));
        let band = (wanted * BANDS).div_ceil(class.loose.len());
        (unit.class, band * class.loose.len() / BANDS, unit.part.lines())
    }

    fn coverings(&self) -> &Coverings {
        self.coverings.get_or_init(|| {
            let mut times = HashMap::<_, u64>::new();
            for units in self.units.chunk_by(have_same_rows) {
                let class = &self.classes[usize::from(units[0].class)];
                let [black, white] = [Black, White].map(|colour| class.models[colour].usual_cost());
                let time = units.iter().map(|unit| unit.nanoseconds).sum::<u64>();
                *times.entry(self.loose_rows(&units[0])).or_default() +=
                    time / (black + white) * black;
            }
            let each = NANOSECONDS_FOR_A_STEP.max(times.values().sum::<u64>() / MOST_STEPS);
            let late = |time| LateClans {
                steps: time / each,
                searching: Mutex::new(()),
                clans: OnceLock::new(),
            };
            times.into_iter().map(|(rows, time)| (rows, late(time))).collect()
        })
    }
}

fn have_same_rows(a: &Unit, b: &Unit) -> bool {
    (a.class, a.clan, a.part.lines()) == (b.class, b.clan, b.part.lines())
}
