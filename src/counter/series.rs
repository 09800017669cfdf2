//! Counts of several boards in turn, which the caller and the keeper see as one run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::journal::Journal;
use crate::{Board, Counter, Error, Keeper, Progress};

impl Counter<'_> {
    /// Gives `count` each board's index and its counter, and returns what it makes of them.
    pub(super) fn count_each<T, E: From<Error>>(
        &mut self,
        boards: Vec<Board>,
        mut count: impl FnMut(usize, Counter) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let began = Instant::now();
        let is_late = || began.elapsed() > PLANNING;
        let costs = expected_costs(&boards, is_late, |board| self.cost_of(board.clone()))?;
        let mut outlook = Outlook::new(costs);
        let latest = &Cell::new(None);
        let keeper = self.keeper.map(|keeper| SeriesKeeper { keeper, latest });
        let count = |(index, board)| {
            let on_progress = Box::new(|own: Progress| {
                let (fraction, remaining) =
                    outlook.project(index, own.fraction, [own.elapsed, own.remaining]);
                let whole = Progress { fraction, elapsed: began.elapsed(), remaining, ..own };
                latest.set(Some(whole));
                (self.on_progress)(whole);
            });
            // A board with a queen on it is refused any GPU, so none can be lost.
            let (cancel, on_gpu_loss) = (self.cancel.clone(), Box::new(|_: &_, _: &_| {}));
            let keeper = keeper.as_ref().map(|keeper| keeper as &dyn Keeper);
            count(index, Counter { board, cancel, keeper, on_progress, on_gpu_loss, ..*self })
        };
        boards.into_iter().enumerate().map(count).collect()
    }

    fn cost_of(&self, board: Board) -> Result<f64, Error> {
        let (method, version) = (self.method, self.plan);
        let (plan, _) = self.unless_cancelled(move || method.work(&board, version))?;
        Ok(plan.total_cost(&plan.all_units()).max(LEAST_COST))
    }
}

/// The caller hears nothing while the costs are found, so that must not take much longer than this.
const PLANNING: Duration = Duration::from_secs(1);

/// Once it `is_late`, a board gets the mean of those before it. The last never does, since it may be the
/// whole of which the others are parts.
fn expected_costs<B>(
    boards: &[B],
    is_late: impl Fn() -> bool,
    cost_of: impl Fn(&B) -> Result<f64, Error>,
) -> Result<Vec<f64>, Error> {
    let mut costs = Vec::new();
    for (index, board) in boards.iter().enumerate() {
        let is_guessed = (1..boards.len() - 1).contains(&index) && is_late();
        let mean = || costs.iter().sum::<f64>() / index as f64;
        costs.push(if is_guessed { mean() } else { cost_of(board)? });
    }
    Ok(costs)
}

/// In seconds of one core. Even a board without units takes a moment.
const LEAST_COST: f64 = 1e-3;

/// Shows a keeper the progress of the whole series, which may be long though each count is short.
struct SeriesKeeper<'a> {
    keeper: &'a dyn Keeper,
    latest: &'a Cell<Option<Progress>>,
}

impl Keeper for SeriesKeeper<'_> {
    fn open(&self, name: &str, progress: Option<Progress>) -> Option<Journal> {
        self.keeper.open(name, progress.map(|own| self.latest.get().unwrap_or(own)))
    }

    fn refused(&self, name: &str, cause: Error) {
        self.keeper.refused(name, cause);
    }
}

/// Projects the later boards by their expected costs, at the pace of the earlier ones.
struct Outlook {
    costs: Vec<f64>,
    /// For each board that has run.
    seen: Vec<Option<Seen>>,
}

#[derive(Clone, Copy)]
struct Seen {
    /// The share that its journal already had.
    head_start: f64,
    /// What it counts for in the pace.
    seconds: f64,
    cost: f64,
}

impl Outlook {
    fn new(costs: Vec<f64>) -> Self {
        Outlook { seen: vec![None; costs.len()], costs }
    }

    /// The share of the series that is done and the time that is left, from those of one board.
    fn project(
        &mut self,
        board: usize,
        fraction: f64,
        [elapsed, remaining]: [Duration; 2],
    ) -> (f64, Duration) {
        let head_start = self.seen[board].map_or(fraction, |seen| seen.head_start);
        // A board that has only begun is projected by a model, so it counts for little.
        let weight = (fraction - head_start).max(0.01);
        let seconds = elapsed.as_secs_f64() + remaining.as_secs_f64();
        let cost = (1.0 - head_start) * self.costs[board];
        self.seen[board] =
            Some(Seen { head_start, seconds: weight * seconds, cost: weight * cost });

        let seconds: f64 = self.seen.iter().flatten().map(|seen| seen.seconds).sum();
        let cost: f64 = self.seen.iter().flatten().map(|seen| seen.cost).sum();
        let sum = |costs: &[f64]| costs.iter().sum::<f64>();
        let later = if cost > 0.0 { sum(&self.costs[board + 1..]) * seconds / cost } else { 0.0 };
        let remaining = Duration::try_from_secs_f64(remaining.as_secs_f64() + later);
        let done = sum(&self.costs[..board]) + fraction * self.costs[board];
        (done / sum(&self.costs), remaining.unwrap_or(Duration::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A unit of cost takes 10 s. The first board and half of the second were in their journals.
    #[test]
    fn later_boards_go_by_their_costs_and_resumed_work_does_not_flatter_the_pace() {
        let mut outlook = Outlook::new(vec![2.0, 4.0, 4.0, 6.0]);
        let mut project = |board, fraction, seconds: [u64; 2]| {
            let (done, left) = outlook.project(board, fraction, seconds.map(Duration::from_secs));
            (16.0 * done, left.as_secs_f64().round())
        };
        assert_eq!(project(1, 0.5, [0, 20]), (4.0, 120.0));
        assert_eq!(project(1, 1.0, [20, 0]), (6.0, 100.0));
        // The model takes the next board for twice as quick, which hardly moves the last one.
        assert_eq!(project(2, 0.0, [0, 20]), (6.0, 79.0));
    }

    #[test]
    fn late_boards_cost_the_mean_but_for_the_first_and_the_last() {
        let costs = |in_time: usize| {
            let planned = Cell::new(0);
            let cost_of = |&cost: &f64| {
                planned.update(|planned| planned + 1);
                Ok(cost)
            };
            expected_costs(&[2.0, 6.0, 1.0, 1.0, 50.0], || planned.get() >= in_time, cost_of)
                .unwrap()
        };
        assert_eq!(costs(0), [2.0, 2.0, 2.0, 2.0, 50.0]);
        assert_eq!(costs(2), [2.0, 6.0, 4.0, 4.0, 50.0]);
        assert_eq!(costs(9), [2.0, 6.0, 1.0, 1.0, 50.0]);
    }
}
