//! `queens audit`: checks journals by computing their units again.

mod findings;
mod report;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use queens::Error;
use queens::journal::{Audit, JournalError, Records, Selection};
use serde_json::json;

use crate::failure::{Failure, Outcome, note};
use crate::gpus::GpuOptions;
use crate::interrupt;
use crate::options::{FormatOptions, MachineOptions, parse_time_limit};
use crate::progress::ProgressOptions;
use crate::{journals, known};
use findings::Findings;
use report::Report;

const SAMPLE: usize = 16;

const EXAMPLES: &str = "\
Examples:
  queens audit q24.journal
  queens audit q26-*.journal --sample 100 --seed 7
  queens audit q20.journal --all
  queens audit q28/*.journal --budget 2h --report audit.md";

/// Check journals: compute units again on another instruction set or device, and spot-check the method
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The journals, which may be unfinished or still in use
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Check this many recorded units, chosen at random [default: 16, or all that a budget allows]
    #[arg(long, value_name = "K", group = "selection")]
    #[arg(value_parser = parse_sample, allow_negative_numbers = true)]
    sample: Option<usize>,

    /// Check the unit of this number, as the journal gives it, and print what it counts
    #[arg(long, value_name = "U", group = "selection", allow_negative_numbers = true)]
    unit: Option<usize>,

    /// Check every recorded unit
    #[arg(long, group = "selection")]
    all: bool,

    /// Stop after this long, such as 10min or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    budget: Option<Duration>,

    /// Write a Markdown page for a referee to this file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Fix the random choices, to repeat an audit [default: random, and printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    machine: MachineOptions,

    #[command(flatten)]
    gpus: GpuOptions,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten)]
    progress: ProgressOptions,
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let size = text.trim().parse().ok().filter(|&size| size > 0);
    size.ok_or("the sample must be a whole number of units, from 1")
}

impl Args {
    fn selection(&self) -> Selection {
        match (self.unit, self.sample) {
            (Some(unit), _) => Selection::Unit(unit),
            (None, None) if self.all || self.budget.is_some() => Selection::All,
            (None, size) => Selection::Sample(size.unwrap_or(SAMPLE)),
        }
    }

    /// The command that makes the same choices.
    fn command(&self, seed: u64) -> Vec<String> {
        let mut options = match self.selection() {
            Selection::Unit(unit) => format!("--unit {unit}"),
            Selection::Sample(size) => format!("--sample {size}"),
            _ => "--all".into(),
        };
        options.extend(self.budget.map(|time| format!(" --budget {}ms", time.as_millis())));
        options.extend(self.machine.simd.map(|simd| format!(" --simd {simd}")));
        options.extend(self.gpus.words().map(|words| format!(" {words}")));
        let words = format!("queens audit {options} --seed {seed} --");
        let files = self.files.iter().map(|file| file.to_string_lossy().into());
        words.split(' ').map(String::from).chain(files).collect()
    }
}

pub fn run(args: Args) -> Outcome {
    args.machine.warn_of_memory();
    let mut records = journals::read(&args.files)?;
    let report = args.report.as_deref().map(|path| Report::reserve(path, &records)).transpose()?;
    let (selection, seed) =
        (args.selection(), args.seed.unwrap_or_else(|| fastrand::u32(..).into()));
    let solutions = records.status()?.solutions;
    let definition = args.unit.map(|unit| records.definition(unit)).transpose()?;
    let counter = args.gpus.add_to(args.machine.counter(records.board().clone()));
    interrupt::catch()?;
    let counter = counter.on_progress(args.progress.reporter()).cancel_on(interrupt::flag());
    let mut audit = Audit::default();
    let outcome = counter.audit_into(&mut audit, &records, selection, seed, args.budget);
    // A referee may want to count a unit that these journals lack.
    if let (Err(Error::Journal(JournalError::NotRecorded(_))), Some(text)) = (&outcome, &definition)
    {
        let json = || format!("{}\n", json!({ "definition": text }));
        write!(stdout(), "{}", if args.format.json() { json() } else { text.clone() })?;
    }
    let stop = match outcome {
        Ok(()) => None,
        Err(Error::Cancelled) => Some(Failure::stopped("the audit was stopped")),
        Err(error) if audit.recomputed == 0 && audit.passed() => return Err(error.into()),
        Err(error) => Some(error.into()),
    };
    // Another audit may have marked the journals meanwhile. A pipe cannot be read again.
    if audit.passed() && args.files.iter().all(|file| file.is_file()) {
        let now = Records::read(&args.files)?;
        audit.earlier_doubts = now.doubts().map(|doubt| doubt.unit).collect();
        if !audit.passed() {
            records = now;
        }
    }
    let solutions = solutions.filter(|_| audit.passed());
    let (known, stopped) = (known::count(records.board()), stop.is_some());
    let findings = Findings { records, audit, seed, solutions, known, definition, stopped };

    let written = interrupt::printing(|| {
        if args.format.json() {
            writeln!(stdout(), "{}", findings.to_json())
        } else {
            let definition = findings.definition.iter().map(|text| format!("\n{text}"));
            findings
                .write_text(stdout().lock())
                .and_then(|()| write!(stdout(), "{}", String::from_iter(definition)))
        }
    });
    let reported = report.map_or(Ok(()), |report| report.write(&findings, &args.command(seed)));
    for cause in &findings.audit.unkept {
        note(format_args!(
            "queens: a doubt could not be kept ({cause}), so `merge` will not know of it; audit a \
             copy of the journal that can be written"
        ));
    }
    let mut failures = Vec::from_iter(stop.into_iter().chain(reported.err()));
    if !findings.agrees() {
        failures.push(Failure::failed(
            "the audit found a difference or a doubt; do not trust this count",
        ));
    } else if !stopped && !findings.passed() {
        failures.push(Failure::failed("the budget ended before any unit was computed again"));
    }
    // All are told, and the last gives the status. A closed pipe must not turn one into a success.
    let Some(last) = failures.pop() else { return Ok(written?) };
    failures.into_iter().for_each(|failure| _ = failure.report());
    Err(last)
}
