//! `queens score`: one number for a machine, from a run that also tests its stability.
//!
//! The time is cut into parts of about a minute. In the first, one thread and all engines take turns,
//! which gives the scores. Any others keep all engines busy, and show whether their pace lasts.

mod bars;
mod compare;
mod rounds;

use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use queens::{Error, Gpus, Pool, Score, Simd, default_threads};
use rounds::Rounds;
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome, note};
use crate::gpus::{self, GpuOptions};
use crate::machine::Machine;
use crate::options::{FormatOptions, MachineOptions, parse_time_limit};
use crate::sheet::three_digits;
use crate::times::Times;
use crate::{human, interrupt};

/// The time of Q(27) at a score of one point.
const POINT_SECONDS: f64 = 1e9;
const PART: Duration = Duration::from_secs(60);
/// The share of the first part that goes to one thread alone.
const SINGLE_SHARE: f64 = 0.35;
/// The pace has fallen if a later part has less than this share of the score.
const STEADY: f64 = 0.95;

/// A score with a greater spread is noisy.
const QUIET_PERCENT: f64 = 10.0;
/// However short a round is, each of its two turns finishes a task.
const TASKS_IN_A_ROUND: u32 = 2;
/// A run says so at the start if it expects to take this many times as long as it was asked to.
const LATE: f64 = 1.25;
/// The note of a slow start waits at least this long, so that a refusal comes without it.
const MOMENT: Duration = Duration::from_millis(500);

const TOO_SOON: &str = "stopped before the first timed run had ended";

const EXAMPLES: &str = "\
Examples:
  queens score
  queens score --time 2h                      A burn-in test
  queens score --gpu all --json > card.json
  queens score --compare card.json other.json
  queens score --compare *.json --format svg > scores.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long to run, such as 20s or 2h
    #[arg(long, value_name = "TIME", default_value = "1min", value_parser = parse_time_limit)]
    #[arg(allow_negative_numbers = true)]
    time: Duration,

    /// Run nothing: print the scores that --json saved in these files side by side
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["time", "threads", "simd", "memory", "gpu"])]
    compare: Vec<PathBuf>,

    #[command(flatten)]
    machine: MachineOptions,

    #[command(flatten)]
    gpus: GpuOptions,

    #[command(flatten)]
    output: FormatOptions<Format>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Json,
    /// Only with --compare
    Csv,
    /// A bar chart; only with --compare
    Svg,
}

pub fn run(args: Args) -> Outcome {
    let format = args.output.format;
    if !args.compare.is_empty() {
        return compare::run(&args.compare, format);
    }
    if matches!(format, Format::Csv | Format::Svg) {
        return Err(Failure::usage("csv and svg need --compare; first save the score with --json"));
    }
    args.machine.warn_of_memory();
    interrupt::catch()?;
    let scores = args.measure()?;
    let report =
        if format == Format::Json { scores.to_json().to_string() } else { scores.to_text() };
    interrupt::printing(|| writeln!(stdout(), "{report}"))?;
    if interrupt::status().is_some() {
        let time = human::time(scores.time.as_secs_f64());
        return Err(Failure::stopped(format_args!("stopped, so this is the score of {time}")));
    }
    Ok(())
}

struct Scores {
    machine: Machine,
    /// As asked for, or up to a signal.
    time: Duration,
    /// What the scores of all engines ran on.
    threads: usize,
    gpus: Gpus,
    simd: Simd,
    /// The times of Q(27) that the runs project, on all engines and on one thread.
    all: Times,
    single: Times,
    /// The lowest score of the parts after the first.
    lowest: Option<f64>,
}

