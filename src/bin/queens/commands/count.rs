//! `queens count`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use queens::journal::{FinishedShard, Journal, Shard};
use queens::{Board, Branch, Count, Counter, Gpus, Method, Progress, Simd, Symmetry};
use serde_json::{Value, json};

use crate::autosave::AutosaveOptions;
use crate::board::result_json;
use crate::classes::{ClassOptions, Total};
use crate::failure::{Failure, Outcome, note};
use crate::options::FormatOptions;
use crate::progress::ProgressOptions;
use crate::request::Request;
use crate::{gpus, human, interrupt, journals, known, shard_advice};

const EXAMPLES: &str = "\
Examples:
  queens count 18
  queens 18 --threads 4 --time
  queens 12 --method bitmask --json
  queens 25 --gpu all
  queens 8 --branches
  queens 16 --unique
  queens 8 --queen 4,2 --queen 5,4
  queens 24 --journal q24.journal
  queens 26 --shard 3/8 --journal q26-3.journal";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    classes: ClassOptions,

    /// Count only the solutions that this turn of the board leaves unchanged
    #[arg(long, value_enum, value_name = "TURN", ignore_case = true)]
    #[arg(conflicts_with_all = ["unique", "classes", "branches", "journal", "plan"])]
    symmetric: Option<Turn>,

    /// Count with bitmask, and print `column1 column2 count` for each placement of the first two
    /// rows before the total
    #[arg(long, conflicts_with_all = ["unique", "classes", "journal", "plan"])]
    branches: bool,

    /// Record each finished unit in FILE; the same command resumes from it
    #[arg(long, value_name = "FILE", conflicts_with = "no_journal")]
    journal: Option<PathBuf>,

    #[command(flatten)]
    autosave: AutosaveOptions,

    /// Compute only share I of K into the journal, I from 1 to K; `queens merge` adds them up
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<Shard>,

    /// Count nothing: check the request against the journal, and print it as arguments that name
    /// the board, the method and the plan outright
    #[arg(long, requires = "shard")]
    dry_run: bool,

    /// Print the time, method, threads and instruction set on standard error
    #[arg(long)]
    time: bool,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten)]
    progress: ProgressOptions,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
enum Turn {
    HalfTurn,
    QuarterTurn,
}

impl From<Turn> for Symmetry {
    fn from(turn: Turn) -> Self {
        match turn {
            Turn::HalfTurn => Symmetry::HalfTurn,
            Turn::QuarterTurn => Symmetry::QuarterTurn,
        }
    }
}

pub fn run(args: Args) -> Outcome {
    let board = args.request.board.board()?;
    args.classes.check(&board)?;
    if !args.dry_run {
        args.request.run.machine.warn_of_memory();
    }
    match (args.shard, &args.journal) {
        (None, _) => args.count_whole(&board),
        (Some(_), None) => Err(Failure::usage("--shard needs --journal FILE, to hold its part")),
        (Some(_), Some(_)) if args.classes.wanted() => Err(Failure::usage(
            "a shard has no count to sort; give --unique or --classes to `queens merge`",
        )),
        (Some(shard), Some(path)) if args.dry_run => args.spell_out(&board, shard, path),
        (Some(shard), Some(path)) => args.count_shard(&board, shard, path),
    }
}

impl Args {
    fn count_whole(&self, board: &Board) -> Outcome {
        let autosave = self.autosave.begin("count");
        let counter =
            || autosave.add_to(self.request.counter(board.clone())).on_progress(self.reporter());
        let alone = |count| (count, Vec::new());
        let (count, branches) = match (&self.journal, self.symmetric) {
            (Some(path), _) => {
                interrupt::catch()?;
                let journal = journals::open(path)?;
                alone(self.resume(counter(), &journal, path, None).count_with_journal(journal)?)
            }
            (None, Some(turn)) => alone(counter().symmetric(turn.into())?),
            _ if self.branches => counter().branches()?,
            _ => alone(counter().count()?),
        };
        let Count { solutions, method, threads, gpus, simd, elapsed, .. } = count;
        match self.symmetric {
            Some(turn) => known::check_symmetric(board.size(), turn.into(), solutions)?,
            None => known::check(board, solutions)?,
        }

        let began = Instant::now();
        let total = self.classes.total(
            counter().on_progress(self.progress.reporter()),
            board.size(),
            solutions,
        )?;
        let run =
            Run { method, threads, gpus, simd, elapsed: elapsed.saturating_add(began.elapsed()) };
        interrupt::printing(|| self.print(board, &total, &branches, &run))?;
        autosave.clear();
        self.report_time(&run);
        Ok(())
    }

