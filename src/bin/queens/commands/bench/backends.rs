//! The part that times the fast methods with each instruction set of the CPU.

use std::io;

use queens::Simd;

use super::axis::Axis;
use super::options::Settings;
use super::plot::{Mark, Plot, Series};
use super::row::{self, Row};
use super::{Report, Study};
use crate::sheet::{Cell, Column};
use crate::timing::{Contender, Program};

pub struct Backends;

impl Study for Backends {
    fn name(&self) -> &'static str {
        "backends"
    }

    fn heading(&self) -> &'static str {
        "Back ends, on one thread. Speed-up is over portable."
    }

    fn columns(&self, _: &Settings) -> Vec<Column<Row>> {
        let simd = Column::new("simd", |row: &Row| Some(Cell::Name(row.simd()?.name().into())));
        let first = [row::size(), row::name("method", 0), simd.shown("back end", 0).left_aligned()];
        first.into_iter().chain(row::times()).chain([row::speed_up()]).collect()
    }

    fn measure(&self, settings: &Settings, report: Report) -> io::Result<()> {
        for method in settings.fast_methods() {
            let contender =
                |simd| Contender { program: Program::Method(method, Some(simd)), threads: 1 };
            let portable = contender(Simd::Portable);
            let Some(size) = settings.timer.largest_size(&portable, &settings.sizes) else {
                continue;
            };
            let field = settings.timer.compare_all(slowest_first().map(contender).collect(), size);
            let baseline = field.iter().find(|entry| entry.contender == portable);
            Row::against(baseline, &field).into_iter().try_for_each(&mut *report)?;
        }
        Ok(())
    }

    fn plot(&self, rows: &[Row]) -> Plot {
        let bar = |row: &Row| {
            let place = slowest_first().position(|simd| Some(simd) == row.simd())?;
            let label = format!("{}, n = {}", row.name(), row.measured.size);
            Some((label, (place as f64, row.speed_up?)))
        };
        Plot {
            title: "Speed of each back end, on one thread",
            x: Axis::names("back end", slowest_first().map(Simd::name)),
            y: Axis::from_zero(
                "speed-up over portable",
                rows.iter().filter_map(|row| row.speed_up),
            ),
            series: Series::gather(Mark::Bar, rows.iter().filter_map(bar)),
        }
    }
}

fn slowest_first() -> impl Iterator<Item = Simd> {
    Vec::from_iter(Simd::available()).into_iter().rev()
}
