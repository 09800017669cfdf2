//! `queens status`: says how a count is going.

use std::io::{self, BufWriter, Write, stdout};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use queens::journal::{Pace, Records, Shard, ShardState, ShardStatus, Watch};
use serde_json::{Value, json};

use crate::board::result_json;
use crate::failure::Outcome;
use crate::options::FormatOptions;
use crate::sheet::{Cell, Column, Layout, Sheet, narrow, three_digits};
use crate::{human, journals, known};

const EXAMPLES: &str = "\
Examples:
  queens status q24.journal
  queens status q26 --all
  queens status q26 --json";

/// The states, with those first that need attention.
const STATES: [(ShardState, &str); 4] = [
    (ShardState::Quiet, "quiet"),
    (ShardState::Running, "running"),
    (ShardState::Missing, "missing"),
    (ShardState::Finished, "finished"),
];

/// Without `--all`, these keep the text to one screen of 24 lines and 80 columns.
const MOST_ROWS: usize = 10;
const LONGEST_LIST: usize = 48;

/// An end that is further off than this gets no date.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The journals, or folders of them, which may still be in use
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Show every shard, however many there are
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args) -> Outcome {
    let mut out = BufWriter::new(stdout().lock());
    match journals::read_if_begun(&journals::files(&args.files)?)? {
        None if args.format.json() => {
            writeln!(out, "{}", json!({ "recorded": 0, "fraction": 0.0 }))?
        }
        None => writeln!(out, "the journals hold nothing yet")?,
        Some(records) => {
            let now = SystemTime::now();
            let page = Page { watch: records.watch(now)?, records, now, all: args.all };
            if args.format.json() {
                writeln!(out, "{}", page.to_json())?;
            } else {
                page.write_summary(&mut out)?;
                page.write_shards(&mut out)?;
            }
        }
    }
    Ok(out.flush()?)
}

/// A shard, and the name of its journal.
type Row = (ShardStatus, Option<String>);

struct Page {
    records: Records,
    watch: Watch,
    now: SystemTime,
    all: bool,
}

impl Page {
    fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let (records, Watch { status, shards, pace, time_left, .. }) = (&self.records, &self.watch);
        let mut line = |label: &str, text: String| writeln!(out, "{label:<11}{text}");

