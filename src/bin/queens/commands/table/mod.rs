//! `queens table`: counts a range of boards, and compares each with the published values.

mod row;

use std::io::{Write, stdout};
use std::ops::RangeInclusive;
use std::time::Instant;

use clap::ValueEnum;
use queens::{Board, Error};
use row::Row;

use crate::autosave::Autosave;
use crate::failure::{Failure, Outcome, note};
use crate::journal_folder::FolderOptions;
use crate::options::{FormatOptions, RunOptions, parse_range};
use crate::progress::ProgressOptions;
use crate::sheet::{self, Cell, Column, Layout, Sheet};
use crate::{gpus, human, interrupt, journals};

const EXAMPLES: &str = "\
Examples:
  queens table
  queens table 8..20 --unique
  queens table 0..18 --format bfile
  queens table 24 --journal journals --format csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sizes: 20 means 1 to 20, and 8..20 includes both ends
    #[arg(default_value = "19", value_parser = parse_sizes, allow_hyphen_values = true)]
    range: RangeInclusive<usize>,

    /// Add the count up to rotation and reflection, and the classes of 8, 4, 2 and 1 members
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    journals: FolderOptions,

    #[command(flatten)]
    run: RunOptions,

    #[command(flatten)]
    output: FormatOptions<Format>,

    #[command(flatten)]
    progress: ProgressOptions,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
enum Format {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Json,
    #[value(alias = "b-file")]
    Bfile,
}

pub fn run(args: Args) -> Outcome {
    let (method, last) = (args.run.method, *args.range.end());
    if last > method.max_size() {
        return Err(Error::BeyondMethod { method, size: last }.into());
    }
    if !args.run.gpus.chosen().is_empty() {
        args.run.counter(Board::new(last)?).journal_method(None)?;
    }
    args.run.machine.warn_of_memory();
    args.journals.prepare(method)?;
    // A stopped table prints all its rows again, so their journals stay until the last is printed.
    let autosave = args.journals.autosave.begin("table");
    print_table(&args, &autosave)?;
    autosave.clear();
    Ok(())
}

fn print_table(args: &Args, autosave: &Autosave) -> Outcome {
    let layout = match args.output.format {
        Format::Text => Layout::Text,
        Format::Csv => Layout::Csv,
        Format::Markdown => Layout::Markdown,
        Format::Json => Layout::Json,
        Format::Bfile => {
            return count_each(args, autosave, |row| {
                if row.indivisible {
                    return Ok(());
                }
                let value = row.classes.map_or(row.count.solutions, |classes| classes.unique);
                Ok(writeln!(stdout(), "{} {value}", row.size)?)
            });
        }
    };
    let mut columns = row::columns(*args.range.end(), args.unique);
    if layout == Layout::Text {
        sheet::narrow(&mut columns, &row::DISPENSABLE);
    }
    if layout == Layout::Json {
        columns.push(Column::new("gpus", |row| Some(Cell::Json(gpus::to_json(row.count.gpus)))));
    }
    let mut sheet = interrupt::printing(|| Sheet::begin(&columns, layout, stdout()))?;
    let outcome = count_each(args, autosave, |row| Ok(sheet.add(row)?));
    outcome.and(interrupt::printing(|| sheet.end()).map_err(Failure::from))
}

/// Goes on after a disagreement, and fails at the end.
fn count_each(args: &Args, autosave: &Autosave, mut print: impl FnMut(&Row) -> Outcome) -> Outcome {
    let mut wrong_rows = 0;
    for size in args.range.clone() {
        let row = count(args, size, autosave)?;
        interrupt::printing(|| print(&row))?;
        for disagreement in row.disagreements() {
            note(format_args!("queens: at n = {size}, {disagreement}"));
        }
        wrong_rows += usize::from(row.agrees() == Some(false));
    }
    if wrong_rows > 0 {
        let rows = human::plural(wrong_rows, "row");
        return Err(Failure::failed(format_args!("{rows} disagreed with the published values")));
    }
    Ok(())
}

fn count(args: &Args, size: usize, autosave: &Autosave) -> Result<Row, Failure> {
    let board = Board::new(size)?;
    let counter =
        || autosave.add_to(args.run.counter(board.clone())).on_progress(args.progress.reporter());
    let count = match &args.journals.folder {
        Some(folder) => {
            let journal = journals::open(&folder.join(format!("{size}.journal")))?;
            counter().count_with_journal(journal)?
        }
        None => counter().count()?,
    };
    let mut row = Row { size, count, time: count.elapsed, classes: None, indivisible: false };
    if args.unique {
        let began = Instant::now();
        match counter().classes(count.solutions) {
            Err(Error::ImpossibleTotal { .. }) => row.indivisible = true,
            classes => row.classes = Some(classes?),
        }
        row.time = row.time.saturating_add(began.elapsed());
    }
    Ok(row)
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    parse_range(text, |last| last.min(1))
}
