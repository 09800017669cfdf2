//! What is timed: a method with its settings, or another program. Every run's count is checked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use queens::{Board, Counter, Error, Gpus, Method, Simd, published};

use super::peer::{self, Peer};

#[derive(Clone, Debug, PartialEq)]
pub struct Contender {
    pub program: Program,
    pub threads: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Program {
    /// With the given instruction set, or the fastest.
    Method(Method, Option<Simd>),
    /// A method in a process of its own, so that it is timed as a peer is.
    Process(Method),
    /// With the name under which they are shown.
    Gpus(Gpus, String),
    Peer(Peer),
}

/// A run that gave the right count.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub elapsed: Duration,
    pub count: u128,
    /// The threads and the instruction set that were used. A peer does not tell.
    pub used: Option<(usize, Simd)>,
}

/// Why a run has no time.
#[derive(Debug, PartialEq, Eq)]
pub enum Halt {
    /// The board is beyond the time limit, the method's size limit or the memory.
    OutOfReach,
    /// The count was wrong, or there was none.
    Failed(String),
}

impl Contender {
    pub fn method(method: Method, threads: usize) -> Self {
        Contender { program: Program::Method(method, None), threads }
    }

    pub fn name(&self) -> &str {
        match &self.program {
            Program::Method(method, _) | Program::Process(method) => method.name(),
            Program::Gpus(_, name) => name,
            Program::Peer(peer) => &peer.name,
        }
    }

    pub fn is_peer(&self) -> bool {
        matches!(self.program, Program::Peer(_))
    }

    /// Counts the board once, and gives up soon after `limit`.
    pub fn run(&self, size: usize, limit: Duration) -> Result<Run, Halt> {
        self.run_expecting(size, published::solutions(size).ok_or(Halt::OutOfReach)?, limit)
    }

    fn run_expecting(&self, size: usize, expected: u128, limit: Duration) -> Result<Run, Halt> {
        let run = match self.program {
            Program::Method(method, simd) => {
                self.count(size, (method, Gpus::default()), simd, limit)?
            }
            Program::Gpus(gpus, _) => self.count(size, (Method::Auto, gpus), None, limit)?,
            Program::Process(method) => self.spawn(size, method, expected, limit)?,
            Program::Peer(ref peer) => peer.run(size, self.threads, expected, limit)?,
        };
        if run.count != expected {
            return Err(Halt::Failed(format!("counted {}, not {expected}", run.count)));
        }
        if run.elapsed > limit { Err(Halt::OutOfReach) } else { Ok(run) }
    }

    fn spawn(
        &self,
        size: usize,
        method: Method,
        expected: u128,
        limit: Duration,
    ) -> Result<Run, Halt> {
        if size > method.max_size() {
            return Err(Halt::OutOfReach);
        }
        let program = std::env::current_exe();
        let program = program.map_err(|cause| Halt::Failed(format!("was not found: {cause}")))?;
        let words = format!("{size} --method {method} --threads {} --no-journal", self.threads);
        peer::time(&program, words.split(' ').map(String::from), expected, limit)
    }

    fn count(
        &self,
        size: usize,
        (method, gpus): (Method, Gpus),
        simd: Option<Simd>,
        limit: Duration,
    ) -> Result<Run, Halt> {
        let (overdue, mut loss) = (Arc::new(AtomicBool::new(false)), None);
        let mut counter = Counter::new(Board::new(size)?)
            .method(method)
            .threads(self.threads)
            .gpus(gpus)
            .cancel_on(Arc::clone(&overdue))
            .on_progress(|progress| overdue.store(progress.elapsed > limit, Ordering::Relaxed));
        if let Some(simd) = simd {
            counter = counter.simd(simd);
        }
        // The others would finish the count, but its time would not be that of all.
        let count = counter
            .on_gpu_loss(|gpu, reason| loss = Some(format!("lost {gpu}: {reason}")))
            .count()?;
        if let Some(loss) = loss {
            return Err(Halt::Failed(loss));
        }
        let used = Some((count.threads, count.simd));
        Ok(Run { elapsed: count.elapsed, count: count.solutions, used })
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled | Error::BeyondMethod { .. } | Error::Memory { .. } => {
                Halt::OutOfReach
            }
            _ => Halt::Failed(format!("failed: {error}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_differs_from_the_expected_one_fails() {
        let run = Contender::method(Method::Bitmask, 1).run_expecting(8, 93, Duration::MAX);
        assert_eq!(run.unwrap_err(), Halt::Failed("counted 92, not 93".into()));
    }
}
