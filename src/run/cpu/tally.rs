//! Adds tasks up to units, and charges each its share of the time that lists took.

use std::collections::HashMap;
use std::time::Duration;

use super::Task;
use crate::Error;
use crate::plan::UnitId;
use crate::run::Finished;

#[derive(Default)]
pub(in crate::run) struct Tally {
    unfinished: HashMap<UnitId, Partial>,
    /// List time that no task has been charged yet, and the cost of the tasks that will share it.
    list_time: Duration,
    open_cost: f64,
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
            self.open_cost += task.cost;
        }
    }

    pub fn add_list(&mut self, time: Duration) {
        self.list_time += time;
    }

    /// Returns the time that the task is charged, and the unit that it completes, if any.
    pub fn add_task(
        &mut self,
        Task { unit, cost }: Task,
        value: u128,
        time: Duration,
    ) -> Result<(Duration, Option<Finished<u128>>), Error> {
        let list_share = self.list_time.mul_f64(cost / self.open_cost.max(cost));
        self.list_time = self.list_time.saturating_sub(list_share);
        self.open_cost -= cost;

        let partial = self.unfinished.get_mut(&unit).expect("a batch announces its tasks");
        partial.tasks_left -= 1;
        partial.value = partial.value.checked_add(value).ok_or(Error::Overflow)?;
        partial.time += time + list_share;
        let whole = (partial.tasks_left == 0).then(|| self.unfinished.remove(&unit)).flatten();
        let finished =
            whole.map(|Partial { value, time, .. }| Finished { unit, value, time, gpu: None });
        Ok((time + list_share, finished))
    }
}