impl Args {
    fn measure(&self) -> Result<Scores, Failure> {
        let (started, pool, gpus) = (Instant::now(), Pool::default(), self.gpus.chosen());
        let counter = || self.machine.counter(pool.board().clone()).cancel_on(interrupt::flag());
        let score = |threads, gpus, time| counter().threads(threads).gpus(gpus).score(&pool, time);
        // This starts any GPUs, and meets what is refused before the clock runs.
        let trial = self.noting_delay(|| counter().gpus(gpus).score(&pool, Duration::ZERO));
        let Score { threads, simd, task_time, .. } =
            trial.map_err(|error| void(error, "in the trial"))?;
        // The default leaves some cores to any GPUs.
        let asked = self.machine.threads.or(gpus.is_empty().then(default_threads));
        if asked.is_some_and(|asked| threads < asked) {
            let threads = human::plural(threads, "thread");
            note(format_args!("queens: there are cores or memory for only {threads}"));
        }
        self.announce(started.elapsed(), task_time);

        let parts = self.time.div_duration_f64(PART).round().max(1.0);
        let part_time = self.time.div_f64(parts);
        let project = |threads, gpus, time| -> Result<f64, Error> {
            Ok(POINT_SECONDS / score(threads, gpus, time)?.points)
        };
        let began = Instant::now();
        let first_part = repeat(part_time, |length| {
            let all = project(threads, gpus, length.mul_f64(1.0 - SINGLE_SHARE))?;
            Ok([all, project(1, Gpus::default(), length.mul_f64(SINGLE_SHARE))?])
        })?;
        let [all, single] = first_part.ok_or_else(|| Failure::stopped(TOO_SOON))?;

        let (mut latest, mut lowest) = (points(&all), None::<f64>);
        for part in (1..parts as u64).take_while(|_| interrupt::status().is_none()) {
            let passed = human::time(self.time.as_secs_f64() * part as f64 / parts);
            note(format_args!("score {} after {passed}", three_digits(latest)));
            let later = repeat(part_time, |length| Ok([project(threads, gpus, length)?]))?;
            // One slow run of a part that was cut short must not say that the pace fell.
            let Some([later]) = later.filter(|_| interrupt::status().is_none()) else {
                break;
            };
            latest = points(&later);
            lowest = Some(lowest.map_or(latest, |lowest| lowest.min(latest)));
        }
        Ok(Scores {
            machine: Machine::describe(),
            time: interrupt::status().map_or(self.time, |_| began.elapsed()),
            threads,
            gpus,
            simd,
            all,
            single,
            lowest,
        })
    }

    /// Calls `start`, and says so as soon as that alone has made the run late.
    fn noting_delay<T>(&self, start: impl FnOnce() -> T) -> T {
        let (_until_started, started) = channel::<()>();
        let (patience, asked) =
            (self.time.mul_f64(LATE - 1.0), human::time(self.time.as_secs_f64()));
        let _ = thread::Builder::new().spawn(move || {
            if started.recv_timeout(patience.max(MOMENT)) == Err(RecvTimeoutError::Timeout) {
                note(format_args!("queens: still starting, so this will take more than {asked}"));
            }
        });
        start()
    }

    /// Says how long the run will take, if that is much more than was asked for or someone watches.
    fn announce(&self, start_up: Duration, task_time: Duration) {
        let shortest = task_time.saturating_mul(rounds::LEAST * TASKS_IN_A_ROUND);
        let [asked, start_up, task, shortest] =
            [self.time, start_up, task_time, shortest].map(|time| time.as_secs_f64());
        let whole = start_up + asked.max(shortest);
        let is_late = whole > LATE * asked;
        let [asked, start_up, task, whole] = [asked, start_up, task, whole].map(human::time);
        if is_late {
            note(format_args!(
                "queens: this will take {whole} or more, not {asked}, since starting took {start_up} \
                 and a task takes about {task}"
            ));
        } else if stderr().is_terminal() {
            note(format_args!("Measuring for {asked}."));
        }
    }
}

/// Takes the [`Rounds`] that fit `time`, or as many as end before a signal. Each round is given its
/// length, and gives a time for each of `N` contenders.
fn repeat<const N: usize>(
    time: Duration,
    round: impl Fn(Duration) -> Result<[f64; N], Error>,
) -> Result<Option<[Times; N]>, Failure> {
    let (began, mut lengths) = (Instant::now(), Rounds::within(time));
    let rounds = std::iter::from_fn(|| lengths.next(began.elapsed())).map(round);
    let rounds = rounds.take_while(|round| !matches!(round, Err(Error::Cancelled)));
    let rounds = rounds.collect::<Result<Vec<_>, _>>();
    let rounds = rounds.map_err(|error| void(error, "while the clock ran"))?;
    let has_warm_up = rounds.len() > rounds::LEAST as usize || interrupt::status().is_some();
    let timed = rounds.get(usize::from(has_warm_up)..).filter(|timed| !timed.is_empty());
    Ok(timed.map(|timed| {
        std::array::from_fn(|turn| Times::new(timed.iter().map(|round| round[turn]).collect()))
    }))
}

