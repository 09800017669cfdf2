//! The part that times the fast methods on more and more threads.
//!
//! No one board suits a large machine: what one thread counts in seconds is over on 256 before they
//! have all started. So the thread counts are measured in *stages*, each on the largest board that
//! its fewest threads count within the limit. A stage starts at the thread count where the last one
//! ended, and its speed-ups are multiplied by the one reached there.

use super::axis::Scale;
use super::options::{Settings, ascending};
use super::plot::{Mark, Plot, Series};
use super::row::{self, Row};
use super::timing::{Contender, Measurement};
use super::{Report, Study};
use crate::failure::Outcome;
use crate::sheet::{Cell, Column};

/// A stage's most threads over its fewest.
const STAGE_SPAN: usize = 8;

pub fn study() -> Study {
    let column = Column::<Row>::new;
    let used = column("threads_used", |row| Some(Cell::Number(row.measured.used?.0)));
    let who = [row::name("method", 0), row::threads(), used.shown("used", 0)];
    let figures = [
        column("efficiency", |row| Some(Cell::Share(row.speed_up? / row.threads() as f64)))
            .shown("efficiency", 0),
        column("baseline_threads", |row| Some(Cell::Number(row.baseline_threads))),
    ];
    let heading = "Threads. Speed-up is over one thread, and carries over where n changes.";
    Study { name: "threads", heading, columns: row::columns(who, figures), measure, plot }
}

fn measure(settings: &Settings, report: Report) -> Outcome {
    for method in settings.fast_methods() {
        let contender = |threads| Contender::method(method, threads);
        in_stages(
            &settings.threads,
            &settings.sizes,
            |threads, sizes| settings.timer.largest_size(&contender(threads), sizes),
            |stage, size| settings.timer.compare_all(stage.iter().copied().map(contender), size),
            report,
        )?;
    }
    Ok(())
}

fn plot(rows: &[Row]) -> Plot {
    let points = rows
        .iter()
        .filter_map(|row| Some((row.name(), None, (row.threads() as f64, row.speed_up?))));
    let counts = ascending(rows.iter().map(Row::threads));
    let ideal = counts.iter().map(|&count| ("ideal", None, (count as f64, count as f64)));
    let mut series = Series::gather(Mark::Guide, ideal);
    series.extend(Series::gather(Mark::Line, points));
    Plot {
        title: "Speed-up over one thread",
        x: ("threads (log scale)", Scale::Doublings),
        y: ("speed-up (log scale)", Scale::Doublings),
        series,
    }
}

fn in_stages(
    mut threads: &[usize],
    mut sizes: &[usize],
    largest_size: impl Fn(usize, &[usize]) -> Option<usize>,
    compare: impl Fn(&[usize], usize) -> Vec<Measurement>,
    report: Report,
) -> Outcome {
    let (mut carried, mut board) = (1.0, None);
    loop {
        board = largest_size(threads[0], sizes).or(board);
        let Some(size) = board else { return Ok(()) };
        sizes = &sizes[sizes.partition_point(|&other| other <= size)..];
        let reach = if sizes.is_empty() { usize::MAX } else { threads[0] * STAGE_SPAN };
        let length = threads.partition_point(|&count| count <= reach).max(2).min(threads.len());

        let field = compare(&threads[..length], size);
        let mut rows = Row::against(&field, |contender| contender.threads == threads[0]);
        for row in &mut rows {
            row.speed_up = row.speed_up.map(|speed_up| speed_up * carried);
        }
        report(&rows)?;
        threads = &threads[length - 1..];
        let last = rows.last().filter(|row| row.threads() == threads[0]);
        match last.and_then(|row| row.speed_up) {
            Some(speed_up) if threads.len() > 1 => carried = speed_up,
            _ => return Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use queens::Method;

    use super::*;
    use crate::times::Times;

    /// The rows, as (threads, n, speed-up), of a machine where n = 16 takes one thread a second,
    /// each further size takes eight times as long, and threads beyond 128 add nothing.
    fn simulate(threads: &[usize], sizes: &[usize]) -> Vec<(usize, usize, f64)> {
        let milliseconds =
            |threads: usize, size: usize| (1024 << (3 * (size - 16))) / threads.min(128);
        let measure = |threads, size| {
            let contender = Contender::method(Method::Bitmask, threads);
            let times = Times::new(vec![milliseconds(threads, size) as f64 / 1e3]);
            Measurement { contender, size, count: 0, used: None, times }
        };
        let summary = |row: &Row| (row.threads(), row.measured.size, row.speed_up.unwrap().round());
        let mut rows = Vec::new();
        in_stages(
            threads,
            sizes,
            |threads, sizes| sizes.iter().copied().rfind(|&n| milliseconds(threads, n) < 2000),
            |stage, size| stage.iter().map(|&threads| measure(threads, size)).collect(),
            &mut |stage| {
                rows.extend(stage.iter().map(summary));
                Ok(())
            },
        )
        .unwrap();
        rows
    }

    #[test]
    fn many_threads_get_larger_boards_and_their_speed_ups_carry_over() {
        let rows = simulate(&[1, 2, 4, 8, 16, 32, 64, 128, 256], &[16, 17, 18, 19]);
        let first = [(1, 16, 1.0), (2, 16, 2.0), (4, 16, 4.0), (8, 16, 8.0)];
        let second = [(8, 17, 8.0), (16, 17, 16.0), (32, 17, 32.0), (64, 17, 64.0)];
        let third = [(64, 18, 64.0), (128, 18, 128.0), (256, 18, 128.0)];
        assert_eq!(rows, [&first[..], &second, &third].concat());
    }

    #[test]
    fn odd_settings_end_in_one_stage_or_none() {
        assert_eq!(simulate(&[1], &[16, 17]), [(1, 16, 1.0)]);
        assert_eq!(simulate(&[1, 64], &[16, 17]), [(1, 16, 1.0), (64, 16, 64.0)]);
        assert_eq!(simulate(&[1, 8, 64], &[16]), [(1, 16, 1.0), (8, 16, 8.0), (64, 16, 64.0)]);
        assert_eq!(simulate(&[1, 2], &[17]), []);
    }
}
