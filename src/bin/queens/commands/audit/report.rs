//! The page that an audit writes for a referee.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use queens::journal::{Recorded, Records};
use sha2::{Digest, Sha256};

use super::findings::Findings;
use crate::failure::{Failure, Outcome};
use crate::{human, result_file};

const TITLE: &str = "# Audit of ";
const DISTRUST: &str = "Do not trust this count.";

/// No more of an earlier page is read.
const LONGEST: u64 = 1 << 28;

/// A file that may be written over.
pub struct Report<'a>(&'a Path);

/// Some recorded units together.
#[derive(Default)]
struct Subtotal {
    units: usize,
    value: u128,
    seconds: f64,
}

impl Subtotal {
    fn add(&mut self, recorded: &Recorded) -> Result<(), queens::Error> {
        self.value = self.value.checked_add(recorded.value).ok_or(queens::Error::Overflow)?;
        self.units += 1;
        self.seconds += recorded.core_time.as_secs_f64();
        Ok(())
    }
}

impl<'a> Report<'a> {
    /// Finds out before the audit that its page can be written, and would replace only another such.
    /// One that tells of a difference stays until the `records` have no doubt, and have settled each unit
    /// that it names.
    pub fn reserve(path: &'a Path, records: &Records) -> Result<Self, Failure> {
        let (name, mut start) = (path.display(), Vec::new());
        let read = |file| File::open(file)?.take(LONGEST).read_to_end(&mut start);
        result_file::check(path)
            .and_then(|earlier| earlier.map(read).transpose())
            .map_err(|cause| Failure::usage(format!("cannot write {name}: {cause}")))?;
        if !start.starts_with(TITLE.as_bytes()) && !TITLE.as_bytes().starts_with(&start) {
            return Err(Failure::usage(format!(
                "{name} is no earlier report, so it is kept; name another file"
            )));
        }
        let page = String::from_utf8_lossy(&start);
        let words = Vec::from_iter(page.split_whitespace());
        let named = words.windows(2).filter(|pair| pair[0] == "unit");
        let named: Vec<usize> = named.filter_map(|pair| pair[1].parse().ok()).collect();
        // A page that names no unit tells of a wrong total, which only a whole count can speak to.
        let is_settled = || {
            let is_whole = records.recorded() == records.units();
            records.doubts().len() == 0
                && named.iter().all(|&unit| records.has_settled(unit))
                && (is_whole || !named.is_empty())
        };
        if page.contains(DISTRUST) && !is_settled() {
            return Err(Failure::failed(format!(
                "{name} tells of a difference that is not settled, so it is kept; resume the count, \
                 or name another file"
            )));
        }
        Ok(Report(path))
    }

    pub fn write(self, findings: &Findings, command: &[String]) -> Outcome {
        // Another audit may have written to it meanwhile.
        Self::reserve(self.0, &findings.records)?;
        let (mut totals, mut digest) = (Totals::default(), Sha256::new());
        for recorded in findings.records.list()? {
            digest.update(format!("{} {}\n", recorded.unit, recorded.value));
            totals.whole.add(&recorded)?;
            totals
                .makers
                .entry(recorded.maker.unwrap_or(["unknown"; 2]))
                .or_default()
                .add(&recorded)?;
            if let Some(class) = recorded.class {
                totals.classes.entry(class).or_default().add(&recorded)?;
            }
        }
        let mut page = Vec::new();
        write_page(&mut page, findings, &totals, &format!("{:x}", digest.finalize()), command)?;
        result_file::replace(self.0, &page)
    }
}

#[derive(Default)]
struct Totals<'a> {
    whole: Subtotal,
    classes: BTreeMap<usize, Subtotal>,
    makers: BTreeMap<[&'a str; 2], Subtotal>,
}

fn write_page(
    out: &mut Vec<u8>,
    findings: &Findings,
    Totals { whole, classes, makers }: &Totals,
    digest: &str,
    command: &[String],
) -> io::Result<()> {
    let (records, board) = (&findings.records, findings.records.board());
    let (size, kind) = (board.size(), if board.is_open() { "the open" } else { "a restricted" });
    let verdict = match (findings.passed(), findings.agrees()) {
        (true, _) => "The audit found no difference.",
        (false, true) if findings.stopped => {
            "**The audit was stopped. Until then it found no difference.**"
        }
        (false, true) => "**The audit ended before it had computed any unit again.**",
        (false, false) => &format!("**The audit found a difference. {DISTRUST}**"),
    };
    writeln!(out, "{TITLE}{kind} {size} × {size} board\n\n{verdict}\n")?;
    if !board.is_open() {
        writeln!(
            out,
            "`Q` is a fixed queen, and `x` a blocked square.\n\n{}",
            verbatim(&board.to_string())
        )?;
    }
    let lacking = if findings.audit.passed() { "unfinished" } else { "in doubt" };
    let total = findings.solutions.map_or(lacking.into(), |total| total.to_string());
    writeln!(out, "| | |\n|---|---|\n| solutions | {total} |")?;
    writeln!(out, "| method | {}, plan {} |", records.method(), records.plan())?;
    writeln!(out, "| units recorded | {} of {} |", whole.units, records.units())?;
    writeln!(out, "| damaged lines | {} |", records.damage().len())?;
    writeln!(out, "| core time | {} |", human::time(whole.seconds))?;
    writeln!(out, "| digest | `{digest}` |\n")?;
    writeln!(
        out,
        "The digest is the SHA-256 of one line `UNIT VALUE` for each recorded unit, ascending.\n"
    )?;

    if !classes.is_empty() {
        writeln!(
            out,
            "## Subtotals\n\nA class is a number of queens on the colour of the top left square."
        )?;
        if board.is_open() && size.is_multiple_of(2) {
            writeln!(out, "By symmetry, class k also counts the solutions of class {size} − k.")?;
        }
        writeln!(out, "\n| class | units | core time | solutions |\n|--:|--:|--:|--:|")?;
        for (class, Subtotal { units, value, seconds }) in classes {
            writeln!(out, "| {class} | {units} | {} | {value} |", human::time(*seconds))?;
        }
        writeln!(out)?;
    }

    writeln!(out, "## What made the records\n")?;
    writeln!(out, "| queens | instruction set or GPU | units | core time |\n|---|---|--:|--:|")?;
    for (maker, Subtotal { units, seconds, .. }) in makers {
        // A journal may hold any text here.
        let plain = |c: char| c.is_ascii_alphanumeric() || ".+-".contains(c);
        let [program, simd] = maker.map(|text| text.replace(|c| !plain(c), "?"));
        writeln!(out, "| {program} | {simd} | {units} | {} |", human::time(*seconds))?;
    }

    let mut text = Vec::new();
    findings.write_text(&mut text)?;
    writeln!(out, "\n## What was checked\n\nBy queens {}:\n", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "{}", verbatim(&String::from_utf8_lossy(&text)))?;
    let command = shlex::try_join(command.iter().map(String::as_str)).map_err(io::Error::other)?;
    write!(out, "This repeats it:\n\n{}", verbatim(&command))
}

/// An indented block, which no text can break out of.
fn verbatim(text: &str) -> String {
    text.split_terminator(['\n', '\r']).map(|line| format!("    {line}\n")).collect()
}
