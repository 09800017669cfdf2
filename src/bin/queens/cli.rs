//! The parsing of the command line.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use queens::MAX_THREADS;

use crate::commands::Command;
use crate::failure::Failure;
use crate::gpus;

const EXAMPLES: &str = "\
Examples:
  queens 18                          Count the solutions of the 18 × 18 board
  queens 16 --method bitmask --time  Choose the method, and see the time taken
  queens estimate 26                 See what a large board would take
  queens 24                          A long count, which the same command resumes
  queens list 8 --limit 3            Show three solutions
  queens score                       Measure this machine
  queens table 1..18                 Reproduce the published table";

/// Counts the solutions of the N-Queens problem exactly.
#[derive(Parser)]
#[command(
    name = "queens",
    version,
    override_usage = "queens <N> [OPTIONS]\n       queens <COMMAND> [OPTIONS]",
    after_help = EXAMPLES
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Reads the command line. Help and the version are printed here, and end the program.
pub fn parse() -> Result<Command, Failure> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let mut cli = Cli::command();
    if words.get(1).is_some_and(|first| implies_count(&cli, first)) {
        words.insert(1, "count".into());
    }
    let refuse = |error: clap::Error| match error.kind() {
        ErrorKind::DisplayHelp
        | ErrorKind::DisplayVersion
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
        _ => Failure::usage(one_line(&error)),
    };
    let matches = cli.try_get_matches_from_mut(words).map_err(refuse)?;
    let engines = |(name, options)| {
        lack_of_engines(cli.find_subcommand(name)?, options).or_else(|| gpus::refusal(options))
    };
    if let Some(refusal) = matches.subcommand().and_then(engines) {
        return Err(Failure::usage(refusal));
    }
    Ok(Cli::from_arg_matches(&matches).map_err(refuse)?.command)
}

fn lack_of_engines(command: &clap::Command, options: &ArgMatches) -> Option<String> {
    if let Some((name, options)) = options.subcommand() {
        return lack_of_engines(command.find_subcommand(name)?, options);
    }
    let lacks = matches!(options.try_get_one::<usize>("threads"), Ok(Some(0)))
        && !options.try_contains_id("gpu").unwrap_or(false);
    let offers_gpu = command.get_arguments().any(|arg| arg.get_id() == "gpu" && !arg.is_hide_set());
    let remedy = if offers_gpu { "; --threads 0 needs --gpu" } else { "" };
    lacks.then(|| format!("the thread count must be from 1 to {MAX_THREADS}{remedy}"))
}

/// Whether the `first` word is neither a command, nor a mistyped one, nor a call for help.
fn implies_count(cli: &clap::Command, first: &OsString) -> bool {
    let is_mistyped = || {
        let parsed = cli.clone().try_get_matches_from([&OsString::from("queens"), first]);
        parsed.is_err_and(|error| error.get(ContextKind::SuggestedSubcommand).is_some())
    };
    // A number is no mistyped command, so it skips the trial parse: a tenth of a small board's time.
    let is_size = first.to_str().is_some_and(|word| word.parse::<usize>().is_ok());
    !["help", "-h", "--help", "-V", "--version"].iter().any(|known| first == known)
        && cli.find_subcommand(first).is_none()
        && (is_size || !is_mistyped())
}

/// The reason and any tip from clap's message, without the usage that follows them.
fn one_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let reason = text.trim_start_matches("error: ").lines().map(str::trim);
    let reason =
        reason.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    reason.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").replace(" tip: ", "; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commands_options_leave_its_description_alone() {
        for listed in Cli::command().get_subcommands() {
            let mut built = listed.clone();
            built.build();
            assert!(listed.get_about().is_some(), "{listed}");
            assert_eq!((built.get_about(), built.get_long_about()), (listed.get_about(), None));
        }
    }
}
