//! `queens folder`: what `scripts/slurm.sh` and `scripts/ssh.sh` share. It is no part of the interface.
//!
//! It prints three lines: the arguments of a shard's command, the numbers of the shards that are left, and the
//! shares of the work that are done and confirmed. A script adds `--shard I/K --journal FOLDER/shard-I.journal`.

use std::fs;
use std::io::{Write, stdout};
use std::path::PathBuf;

use queens::journal::Shard;

use crate::failure::{Failure, Outcome, note};
use crate::gpus::GpuOptions;
use crate::options::{FormatOptions, MachineOptions};
use crate::progress::ProgressOptions;
use crate::request::Request;
use crate::{human, journals, result_file};

#[derive(clap::Args)]
pub struct Args {
    folder: PathBuf,
    shards: usize,
    #[command(subcommand)]
    work: Work,
}

#[derive(clap::Subcommand)]
enum Work {
    Count {
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        output: Output,
    },
    Audit {
        #[command(flatten)]
        machine: MachineOptions,
        #[command(flatten)]
        gpus: GpuOptions,
        /// The shards take every unit in any case
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        output: Output,
    },
}

// A shard's log always has its time and its progress.
#[derive(clap::Args)]
struct Output {
    #[arg(long)]
    time: bool,
    #[command(flatten)]
    progress: ProgressOptions,
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args) -> Outcome {
    let (folder, count) = (args.folder.display(), args.shards);
    let all: Vec<_> =
        (1..=count.max(1)).map(|index| Shard::new(index, count)).collect::<Result<_, _>>()?;
    let records = journals::read_if_begun(&journals::in_folder(&args.folder)?)?;
    // Until a journal has begun, a folder may be given to another request.
    let path = args.folder.join("request");
    let held = records.as_ref().and_then(|_| fs::read_to_string(&path).ok());
    let refusal = held.as_ref().map(|held| {
        format!("{folder} holds {}; ask for the same, or use another folder", held.trim())
    });
    if let Some(refusal) = &refusal
        && held.is_some_and(|held| !held.starts_with(&format!("{count} shards of ")))
    {
        return Err(Failure::usage(refusal));
    }

    let [unfinished, unconfirmed] =
        records.as_ref().map_or(Ok([all, Vec::new()]), |records| records.shards_left(count))?;
    // It may hold a total that has since come into doubt, or that of an earlier request.
    let empty_count = || result_file::replace(&args.folder.join("count"), b"");
    if records.is_some() && !unfinished.is_empty() {
        empty_count()?;
    }

    let (mut words, left, output) = match &args.work {
        Work::Count { request, output } => {
            let words = request.spell_out(&request.board.board()?, count, records.as_ref());
            let (words, warning) = words.map_err(|failure| match refusal {
                Some(refusal) => failure.followed_by(refusal),
                None => failure,
            })?;
            if !unfinished.is_empty() {
                warning.into_iter().for_each(note);
                empty_count()?;
                result_file::replace(&path, format!("{count} shards of {words}\n").as_bytes())?;
            }
            (vec![format!("count {words} --time")], unfinished, output)
        }
        Work::Audit { machine, gpus, output, .. } if unfinished.is_empty() => {
            (["audit".into()].into_iter().chain(machine.words(gpus)).collect(), unconfirmed, output)
        }
        Work::Audit { .. } => {
            let trouble = match records.as_ref().and_then(journals::name_doubts) {
                Some(doubts) => format!("is in doubt at {doubts}"),
                None => format!("lacks {}", human::plural(unfinished.len(), "shard")),
            };
            return Err(Failure::failed(format!(
                "the count {trouble}; run the count, and then the audit"
            )));
        }
    };
    words.push("--progress plain".into());
    words.extend(output.format.json().then(|| "--json".into()));
    let left = Vec::from_iter(left.iter().map(|shard| shard.index().to_string()));
    let status = records.map(|records| records.status()).transpose()?;
    let [done, confirmed] = status.map_or([0.0; 2], |status| [status.fraction, status.confirmed]);
    Ok(writeln!(stdout(), "{}\n{}\n{done} {confirmed}", words.join(" "), left.join(" "))?)
}
