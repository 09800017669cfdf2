//! `queens score --compare`: saved scores side by side.

use std::fs::File;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Format, bars, is_noisy};
use crate::failure::{Failure, Outcome, note};
use crate::sheet::{Cell, Column, Layout, Sheet};
use crate::{human, text_file};

const ROUGH_BELOW_SECONDS: f64 = 20.0;

/// What is read of the JSON of a score.
#[derive(Deserialize)]
pub struct Saved {
    pub score: f64,
    pub spread: Option<f64>,
    single_thread_score: f64,
    pub version: u32,
    program_version: String,
    seconds: f64,
    pace_fell: Option<bool>,
    pub threads: usize,
    simd: String,
    gpus: Vec<Card>,
    machine: Host,
}

#[derive(Deserialize)]
struct Card {
    name: String,
}

#[derive(Deserialize)]
struct Host {
    cpu: Option<String>,
    architecture: String,
    #[serde(default)]
    debug_assertions: bool,
}

impl Saved {
    pub fn is_noisy(&self) -> Option<bool> {
        self.spread.map(is_noisy)
    }

    pub fn program_version(&self) -> String {
        plain(&self.program_version)
    }

    /// The CPU with its instruction set, and any GPUs.
    pub fn engines(&self) -> String {
        let Saved { machine, simd, gpus, .. } = self;
        let cpu = format!("{} ({simd})", machine.cpu.as_ref().unwrap_or(&machine.architecture));
        let cards = gpus.chunk_by(|a, b| a.name == b.name).map(|like| match like.len() {
            1 => format!(" + {}", like[0].name),
            count => format!(" + {count} × {}", like[0].name),
        });
        plain(&(cpu + &String::from_iter(cards)))
    }

    /// What speaks against the score, apart from its spread.
    pub fn remarks(&self) -> impl Iterator<Item = &'static str> {
        let remarks = [
            (self.machine.debug_assertions, "a debug build"),
            (self.seconds < ROUGH_BELOW_SECONDS, "a short run"),
            (self.pace_fell == Some(true), "its pace fell"),
        ];
        remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark))
    }
}

pub struct Row {
    pub file: String,
    pub saved: Saved,
    /// Its score over the first file's.
    relative: f64,
}

pub(super) fn run(paths: &[PathBuf], format: Format) -> Outcome {
    let mut rows = Vec::<Row>::new();
    for path in paths {
        let (file, saved) = (plain(&path.to_string_lossy()), read(path)?);
        let (first, base) = rows.first().map_or((&file, &saved), |row| (&row.file, &row.saved));
        if saved.version != base.version {
            return Err(Failure::usage(format_args!(
                "{file} has workload {}, and {first} has {}, so their scores cannot be compared",
                saved.version, base.version
            )));
        }
        if saved.program_version != base.program_version {
            let [own, other] = [&saved, base].map(Saved::program_version);
            note(format_args!(
                "queens: {file} is from version {own}, and {first} from {other}, whose speed may differ"
            ));
        }
        if saved.machine.debug_assertions {
            note(format_args!("queens: {file} is from a debug build, which is slower"));
        }
        if saved.seconds < ROUGH_BELOW_SECONDS {
            let time = human::time(saved.seconds);
            note(format_args!("queens: {file} ran for only {time}, so its score is rough"));
        }
        if saved.pace_fell == Some(true) {
            note(format_args!("queens: the pace fell in the run of {file}"));
        }
        if let Some(spread) = saved.spread.filter(|&spread| is_noisy(spread)) {
            note(format_args!("queens: {file} is noisy, with a spread of {:.0}%", 100.0 * spread));
        }
        rows.push(Row { relative: saved.score / base.score, file, saved });
    }
    let layout = match format {
        Format::Text => Layout::Text,
        Format::Json => Layout::Json,
        Format::Csv => Layout::Csv,
        Format::Svg => {
            let chart = bars::draw(&rows).map_err(Failure::failed)?;
            return Ok(stdout().write_all(chart.as_bytes())?);
        }
    };
    let columns = columns(rows.iter().map(|row| row.file.chars().count()).fold(0, usize::max));
    let mut sheet = Sheet::begin(&columns, layout, stdout())?;
    rows.iter().try_for_each(|row| sheet.add(row))?;
    Ok(sheet.end()?)
}

fn read(path: &Path) -> Result<Saved, Failure> {
    let name = path.to_string_lossy();
    let text = text_file::read(File::open(path), &name, "a score")?;
    let no_score = |cause: &str| {
        Failure::usage(format_args!("{name} is not from `queens score --json`: {cause}"))
    };
    let saved: Saved =
        serde_json::from_str(&text).map_err(|cause| no_score(&plain(&cause.to_string())))?;
    if saved.score.min(saved.single_thread_score).min(saved.seconds) <= 0.0 {
        return Err(no_score("its scores and its time must be above 0"));
    }
    if saved.spread.is_some_and(|spread| spread < 0.0) {
        return Err(no_score("its spread must not be below 0"));
    }
    Ok(saved)
}

/// Other people's files must not steer the terminal, nor hold signs that XML forbids.
fn plain(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}'), " ")
}

fn columns(name_width: usize) -> Vec<Column<Row>> {
    let column = Column::<Row>::new;
    vec![
        column("file", |row| Some(Cell::Name(row.file.clone())))
            .shown("file", name_width)
            .left_aligned(),
        column("score", |row| Some(Cell::Points(row.saved.score))).shown("score", 7),
        column("relative", |row| Some(Cell::Ratio(row.relative))).shown("relative", 8),
        column("single_thread_score", |row| Some(Cell::Points(row.saved.single_thread_score)))
            .shown("one thread", 7),
        column("threads", |row| Some(Cell::Number(row.saved.threads))).shown("threads", 4),
        column("spread", |row| row.saved.spread.map(Cell::Share)).shown("spread", 0),
        column("noisy", |row| row.saved.is_noisy().map(Cell::Verdict)),
        column("machine", |row| Some(Cell::Name(row.saved.engines())))
            .shown("machine", 0)
            .left_aligned(),
    ]
}
