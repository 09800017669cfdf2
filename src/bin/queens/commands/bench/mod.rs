//! `queens bench`: runs each part, prints its table as it grows, and saves its data and its plot.

mod axis;
mod backends;
mod options;
mod plot;
mod row;
mod sizes;
mod threads;

use std::error::Error;
use std::fs;
use std::io::{self, Write, stdout};
use std::path::Path;

pub use options::Args;
use options::{Part, Settings};
use plot::Plot;
use row::Row;

use crate::failure::{Failure, Outcome};
use crate::human;
use crate::machine::Machine;
use crate::sheet::{Column, Layout, Sheet};

/// Takes each row as soon as it is measured.
type Report<'a> = &'a mut dyn FnMut(Row) -> io::Result<()>;

/// What one part of the benchmark measures, and how it shows that.
trait Study {
    /// The stem of its files' names.
    fn name(&self) -> &'static str;
    fn heading(&self) -> &'static str;
    fn columns(&self, settings: &Settings) -> Vec<Column<Row>>;
    fn measure(&self, settings: &Settings, report: Report) -> io::Result<()>;
    fn plot(&self, rows: &[Row]) -> Plot;
}

pub fn run(args: Args) -> Outcome {
    let settings = Settings::new(&args)?;
    let machine = Machine::describe();
    if let Some(folder) = &args.output {
        save(folder, "machine.json", || Ok(serde_json::to_string_pretty(&machine)? + "\n"))?;
    }
    let limit = human::time(settings.timer.limit.as_secs_f64());
    let runs = human::plural(settings.timer.least_runs, "run");
    writeln!(stdout(), "{machine}")?;
    writeln!(stdout(), "Medians of at least {runs} after a warm-up, each within about {limit}.")?;
    writeln!(stdout(), "Spread is the interquartile range, over the median.")?;

    let mut measured = 0;
    for part in &settings.parts {
        let study: &dyn Study = match part {
            Part::Methods => &sizes::Methods,
            Part::Threads => &threads::Threads,
            Part::Backends => &backends::Backends,
            Part::Peers => &sizes::Peers,
        };
        let columns = study.columns(&settings);
        let rows = measure_and_print(study, &columns, &settings)?;
        measured += rows.len();
        if let Some(folder) = &args.output {
            let name = study.name();
            save(folder, &format!("{name}.csv"), || to_csv(&columns, &rows))?;
            save(folder, &format!("{name}.svg"), || {
                study.plot(&rows).to_svg(&machine.to_string())
            })?;
        }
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

fn measure_and_print(
    study: &dyn Study,
    columns: &[Column<Row>],
    settings: &Settings,
) -> io::Result<Vec<Row>> {
    writeln!(stdout(), "\n{}\n", study.heading())?;
    let mut sheet = Sheet::begin(columns, Layout::Text, stdout())?;
    let mut rows = Vec::new();
    study.measure(settings, &mut |row| {
        sheet.add(&row)?;
        rows.push(row);
        Ok(())
    })?;
    sheet.end()?;
    Ok(rows)
}

fn to_csv(columns: &[Column<Row>], rows: &[Row]) -> Result<String, Box<dyn Error>> {
    let mut csv = Vec::new();
    let mut sheet = Sheet::begin(columns, Layout::Csv, &mut csv)?;
    rows.iter().try_for_each(|row| sheet.add(row))?;
    sheet.end()?;
    Ok(String::from_utf8(csv)?)
}

fn save(
    folder: &Path,
    name: &str,
    contents: impl FnOnce() -> Result<String, Box<dyn Error>>,
) -> Outcome {
    let path = folder.join(name);
    let write = |text| Ok(fs::create_dir_all(folder).and_then(|()| fs::write(&path, text))?);
    contents()
        .and_then(write)
        .map_err(|cause| Failure::failed(format_args!("cannot write {}: {cause}", path.display())))
}