    fn print(&self, board: &Board, total: &Total, branches: &[Branch], run: &Run) -> Outcome {
        let mut out = stdout().lock();
        if self.format.json() {
            let mut object = result_json(board, json!({}));
            if let Some(turn) = self.symmetric.and_then(|turn| turn.to_possible_value()) {
                object["symmetric"] = turn.get_name().into();
            }
            total.add_to_json(&mut object);
            run.add_to_json(&mut object);
            if self.branches {
                object["branches"] = branches.iter().map(branch_to_json).collect();
            }
            writeln!(out, "{object}")?;
        } else {
            for Branch { columns: [first, second], solutions, .. } in branches {
                writeln!(out, "{} {} {solutions}", first + 1, second + 1)?;
            }
            total.write_text(&mut out)?;
        }
        Ok(out.flush()?)
    }

    /// Prints no number of solutions, since a part could be taken for the whole.
    fn count_shard(&self, board: &Board, shard: Shard, path: &Path) -> Outcome {
        interrupt::catch()?;
        let counter = self.request.counter(board.clone()).cancel_on(interrupt::flag());
        let journal = journals::open(path)?;
        let sizes = counter.shard_sizes(shard.count(), journal.records())?;
        let counter =
            self.resume(counter, &journal, path, shard_advice::warning(shard.count(), &sizes));
        let FinishedShard { units, method, threads, gpus, simd, elapsed, .. } =
            counter.count_shard(journal, shard)?;
        let run = Run { method, threads, gpus, simd, elapsed };

        if self.format.json() {
            let mut object =
                result_json(board, json!({ "shard": shard.to_string(), "units": units }));
            run.add_to_json(&mut object);
            interrupt::printing(|| writeln!(stdout(), "{object}"))?;
        } else {
            note(format_args!(
                "queens: shard {shard} is finished, with {} in {}; `queens merge` adds the shards up",
                human::plural(units, "unit"),
                path.display()
            ));
        }
        self.report_time(&run);
        Ok(())
    }

    fn spell_out(&self, board: &Board, shard: Shard, path: &Path) -> Outcome {
        let records = if path.exists() { journals::read_if_begun(&[path.into()])? } else { None };
        let (words, warning) = self.request.spell_out(board, shard.count(), records.as_ref())?;
        warning.into_iter().for_each(note);
        Ok(writeln!(stdout(), "{words}{}", if self.format.json() { " --json" } else { "" })?)
    }

    /// Tells what the journal holds, and any warning, once the run starts, so a refusal stays one line.
    fn resume<'a>(
        &self,
        counter: Counter<'a>,
        journal: &Journal,
        path: &Path,
        mut warning: Option<String>,
    ) -> Counter<'a> {
        let (mut notice, mut report) = (journals::resuming(journal, path), self.reporter());
        counter.on_progress(move |progress| {
            notice.take().into_iter().chain(warning.take()).for_each(note);
            report(progress);
        })
    }

    /// Also says so if `--threads` asks for more than the count can keep busy.
    fn reporter(&self) -> impl FnMut(Progress) + use<> {
        let (mut asked, mut report) = (self.request.run.machine.threads, self.progress.reporter());
        move |progress| {
            let explained = progress.short_of_memory || progress.short_of_cores;
            if asked.take().is_some_and(|asked| asked > progress.threads) && !explained {
                let threads = human::plural(progress.threads, "thread");
                note(format_args!("queens: there is work for only {threads}"));
            }
            report(progress);
        }
    }

    fn report_time(&self, run: &Run) {
        if self.time {
            let time = human::time(run.elapsed.as_secs_f64());
            let engines = gpus::engines(run.threads, run.gpus);
            note(format_args!("{time}, {}, {engines}, {}", run.method, run.simd));
        }
    }
}

/// How a count or a shard was made.
struct Run {
    method: Method,
    threads: usize,
    gpus: Gpus,
    simd: Simd,
    elapsed: Duration,
}

impl Run {
    fn add_to_json(&self, object: &mut Value) {
        object["method"] = self.method.name().into();
        object["threads"] = self.threads.into();
        object["simd"] = self.simd.name().into();
        object["seconds"] = self.elapsed.as_secs_f64().into();
        object["gpus"] = gpus::to_json(self.gpus);
    }
}

fn branch_to_json(branch: &Branch) -> Value {
    json!({ "columns": branch.columns.map(|column| column + 1), "count": branch.solutions.to_string() })
}