/// It goes by the whole percent that is shown.
fn is_noisy(spread: f64) -> bool {
    (100.0 * spread).round_ties_even() > QUIET_PERCENT
}

/// What follows a score in a text or a chart.
fn show_spread(spread: f64) -> String {
    format!(" (spread {:.0}%{})", 100.0 * spread, if is_noisy(spread) { ", noisy" } else { "" })
}

fn void(error: Error, when: &str) -> Failure {
    match error {
        Error::Fault(deed) => Failure::failed(format_args!("{when}, {deed}, so the score is void")),
        Error::Cancelled => Failure::stopped(TOO_SOON),
        error => error.into(),
    }
}

fn points(times: &Times) -> f64 {
    POINT_SECONDS / times.median()
}

impl Scores {
    fn pace_fell(&self) -> Option<bool> {
        self.lowest.map(|lowest| lowest < STEADY * points(&self.all))
    }

    fn to_text(&self) -> String {
        let Scores { machine, all, single, simd, .. } = self;
        let show = |times: &Times| {
            three_digits(points(times)) + &times.spread().map(show_spread).unwrap_or_default()
        };
        let mut lines = vec![
            machine.to_string(),
            format!(
                "score       {} on {}, {simd}",
                show(all),
                gpus::engines(self.threads, self.gpus)
            ),
            format!("one thread  {}", show(single)),
            format!("ratio       {}×", three_digits(points(all) / points(single))),
            format!("Q(27)       projected to take {}", human::time(all.median())),
        ];
        lines.extend(self.lowest.zip(self.pace_fell()).map(|(lowest, fell)| {
            let fall = format!("fell by {:.0}%", 100.0 * (1.0 - lowest / points(all)));
            format!(
                "lowest      {}, so the pace {}",
                three_digits(lowest),
                if fell { &fall } else { "held" }
            )
        }));
        if [all, single].iter().any(|times| times.spread().is_some_and(is_noisy)) {
            lines.push("The runs differ much. Try an idle machine, or a longer --time.".into());
        }
        lines.push(format!(
            "Every result agreed with its pinned value, in workload {}.",
            Pool::VERSION
        ));
        lines.join("\n")
    }

    fn to_json(&self) -> Value {
        json!({
            "score": points(&self.all),
            "single_thread_score": points(&self.single),
            "ratio": points(&self.all) / points(&self.single),
            "projected_seconds": self.all.median(),
            "spread": self.all.spread(),
            "lowest_score": self.lowest,
            "pace_fell": self.pace_fell(),
            "version": Pool::VERSION,
            "program_version": env!("CARGO_PKG_VERSION"),
            "seconds": self.time.as_secs_f64(),
            "threads": self.threads,
            "simd": self.simd.name(),
            "gpus": gpus::to_json(self.gpus),
            "machine": self.machine,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Q(27) in a million seconds is a score of 1000.
    fn text(seconds: &[f64], lowest: Option<f64>) -> String {
        let (machine, gpus) = (Machine::describe(), Gpus::default());
        let (all, single) = (Times::new(seconds.into()), Times::new(vec![1e6]));
        Scores { machine, time: PART, threads: 1, gpus, simd: Simd::Portable, all, single, lowest }
            .to_text()
    }

    #[test]
    fn a_burn_in_says_whether_the_pace_fell() {
        let text = |lowest| text(&[1e6], lowest);
        assert!(text(None).contains("score       1000 ") && !text(None).contains("pace"));
        assert!(text(Some(970.0)).contains("970, so the pace held"));
        assert!(text(Some(800.0)).contains("800, so the pace fell by 20%"));
    }

    #[test]
    fn a_wide_spread_gets_a_remark() {
        let (steady, noisy) = (text(&[0.96e6, 1.04e6], None), text(&[0.7e6, 1.3e6], None));
        assert!(steady.contains("1000 (spread 8%)") && !steady.contains("differ"), "{steady}");
        assert!(noisy.contains("1000 (spread 60%, noisy)") && noisy.contains("differ"), "{noisy}");
        assert_eq!([0.104, 0.106].map(show_spread), [" (spread 10%)", " (spread 11%, noisy)"]);
    }
}
