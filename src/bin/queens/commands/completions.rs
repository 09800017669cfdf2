//! `queens completions`, made from the definition of the command line.

use std::io::{Write, stdout};

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cli;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  queens completions bash > ~/.local/share/bash-completion/completions/queens
  queens completions zsh > ~/.zfunc/_queens
  queens completions fish > ~/.config/fish/completions/queens.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args) -> Outcome {
    // The short form `queens N` takes the options of `count` with no command before them.
    let cli = Cli::command();
    let mut count =
        cli.find_subcommand("count").cloned().map(|count| count.disable_help_flag(true));
    count.iter_mut().for_each(Command::build);
    let options = count.iter().flat_map(Command::get_arguments);
    // The generator would offer hidden commands too.
    let mut cli = Command::new("queens")
        .version(env!("CARGO_PKG_VERSION"))
        .args(options.filter(|option| !option.is_positional()))
        .subcommands(cli.get_subcommands().filter(|command| !command.is_hide_set()).cloned());
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "queens", &mut script);
    Ok(stdout().write_all(&script)?)
}
