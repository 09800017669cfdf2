//! The `queens` command. All printing is here; the counting is in the library.
//!
//! `commands` has one module for each command. The other modules are what the commands share.

mod autosave;
mod board;
mod chart;
mod classes;
mod cli;
mod commands;
mod failure;
mod gpus;
mod human;
mod interrupt;
mod journal_folder;
mod journals;
mod known;
mod look;
mod machine;
mod messages;
mod options;
mod progress;
mod request;
mod result_file;
mod shapes;
mod shard_advice;
mod sheet;
mod text_file;
mod times;

use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = cli::parse().and_then(commands::Command::run);
    let status = outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS);
    interrupt::printing(messages::finish);
    status
}
