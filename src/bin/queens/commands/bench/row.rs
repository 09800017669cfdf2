//! A line of any part's table, and the columns that all parts have.

use super::timing::{Contender, Measurement};
use crate::sheet::{Cell, Column};

#[derive(Clone, Debug)]
pub struct Row {
    pub measured: Measurement,
    /// The speed against the part's baseline, if that was measured.
    pub speed_up: Option<f64>,
    /// The time over that of the board one smaller.
    pub growth: Option<f64>,
    /// The thread count that the speed-up was measured against.
    pub baseline_threads: usize,
}

impl Row {
    /// The rows for contenders that were measured side by side. The baseline is the fastest of
    /// those that `qualify`.
    pub fn against(field: &[Measurement], qualify: impl Fn(&Contender) -> bool) -> Vec<Row> {
        let candidates = field.iter().filter(|entry| qualify(&entry.contender));
        let baseline = candidates.min_by(|a, b| a.times.median().total_cmp(&b.times.median()));
        let row = |measured: &Measurement| Row {
            measured: measured.clone(),
            speed_up: baseline.map(|baseline| baseline.times.median() / measured.times.median()),
            growth: None,
            baseline_threads: baseline.map_or(1, |baseline| baseline.contender.threads),
        };
        field.iter().map(row).collect()
    }

    pub fn name(&self) -> &str {
        self.measured.contender.name()
    }

    pub fn threads(&self) -> usize {
        self.measured.contender.threads
    }

    pub fn simd(&self) -> Option<queens::Simd> {
        self.measured.used.map(|(_, simd)| simd)
    }
}

/// All of a part's columns: the size, `who` was timed, the times, and the part's own `figures`.
pub fn columns(
    who: impl IntoIterator<Item = Column<Row>>,
    figures: impl IntoIterator<Item = Column<Row>>,
) -> Vec<Column<Row>> {
    let column = Column::<Row>::new;
    let size = column("n", |row| Some(Cell::Number(row.measured.size))).shown("n", 2);
    let times = [
        column("count", |row| Some(Cell::Count(row.measured.count))),
        column("runs", |row| Some(Cell::Number(row.measured.times.runs()))),
        column("median_seconds", |row| Some(Cell::Seconds(row.measured.times.median())))
            .shown("median", 8),
        column("min_seconds", |row| Some(Cell::Seconds(row.measured.times.fastest()))),
        column("max_seconds", |row| Some(Cell::Seconds(row.measured.times.slowest()))),
        column("spread", |row| row.measured.times.spread().map(Cell::Share)).shown("spread", 0),
        column("speed_up", |row| row.speed_up.map(Cell::Ratio)).shown("speed-up", 9),
    ];
    [size].into_iter().chain(who).chain(times).chain(figures).collect()
}

/// `key` is also the heading.
pub fn name(key: &'static str, width: usize) -> Column<Row> {
    let width =
        queens::Method::ALL.iter().map(|method| method.name().len()).fold(width, usize::max);
    Column::new(key, |row: &Row| Some(Cell::Name(row.name().into())))
        .shown(key, width)
        .left_aligned()
}

pub fn threads() -> Column<Row> {
    Column::new("threads", |row: &Row| Some(Cell::Number(row.threads()))).shown("threads", 0)
}

pub fn growth() -> Column<Row> {
    Column::new("growth", |row: &Row| row.growth.map(Cell::Ratio)).shown("growth", 0)
}
