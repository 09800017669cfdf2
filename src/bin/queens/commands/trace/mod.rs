//! `queens trace`.

mod frame;
mod walk;

use std::io::{IsTerminal, Write, stdout};
use std::time::Duration;

use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::look::Look;
use crate::options::{parse_limit, parse_size};
use walk::Walk;

const EXAMPLES: &str = "\
Examples:
  queens trace 4
  queens trace 8 --steps 10
  queens trace 6 --all --delay 200ms
  queens trace 8 --levels";

/// `--levels` visits every node, which takes minutes at this size and hours soon after.
const LARGEST_TREE: usize = 18;

/// Move the cursor to the top left, and erase the screen from there.
const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    size: usize,

    /// Stop after this many steps
    #[arg(long, value_name = "K", value_parser = parse_limit, allow_negative_numbers = true)]
    steps: Option<usize>,

    /// Go on to the end of the search
    #[arg(long)]
    all: bool,

    /// On a terminal, draw each step in place and wait this long, such as 200ms
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    delay: Option<Duration>,

    /// Print only `level nodes` for each level of the whole search tree, up to N = 18
    #[arg(long, conflicts_with_all = ["steps", "delay"])]
    levels: bool,
}

pub fn run(args: Args) -> Outcome {
    if args.levels { print_levels(args.size) } else { print_steps(&args) }
}

fn print_levels(size: usize) -> Outcome {
    if size > LARGEST_TREE {
        return Err(Failure::usage(format_args!(
            "--levels takes boards up to {LARGEST_TREE}, not {size}; `queens {size}` counts the last level"
        )));
    }
    for (level, nodes) in walk::levels(size).into_iter().enumerate() {
        writeln!(stdout(), "{level} {nodes}")?;
    }
    Ok(())
}

fn print_steps(args: &Args) -> Outcome {
    let (mut out, look) = (stdout().lock(), Look::of_stdout());
    let delay = args.delay.filter(|_| out.is_terminal());
    let mut walk = Walk::new(args.size);
    // The empty board is solved before any step.
    let (mut steps, mut solutions) = (0, usize::from(args.size == 0));
    let ending = loop {
        if solutions > 0 && !args.all {
            break "Solved";
        }
        let Some(step) = walk.next() else { break "Finished" };
        if Some(steps) == args.steps {
            break "Stopped";
        }
        let solved = step.queens.len() == args.size;
        (steps, solutions) = (steps + 1, solutions + usize::from(solved));
        let mut text = frame::draw(steps, &step, solved.then_some(solutions), args.size, look);
        if steps == 1 || delay.is_some() {
            text = format!("{}{}\n\n{text}", delay.map_or("", |_| CLEAR_SCREEN), frame::LEGEND);
        }
        writeln!(out, "{text}")?;
        std::thread::sleep(delay.unwrap_or_default());
    };
    let (steps, solutions) = (plural(steps, "step"), plural(solutions, "solution"));
    Ok(writeln!(out, "{ending} after {steps}, with {solutions}.")?)
}
