//! `queens count`.

use std::io::{Write, stdout};

use queens::{Branch, Count};
use serde_json::json;

use crate::board_options::BoardOptions;
use crate::failure::{Outcome, note};
use crate::human;
use crate::options::{FormatOptions, RunOptions};
use crate::progress::ProgressOptions;

const EXAMPLES: &str = "\
Examples:
  queens count 18
  queens 18 --threads 4 --time
  queens 12 --method bitmask --json
  queens 8 --branches";

/// Count the solutions; `queens N` is short for `queens count N`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    run: RunOptions,

    /// Count with bitmask, and print `column1 column2 count` for each placement of the first two
    /// rows before the total
    #[arg(long)]
    branches: bool,

    /// Print the time, method, threads and instruction set on standard error
    #[arg(long)]
    time: bool,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten)]
    progress: ProgressOptions,
}

pub fn run(args: Args) -> Outcome {
    let board = args.board.board()?;
    let size = board.size();
    let counter = args.run.counter(board).on_progress(args.progress.reporter(""));
    let (count, branches) =
        if args.branches { counter.branches()? } else { (counter.count()?, Vec::new()) };

    let mut out = stdout().lock();
    if args.format.json() {
        let mut object = to_json(size, &count);
        if args.branches {
            object["branches"] = branches.iter().map(branch_to_json).collect();
        }
        writeln!(out, "{object}")?;
    } else {
        for Branch { columns: [first, second], solutions, .. } in branches {
            writeln!(out, "{} {} {solutions}", first + 1, second + 1)?;
        }
        writeln!(out, "{}", count.solutions)?;
    }
    if args.time {
        let time = human::time(count.elapsed.as_secs_f64());
        let threads = human::plural(count.threads, "thread");
        note(format_args!("{time}, {}, {threads}, {}", count.method, count.simd));
    }
    Ok(())
}

/// Counts are strings, since large ones do not survive a float.
fn to_json(size: usize, count: &Count) -> serde_json::Value {
    json!({
        "n": size,
        "count": count.solutions.to_string(),
        "method": count.method.name(),
        "threads": count.threads,
        "simd": count.simd.name(),
        "seconds": count.elapsed.as_secs_f64(),
    })
}

fn branch_to_json(branch: &Branch) -> serde_json::Value {
    json!({ "columns": branch.columns.map(|column| column + 1), "count": branch.solutions.to_string() })
}
