//! What an audit found, as text and as JSON.

use std::io::{self, Write};

use queens::journal::{Audit, Difference, Maker, Records};
use serde_json::{Value, json};

use super::against::Against;
use crate::board::result_json;
use crate::{gpus, human, journals, known};

/// A fault may touch hundreds of pairs or units.
const MOST_NAMED: usize = 10;

pub struct Findings {
    pub records: Records,
    pub audit: Audit,
    pub seed: u64,
    /// The SHA-256 of the units' values, in hexadecimal.
    pub digest: String,
    /// The share of the work that is confirmed, with the audit's own journal.
    pub confirmed: f64,
    pub against: Option<Against>,
    /// `None` while the count is unfinished.
    pub solutions: Option<u128>,
    pub known: Option<(&'static str, u128)>,
    /// Of the one unit that was asked for.
    pub definition: Option<String>,
    /// Whether a signal or a failure ended the audit before its time.
    pub stopped: bool,
}

impl Findings {
    /// An audit that computed nothing, or was stopped, may have found no difference,
    /// but has not passed either.
    pub fn passed(&self) -> bool {
        self.agrees() && self.audit.recomputed > 0 && !self.stopped
    }

    pub fn agrees(&self) -> bool {
        self.audit.passed()
            && self.objection().is_none()
            && self.against.as_ref().is_none_or(Against::agrees)
    }

    fn objection(&self) -> Option<String> {
        known::objection(self.records.board(), self.solutions?)
    }

    fn simd_names(&self) -> Vec<&'static str> {
        self.audit.simd.iter().map(|simd| simd.name()).collect()
    }

    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let Findings { records, audit, seed, .. } = self;
        let engines = audit.simd.iter().map(|simd| format!(", on {simd}"));
        let engines = engines.chain(audit.gpus.iter().map(|gpu| format!(", on {gpu}")));
        writeln!(
            out,
            "recomputed {} of {} with seed {seed}, {} of the count's work{}: {}",
            audit.recomputed,
            human::plural(records.recorded(), "recorded unit"),
            human::percent(audit.fraction),
            engines.collect::<String>(),
            human::plural(audit.differences.len(), "difference"),
        )?;
        if audit.resumed > 0 {
            writeln!(out, "  the journal had {} from earlier sittings", audit.resumed)?;
        }
        if audit.on_same_simd > 0 {
            let units = human::plural(audit.on_same_simd, "unit");
            let engine = if audit.gpus.is_empty() { "instruction set" } else { "kind of engine" };
            writeln!(out, "  {units} ran on the same {engine} as before")?;
        }
        for Difference { unit, place, recorded, recomputed, .. } in &audit.differences {
            writeln!(out, "  unit {unit} is {recomputed}, but {place} says {recorded}")?;
        }
        writeln!(
            out,
            "spot-checked {} against plain backtracking: {}",
            human::plural(audit.spot_checks, "piece"),
            human::plural(audit.failed_spot_checks.len(), "difference"),
        )?;
        for unit in &audit.failed_spot_checks {
            writeln!(out, "  a piece of unit {unit} differs")?;
        }
        if audit.pairs > 0 {
            let pairs = human::plural(audit.pairs, "pair");
            let differences = human::plural(audit.miscounted_pairs.len(), "difference");
            writeln!(out, "checked the weights of {pairs} of row and column sets: {differences}")?;
        }
        for [rows, columns] in audit.miscounted_pairs.iter().take(MOST_NAMED) {
            writeln!(out, "  rows {rows:x} with columns {columns:x} are not counted exactly once")?;
        }
        self.against.iter().try_for_each(|against| against.write_text(&mut out))?;
        for (maker, units) in records.erring_makers() {
            let named =
                Vec::from_iter(units.iter().take(MOST_NAMED).map(usize::to_string)).join(", ");
            let (count, more) =
                (human::plural(units.len(), "false value"), units.len() > MOST_NAMED);
            let [machine, cpu, _, engine] = describe(maker);
            let more = if more { ", …" } else { "" };
            writeln!(
                out,
                "machine {machine} ({cpu}, {engine}) gave {count}, since settled: unit {named}{more}"
            )?;
        }
        if self.confirmed > 0.0 && self.agrees() {
            writeln!(out, "{} of the count's work is confirmed", human::percent(self.confirmed))?;
        }
        if self.stopped {
            writeln!(out, "the audit was stopped before its end")?;
        }
        if let Some(doubts) = journals::name_doubts(records) {
            return writeln!(
                out,
                "the count has no total, since it was already in doubt at {doubts}"
            );
        }
        match (self.solutions, self.known) {
            (None, _) if !audit.passed() => {
                writeln!(out, "the count has no total, since it is now in doubt")
            }
            (None, _) => writeln!(out, "the count is unfinished, so it has no total to compare"),
            (Some(total), None) => match self.objection() {
                Some(objection) => writeln!(out, "the total is {total}, but {objection}"),
                None => writeln!(out, "the total {total} has no published value"),
            },
            (Some(total), Some((source, known))) if total == known => {
                writeln!(out, "the total {total} equals the {source} value")
            }
            (Some(total), Some((source, known))) => {
                writeln!(out, "the total {total} differs from the {source} value {known}")
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let Findings { records, audit, seed, .. } = self;
        let mut fields = json!({
            "passed": self.passed(),
            "seed": seed.to_string(),
            "units": records.units(),
            "recorded": records.recorded(),
            "recomputed": audit.recomputed,
            "resumed": audit.resumed,
            "fraction": audit.fraction,
            "confirmed": self.confirmed,
            "repeat": audit.reach.to_string(),
            "simd": self.simd_names(),
            "gpus": gpus::to_json(audit.gpus),
            "on_same_simd": audit.on_same_simd,
            "differences": audit.differences.iter().map(difference_to_json).collect::<Value>(),
            "spot_checks": audit.spot_checks,
            "failed_spot_checks": audit.failed_spot_checks,
            "pairs": audit.pairs,
            "miscounted_pairs": audit.miscounted_pairs,
            "earlier_doubts": audit.earlier_doubts,
            "stopped": self.stopped,
            "count": self.solutions.map(|count| count.to_string()),
        });
        if let Some((source, count)) = self.known {
            fields[source] = count.to_string().into();
        }
        if let Some(against) = &self.against {
            fields["against"] = against.to_json();
        }
        if let Some(definition) = &self.definition {
            fields["definition"] = definition.as_str().into();
        }
        result_json(records.board(), fields)
    }
}

/// Its machine, CPU, version and engine. A journal may hold any text there, so only plain signs are kept.
pub fn describe(Maker { machine, cpu, program, engine, gpu, .. }: Maker) -> [String; 4] {
    let plain = |c: char| c.is_ascii_alphanumeric() || ".+-".contains(c);
    let [machine, cpu, program, engine] = [machine, cpu, program, engine]
        .map(|text| text.unwrap_or("unknown").replace(|c| !plain(c), "?"));
    let engine = gpu.map_or(engine.clone(), |number| format!("GPU {number}, {engine}"));
    [machine, cpu, program, engine]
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
