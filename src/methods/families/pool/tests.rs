use std::fmt::Write;
use std::time::{Duration, Instant};

use super::*;
use crate::Counter;
use crate::stop::Stop;

const TASKS: u64 = 1024;

/// Task k of the pool is this many times k among them in the order of the plan. It is odd, and near
/// the golden section, which spreads any stretch evenly.
const STRIDE: u64 = 633;

/// The tasks of the pool, and how many the whole count has.
fn sample(method: &Families) -> (Vec<TaskId>, u64) {
    let mut ends = vec![0];
    for unit in method.all_units() {
        ends.push(ends[unit.0] + Tiles::new(method, unit, Backend::Portable).len() as u64);
    }
    let all = ends[ends.len() - 1];
    let task = |step| {
        let number = (2 * (step * STRIDE % TASKS) + 1) * all / (2 * TASKS);
        let unit = ends.partition_point(|&end| end <= number) - 1;
        TaskId { unit: UnitId(unit), index: (number - ends[unit]) as usize }
    };
    ((0..TASKS).map(task).collect(), all)
}

/// If this fails after a change to black's clans, the pool needs a new version.
#[test]
fn the_pool_is_a_sample_of_the_real_tasks_and_has_their_values() {
    let Pool(laps) = Pool::default();
    let (tasks, all) = sample(&laps.method);
    assert!(laps.tasks.iter().map(|pinned| pinned.task).eq(tasks));
    let whole = laps.total_cost(&laps.all_units()) * all as f64 / TASKS as f64;
    assert!((whole - 1.0).abs() < 1e-4, "{whole}");
    for unit in (0..20).map(UnitId) {
        let value = laps.open(&[unit], Backend::choose(None).unwrap()).run(0, &Stop::default());
        assert_eq!(value, Ok(laps.pinned(unit).value), "{unit}");
    }
}

#[test]
fn a_wrong_result_gives_no_score() {
    let mut pool = Pool::default();
    let score = |pool: &Pool| Counter::new(pool.board().clone()).score(pool, Duration::ZERO);
    assert!(score(&pool).is_ok_and(|score| score.tasks > 0 && score.points > 0.0));
    pool.0.tasks.iter_mut().for_each(|pinned| pinned.value ^= 1);
    assert!(matches!(score(&pool), Err(Error::Fault(text)) if text.contains("is pinned")));
}

#[test]
fn the_memory_that_a_pool_holds_does_not_cost_it_threads() {
    let pool = Pool::default();
    let threads = |memory| {
        let counter = Counter::new(pool.board().clone()).threads(3).memory(memory);
        counter.score(&pool, Duration::ZERO).map(|score| score.threads).ok()
    };
    let one = pool.0.method.thread_bytes();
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
        let (tiles, began) = (Tiles::new(&method, task.unit, backend), Instant::now());
        values[at] = tiles.run(task.index, &Stop::default()).unwrap();
        times[at] = times[at].min(began.elapsed().as_secs_f64());
    }
    let (whole, mut text) = (times.iter().sum::<f64>() * all as f64 / TASKS as f64, String::new());
    for ((TaskId { unit, index }, time), value) in tasks.iter().zip(times).zip(values) {
        writeln!(text, "{unit} {index} {} {value}", (1e12 * time / whole).ceil()).unwrap();
    }
    std::fs::write(std::path::Path::new(file!()).with_file_name("tasks.txt"), text).unwrap();
}
