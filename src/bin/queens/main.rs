//! The `queens` command. All printing is here; the counting is in the library.

mod audit;
mod bench;
mod board_options;
mod classes;
mod cli;
mod completions;
mod count;
mod estimate;
mod failure;
mod human;
mod interrupt;
mod journals;
mod list;
mod merge;
mod methods;
mod options;
mod progress;
mod sheet;
mod table;
mod trace;

use std::process::ExitCode;

use cli::Command;

fn main() -> ExitCode {
    let outcome = cli::parse().and_then(|command| match command {
        Command::Count(args) => count::run(args),
        Command::Estimate(args) => estimate::run(args),
        Command::List(args) => list::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Methods(args) => methods::run(args),
        Command::Table(args) => table::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man => completions::man_page(),
    });
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
