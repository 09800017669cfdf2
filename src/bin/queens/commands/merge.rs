//! `queens merge`: adds journals up, or says what they lack.

use std::io::{Write, stdout};
use std::path::PathBuf;

use queens::journal::{Journal, Records, Shard, Status};
use serde_json::{Value, json};

use crate::autosave::AutosaveOptions;
use crate::board::result_json;
use crate::classes::ClassOptions;
use crate::failure::{Failure, Outcome, note};
use crate::interrupt::{printing, survive_file_size_limit};
use crate::options::{FormatOptions, MachineOptions};
use crate::progress::ProgressOptions;
use crate::{human, journals, known};

const EXAMPLES: &str = "\
Examples:
  queens merge q26-*.journal
  queens merge q26 --unique
  queens merge q26 q26-again --output q26.journal";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The journals, or folders of them, which may still be in use
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also gather the records in one journal, which `count` can resume; it may exist already
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    classes: ClassOptions,

    #[command(flatten)]
    autosave: AutosaveOptions,

    #[command(flatten)]
    machine: MachineOptions,

    /// Print the time of all sittings, and their core time, on standard error
    #[arg(long)]
    time: bool,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten)]
    progress: ProgressOptions,
}

pub fn run(args: Args) -> Outcome {
    let records = journals::read(&journals::files(&args.files)?)?;
    args.classes.check(records.board())?;
    let status = records.status()?;
    if let Some(path) = &args.output {
        survive_file_size_limit()?;
        Journal::open(path)?.on_warning(journals::warn).absorb(&records)?;
    }
    status.solutions.map_or(Ok(()), |total| known::check(records.board(), total))?;

    args.machine.warn_of_memory();
    let autosave = args.autosave.begin("count");
    let counter = autosave.add_to(args.machine.counter(records.board().clone()));
    let counter = counter.on_progress(args.progress.reporter());
    let total = status
        .solutions
        .map(|solutions| args.classes.total(counter, records.board().size(), solutions));
    let total = total.transpose()?;
    if args.format.json() {
        let mut object = to_json(&records, &status);
        total.iter().for_each(|total| total.add_to_json(&mut object));
        printing(|| writeln!(stdout(), "{object}"))?;
    } else if let Some(total) = &total {
        printing(|| total.write_text(stdout()))?;
    }
    autosave.clear();
    if args.time {
        let [clock, cores] =
            [records.elapsed(), status.core_time].map(|time| human::time(time.as_secs_f64()));
        note(format_args!("{clock} in all sittings, {cores} of core time, {}", records.method()));
    }
    if total.is_some() && (args.time || status.confirmed > 0.0 && !args.format.json()) {
        note(format_args!("queens: {} of the work is confirmed", human::percent(status.confirmed)));
    }
    total.map(drop).ok_or_else(|| Failure::failed(what_is_left(&records, &status)))
}

fn to_json(records: &Records, status: &Status) -> Value {
    let fields = json!({
        "count": null,
        "method": records.method().name(),
        "plan": records.plan(),
        "units": records.units(),
        "recorded": records.recorded(),
        "fraction": status.fraction,
        "confirmed": status.confirmed,
        "seconds": records.elapsed().as_secs_f64(),
        "core_seconds": status.core_time.as_secs_f64(),
        "core_seconds_left": status.core_time_left.as_secs_f64(),
        "rerun": status.rerun.iter().map(Shard::to_string).collect::<Vec<_>>(),
        "doubts": records.doubts().map(|doubt| doubt.unit).collect::<Vec<_>>(),
    });
    result_json(records.board(), fields)
}

fn what_is_left(records: &Records, status: &Status) -> String {
    let how = journals::how_to_rerun(records);
    let next = match status.rerun[..] {
        _ if records.doubts().any(|doubt| doubt.spans_journals) => {
            "gather the journals with --output FILE, and resume that with `queens count`".into()
        }
        [shard] if shard.count() > 1 => format!("rerun shard {shard} {how}"),
        [first, _, ..] => {
            format!("rerun shards {} of {} {how}", human::ranges(&status.rerun), first.count())
        }
        _ => "resume it with `queens count`".into(),
    };
    if let Some(doubts) = journals::name_doubts(records) {
        return format!("the count is in doubt at {doubts}; {next}");
    }
    let confirmed = match status.confirmed {
        0.0 => String::new(),
        share => format!(", {} confirmed", human::percent(share)),
    };
    format!(
        "the count is unfinished: {} done ({} of {}){confirmed}, about {} of core time left; {next}",
        human::percent(status.fraction),
        records.recorded(),
        human::plural(records.units(), "unit"),
        human::time(status.core_time_left.as_secs_f64()),
    )
}
