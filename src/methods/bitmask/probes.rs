//! Random pieces of the work, for estimates.
//!
//! A probe places random queens in the order of the search itself, and times the search below them.
//! It stops where much work is left. Deeper down it would scale up the cost of starting a search,
//! and miss the levels above, which hold most of a sparse board's tree.

use std::time::Instant;

use fastrand::Rng;

use super::effort::{Order, depth_leaving};
use super::grid::TightestFirst;
use super::plan::Searches;
use super::{Bitmask, PROBED_ROWS};
use crate::plan::{Plan, UnitId};
use crate::run::{Probe, Probes};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// The least work that a probe of a restricted board leaves on average: about a millisecond.
const PROBED_STEPS: u128 = 1_000_000;

impl<P: Searches> Probes for Bitmask<P> {
    fn probe(&self, _stratum: usize, rng: &mut Rng, backend: Backend, stop: &Stop) -> Work<Probe> {
        let Some(unit) = rng.choice(0..self.units()) else { return Ok(Probe::default()) };
        let (start, rows) = self.plan.start(UnitId(unit));
        let grid = start.grid(rows, self.size);
        let depth = if self.is_open {
            rows.len().saturating_sub(PROBED_ROWS)
        } else {
            depth_leaving(PROBED_STEPS, grid, rows.len(), self.order)
        };

        let began = Instant::now();
        let found = match self.order {
            Order::ByRows => start
                .descend(&rows[..depth], rng)
                .map(|(start, odds)| (self.search(start, &rows[depth..], backend, stop), odds)),
            Order::TightestFirst => grid.descend(depth, rng).map(|(grid, odds)| {
                (backend.run(TightestFirst { grid, enough: u128::MAX, stop }), odds)
            }),
        };
        let Some((solutions, odds)) = found else { return Ok(Probe::default()) };
        let scale = odds * self.units() as f64;
        Ok(Probe {
            count: scale * (solutions? * self.plan.weight()) as f64,
            seconds: scale * began.elapsed().as_secs_f64(),
            list_seconds: 0.0,
        })
    }
}
