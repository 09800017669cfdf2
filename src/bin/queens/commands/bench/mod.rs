//! `queens bench`: runs each part, prints its table as it grows, and saves its data and its plot.

mod axis;
mod backends;
mod options;
mod plot;
mod row;
mod sizes;
mod threads;
mod timing;

use std::error::Error;
use std::fs;
use std::io::{self, Write, stdout};

pub use options::Args;
use options::{Part, Settings};
use plot::Plot;
use row::Row;

use crate::failure::{Failure, Outcome};
use crate::human;
use crate::machine::Machine;
use crate::sheet::{Column, Layout, Sheet};

/// Takes the rows of each comparison as soon as it is made.
type Report<'a> = &'a mut dyn FnMut(&[Row]) -> io::Result<()>;

type Contents = Result<String, Box<dyn Error>>;

/// What one part of the benchmark measures, and how it shows that.
struct Study {
    /// The stem of its files' names.
    name: &'static str,
    heading: &'static str,
    columns: Vec<Column<Row>>,
    measure: fn(&Settings, Report) -> io::Result<()>,
    plot: fn(&[Row]) -> Plot,
}

pub fn run(args: Args) -> Outcome {
    let settings = Settings::new(&args)?;
    let machine = Machine::describe();
    args.save("machine.json", || Ok(serde_json::to_string_pretty(&machine)? + "\n"))?;
    let limit = human::time(settings.timer.limit.as_secs_f64());
    let runs = human::plural(settings.timer.least_runs, "run");
    writeln!(stdout(), "{machine}")?;
    writeln!(stdout(), "Medians of at least {runs} after a warm-up, each within about {limit}.")?;
    writeln!(stdout(), "Spread is the interquartile range, over the median.")?;

    let mut measured = 0;
    for part in &settings.parts {
        let study = match part {
            Part::Methods => sizes::methods(),
            Part::Threads => threads::study(),
            Part::Backends => backends::study(),
            Part::Gpus => sizes::gpus(),
            Part::Peers => sizes::peers(&settings),
        };
        let (name, rows) = (study.name, study.measure_and_print(&settings)?);
        measured += rows.len();
        args.save(&format!("{name}.csv"), || study.to_csv(&rows))?;
        args.save(&format!("{name}.svg"), || (study.plot)(&rows).to_svg(&machine.to_string()))?;
    }
    match settings.timer.failures() {
        0 if measured == 0 => Err(Failure::failed(
            "nothing was in reach; give smaller --sizes or a longer --time-limit",
        )),
        0 => Ok(writeln!(stdout(), "\nEvery count agreed with the published value.")?),
        failures => Err(Failure::failed(format_args!(
            "{} gave a wrong count or none",
            human::plural(failures, "run")
        ))),
    }
}

impl Study {
    fn measure_and_print(&self, settings: &Settings) -> io::Result<Vec<Row>> {
        writeln!(stdout(), "\n{}\n", self.heading)?;
        let mut sheet = Sheet::begin(&self.columns, Layout::Text, stdout())?;
        let mut all = Vec::new();
        (self.measure)(settings, &mut |rows| {
            all.extend_from_slice(rows);
            rows.iter().try_for_each(|row| sheet.add(row))
        })?;
        sheet.end()?;
        Ok(all)
    }

    fn to_csv(&self, rows: &[Row]) -> Contents {
        let mut csv = Vec::new();
        let mut sheet = Sheet::begin(&self.columns, Layout::Csv, &mut csv)?;
        rows.iter().try_for_each(|row| sheet.add(row))?;
        sheet.end()?;
        Ok(String::from_utf8(csv)?)
    }
}

impl Args {
    /// Writes a file to the output folder, if there is one.
    fn save(&self, name: &str, contents: impl FnOnce() -> Contents) -> Outcome {
        let Some(folder) = &self.output else { return Ok(()) };
        let path = folder.join(name);
        let write = |text| Ok(fs::create_dir_all(folder).and_then(|()| fs::write(&path, text))?);
        contents().and_then(write).map_err(|cause| {
            Failure::failed(format_args!("cannot write {}: {cause}", path.display()))
        })
    }
}
