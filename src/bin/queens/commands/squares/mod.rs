//! `queens squares`: where the queens stand.

mod heat_map;

use std::io::{Write, stdout};

use clap::ValueEnum;
use queens::{Board, Method};
use serde_json::json;

use crate::board::{BoardOptions, result_json};
use crate::failure::{Failure, Outcome};
use crate::options::{FormatOptions, RunOptions, method_parser, parse_in_range};
use crate::progress::ProgressOptions;

const EXAMPLES: &str = "\
Examples:
  queens squares 8
  queens squares 12 --format svg > twelve.svg
  queens squares 16 --row 1
  queens squares 8 --queen 1,1 --format csv";

/// Print, for each square, how many solutions have a queen there
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("gpu", |option| option.hide(true)))]
#[command(mut_arg("method", |option| option.value_parser(method_parser(Method::takes_restricted))))]
pub struct Args {
    #[command(flatten)]
    board: BoardOptions,

    /// Count only this row, from 1 at the top
    #[arg(long, value_name = "R", value_parser = parse_row, allow_negative_numbers = true)]
    row: Option<usize>,

    #[command(flatten)]
    run: RunOptions,

    #[command(flatten)]
    output: FormatOptions<Format>,

    #[command(flatten)]
    progress: ProgressOptions,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    /// An aligned grid
    Text,
    /// The grid alone, with commas
    Csv,
    /// One object, with the total and each count as a string
    Json,
    /// A heat map with a legend
    Svg,
}

pub fn run(args: Args) -> Outcome {
    let board = args.board.board()?;
    let rows = args.row.map_or(0..board.size(), |row| row - 1..row);
    if args.run.gpus.words().is_some() {
        return Err(Failure::usage(
            "squares counts with a queen fixed, which no GPU takes; leave out --gpu",
        ));
    }
    args.run.machine.warn_of_memory();
    let counter = args.run.counter(board.clone()).on_progress(args.progress.reporter());
    let counts = counter.squares(rows.clone())?;

    let cells: Vec<Vec<String>> =
        counts.rows.iter().map(|row| row.iter().map(u128::to_string).collect()).collect();
    let text = match args.output.format {
        Format::Text => {
            grid(&cells, cells.iter().flatten().map(String::len).max().unwrap_or(0), " ")
        }
        Format::Csv => grid(&cells, 0, ","),
        Format::Json => {
            let total = counts.solutions.to_string();
            let fields = json!({ "count": total, "row": args.row, "squares": cells });
            format!("{}\n", result_json(&board, fields))
        }
        Format::Svg => heat_map::draw(&board, rows.start, &counts),
    };
    Ok(stdout().write_all(text.as_bytes())?)
}

fn grid(cells: &[Vec<String>], width: usize, gap: &str) -> String {
    let padded =
        |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| format!("{cell:>width$}")));
    cells.iter().map(|row| padded(row).join(gap) + "\n").collect()
}

fn parse_row(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the row", 1..=Board::MAX_SIZE)
}
