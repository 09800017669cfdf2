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

#[derive(clap::Subcommand)]
pub enum Command {
    Count(count::Args),
    Estimate(estimate::Args),
    List(list::Args),
    Squares(squares::Args),
    Trace(trace::Args),
    Methods(methods::Args),
    Devices(devices::Args),
    Table(table::Args),
    Bench(bench::Args),
    Score(score::Args),
    Status(status::Args),
    Merge(merge::Args),
    Audit(audit::Args),
    #[command(hide = true)]
    Folder(folder::Args),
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
