//! Estimates a run from random probes of its plan, by stratified sampling.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use fastrand::Rng;

use super::statistics::{Interval, Sample};
use super::{Finished, call_each};
use crate::Error;
use crate::plan::UnitId;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// A small board's probes end once they are this many and have outlasted the count itself.
const PLENTY: usize = 2000;

/// How long an estimate probes, and which probes it draws.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sampling {
    pub(super) limit: Limit,
    pub(super) seed: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Time(Duration),
    Probes(usize),
}

impl Sampling {
    /// Probes for this long, or for as long as a first answer takes.
    pub fn budget(time: Duration) -> Self {
        Sampling { limit: Limit::Time(time), seed: None }
    }

    /// Takes this many probes, or as many as a first answer needs.
    pub fn samples(probes: usize) -> Self {
        Sampling { limit: Limit::Probes(probes), seed: None }
    }

    /// Fixes the probes. With [`Sampling::samples`], one release and one instruction set then always
    /// estimate the same count.
    pub fn seed(self, seed: u64) -> Self {
        Sampling { seed: Some(seed), ..self }
    }
}

/// How a method's work is sampled.
pub(crate) trait Probes: Send + Sync {
    /// The strata into which the work is divided: each one's share of the probes, which is zero
    /// only if it has no work.
    fn strata(&self) -> Vec<f64> {
        vec![1.0]
    }

    /// Does a small random piece of a stratum's work, and scales it up by its probability.
    fn probe(&self, stratum: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe>;

    /// The share of a stratum's [`list_seconds`](Probe::list_seconds) that a whole run in these
    /// `batches` spends, since the units of a batch share their lists.
    fn list_share(&self, _batches: &[&[UnitId]], _stratum: usize) -> f64 {
        0.0
    }
}

/// Estimates of a stratum's totals, from one random piece. The count is unbiased, and the times
/// are only as good as a piece's likeness to a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub count: f64,
    /// Core time apart from the making of lists.
    pub seconds: f64,
    /// The time for lists if each unit made its own.
    pub list_seconds: f64,
}

impl Probe {
    /// A method times its steps by the clock, which is cheaper to read than a thread's CPU time. They
    /// become core time by the `share` of the probe for which its thread had a core.
    fn scaled(self, share: f64) -> Probe {
        Probe { seconds: share * self.seconds, list_seconds: share * self.list_seconds, ..self }
    }
}

/// Each stratum's probes, and the seed that chose them.
pub(crate) struct Survey {
    pub strata: Vec<Vec<Probe>>,
    pub seed: u64,
}

impl Survey {
    /// The probes are the units of a run. The stratum and the seed of the k-th depend only on k.
    pub fn take(
        work: &dyn Probes,
        (sampling, began): (Sampling, Instant),
        (backend, threads): (Backend, usize),
        cancel: Option<&AtomicBool>,
    ) -> Result<Survey, Error> {
        let seed = sampling.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let (shares, mut seeds) = (work.strata(), Rng::with_seed(seed));
        let mut strata = vec![Vec::new(); shares.len()];
        let draws = Mutex::new(Draws::new(shares));
        let draws = || draws.lock().unwrap_or_else(PoisonError::into_inner);
        let units = std::iter::from_fn(|| draws().next(sampling.limit, began, seeds.fork()));
        let probes = call_each(units, threads, cancel, |UnitId(draw), stop| {
            let (stratum, mut rng) = draws().drawn[draw].clone();
            let (began, on_core) = (Instant::now(), ThreadTime::now());
            let probe = work.probe(stratum, &mut rng, backend, stop)?;
            let (core_time, time) = (on_core.elapsed(), began.elapsed());
            // The share may pass 1 where the thread's clock is coarse, which makes up for the times that it is 0.
            let probe = probe.scaled(core_time.div_duration_f64(time.max(Duration::from_nanos(1))));
            draws().note(stratum, probe, time);
            Ok((stratum, probe))
        })?;
        for Finished { value: (stratum, probe), .. } in probes {
            strata[stratum].push(probe);
        }
        Ok(Survey { strata, seed })
    }

    /// The sum over all strata of what `measure` takes from a stratum's probe.
    pub fn total(&self, measure: impl Fn(usize, &Probe) -> f64) -> Interval {
        Interval::of_sum(self.strata.iter().enumerate().map(|(stratum, probes)| {
            probes.iter().map(|probe| measure(stratum, probe)).collect::<Sample>()
        }))
    }
}

/// The probes so far.
#[derive(Default)]
struct Draws {
    drawn: Vec<(usize, Rng)>,
    /// For each stratum: its share, its probes, and the sum of their projected times.
    shares: Vec<f64>,
    counts: Vec<usize>,
    sums: Vec<f64>,
    /// The time of the longest probe, and of all.
    longest: Duration,
    spent: Duration,
}

impl Draws {
    fn new(shares: Vec<f64>) -> Self {
        let (counts, sums) = (vec![0; shares.len()], vec![0.0; shares.len()]);
        Draws { shares, counts, sums, ..Draws::default() }
    }

    /// Draws from a stratum that lacks the two probes that a variance needs, or else, if `limit`
    /// allows, from the one that is furthest below its share.
    fn next(&mut self, limit: Limit, began: Instant, rng: Rng) -> Option<UnitId> {
        let strata = || (0..self.shares.len()).filter(|&stratum| self.shares[stratum] > 0.0);
        let lack = |stratum: usize| self.shares[stratum] / self.counts[stratum] as f64;
        let wanted = match limit {
            Limit::Probes(most) => self.drawn.len() < most,
            // A probe is never cut short, since that would favour the quick ones.
            Limit::Time(budget) => {
                let mean = |stratum: usize| self.sums[stratum] / self.counts[stratum] as f64;
                began.elapsed() + self.longest < budget
                    && (self.drawn.len() < PLENTY
                        || self.spent.as_secs_f64() < strata().map(mean).sum())
            }
        };
        let neediest = || strata().max_by(|&a, &b| lack(a).total_cmp(&lack(b))).filter(|_| wanted);
        let stratum = strata().find(|&stratum| self.counts[stratum] < 2).or_else(neediest)?;
        self.counts[stratum] += 1;
        self.drawn.push((stratum, rng));
        Some(UnitId(self.drawn.len() - 1))
    }

    fn note(&mut self, stratum: usize, probe: Probe, time: Duration) {
        self.sums[stratum] += probe.seconds;
        (self.longest, self.spent) = (self.longest.max(time), self.spent + time);
    }
}
