//! `queens estimate`: what a count will find and take, from random probes.

mod rough;

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use queens::journal::{Shard, ShardSizes};
use queens::{Board, Estimate, Interval, Method, Sampling};
use serde_json::json;

use crate::board::{BoardOptions, result_json};
use crate::failure::{Outcome, note};
use crate::options::{FormatOptions, RunOptions, method_parser, parse_in_range};
use crate::{gpus, human, known, shard_advice};

const MOST_SAMPLES: usize = 10_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 25                        Probe for 20 seconds
  queens estimate 28 --threads 192          The time and the memory on a larger machine
  queens estimate 30 --shards 1000          How long the shards would be
  queens estimate 24 --samples 99 --seed 1  The same estimated count every time")]
#[command(mut_arg("method", |option| option.value_parser(method_parser(|method| !method.is_textbook()))))]
pub struct Args {
    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    run: RunOptions,

    /// How long to probe, such as 5s or 2min
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = parse_budget)]
    budget: Duration,

    /// Take this many probes instead, however long they take
    #[arg(long, value_name = "K", conflicts_with = "budget", value_parser = parse_samples)]
    #[arg(allow_negative_numbers = true)]
    samples: Option<usize>,

    /// Choose the probes by this number [default: a random one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Also project the longest unit, and the shortest and the longest of K shards
    #[arg(long, value_name = "K", value_parser = parse_shards, allow_negative_numbers = true)]
    shards: Option<usize>,

    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args) -> Outcome {
    let board = args.board.board()?;
    let sampling = args.samples.map_or(Sampling::budget(args.budget), Sampling::samples);
    let sampling = args.seed.map_or(sampling, |seed| sampling.seed(seed));
    let counter = || args.run.counter(board.clone());
    let began = Instant::now();
    let estimate = counter().estimate(sampling)?;
    let budget_needed = rough::budget_needed(&estimate, began.elapsed());
    let shards = args.shards.map(|count| counter().shard_sizes(count, None));
    let shards = args.shards.zip(shards.transpose()?);

    let report = Report { board, estimate, shards, budget_needed };
    writeln!(stdout(), "{}", if args.format.json() { as_json(&report) } else { as_text(&report) })?;
    let uneven = shards.and_then(|(count, sizes)| shard_advice::warning(count, &sizes));
    budget_needed
        .map(|budget| rough::warning(&estimate, budget))
        .into_iter()
        .chain(uneven)
        .for_each(note);
    Ok(())
}

struct Report {
    board: Board,
    estimate: Estimate,
    shards: Option<(usize, ShardSizes)>,
    /// In seconds, if the estimate is too rough.
    budget_needed: Option<f64>,
}

fn as_text(Report { board, estimate, shards, .. }: &Report) -> String {
    let Estimate { solutions, core_seconds, method, simd, seed, .. } = *estimate;
    let range = |Interval { value, low, high, .. }, show: &dyn Fn(f64) -> String| {
        let start = if low > 0.0 { show(low) } else { "up".into() };
        format!("about {} (95%: {start} to {})", show(value), show(high))
    };
    let number =
        |value: f64| if value < 1e4 { format!("{value:.0}") } else { format!("{value:.2e}") };
    let mut lines = vec![
        format!(
            "An estimate, not a count: n = {}, {method}, {simd}, {}, seed {seed}",
            board.size(),
            human::plural(estimate.samples, "probe"),
        ),
        if solutions.value > 0.0 {
            format!("solutions  {}", range(solutions, &number))
        } else {
            "solutions  no probe found a solution, so there are few or none".into()
        },
    ];
    lines.extend(known::count(board).map(|(source, count)| format!("{source:9}  {count}")));
    let threads = estimate.threads;
    lines.extend([
        format!("core time  {}", range(core_seconds, &human::time)),
        format!(
            "wall time  {} on {}",
            range(estimate.wall_seconds, &human::time),
            gpus::engines(threads, estimate.gpus),
        ),
        format!(
            "memory     up to {} for lists and tables",
            ByteSize(estimate.memory).display().si()
        ),
    ]);
    if let Some((count, sizes)) = shards {
        let time = |share: f64| human::time(share * core_seconds.value);
        // The other methods spread a unit over the threads.
        let serial = if method == Method::Bitmask { sizes.longest_unit } else { 0.0 };
        let wall = (sizes.longest * estimate.wall_seconds.value).max(serial * core_seconds.value);
        lines.extend([
            format!(
                "units      {}, the longest about {} of core time",
                sizes.units,
                time(sizes.longest_unit)
            ),
            format!(
                "shards     {count}, from {} to {} of core time; the longest about {} on {}",
                if sizes.empty > 0 { "nothing".into() } else { time(sizes.shortest) },
                time(sizes.longest),
                human::time(wall),
                gpus::engines(threads, estimate.gpus),
            ),
        ]);
    }
    lines.join("\n")
}

fn as_json(Report { board, estimate, shards, budget_needed }: &Report) -> String {
    let Estimate { solutions, core_seconds, .. } = estimate;
    // Probes that found nothing do not show that there is nothing.
    let found = (solutions.value > 0.0).then_some(solutions);
    let mut fields = json!({
        "estimate": true,
        "count": found.map(|count| count.value),
        "count_low": found.map(|count| count.low),
        "count_high": found.map(|count| count.high),
        "core_seconds": core_seconds.value,
        "core_seconds_low": core_seconds.low,
        "core_seconds_high": core_seconds.high,
        "list_seconds": estimate.list_seconds,
        "wall_seconds": estimate.wall_seconds.value,
        "wall_seconds_low": estimate.wall_seconds.low,
        "wall_seconds_high": estimate.wall_seconds.high,
        "memory_bytes": estimate.memory,
        "method": estimate.method.name(),
        "threads": estimate.threads,
        "gpus": gpus::to_json(estimate.gpus),
        "simd": estimate.simd.name(),
        "samples": estimate.samples,
        "seed": estimate.seed,
        "published": null,
        "reported": null,
        "solution_found": found.is_some(),
        "budget_needed_seconds": budget_needed,
    });
    if let Some((source, count)) = known::count(board) {
        fields[source] = count.to_string().into();
    }
    if let Some((count, sizes)) = *shards {
        fields["shards"] = count.into();
        fields["units"] = sizes.units.into();
        fields["longest_unit_seconds"] = (sizes.longest_unit * core_seconds.value).into();
        fields["shortest_shard_seconds"] = (sizes.shortest * core_seconds.value).into();
        fields["longest_shard_seconds"] = (sizes.longest * core_seconds.value).into();
        fields["better_shards"] = sizes.better_count.into();
    }
    result_json(board, fields).to_string()
}

fn parse_budget(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "give a time with its unit, such as 5s or 2min")
}

fn parse_samples(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the number of samples", 1..=MOST_SAMPLES)
}

fn parse_shards(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the number of shards", 1..=Shard::MAX_COUNT)
}
