//! `queens audit`: checks journals by computing their units again.

mod against;
mod findings;
mod page;
mod report;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use queens::Error;
use queens::journal::{
    Audit, AuditRequest, Extent, JournalError, Reach, Records, Selection, Shard,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Outcome, note};
use crate::gpus::GpuOptions;
use crate::interrupt;
use crate::options::{FormatOptions, MachineOptions, parse_time_limit};
use crate::progress::ProgressOptions;
use crate::{journals, known};
use against::Against;
use findings::Findings;
use report::Report;

const SAMPLE: usize = 16;

const EXAMPLES: &str = "\
Examples:
  queens audit q24.journal
  queens audit q26-*.journal --sample 100 --seed 7
  queens audit q20.journal --all
  queens audit q28 --budget 2h --report audit.md
  queens audit q26 --shard 3/8 --journal q26/audit-3.journal
  queens audit q24.journal --against q24-colour-split.journal";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The journals, or folders of them, which may be unfinished or still in use [default: that of
    /// --journal]
    #[arg(value_name = "FILE", required_unless_present = "journal")]
    files: Vec<PathBuf>,

    /// Check this many recorded units, at random but the unconfirmed first [default: 16, or all with
    /// --shard or --budget]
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

    /// Record each recount in FILE, where it confirms its unit; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Do only share I of K of the audit, I from 1 to K
    #[arg(
        long,
        value_name = "I/K",
        allow_hyphen_values = true,
        requires = "journal",
        conflicts_with = "unit"
    )]
    shard: Option<Shard>,

    /// Also compare the total and the subtotals with these journals of another method or plan
    #[arg(long, value_name = "FILE", num_args = 1..)]
    against: Vec<PathBuf>,

    /// Write a Markdown page for a referee to this file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Fix the random choices [default: drawn from the digest of the records, and printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Make exactly so many checks of each kind, as the command in a report does
    #[arg(long, value_name = "UNITS,PAIRS,PIECES", conflicts_with = "budget")]
    repeat: Option<Reach>,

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
            (None, None) if self.all || self.budget.is_some() || self.shard.is_some() => {
                Selection::All
            }
            (None, size) => Selection::Sample(size.unwrap_or(SAMPLE)),
        }
    }

    fn request(&self, seed: u64) -> Result<AuditRequest, Error> {
        let mut request = AuditRequest::new(self.selection(), seed);
        let extent = self.budget.map(Extent::Budget).or(self.repeat.map(Extent::Repeat));
        request.extent = extent.unwrap_or(request.extent);
        request.shard = self.shard.unwrap_or(request.shard);
        request.journal = self.journal.as_deref().map(journals::open).transpose()?;
        Ok(request)
    }

    /// The command that makes the same checks. It names the audit's journal, whose recounts would else change
    /// the order of the units.
    fn command(&self, Findings { seed, audit, .. }: &Findings) -> Vec<String> {
        let mut options = match self.selection() {
            Selection::Unit(unit) => format!("--unit {unit}"),
            Selection::Sample(size) => format!("--sample {size}"),
            _ => "--all".into(),
        };
        options.extend(self.shard.map(|shard| format!(" --shard {shard}")));
        options.extend(self.machine.simd.map(|simd| format!(" --simd {simd}")));
        options.extend(self.gpus.words().map(|words| format!(" {words}")));
        let words = format!("queens audit {options} --seed {seed} --repeat {}", audit.reach);
        let mut words = Vec::from_iter(words.split(' ').map(String::from));
        words.extend(self.journal.iter().map(|file| format!("--journal={}", file.display())));
        words.extend(self.against.iter().map(|file| format!("--against={}", file.display())));
        words.push("--".into());
        words.extend(self.named().iter().map(|file| file.display().to_string()));
        words
    }

    fn named(&self) -> &[PathBuf] {
        if self.files.is_empty() { self.journal.as_slice() } else { &self.files }
    }
}

/// Of one line `UNIT VALUE` for each recorded unit, ascending.
fn digest(records: &Records) -> Result<String, Error> {
    let lines = records.list()?.map(|recorded| format!("{} {}\n", recorded.unit, recorded.value));
    Ok(format!("{:x}", lines.fold(Sha256::new(), Sha256::chain_update).finalize()))
}

/// Its first eight digits. Nobody can pick that seed without changing a record.
fn seed_of(digest: &str) -> u64 {
    digest
        .chars()
        .take(8)
        .filter_map(|digit| digit.to_digit(16))
        .fold(0, |seed, digit| 16 * seed + u64::from(digit))
}

pub fn run(args: Args) -> Outcome {
    args.machine.warn_of_memory();
    let files = journals::files(args.named())?;
    let mut records = journals::read(&files)?;
    let compares = !args.against.is_empty();
    let report =
        args.report.as_deref().map(|path| Report::reserve(path, &records, compares)).transpose()?;
    let against = compares.then(|| Against::compare(&records, &args.against)).transpose()?;
    let (digest, mut status) = (digest(&records)?, records.status()?);
    let seed = args.seed.unwrap_or(seed_of(&digest));
    let definition = args.unit.map(|unit| records.definition(unit)).transpose()?;
    let counter = args.gpus.add_to(args.machine.counter(records.board().clone()));
    interrupt::catch()?;
    let counter = counter.on_progress(args.progress.reporter()).cancel_on(interrupt::flag());
    let mut audit = Audit::default();
    let outcome = counter.audit_into(&mut audit, &records, args.request(seed)?);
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
    if audit.passed() && files.iter().all(|file| file.is_file()) {
        let now = Records::read(&files)?;
        if now.doubts().len() > 0 {
            records = now;
        }
    }
    if audit.passed() {
        if args.journal.is_some() {
            records = records.and(&args.journal)?;
            status = records.status()?;
        }
        audit.earlier_doubts = records.doubts().map(|doubt| doubt.unit).collect();
    }
    let findings = Findings {
        solutions: status.solutions.filter(|_| audit.passed()),
        known: known::count(records.board()),
        confirmed: status.confirmed,
        stopped: stop.is_some(),
        records,
        audit,
        seed,
        digest,
        against,
        definition,
    };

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
    let reported =
        report.map_or(Ok(()), |report| report.write(&findings, &args.command(&findings)));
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
    } else if !findings.stopped && !findings.passed() {
        let what = if args.budget.is_some() { "budget" } else { "audit" };
        failures
            .push(Failure::failed(format!("the {what} ended before any unit was computed again")));
    }
    // All are told, and the last gives the status. A closed pipe must not turn one into a success.
    let Some(last) = failures.pop() else { return Ok(written?) };
    failures.into_iter().for_each(|failure| _ = failure.report());
    Err(last)
}
