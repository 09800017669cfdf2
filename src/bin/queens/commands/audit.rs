//! `queens audit`: checks journals by computing their units again.

use std::io::{self, Write, stdout};
use std::path::PathBuf;

use queens::journal::{Audit, Difference, Records, Selection};
use queens::published;
use serde_json::{Value, json};

use crate::board::result_json;
use crate::failure::{Failure, Outcome};
use crate::options::{FormatOptions, MachineOptions};
use crate::progress::ProgressOptions;
use crate::{human, journals};

const EXAMPLES: &str = "\
Examples:
  queens audit q24.journal
  queens audit q26-*.journal --sample 100 --seed 7
  queens audit q20.journal --all";

/// Check journals: compute units again on another instruction set, and spot-check the method
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The journals, which may be unfinished or still in use
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Check this many recorded units, chosen at random
    #[arg(long, value_name = "K", default_value = "16", group = "selection")]
    #[arg(value_parser = parse_sample, allow_negative_numbers = true)]
    sample: usize,

    /// Check the unit of this number, as the journal gives it
    #[arg(long, value_name = "U", group = "selection", allow_negative_numbers = true)]
    unit: Option<usize>,

    /// Check every recorded unit
    #[arg(long, group = "selection")]
    all: bool,

    /// Fix the random choices, to repeat an audit [default: random, and printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    machine: MachineOptions,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten)]
    progress: ProgressOptions,
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let size = text.trim().parse().ok().filter(|&size| size > 0);
    size.ok_or("the sample must be a whole number of units, from 1")
}

pub fn run(args: Args) -> Outcome {
    let records = journals::read(&args.files)?;
    let selection = match args.unit {
        Some(unit) => Selection::Unit(unit),
        None if args.all => Selection::All,
        None => Selection::Sample(args.sample),
    };
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let solutions = records.status()?.solutions;
    let counter = args.machine.counter(records.board().clone());
    let audit = counter.on_progress(args.progress.reporter("")).audit(&records, selection, seed)?;
    let report = Report { known: known_count(&records), records, audit, seed, solutions };

    let written = if args.format.json() {
        writeln!(stdout(), "{}", report.to_json())
    } else {
        report.write_text(stdout().lock())
    };
    // A closed pipe must not turn a failed audit into a success.
    if !report.passed() {
        return Err(Failure::failed("the audit found a difference; do not trust this count"));
    }
    Ok(written?)
}

/// The count that others have found, and whether it is `published` or only `reported`.
fn known_count(records: &Records) -> Option<(&'static str, u128)> {
    let size = Some(records.board()).filter(|board| board.is_open())?.size();
    let published = published::solutions(size).map(|count| ("published", count));
    published.or(published::reported_solutions(size).map(|count| ("reported", count)))
}

struct Report {
    records: Records,
    audit: Audit,
    seed: u64,
    /// `None` while the count is unfinished.
    solutions: Option<u128>,
    known: Option<(&'static str, u128)>,
}

impl Report {
    fn passed(&self) -> bool {
        let totals = self.solutions.zip(self.known);
        self.audit.passed() && totals.is_none_or(|(solutions, (_, known))| solutions == known)
    }

    fn simd_names(&self) -> Vec<&'static str> {
        self.audit.simd.iter().map(|simd| simd.name()).collect()
    }

    fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let Report { records, audit, seed, .. } = self;
        writeln!(
            out,
            "recomputed {} of {} with seed {seed}, {} of the count's work{}: {}",
            audit.recomputed,
            human::plural(records.recorded(), "recorded unit"),
            human::percent(audit.fraction),
            self.simd_names().iter().map(|name| format!(", on {name}")).collect::<String>(),
            human::plural(audit.differences.len(), "difference"),
        )?;
        if audit.on_same_simd > 0 {
            let units = human::plural(audit.on_same_simd, "unit");
            writeln!(out, "  {units} ran on the same instruction set as before")?;
        }
        for Difference { unit, place, recorded, recomputed, .. } in &audit.differences {
            writeln!(out, "  unit {unit} is {recomputed}, but {place} says {recorded}")?;
        }
        writeln!(
            out,
            "spot-checked {} against plain backtracking: {}",
            human::plural(audit.spot_checks, "unit"),
            human::plural(audit.failed_spot_checks.len(), "difference"),
        )?;
        for unit in &audit.failed_spot_checks {
            writeln!(out, "  a piece of unit {unit} differs")?;
        }
        match (self.solutions, self.known) {
            (None, _) => writeln!(out, "the count is unfinished, so it has no total to compare"),
            (Some(total), None) => writeln!(out, "the total {total} has no published value"),
            (Some(total), Some((source, known))) if total == known => {
                writeln!(out, "the total {total} equals the {source} value")
            }
            (Some(total), Some((source, known))) => {
                writeln!(out, "the total {total} differs from the {source} value {known}")
            }
        }
    }

    fn to_json(&self) -> Value {
        let Report { records, audit, seed, .. } = self;
        let mut fields = json!({
            "passed": self.passed(),
            "seed": seed.to_string(),
            "units": records.units(),
            "recorded": records.recorded(),
            "recomputed": audit.recomputed,
            "fraction": audit.fraction,
            "simd": self.simd_names(),
            "on_same_simd": audit.on_same_simd,
            "differences": audit.differences.iter().map(difference_to_json).collect::<Value>(),
            "spot_checks": audit.spot_checks,
            "failed_spot_checks": audit.failed_spot_checks,
            "count": self.solutions.map(|count| count.to_string()),
        });
        if let Some((source, count)) = self.known {
            fields[source] = count.to_string().into();
        }
        result_json(records.board(), fields)
    }
}

fn difference_to_json(difference: &Difference) -> Value {
    json!({
        "unit": difference.unit,
        "file": difference.place.path.to_string_lossy(),
        "line": difference.place.line,
        "recorded": difference.recorded.to_string(),
        "recomputed": difference.recomputed.to_string(),
    })
}
