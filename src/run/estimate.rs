//! Estimates a run from random probes of its plan, by stratified sampling.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::statistics::{Interval, Sample};
use super::{Runner, default_threads, resources};
use crate::plan::{Plan, Probe, Resources, Stop};
use crate::simd::Backend;
use crate::{Counter, Error, Method, Simd};

/// A small board's probes end once they are this many and have outlasted the count itself.
const PLENTY: usize = 2000;

/// How long an estimate probes, and which probes it draws.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sampling {
    limit: Limit,
    seed: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
enum Limit {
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

/// What a count is expected to find and to take. None of it is exact.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Interval,
    /// The time of all threads together, on cores like this machine's.
    pub core_seconds: Interval,
    /// The part of that which goes to making shared lists.
    pub list_seconds: f64,
    /// The most that lists and tables will take, in bytes.
    pub memory: u64,
    /// The method that would count: never [`Method::Auto`].
    pub method: Method,
    /// The threads that the count would use.
    pub threads: usize,
    /// The instruction set that was timed.
    pub simd: Simd,
    /// How many probes were taken.
    pub samples: usize,
    /// The seed that chose them.
    pub seed: u64,
}

impl Counter<'_> {
    /// Estimates the count and what it takes, without counting.
    ///
    /// The threads and the memory may be those of a larger machine: the probes use no more threads
    /// than this one has, and only a cap given to [`memory`](Counter::memory) limits the memory.
    ///
    /// ```
    /// use queens::{Board, Counter, Sampling};
    ///
    /// let estimate = Counter::new(Board::new(16)?).estimate(Sampling::samples(200).seed(1))?;
    /// assert!((estimate.solutions.value / 14_772_512.0 - 1.0).abs() < 0.2);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Unsupported`] for a textbook method.
    pub fn estimate(self, sampling: Sampling) -> Result<Estimate, Error> {
        let began = Instant::now();
        let method = self.method.resolve(&self.board);
        method.require_fast("an estimate")?;
        let (plan, backend) = (&*method.plan(&self.board)?, Backend::choose(self.simd)?);
        let threads = resources(self.threads, None)?.threads;
        let resources = Resources { threads, memory: self.memory.unwrap_or(u64::MAX) };
        let runner = Runner::new(plan, &(0..plan.units()).collect::<Vec<_>>(), resources, backend)?;

        let seed = sampling.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let survey = Survey { plan, backend, limit: sampling.limit, seed, began };
        let probes = survey.run(runner.threads().min(default_threads()), self.cancel.as_deref())?;
        let shares: Vec<f64> =
            (0..probes.len()).map(|stratum| plan.list_share(runner.schedule(), stratum)).collect();
        let total = |measure: &dyn Fn(&Probe, f64) -> f64| {
            let sample = |(probes, &share): (&Vec<Probe>, &f64)| {
                probes.iter().map(|probe| measure(probe, share)).collect::<Sample>()
            };
            Interval::of_sum(probes.iter().zip(&shares).map(sample))
        };
        Ok(Estimate {
            solutions: total(&|probe, _| probe.count),
            core_seconds: total(&|probe, share| probe.seconds + share * probe.list_seconds),
            list_seconds: total(&|probe, share| share * probe.list_seconds).value,
            memory: runner.schedule().memory,
            method,
            threads: runner.threads(),
            simd: backend.simd(),
            samples: probes.iter().map(Vec::len).sum(),
            seed,
        })
    }
}

struct Survey<'a> {
    plan: &'a dyn Plan,
    backend: Backend,
    limit: Limit,
    seed: u64,
    began: Instant,
}

impl Survey<'_> {
    /// Each stratum's probes. Which stratum and seed the k-th probe has depends only on k.
    fn run(&self, threads: usize, cancel: Option<&AtomicBool>) -> Result<Vec<Vec<Probe>>, Error> {
        let pool = super::thread_pool(threads)?;
        let (shares, stop, mut seeds) =
            (self.plan.strata(), &Stop::default(), Rng::with_seed(self.seed));
        let mut probes = vec![Vec::new(); shares.len()];
        let (mut running, mut longest, mut spent) = (0, Duration::ZERO, 0.0);
        let (mut started, mut sums) = (0, vec![0.0; shares.len()]);
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            while let Some(stratum) = next_stratum(&shares, &probes) {
                let whole = |(sum, probes): (&f64, &Vec<Probe>)| sum / probes.len().max(1) as f64;
                let wanted = probes[stratum].len() < 2
                    || match self.limit {
                        Limit::Probes(most) => started < most,
                        // A probe is never cut short, since that would favour the quick ones.
                        Limit::Time(budget) => {
                            self.began.elapsed() + longest < budget
                                && (started < PLENTY
                                    || spent < sums.iter().zip(&probes).map(whole).sum())
                        }
                    };
                if wanted && running < threads {
                    let (index, mut rng, sender) =
                        (probes[stratum].len(), seeds.fork(), sender.clone());
                    probes[stratum].push(Probe::default());
                    (started, running) = (started + 1, running + 1);
                    let Survey { plan, backend, .. } = *self;
                    scope.spawn(move |_| {
                        let began = Instant::now();
                        let probe = || plan.probe(stratum, &mut rng, backend, stop);
                        let probe = catch_unwind(AssertUnwindSafe(probe));
                        // The receiver outlives the probes, so sending cannot fail.
                        let _ = sender.send((stratum, index, probe, began.elapsed()));
                    });
                    continue;
                }
                if running == 0 {
                    break;
                }
                if cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                    stop.set();
                    return Err(Error::Cancelled);
                }
                match receiver.recv_timeout(super::TICK) {
                    Ok((stratum, index, probe, time)) => {
                        probes[stratum][index] =
                            probe.unwrap_or_else(|panic| resume_unwind(panic))?;
                        sums[stratum] += probes[stratum][index].seconds;
                        (running, longest, spent) =
                            (running - 1, longest.max(time), spent + time.as_secs_f64());
                    }
                    Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
                }
            }
            Ok(())
        })?;
        Ok(probes)
    }
}

/// A stratum that lacks the two probes that a variance needs, or else the one that is furthest
/// below its share.
fn next_stratum(shares: &[f64], probes: &[Vec<Probe>]) -> Option<usize> {
    let strata = || (0..shares.len()).filter(|&stratum| shares[stratum] > 0.0);
    let lack = |stratum: usize| shares[stratum] / probes[stratum].len() as f64;
    let first = strata().find(|&stratum| probes[stratum].len() < 2);
    first.or_else(|| strata().max_by(|&a, &b| lack(a).total_cmp(&lack(b))))
}
