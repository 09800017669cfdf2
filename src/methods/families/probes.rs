//! Random pieces of the work, for estimates.
//!
//! A probe is one task. Where that would take long, it keeps only a few random bases of each colour.
//! Each colour's time then scales by its tables that were left out, and the count by the row sets.

use fastrand::Rng;

use super::cpu::OnCpu;
use super::plan::FamilyPlan;
use super::plan::covering::Clan;
use super::task::Rows;
use super::{Families, Version};
use crate::plan::{Plan, UnitId};
use crate::run::{Probe, Probes};
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error, Method, Simd};

/// About how long a probe takes, if one table of each colour allows.
const SECONDS: f64 = 0.01;

impl Probes for Families {
    /// Each class has a share of the probes that goes half by its time, and half by its count.
    fn strata(&self) -> Vec<f64> {
        let sizes = || self.all_strata().iter().map(|stratum| stratum.sizes);
        let totals = [0, 1].map(|by| sizes().map(|sizes| sizes[by]).sum::<f64>());
        sizes().map(|sizes| (sizes[0] / totals[0] + sizes[1] / totals[1]) / 2.0).collect()
    }

    fn probe(&self, class: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        let (Stratum { first_unit, chances, .. }, drawn) = (&self.all_strata()[class], rng.f64());
        let index = chances[..chances.len() - 1].partition_point(|&sum| sum <= drawn);
        let chance = chances[index] - index.checked_sub(1).map_or(0.0, |last| chances[last]);
        let Probe { count, seconds, .. } =
            probe_unit(self, UnitId(first_unit + index), rng, backend, stop)?;
        Ok(Probe { count: count / chance, seconds: seconds / chance, list_seconds: 0.0 })
    }
}

impl Families {
    fn all_strata(&self) -> &[Stratum] {
        let new = |class| Stratum::new(&self.plan, class);
        self.strata.get_or_init(|| (0..self.plan.classes.len()).map(new).collect())
    }
}

/// How a class's units are drawn.
pub struct Stratum {
    first_unit: usize,
    /// For each unit, the chance of it or an earlier one.
    chances: Vec<f64>,
    /// The class's cost, and a guess at its share of the count.
    sizes: [f64; 2],
}

impl Stratum {
    /// A unit is drawn half by its time, and half by its table entries, as its count goes with those.
    fn new(plan: &FamilyPlan, class: usize) -> Self {
        let all = &plan.units;
        let first_unit = all.partition_point(|unit| usize::from(unit.class) < class);
        let units = first_unit..all.partition_point(|unit| usize::from(unit.class) <= class);
        let class = &plan.classes[class];
        let entries = |clan: &Clan| {
            clan.partners().count() * class.loose_wanted(class.highest(clan))[1].pow(2)
        };
        let entries: Vec<_> = class.clans.iter().map(entries).collect();
        let sizes = |id: usize| {
            let unit = &all[id];
            let entries = entries[usize::from(unit.clan)] as f64 * unit.fixed.len() as f64;
            [plan.cost(UnitId(id)), entries / f64::from(unit.part.in_whole())]
        };
        let [time, entries] =
            units.clone().map(sizes).fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        let chances = units.map(sizes).scan(0.0, |sum, sizes| {
            *sum += (sizes[0] / time + sizes[1] / entries) / 2.0;
            Some(*sum)
        });
        // The count falls steeply as the colours become unequal.
        let sizes = [time, entries * (-plan.excess(class).powi(2) / 12.0).exp()];
        Stratum { first_unit, chances: chances.collect(), sizes }
    }
}

/// Repeatable samples of a board's tables, for `benches/tables.rs`. It is no part of the interface.
#[doc(hidden)]
pub struct Tables(Families);

impl Tables {
    pub fn new(size: usize) -> Result<Self, Error> {
        let board = Board::new(size)?;
        Method::Families.check(&board)?;
        Ok(Tables(Families::new(&board, Version::Refined)))
    }

    /// What the tables that `seed` picks say of the whole count: its value, and its core seconds.
    pub fn sample(&self, seed: u64, simd: Simd) -> Result<[f64; 2], Error> {
        let (Tables(method), rng) = (self, &mut Rng::with_seed(seed));
        // Units cost about the same, so this draws by time.
        let unit = UnitId(rng.usize(..method.plan.units()));
        let probe = probe_unit(method, unit, rng, Backend::choose(Some(simd))?, &Stop::default())?;
        Ok([probe.count, probe.seconds].map(|part| part * method.plan.units() as f64))
    }
}

/// Estimates of one unit's totals.
fn probe_unit(
    method: &Families,
    unit: UnitId,
    rng: &mut Rng,
    backend: Backend,
    stop: &Stop,
) -> Work<Probe> {
    method.plan.prepare_unit(unit, stop)?;
    let tasks = method.catalogue.tasks(unit);
    let (task, tasks) = (tasks.get(rng.usize(..tasks.len())), tasks.len() as f64);
    let (all, share) = (task.rows(), SECONDS / (method.plan.cost(unit) / tasks));
    if all.colourings.is_empty() {
        return Ok(Probe::default());
    }
    let (colourings, blacks) = sample(all.by_white_rows().collect(), share, rng);
    let (keyed, whites) = sample(all.keyed.clone(), share, rng);
    let some = Rows { colourings: colourings.concat(), keyed };

    let count =
        method.scratch.lend(|scratch| OnCpu::new(task, backend, stop).count(&some, scratch))?;
    let [black, white, products] = count.times.map(|time| time.as_secs_f64());
    Ok(Probe {
        count: tasks * blacks * whites * count.value() as f64,
        seconds: tasks * (whites * black + blacks * white + blacks * whites * products),
        list_seconds: 0.0,
    })
}

/// A random `share` of `all`, but at least one, and how many each stands for.
fn sample<T>(all: Vec<T>, share: f64, rng: &mut Rng) -> (Vec<T>, f64) {
    let len = ((share * all.len() as f64).round() as usize).clamp(1, all.len());
    let scale = all.len() as f64 / len as f64;
    (rng.choose_multiple(all, len), scale)
}
