//! `queens bench`: runs each part, prints its table as it grows, and saves its data and its plot.

mod axis;
mod backends;
mod folder;
mod options;
mod plot;
mod row;
mod sizes;
mod style;
mod threads;
mod timing;

use std::error::Error;
use std::io::{self, Write, stdout};

use folder::Folder;
pub use options::Args;
use options::{Part, Settings};
use plot::Plot;
use row::Row;

use crate::failure::{Failure, Outcome};
use crate::human;
use crate::machine::Machine;
use crate::sheet::{Column, Layout, Sheet};

/// Takes the rows of each comparison as soon as it is made.
type Report<'a> = &'a mut dyn FnMut(&[Row]) -> Outcome;

type Contents = Result<String, Box<dyn Error>>;

/// What one part of the benchmark measures, and how it shows that.
struct Study {
    /// The stem of its files' names.
    name: &'static str,
    heading: &'static str,
    columns: Vec<Column<Row>>,
    measure: fn(&Settings, Report) -> Outcome,
    plot: fn(&[Row]) -> Plot,
}

pub fn run(args: Args) -> Outcome {
    let settings = Settings::new(&args)?;
    let machine = Machine::describe();
    let described = serde_json::to_string_pretty(&machine).map_err(Failure::failed)? + "\n";
    let folder = args.output.as_ref().map(|path| Folder::claim(path, &described)).transpose()?;
    let out = &mut Out { outlives_reader: folder.is_some() };
    let limit = human::time(settings.timer.limit.as_secs_f64());
    let runs = human::plural(settings.timer.least_runs, "run");
    writeln!(out, "{machine}")?;
    writeln!(out, "Medians of at least {runs} after a warm-up, each within about {limit}.")?;
    if let Some(size) = settings.reach {
        writeln!(out, "Up to n = {size}, a longer run of colour-split or families is timed once.")?;
    }
    writeln!(out, "Spread is the interquartile range, over the median.")?;

    let mut measured = 0;
    for part in &settings.parts {
        let study = match part {
            Part::Methods => sizes::methods(),
            Part::Threads => threads::study(),
            Part::Backends => backends::study(),
            Part::Gpus => sizes::gpus(),
            Part::Peers => sizes::peers(&settings),
        };
        let save =
            |rows: &[Row]| folder.iter().try_for_each(|folder| study.save(rows, &machine, folder));
        measured += study.measure_and_print(&settings, out, save)?;
    }
    match settings.timer.failures() {
        0 if measured == 0 => Err(Failure::failed(
            "nothing was in reach; give smaller --sizes or a longer --time-limit",
        )),
        0 => Ok(writeln!(out, "\nEvery count agreed with the published value.")?),
        failures => Err(Failure::failed(format_args!(
            "{} gave a wrong count or none",
            human::plural(failures, "run")
        ))),
    }
}

impl Study {
    /// Each comparison is saved before it is shown, so that a run that is cut short keeps its rows.
    /// Returns their number.
    fn measure_and_print(
        &self,
        settings: &Settings,
        out: &mut Out,
        save: impl Fn(&[Row]) -> Outcome,
    ) -> Result<usize, Failure> {
        writeln!(out, "\n{}\n", self.heading)?;
        let (mut sheet, mut all) = (Sheet::begin(&self.columns, Layout::Text, out)?, Vec::new());
        save(&all)?;
        (self.measure)(settings, &mut |rows| {
            all.extend_from_slice(rows);
            save(&all)?;
            Ok(rows.iter().try_for_each(|row| sheet.add(row))?)
        })?;
        sheet.end()?;
        Ok(all.len())
    }

    fn save(&self, rows: &[Row], machine: &Machine, folder: &Folder) -> Outcome {
        let plot = (self.plot)(rows).to_svg(&machine.to_string());
        for (kind, contents) in [("csv", self.to_csv(rows)), ("svg", plot)] {
            folder.save(&format!("{}.{kind}", self.name), &contents.map_err(Failure::failed)?)?;
        }
        Ok(())
    }

    fn to_csv(&self, rows: &[Row]) -> Contents {
        let mut csv = Vec::new();
        let mut sheet = Sheet::begin(&self.columns, Layout::Csv, &mut csv)?;
        rows.iter().try_for_each(|row| sheet.add(row))?;
        sheet.end()?;
        Ok(String::from_utf8(csv)?)
    }
}

/// Standard output. A run that saves its results goes on if nobody reads that.
struct Out {
    outlives_reader: bool,
}

impl Out {
    fn excuse<T>(&self, outcome: io::Result<T>, otherwise: T) -> io::Result<T> {
        match outcome {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(otherwise)
            }
            outcome => outcome,
        }
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.excuse(stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.excuse(stdout().flush(), ())
    }
}
