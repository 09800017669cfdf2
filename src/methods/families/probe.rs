//! Random pieces of the work, for estimates.
//!
//! A probe is one tile. Where that would take long, it keeps only a few random bases of each colour.
//! Each colour's time then scales by its tables that were left out, and the count by the row sets.

use fastrand::Rng;

use super::batch::Tiles;
use super::plan::covering::Clan;
use super::tile::Rows;
use super::{Families, Version};
use crate::plan::{Plan, UnitId};
use crate::run::Probe;
use crate::simd::Backend;
use crate::stop::{Stop, Work};
use crate::{Board, Error, Method, Simd};

/// About how long a probe takes, if one table of each colour allows.
const SECONDS: f64 = 0.01;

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
    pub fn new(method: &Families, class: usize) -> Self {
        let all = &method.plan.units;
        let first_unit = all.partition_point(|unit| usize::from(unit.class) < class);
        let units = first_unit..all.partition_point(|unit| usize::from(unit.class) <= class);
        let class = &method.plan.classes[class];
        let entries = |clan: &Clan| {
            clan.partners().count() * class.open_wanted(class.highest(clan))[1].pow(2)
        };
        let entries: Vec<_> = class.clans.iter().map(entries).collect();
        let sizes = |id: usize| {
            let unit = &all[id];
            let entries = entries[usize::from(unit.clan)] as f64 * unit.fixed.len() as f64;
            [method.cost(UnitId(id)), entries / f64::from(unit.part.in_whole())]
        };
        let [time, entries] =
            units.clone().map(sizes).fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        let chances = units.map(sizes).scan(0.0, |sum, sizes| {
            *sum += (sizes[0] / time + sizes[1] / entries) / 2.0;
            Some(*sum)
        });
        // The count falls steeply as the colours become unequal.
        let sizes = [time, entries * (-method.excess(class).powi(2) / 12.0).exp()];
        Stratum { first_unit, chances: chances.collect(), sizes }
    }

    /// Each one's share of the probes: half by time, and half by count.
    pub fn shares(strata: &[Stratum]) -> Vec<f64> {
        let totals = [0, 1].map(|by| strata.iter().map(|stratum| stratum.sizes[by]).sum::<f64>());
        strata
            .iter()
            .map(|Stratum { sizes, .. }| (sizes[0] / totals[0] + sizes[1] / totals[1]) / 2.0)
            .collect()
    }

    pub fn probe(
        &self,
        method: &Families,
        rng: &mut Rng,
        backend: Backend,
        stop: &Stop,
    ) -> Work<Probe> {
        let drawn = rng.f64();
        let index = self.chances[..self.chances.len() - 1].partition_point(|&sum| sum <= drawn);
        let chance =
            self.chances[index] - index.checked_sub(1).map_or(0.0, |last| self.chances[last]);
        let Probe { count, seconds, .. } =
            probe_unit(method, UnitId(self.first_unit + index), rng, backend, stop)?;
        Ok(Probe { count: count / chance, seconds: seconds / chance, list_seconds: 0.0 })
    }
}

/// Repeatable samples of a board's tables, for `benches/tables.rs`. It is no part of the interface.
#[doc(hidden)]
pub struct Tables(Families);

impl Tables {
    pub fn new(size: usize) -> Result<Self, Error> {
        let board = Board::new(size)?;
        Method::Families.check(&board)?;
        Ok(Tables(Families::new(&board, Version::Dealt)))
    }

    /// What the tables that `seed` picks say of the whole count: its value, and its core seconds.
    pub fn sample(&self, seed: u64, simd: Simd) -> Result<[f64; 2], Error> {
        let (Tables(method), rng) = (self, &mut Rng::with_seed(seed));
        // Units cost about the same, so this draws by time.
        let unit = UnitId(rng.usize(..method.units()));
        let probe = probe_unit(method, unit, rng, Backend::choose(Some(simd))?, &Stop::default())?;
        Ok([probe.count, probe.seconds].map(|part| part * method.units() as f64))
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
    let tiles = Tiles::new(method, unit, backend);
    let (tile, tiles) = (tiles.tile(rng.usize(..tiles.len()), stop), tiles.len() as f64);
    let share = SECONDS / (method.cost(unit) / tiles);
    let all = tile.rows();
    if all.deals.is_empty() {
        return Ok(Probe::default());
    }
    let (deals, blacks) = sample(all.by_white_rows().collect(), share, rng);
    let (keyed, whites) = sample(all.keyed.clone(), share, rng);
    let some = Rows { deals: deals.concat(), keyed };

    let count = method.scratch.lend(|scratch| tile.count(&some, scratch))?;
    let [black, white, products] = count.times.map(|time| time.as_secs_f64());
    Ok(Probe {
        count: tiles * blacks * whites * count.value() as f64,
        seconds: tiles * (whites * black + blacks * white + blacks * whites * products),
        list_seconds: 0.0,
    })
}

/// A random `share` of `all`, but at least one, and how many each stands for.
fn sample<T>(all: Vec<T>, share: f64, rng: &mut Rng) -> (Vec<T>, f64) {
    let len = ((share * all.len() as f64).round() as usize).clamp(1, all.len());
    let scale = all.len() as f64 / len as f64;
    (rng.choose_multiple(all, len), scale)
}
