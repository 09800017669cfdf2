//! Adds tasks up to units, and charges each its share of the time that shared tasks took.

use std::collections::HashMap;
use std::time::Duration;

use super::Task;
use crate::Error;
use crate::plan::UnitId;
use crate::run::Finished;

#[derive(Default)]
pub(in crate::run) struct Tally {
    unfinished: HashMap<UnitId, Partial>,
    /// Shared time that no task has been charged yet, and the cost of the tasks that will be.
    shared_time: Duration,
    cost_ahead: f64,
}

#[derive(Default)]
struct Partial {
    tasks_left: usize,
    value: u128,
    time: Duration,
}

impl Tally {
    pub fn expect(&mut self, tasks: &[Task]) {
        for task in tasks {
            self.unfinished.entry(task.unit).or_default().tasks_left += 1;
            self.cost_ahead += task.cost;
        }
    }

    /// Returns the time that the task is charged, and the unit that it completes, if any.
    pub fn add_task(
        &mut self,
        task @ Task { unit, cost }: Task,
        value: u128,
        time: Duration,
    ) -> Result<(Duration, Option<Finished<u128>>), Error> {
        let time = if task.is_shared() {
            self.shared_time += time;
            Duration::ZERO
        } else {
            let share = self.shared_time.mul_f64(cost / self.cost_ahead.max(cost));
            self.shared_time = self.shared_time.saturating_sub(share);
            self.cost_ahead -= cost;
            time + share
        };

        let partial = self.unfinished.get_mut(&unit).expect("a batch announces its tasks");
        partial.tasks_left -= 1;
        partial.value = partial.value.checked_add(value).ok_or(Error::Overflow)?;
        partial.time += time;
        let whole = (partial.tasks_left == 0).then(|| self.unfinished.remove(&unit)).flatten();
        let finished =
            whole.map(|Partial { value, time, .. }| Finished { unit, value, time, gpu: None });
        Ok((time, finished))
    }
}
