//! The commands. None of them uses another.

mod audit;
mod bench;
mod completions;
mod count;
mod devices;
mod estimate;
mod folder;
mod list;
mod man;
mod merge;
mod methods;
mod score;
mod squares;
mod status;
mod table;
mod trace;

use crate::failure::Outcome;

// Only the chosen command's options are built, since all would take longer than a small board's count.
// They are built last, so a doc comment on a struct of options would replace the description here.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Count the solutions; `queens N` is short for `queens count N`
    Count(count::Args),
    /// Estimate a count, its time and its memory, without counting
    Estimate(estimate::Args),
    /// Print the solutions themselves
    List(list::Args),
    /// Print, for each square, how many solutions have a queen there
    Squares(squares::Args),
    /// Show the column-by-column search step by step, until the first solution
    Trace(trace::Args),
    /// Describe the methods, and the largest board that each takes
    Methods(methods::Args),
    /// List the CPU and the GPUs, with the numbers that --gpu takes
    Devices(devices::Args),
    /// Count a range of boards, and compare each count with the published value
    Table(table::Args),
    /// Time the methods, the threads, the back ends and other programs
    Bench(bench::Args),
    /// Measure this machine by real tasks of Q(27), and check every result
    Score(score::Args),
    /// Say how a count is going: its progress, pace and finish, and each shard's
    Status(status::Args),
    /// Add up the journals of a count, or say how far it has come and which shards to rerun
    Merge(merge::Args),
    /// Check journals: compute units again on another instruction set or device, and spot-check the method
    Audit(audit::Args),
    /// Check a request against a folder of shards, and say what is left to do
    #[command(hide = true)]
    Folder(folder::Args),
    /// Print the script that completes commands and options in a shell
    Completions(completions::Args),
    /// Print the manual page, in roff
    Man,
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Count(args) => count::run(args),
            Command::Estimate(args) => estimate::run(args),
            Command::List(args) => list::run(args),
            Command::Squares(args) => squares::run(args),
            Command::Trace(args) => trace::run(args),
            Command::Methods(args) => methods::run(args),
            Command::Devices(args) => devices::run(args),
            Command::Table(args) => table::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Score(args) => score::run(args),
            Command::Status(args) => status::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Folder(args) => folder::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Man => man::run(),
        }
    }
}
