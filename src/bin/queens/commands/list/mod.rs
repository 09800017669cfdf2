//! `queens list`.

mod svg;

use std::fmt::Write as _;
use std::io::{self, BufWriter, IsTerminal, Write};

use clap::ValueEnum;
use queens::{Method, Solution, Square};

use crate::board::BoardOptions;
use crate::failure::{Failure, Outcome, note};
use crate::human;
use crate::look::{Ink, Look};
use crate::options::{can_list, method_parser, parse_limit};

const EXAMPLES: &str = "\
Examples:
  queens list 8 --limit 3
  queens list 8 --unique --format svg > twelve.svg
  queens list 8 --queen 4,2 --queen 5,4
  queens list 6 --method mirror --format line";

/// This many solutions are passed on one by one, since the next may be long in coming. In a longer
/// list that would take most of the time, so there only a terminal gets it.
const UNBUFFERED_SOLUTIONS: usize = 1_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardOptions,

    /// The search, which sets the order. auto is bits, in lexicographic order, with a look ahead on
    /// restricted boards
    #[arg(short, long, default_value = "auto", value_parser = method_parser(can_list), ignore_case = true)]
    method: Method,

    /// Stop after this many solutions
    #[arg(long, value_name = "K", value_parser = parse_limit, allow_negative_numbers = true)]
    limit: Option<usize>,

    /// Print one solution of each class under rotation and reflection
    #[arg(long)]
    unique: bool,

    /// The form of the output
    #[arg(long, value_enum, default_value = "board", ignore_case = true)]
    format: Format,

    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    /// Numbered boards
    Board,
    /// One solution a line: each row's column, from 1
    Line,
    /// One solution a line: each queen as row,column
    Pairs,
    /// One JSON array a line: each row's column, from 1
    #[value(alias = "json")]
    Jsonl,
    /// One sheet of boards
    Svg,
}

pub fn run(args: Args) -> Outcome {
    let board = args.board.board()?;
    if args.unique && !board.is_open() {
        return Err(Failure::usage("--unique needs a board without fixed queens or blocks"));
    }
    let solutions = board
        .solutions(args.method)?
        .filter(|solution| !args.unique || solution.is_canonical())
        .take(args.limit.unwrap_or(usize::MAX));

    let format = if args.json { Format::Jsonl } else { args.format };
    let look = Look::of_stdout();
    let total = match format {
        Format::Svg => return svg::write(&board, solutions, args.limit),
        Format::Board => stream(solutions, |number, solution| picture(number, solution, look)),
        Format::Line => stream(solutions, |_, solution| solution.to_string()),
        Format::Pairs => stream(solutions, |_, solution| joined(solution.queens(), " ")),
        Format::Jsonl => {
            stream(solutions, |_, solution| format!("[{}]", joined(columns(solution), ",")))
        }
    }?;
    if matches!(format, Format::Board | Format::Pairs) {
        let noun = if args.unique { "unique solution" } else { "solution" };
        let ending = if Some(total) == args.limit { ", stopped at the limit" } else { "" };
        note(format_args!("{}{ending}", human::plural(total, noun)));
    }
    Ok(())
}

/// Prints the `text` of each solution, given its number, and returns how many there were.
fn stream(
    solutions: impl Iterator<Item = Solution>,
    text: impl Fn(usize, &Solution) -> String,
) -> io::Result<usize> {
    let (mut out, mut total) = (BufWriter::new(io::stdout().lock()), 0);
    let on_terminal = io::stdout().is_terminal();
    for solution in solutions {
        total += 1;
        writeln!(out, "{}", text(total, &solution))?;
        if on_terminal || total <= UNBUFFERED_SOLUTIONS {
            out.flush()?;
        }
    }
    out.flush()?;
    Ok(total)
}

fn picture(number: usize, solution: &Solution, look: Look) -> String {
    let mut text = format!("Solution {number}\n");
    for Square { row, column: queen } in solution.queens() {
        let sign = |column| if column == queen { look.queen() } else { look.empty() };
        text += &look.row(row, (0..solution.size()).map(|column| (sign(column), Ink::Black)));
        text.push('\n');
    }
    text
}

fn columns(solution: &Solution) -> impl Iterator<Item = usize> {
    solution.columns().map(|column| column + 1)
}

fn joined(items: impl Iterator<Item = impl std::fmt::Display>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { separator });
    }
    text
}
