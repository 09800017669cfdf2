//! A line of any part's table, and the columns that all parts have.

use crate::sheet::{Cell, Column};
use crate::timing::Measurement;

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
    /// The rows for measurements that were made side by side.
    pub fn against(baseline: Option<&Measurement>, field: &[Measurement]) -> Vec<Row> {
        let row = |measured: &Measurement| Row {
            measured: measured.clone(),
            speed_up: baseline.map(|baseline| baseline.median() / measured.median()),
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
        self.measured.runs[0].used.map(|(_, simd)| simd)
    }
}

pub fn size() -> Column<Row> {
    Column::new("n", |row: &Row| Some(Cell::Number(row.measured.size))).shown("n", 2)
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

pub fn times() -> [Column<Row>; 6] {
    let column = Column::<Row>::new;
    [
        column("count", |row| Some(Cell::Count(row.measured.runs[0].count))),
        column("runs", |row| Some(Cell::Number(row.measured.runs.len()))),
        column("median_seconds", |row| Some(Cell::Seconds(row.measured.median())))
            .shown("median", 8),
        column("min_seconds", |row| Some(Cell::Seconds(row.measured.fastest()))),
        column("max_seconds", |row| Some(Cell::Seconds(row.measured.slowest()))),
        column("spread", |row| row.measured.spread().map(Cell::Share)).shown("spread", 0),
    ]
}

pub fn speed_up() -> Column<Row> {
    Column::new("speed_up", |row: &Row| row.speed_up.map(Cell::Ratio)).shown("speed-up", 9)
}

pub fn growth() -> Column<Row> {
    Column::new("growth", |row: &Row| row.growth.map(Cell::Ratio)).shown("growth", 0)
}
