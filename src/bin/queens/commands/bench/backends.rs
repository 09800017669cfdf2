//! The part that times the fast methods with each instruction set of the CPU.

use queens::Simd;

use super::axis::Scale;
use super::options::Settings;
use super::plot::{Mark, Plot, Series};
use super::row::{self, Row};
use super::timing::{Contender, Program};
use super::{Report, Study};
use crate::failure::Outcome;
use crate::sheet::{Cell, Column};

pub fn study() -> Study {
    let simd = Column::new("simd", |row: &Row| Some(Cell::Name(row.simd()?.name().into())));
    Study {
        name: "backends",
        heading: "Back ends, on one thread. Speed-up is over portable.",
        columns: row::columns(
            [row::name("method", 0), simd.shown("back end", 0).left_aligned()],
            [],
        ),
        measure,
        plot,
    }
}

fn measure(settings: &Settings, report: Report) -> Outcome {
    for method in settings.fast_methods() {
        let contender =
            |simd| Contender { program: Program::Method(method, Some(simd)), threads: 1 };
        let portable = contender(Simd::Portable);
        if let Some(size) = settings.timer.largest_size(&portable, &settings.sizes) {
            let field = settings.timer.compare_all(slowest_first().map(contender), size);
            report(&Row::against(&field, |contender| *contender == portable))?;
        }
    }
    Ok(())
}

fn plot(rows: &[Row]) -> Plot {
    let bars = rows.iter().filter_map(|row| {
        let place = slowest_first().position(|simd| Some(simd) == row.simd())?;
        let size = format!("n = {}", row.measured.size);
        Some((row.name(), Some(size), (place as f64, row.speed_up?)))
    });
    Plot {
        title: "Speed of each back end, on one thread",
        x: ("back end", Scale::Names(slowest_first().map(Simd::name).collect())),
        y: ("speed-up over portable", Scale::FromZero),
        series: Series::gather(Mark::Bar, bars),
    }
}

fn slowest_first() -> impl Iterator<Item = Simd> {
    Vec::from_iter(Simd::available()).into_iter().rev()
}
