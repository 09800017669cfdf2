//! `queens squares`: where the queens stand.

mod folder;
mod heat_map;

use std::io::{Write, stdout};
use std::ops::Range;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use folder::Files;
use queens::journal::Shard;
use queens::{Board, Counter, Method, Piece, SquareCounts};
use serde_json::json;

use crate::board::result_json;
use crate::failure::{Failure, Outcome, note};
use crate::journal_folder::FolderOptions;
use crate::options::{FormatOptions, method_parser, parse_in_range};
use crate::progress::ProgressOptions;
use crate::request::Request;
use crate::{human, interrupt};

/// A run with more than this to go says so in its first seconds.
const LONG_RUN: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  queens squares 8
  queens squares 12 --format svg > twelve.svg
  queens squares 16 --row 1
  queens squares 8 --queen 1,1 --format csv
  queens squares 23 --format bfile --journal row-23
  queens squares 24 --row 1 --journal row-24 --shard 3/8";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("gpu", |option| option.hide(true)))]
#[command(mut_arg("method", |option| option.value_parser(method_parser(Method::takes_restricted))))]
pub struct Args {
    #[command(flatten)]
    request: Request,

    /// Count only this row, from 1 at the top
    #[arg(long, value_name = "R", value_parser = parse_row, allow_negative_numbers = true)]
    row: Option<usize>,

    #[command(flatten)]
    journals: FolderOptions,

    /// Compute only share I of K of each square; the same command without it adds the shards up
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<Shard>,

    #[command(flatten)]
    output: FormatOptions<Format>,

    #[command(flatten)]
    progress: ProgressOptions,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    /// An aligned grid
    Text,
    /// The grid alone, with commas
    Csv,
    /// One object, with the total and each count as a string
    Json,
    /// A heat map with a legend
    Svg,
    /// The edge row, with its indices in OEIS A059963
    #[value(alias = "b-file")]
    Bfile,
}

pub fn run(args: Args) -> Outcome {
    let board = args.request.board.board()?;
    let rows = args.rows(&board)?;
    if args.request.run.gpus.words().is_some() {
        return Err(Failure::usage(
            "squares counts with a queen fixed, which no GPU takes; leave out --gpu",
        ));
    }
    if args.shard.is_some() && args.journals.folder.is_none() {
        return Err(Failure::usage("--shard needs --journal DIR, to hold its part"));
    }
    args.request.run.machine.warn_of_memory();
    let only_row = if rows.len() == 1 { format!("-row-{}", rows.end) } else { String::new() };
    let autosave = args.journals.autosave.begin_series(&format!("squares{only_row}"));
    let counter = autosave.add_to(args.request.counter(board.clone()));
    let counter = counter.on_progress(args.progress.announcing_over(LONG_RUN));

    let (began, mut untold) = (Instant::now(), Vec::new());
    let counts = counter.squares_by(rows.clone(), |piece, counter| {
        let (count, found) = args.count(board.size(), piece, counter)?;
        let name = piece.square.map_or("the total".into(), |square| format!("square {square}"));
        untold.push(format!("{name}: {found} ({} of {})", piece.index + 1, piece.len));
        if args.progress.shows_steps(began.elapsed()) {
            untold.drain(..).for_each(note);
        }
        Ok::<_, Failure>(count)
    })?;
    let text = match counts {
        Some(counts) => args.show(&board, rows.start, &counts),
        None => args.show_shard(&board),
    };
    interrupt::printing(|| stdout().write_all(text.as_bytes()))?;
    autosave.clear();
    Ok(())
}

impl Args {
    fn rows(&self, board: &Board) -> Result<Range<usize>, Failure> {
        let (size, row) = (board.size(), self.row.map(|row| row - 1..row));
        if self.output.format != Format::Bfile {
            return Ok(row.unwrap_or(0..size));
        }
        if !board.is_open() || self.row.is_some_and(|row| (2..size).contains(&row)) {
            return Err(Failure::usage(
                "a b-file of A059963 has the edge row of a board without fixed queens or blocked \
                 squares; use another --format",
            ));
        }
        Ok(row.unwrap_or(0..size.min(1)))
    }

    /// A piece's count, which a shard does not have, and what to tell of it.
    fn count(
        &self,
        size: usize,
        piece: Piece,
        counter: Counter,
    ) -> Result<(Option<u128>, String), Failure> {
        // Only now is the request known to be sound, so a refused one makes no folder.
        let is_first = piece.index == 0;
        if is_first {
            self.journals.prepare(self.request.run.method)?;
        }
        let files = self.journals.folder.as_ref().map(|dir| Files::new(dir, size, piece.square));
        let count = match (files, self.shard) {
            (Some(files), Some(shard)) => {
                let units = files.count_shard(counter, shard, is_first)?;
                return Ok((None, human::plural(units, "unit")));
            }
            (Some(files), None) => files.count(counter)?,
            (None, _) => counter.count()?.solutions,
        };
        Ok((Some(count), human::plural(count, "solution")))
    }

    fn show(&self, board: &Board, first_row: usize, counts: &SquareCounts) -> String {
        let cells: Vec<Vec<String>> =
            counts.rows.iter().map(|row| row.iter().map(u128::to_string).collect()).collect();
        match self.output.format {
            Format::Text => {
                grid(&cells, cells.iter().flatten().map(String::len).max().unwrap_or(0), " ")
            }
            Format::Csv => grid(&cells, 0, ","),
            Format::Json => {
                let total = counts.solutions.to_string();
                let fields = json!({ "count": total, "row": self.row, "squares": cells });
                format!("{}\n", result_json(board, fields))
            }
            Format::Svg => heat_map::draw(board, first_row, counts),
            Format::Bfile => {
                // The sequence reads its triangle by rows, from index 1 at n = 1.
                let first = 1 + (0..board.size()).sum::<usize>();
                let terms = (first..).zip(cells.iter().flatten());
                terms.map(|(index, count)| format!("{index} {count}\n")).collect()
            }
        }
    }

    /// Has no number of solutions, since a part could be taken for the whole.
    fn show_shard(&self, board: &Board) -> String {
        let shard = self.shard.map(|shard| shard.to_string()).unwrap_or_default();
        if self.output.format == Format::Json {
            return format!("{}\n", result_json(board, json!({ "shard": shard, "row": self.row })));
        }
        note(format_args!(
            "queens: shard {shard} is finished; with all shards in the folder, the same command \
             without --shard adds them up"
        ));
        String::new()
    }
}

fn grid(cells: &[Vec<String>], width: usize, gap: &str) -> String {
    let padded =
        |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| format!("{cell:>width$}")));
    cells.iter().map(|row| padded(row).join(gap) + "\n").collect()
}

fn parse_row(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the row", 1..=Board::MAX_SIZE)
}