        let (size, method) = (records.board().size(), records.method());
        let restricted = if records.board().is_open() { "" } else { ", restricted" };
        let in_shards = match shards.len() {
            1 => String::new(),
            count => format!(", in {count} shards"),
        };
        line("board", format!("{size} × {size}{restricted}, by {method}{in_shards}"))?;
        let (done, units) =
            (human::percent(status.fraction), human::plural(records.units(), "unit"));
        let confirmed = human::percent(status.confirmed);
        line("done", format!("{done}, {} of {units}; {confirmed} confirmed", records.recorded()))?;
        if let Some(doubts) = journals::name_doubts(records) {
            line("in doubt", doubts)?;
        }
        if let Some(total) = status.solutions {
            line("core time", format!("{} spent", time(status.core_time)))?;
            let verdict = match known::objection(records.board(), total) {
                Some(objection) => format!("finished with a wrong total, since {objection}"),
                None => "finished; `queens merge` gives the count".into(),
            };
            line("finish", verdict)?;
        } else {
            let [spent, left] = [status.core_time, status.core_time_left].map(time);
            line("core time", format!("{spent} spent, about {left} left"))?;
            line("pace", pace.map_or("nothing recorded of late".into(), describe_pace))?;
            let running = shards.iter().any(|shard| shard.state == ShardState::Running);
            let at = self.finish().map(|moment| format!(", at {moment}")).unwrap_or_default();
            let finish = match time_left {
                Some(left) => format!("in about {} at this pace{at}", time(*left)),
                None if running => "unknown until there is a pace".into(),
                None => "unknown, since nothing is running".into(),
            };
            line("finish", finish)?;
        }
        for (state, name) in STATES {
            let listed = self.shards_that_are(state);
            if shards.len() > 1 && !listed.is_empty() {
                let count = human::plural(listed.len(), "shard");
                line(name, format!("{count}: {}", self.shortened(human::ranges(&listed))))?;
            }
        }
        let ahead = || shards.iter().filter_map(|shard| Some((shard.shard, shard.clock_ahead?)));
        if let Some(most) = ahead().map(|(_, ahead)| ahead).max() {
            let listed = human::ranges(&Vec::from_iter(ahead().map(|(shard, _)| shard)));
            line(
                "clock",
                format!("up to {} ahead, in shard {}", time(most), self.shortened(listed)),
            )?;
        }
        Ok(())
    }

    fn write_shards(&self, out: &mut impl Write) -> io::Result<()> {
        let mut shards = Vec::from_iter(self.rows());
        let cut = !self.all && shards.len() > MOST_ROWS;
        if cut {
            let urgency =
                |shard: &ShardStatus| STATES.iter().position(|state| state.0 == shard.state);
            shards.sort_by(|(a, _), (b, _)| {
                urgency(a).cmp(&urgency(b)).then(a.fraction.total_cmp(&b.fraction))
            });
            shards.truncate(MOST_ROWS);
        }
        writeln!(out)?;
        let names = shards.iter().filter_map(|(_, file)| file.as_ref());
        let mut columns = columns(names.map(|name| name.chars().count()).max().unwrap_or(0));
        narrow(&mut columns, &[&["spent"], &["left"]]);
        let mut sheet = Sheet::begin(&columns, Layout::Text, &mut *out)?;
        shards.iter().try_for_each(|shard| sheet.add(shard))?;
        sheet.end()?;
        if cut {
            let others = human::plural(self.watch.shards.len() - MOST_ROWS, "more shard");
            writeln!(out, "and {others}; --all shows them")?;
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let (records, Watch { status, pace, time_left, .. }) = (&self.records, &self.watch);
        let names =
            |state| Value::from_iter(self.shards_that_are(state).iter().map(Shard::to_string));
        let fields = json!({
            "method": records.method().name(),
            "plan": records.plan(),
            "finished": status.solutions.is_some(),
            "objection": status.solutions.and_then(|total| known::objection(records.board(), total)),
            "units": records.units(),
            "recorded": records.recorded(),
            "fraction": status.fraction,
            "confirmed": status.confirmed,
            "core_seconds": status.core_time.as_secs_f64(),
            "core_seconds_left": status.core_time_left.as_secs_f64(),
            "pace": pace.map(|Pace { window, fraction, cores, .. }| {
                json!({ "seconds": window.as_secs_f64(), "fraction": fraction, "cores": cores })
            }),
            "seconds_left": time_left.map(|left| left.as_secs_f64()),
            "finish": self.finish(),
            "quiet": names(ShardState::Quiet),
            "missing": names(ShardState::Missing),
            "doubts": records.doubts().map(|doubt| doubt.unit).collect::<Vec<_>>(),
        });
        let mut object = result_json(records.board(), fields);
        object["shards"] = self.rows().map(shard_to_json).collect();
        object
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let names = self.watch.files.iter().map(|file| Some(file.as_ref()?.display().to_string()));
        self.watch.shards.iter().copied().zip(names)
    }

    fn finish(&self) -> Option<String> {
        let left = self.watch.time_left.filter(|&left| left < CENTURY)?;
        Some(humantime::format_rfc3339_seconds(self.now + left).to_string())
    }

    fn shards_that_are(&self, state: ShardState) -> Vec<Shard> {
        let shards = self.watch.shards.iter().filter(|shard| shard.state == state);
        shards.map(|shard| shard.shard).collect()
    }

    fn shortened(&self, list: String) -> String {
        let start = list.get(..LONGEST_LIST).filter(|_| !self.all);
        match start.and_then(|start| start.rsplit_once(',')) {
            Some((start, _)) => format!("{start},…"),
            None => list,
        }
    }
}

fn time(time: Duration) -> String {
    human::time(time.as_secs_f64())
}

fn describe_pace(Pace { window, fraction, cores, .. }: Pace) -> String {
    let (done, cores) = (human::percent(fraction), three_digits(cores));
    format!("{done} in the last {}, the work of {cores} cores", time(window))
}

fn state_name(state: ShardState) -> &'static str {
    STATES.iter().find(|known| known.0 == state).map_or("unknown", |known| known.1)
}

fn columns(longest_name: usize) -> Vec<Column<Row>> {
    let column = Column::<Row>::new;
    fn seconds(time: Duration) -> Option<Cell> {
        Some(time).filter(|time| !time.is_zero()).map(|time| Cell::Seconds(time.as_secs_f64()))
    }
    vec![
        column("shard", |(row, _)| Some(Cell::Number(row.shard.index()))).shown("shard", 7),
        column("state", |(row, _)| Some(Cell::Name(state_name(row.state).into())))
            .shown("state", 8)
            .left_aligned(),
        column("done", |(row, _)| Some(Cell::Name(human::percent(row.fraction)))).shown("done", 7),
        column("spent", |(row, _)| seconds(row.core_time)).shown("core time", 10),
        column("left", |(row, _)| seconds(row.core_time_left)).shown("left", 10),
        column("silence", |(row, _)| seconds(row.silence?)).shown("silent for", 10),
        column("end", |(row, _)| seconds(row.time_left?)).shown("ends in", 10),
        column("file", |(_, file)| file.clone().map(Cell::Name))
            .shown("file", longest_name)
            .left_aligned(),
    ]
}

fn shard_to_json((shard, file): Row) -> Value {
    json!({
        "shard": shard.shard.to_string(),
        "file": file,
        "state": state_name(shard.state),
        "fraction": shard.fraction,
        "core_seconds": shard.core_time.as_secs_f64(),
        "core_seconds_left": shard.core_time_left.as_secs_f64(),
        "silent_seconds": shard.silence.map(|silence| silence.as_secs_f64()),
        "seconds_left": shard.time_left.map(|left| left.as_secs_f64()),
        "clock_ahead_seconds": shard.clock_ahead.map(|ahead| ahead.as_secs_f64()),
    })
}
