//! The page that an audit writes for a referee.

use std::collections::BTreeMap;
use std::io::{self, Write};

use queens::journal::{Contribution, Recorded, Records};
use queens::{Error, published};

use super::findings::{Findings, describe};
use super::seed_of;
use crate::failure::{Failure, Outcome};
use crate::human;

pub const TITLE: &str = "# Audit of ";
pub const DISTRUST: &str = "Do not trust this count.";

/// Some recorded units together.
#[derive(Default)]
struct Subtotal {
    units: usize,
    value: u128,
    seconds: f64,
}

impl Subtotal {
    fn add(&mut self, recorded: &Recorded) -> Result<(), Error> {
        self.value = self.value.checked_add(recorded.value).ok_or(Error::Overflow)?;
        self.units += 1;
        self.seconds += recorded.core_time.as_secs_f64();
        Ok(())
    }
}

pub fn write(findings: &Findings, command: &[String]) -> Result<Vec<u8>, Failure> {
    let (mut whole, mut classes) = (Subtotal::default(), BTreeMap::<_, Subtotal>::new());
    for recorded in findings.records.list()? {
        whole.add(&recorded)?;
        if let Some(class) = recorded.class {
            classes.entry(class).or_default().add(&recorded)?;
        }
    }
    let mut out = Vec::new();
    write_summary(&mut out, findings, &whole)?;
    write_classes(&mut out, &findings.records, &classes)?;
    write_makers(&mut out, &findings.records)?;
    write_checks(&mut out, findings, command)?;
    Ok(out)
}

fn write_summary(out: &mut Vec<u8>, findings: &Findings, whole: &Subtotal) -> Outcome {
    let (records, board) = (&findings.records, findings.records.board());
    let (size, kind) = (board.size(), if board.is_open() { "the open" } else { "a restricted" });
    let verdict = match (findings.passed(), findings.agrees()) {
        (true, _) if findings.confirmed == 1.0 => {
            "The audit found no difference, and every unit is confirmed."
        }
        (true, _) => "The audit found no difference.",
        (false, true) if findings.stopped => {
            "**The audit was stopped. Until then it found no difference.**"
        }
        (false, true) => "**The audit ended before it had computed any unit again.**",
        (false, false) => &format!("**The audit found a difference. {DISTRUST}**"),
    };
    writeln!(out, "{TITLE}{kind} {size} × {size} board\n\n{verdict}\n")?;
    if !board.is_open() {
        let picture = verbatim(&board.to_string());
        writeln!(out, "`Q` is a fixed queen, and `x` a blocked square.\n\n{picture}")?;
    }
    let lacking = if findings.audit.passed() { "unfinished" } else { "in doubt" };
    let total = findings.solutions.map_or(lacking.into(), |total| total.to_string());
    writeln!(out, "| | |\n|---|---|\n| solutions | {total} |")?;
    if findings.agrees() {
        writeln!(out, "| confirmed | {} of the work |", human::percent(findings.confirmed))?;
    }
    let symmetric = published::half_turn(size).filter(|_| board.is_open());
    if let Some((total, symmetric)) = findings.solutions.zip(symmetric) {
        let [own, due] = [total % 8, symmetric % 8];
        let verdict = if own == due { "passed" } else { "**failed**" };
        writeln!(
            out,
            "| check modulo 8 | {verdict}: the total leaves {own}, and the published {symmetric} half-turn \
             symmetric solutions leave {due} |"
        )?;
    }
    writeln!(out, "| method | {}, plan {} |", records.method(), records.plan())?;
    writeln!(out, "| plan's digest | `{:016x}` |", records.plan_digest()?)?;
    writeln!(out, "| units recorded | {} of {} |", whole.units, records.units())?;
    writeln!(out, "| damaged lines | {} |", records.damage().len())?;
    if let Some([first, last]) =
        records.dates().map(|dates| dates.map(humantime::format_rfc3339_seconds))
    {
        writeln!(out, "| dates | {first} to {last} |")?;
    }
    writeln!(out, "| core time | {} |", human::time(whole.seconds))?;
    writeln!(out, "| digest | `{}` |\n", findings.digest)?;
    Ok(writeln!(
        out,
        "A unit is confirmed if two records of it agree, from different machines, instruction sets or GPUs.\n\
         The core time is that of one record of each.\n\
         The digest is the SHA-256 of one line `UNIT VALUE` for each recorded unit, ascending.\n"
    )?)
}

fn write_classes(
    out: &mut Vec<u8>,
    records: &Records,
    classes: &BTreeMap<usize, Subtotal>,
) -> io::Result<()> {
    if classes.is_empty() {
        return Ok(());
    }
    let size = records.board().size();
    writeln!(
        out,
        "## Subtotals\n\nA class is a number of queens on the colour of the top left square."
    )?;
    if records.board().is_open() && size.is_multiple_of(2) {
        writeln!(out, "By symmetry, class k also counts the solutions of class {size} − k.")?;
    }
    writeln!(out, "\n| class | units | core time | solutions |\n|--:|--:|--:|--:|")?;
    for (class, Subtotal { units, value, seconds }) in classes {
        writeln!(out, "| {class} | {units} | {} | {value} |", human::time(*seconds))?;
    }
    writeln!(out)
}

fn write_makers(out: &mut Vec<u8>, records: &Records) -> Outcome {
    writeln!(out, "## What made the records\n")?;
    writeln!(
        out,
        "| machine | CPU | queens | instruction set or GPU | units | share of the work | core time |"
    )?;
    writeln!(out, "|---|---|---|---|--:|--:|--:|")?;
    for (maker, Contribution { units, fraction, core_time, .. }) in records.makers()? {
        let (share, time) = (human::percent(fraction), human::time(core_time.as_secs_f64()));
        writeln!(out, "| {} | {units} | {share} | {time} |", describe(maker).join(" | "))?;
    }
    Ok(())
}

fn write_checks(out: &mut Vec<u8>, findings: &Findings, command: &[String]) -> io::Result<()> {
    let mut text = Vec::new();
    findings.write_text(&mut text)?;
    writeln!(out, "\n## What was checked\n\nBy queens {}:\n", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "{}", verbatim(&String::from_utf8_lossy(&text)))?;
    let origin = if findings.seed == seed_of(&findings.digest) {
        "The seed is the number that the digest's first eight digits give, so nobody picked it."
    } else {
        "The seed was given by hand."
    };
    let command = shlex::try_join(command.iter().map(String::as_str)).map_err(io::Error::other)?;
    write!(
        out,
        "{origin}\nOn the same journals, this repeats the checks:\n\n{}",
        verbatim(&command)
    )
}

/// An indented block, which no text can break out of.
fn verbatim(text: &str) -> String {
    text.split_terminator(['\n', '\r']).map(|line| format!("    {line}\n")).collect()
}
