use std::fmt::Write;
use std::time::{Duration, Instant};

use super::*;
use crate::plan::Plan;
use crate::run::cpu::Workload;
use crate::simd::Backend;
use crate::stop::Stop;
use crate::{Counter, Error};

const TASKS: u64 = 1024;

/// Task k of the pool is this many times k among them in the order of the plan. It is odd, and near
/// the golden section, which spreads any stretch evenly.
const STRIDE: u64 = 633;

/// The tasks of the pool, and how many the whole count has.
fn sample(method: &Families) -> (Vec<TaskId>, u64) {
    let mut ends = vec![0];
    for unit in method.plan.all_units() {
        ends.push(ends[unit.0] + method.catalogue.tasks(unit).len() as u64);
    }
    let all = ends[ends.len() - 1];
    let task = |step| {
        let number = (2 * (step * STRIDE % TASKS) + 1) * all / (2 * TASKS);
        let unit = ends.partition_point(|&end| end <= number) - 1;
        TaskId::new(UnitId(unit), (number - ends[unit]) as usize)
    };
    ((0..TASKS).map(task).collect(), all)
}

/// If this fails after a change to black's clans, the pool needs a new version.
#[test]
fn the_pool_is_a_sample_of_the_real_tasks_and_has_their_values() {
    let pool = Pool::default();
    let (tasks, all) = sample(&pool.method);
    assert!(pool.tasks.iter().map(|pinned| pinned.task).eq(tasks));
    let whole =
        pool.tasks.iter().map(|pinned| pinned.worth).sum::<f64>() * all as f64 / TASKS as f64;
    assert!((whole - 1.0).abs() < 1e-4, "{whole}");
    for Pinned { task, value, .. } in &pool.tasks[..20] {
        let batch = pool.method.batch(&[task.unit], Backend::choose(None).unwrap());
        assert_eq!(batch.run(task.index, &Stop::default()), Ok(*value), "{task:?}");
    }
}

#[test]
fn a_gpu_gets_each_turn_once_and_mostly_after_one_of_its_class() {
    let pool = Pool::default();
    let mut handed: Vec<_> = pool.scoring().sorted((0..3000).map(UnitId)).collect();
    let class = |task: &TaskId| pool.method.plan.class(task.unit);
    assert!(handed.chunk_by(|a, b| class(a) == class(b)).count() < 100);
    handed.sort_by_key(|task| task.turn);
    let turns = pool.tasks.iter().cycle().zip(0..3000);
    assert!(handed.into_iter().eq(turns.map(|(pinned, turn)| TaskId { turn, ..pinned.task })));
}

#[test]
fn a_wrong_result_gives_no_score() {
    let mut pool = Pool::default();
    let score = |pool: &Pool| Counter::new(pool.board().clone()).score(pool, Duration::ZERO);
    assert!(score(&pool).is_ok_and(|score| score.tasks > 0 && score.points > 0.0));
    pool.tasks.iter_mut().for_each(|pinned| pinned.value ^= 1);
    assert!(matches!(score(&pool), Err(Error::Fault(text)) if text.contains("is pinned")));
}

#[test]
fn the_memory_that_a_pool_holds_does_not_cost_it_threads() {
    let pool = Pool::default();
    let threads = |memory| {
        let counter = Counter::new(pool.board().clone()).threads(3).memory(memory);
        counter.score(&pool, Duration::ZERO).map(|score| score.threads).ok()
    };
    let one = pool.method.thread_bytes();
    assert_eq!(
        [1, 2 * one, one, 3 * one, 1].map(threads),
        [None, Some(2), Some(2), Some(3), Some(3)]
    );
}

/// Run it on an idle machine, in a release build, and raise [`Pool::VERSION`].
#[test]
#[ignore = "rewrites the pool"]
fn pin_a_new_pool() {
    let (method, backend) = (method(), Backend::choose(Some(crate::Simd::Avx2)).unwrap());
    let (tasks, all) = sample(&method);
    let (mut times, mut values) = (vec![f64::INFINITY; tasks.len()], vec![0; tasks.len()]);
    for (at, task) in (0..2).flat_map(|_| tasks.iter().enumerate()) {
        let (batch, began) = (method.batch(&[task.unit], backend), Instant::now());
        values[at] = batch.run(task.index, &Stop::default()).unwrap();
        times[at] = times[at].min(began.elapsed().as_secs_f64());
    }
    let (whole, mut text) = (times.iter().sum::<f64>() * all as f64 / TASKS as f64, String::new());
    for ((TaskId { unit, index, .. }, time), value) in tasks.iter().zip(times).zip(values) {
        writeln!(text, "{unit} {index} {} {value}", (1e12 * time / whole).ceil()).unwrap();
    }
    std::fs::write(std::path::Path::new(file!()).with_file_name("tasks.txt"), text).unwrap();
}
