//! `queens man`: one page for the whole program, with a section for each command.

use std::io::{self, Write, stdout};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::cli::Cli;
use crate::failure::Outcome;

pub fn run() -> Outcome {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let out = &mut stdout().lock();
    let source = concat!("queens ", env!("CARGO_PKG_VERSION"));
    writeln!(out, r#".TH QUEENS 1 "" "{source}""#)?;
    Man::new(cli.clone()).render_name_section(out)?;
    write_section("SYNOPSIS", &cli, out)?;
    for command in cli.get_subcommands().filter(|command| !command.is_hide_set()) {
        write_section(&format!("QUEENS {}", command.get_name().to_uppercase()), command, out)?;
    }
    Ok(())
}

/// The generator makes a page for each command, so its sections become parts of one here.
fn write_section(title: &str, command: &Command, out: &mut impl Write) -> io::Result<()> {
    let man = Man::new(command.clone());
    let body = |render: fn(&Man, &mut dyn Write) -> io::Result<()>| {
        let mut roff = Vec::new();
        render(&man, &mut roff)?;
        let roff = String::from_utf8_lossy(&roff);
        let lines = roff.lines().skip_while(|line| !line.starts_with(".SH")).skip(1);
        io::Result::Ok(lines.collect::<Vec<_>>().join("\n").replace("\n.SH", "\n.SS"))
    };
    // The generator's synopsis leaves out the options' values, and the short form `queens N`.
    let usage = command.clone().render_usage().to_string();
    writeln!(out, ".SH {title}")?;
    for form in usage.trim_start_matches("Usage:").lines() {
        writeln!(out, ".B {}\n.br", form.trim())?;
    }
    writeln!(out, ".PP\n{}", body(Man::render_description_section)?)?;
    writeln!(out, "{}", body(Man::render_options_section)?)?;
    if command.get_after_help().is_some() {
        writeln!(out, ".PP\n.nf\n{}\n.fi", body(Man::render_extra_section)?)?;
    }
    Ok(())
}
