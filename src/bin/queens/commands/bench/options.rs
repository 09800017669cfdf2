//! The options of `queens bench`, and the settings that they come to.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queens::{Gpus, Method, published};

use super::timing::{Peer, Timer};
use crate::failure::Failure;
use crate::gpus::GpuOptions;
use crate::human;
use crate::options::{
    fast_methods, method_parser, parse_in_range, parse_range, parse_size, parse_threads,
    parse_time_limit,
};

/// The methods that `--reach` takes far enough to show where one overtakes the other.
pub const RIVALS: [Method; 2] = [Method::ColourSplit, Method::Families];

// clap prints `{n}` as a line end. The escape within it resets the style, and shows as nothing.
const PEER_HELP: &str = "Also time another program, and check its count. {\x1b[0mn} in the command \
                         stands for the size, and {threads} for the threads. May be repeated";
const EXAMPLES: &str = "\
Examples:
  queens bench --output bench
  queens bench --parts methods --methods array,bits,bitmask --sizes 8..14
  queens bench --parts threads --threads 64 --time-limit 20s
  queens bench --parts peers --peer 'other=./nqueens {\x1b[0mn}' --sizes 12..17";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("gpu", |gpu| gpu.help("Also time these GPUs: all, or numbers such as 0,2")))]
pub struct Args {
    /// The parts to run, separated by commas
    #[arg(long, value_name = "LIST", default_value = "all", value_delimiter = ',', value_parser = part_parser(), ignore_case = true)]
    parts: Vec<Option<Part>>,

    /// The methods to time, separated by commas [default: all but auto]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = method_parser(|_| true), ignore_case = true)]
    methods: Vec<Method>,

    /// The board sizes, such as 12, 8..14 or 8,10,12
    #[arg(long, value_name = "LIST", default_value = "4..27", value_delimiter = ',', value_parser = parse_sizes, allow_hyphen_values = true)]
    sizes: Vec<RangeInclusive<usize>>,

    /// The most threads, reached by doubling, or a list such as 1,6,12 [default: every usable core]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = parse_threads, allow_negative_numbers = true)]
    threads: Vec<usize>,

    #[command(flatten)]
    gpus: GpuOptions,

    /// The longest that one run may take, such as 500ms or 2min
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time_limit, allow_hyphen_values = true)]
    time_limit: Duration,

    /// In the part methods, take colour-split and families up to this size whatever the time limit
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    reach: Option<usize>,

    /// The fewest timed runs after the warm-up
    #[arg(long, value_name = "K", default_value = "3", value_parser = parse_runs, allow_negative_numbers = true)]
    runs: usize,

    #[arg(long = "peer", value_name = "NAME=COMMAND", value_parser = Peer::parse, help = PEER_HELP)]
    peers: Vec<Peer>,

    /// Write CSV files, SVG plots and machine.json to this folder
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Every method on one thread, over growing n
    Methods,
    /// The fast methods on more and more threads
    Threads,
    /// The fast methods with each instruction set
    #[value(alias = "back-ends")]
    Backends,
    /// The GPUs of --gpu beside the CPU
    Gpus,
    /// The programs of --peer beside the fast methods
    Peers,
}

/// What to measure. No list repeats itself, and the numbers ascend.
pub struct Settings {
    pub parts: Vec<Part>,
    pub methods: Vec<Method>,
    pub sizes: Vec<usize>,
    pub reach: Option<usize>,
    /// Starts with 1.
    pub threads: Vec<usize>,
    pub gpus: Gpus,
    pub peers: Vec<Peer>,
    pub timer: Timer,
}

impl Settings {
    pub fn new(args: &Args) -> Result<Self, Failure> {
        let is_chosen = |method: &Method| match args.methods[..] {
            [] => *method != Method::Auto,
            _ => args.methods.contains(method),
        };
        let mut settings = Settings {
            parts: Vec::new(),
            methods: Method::ALL.iter().copied().filter(is_chosen).collect(),
            sizes: ascending(args.sizes.iter().cloned().flatten()),
            reach: args.reach,
            threads: thread_counts(&args.threads),
            gpus: args.gpus.chosen(),
            peers: args.peers.clone(),
            timer: Timer::new(args.time_limit, args.runs),
        };
        for &part in Part::value_variants() {
            match (settings.lack(part), args.parts.contains(&Some(part))) {
                (Some(reason), true) => return Err(Failure::usage(reason)),
                (None, named) if named || args.parts.contains(&None) => settings.parts.push(part),
                _ => {}
            }
        }
        if !args.peers.is_empty() && !settings.parts.contains(&Part::Peers) {
            return Err(Failure::usage("--peer needs peers among the --parts"));
        }
        if !settings.gpus.is_empty() && !settings.parts.contains(&Part::Gpus) {
            return Err(Failure::usage("--gpu needs gpus among the --parts"));
        }
        let has_rival = RIVALS.iter().any(|method| settings.methods.contains(method));
        if args.reach.is_some() && !(settings.parts.contains(&Part::Methods) && has_rival) {
            return Err(Failure::usage(
                "--reach needs methods among the --parts, with colour-split or families",
            ));
        }
        for (index, Peer { name, .. }) in args.peers.iter().enumerate() {
            if args.peers[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Failure::usage(format_args!("two peers are named {name}")));
            }
        }
        Ok(settings)
    }

    /// The chosen methods that use threads and vectors.
    pub fn fast_methods(&self) -> Vec<Method> {
        fast_methods().filter(|method| self.methods.contains(method)).collect()
    }

    pub fn most_threads(&self) -> usize {
        self.threads.last().copied().unwrap_or(1)
    }

    /// Why `part` would have nothing to measure.
    fn lack(&self, part: Part) -> Option<String> {
        match part {
            Part::Threads | Part::Backends if self.fast_methods().is_empty() => {
                let fast = human::one_of(fast_methods().filter(|&method| method != Method::Auto));
                Some(format!("the parts threads and backends need {fast} among --methods"))
            }
            Part::Gpus if self.gpus.is_empty() => Some("the part gpus needs --gpu".into()),
            Part::Peers if self.peers.is_empty() => Some("the part peers needs a --peer".into()),
            _ => None,
        }
    }
}

fn thread_counts(given: &[usize]) -> Vec<usize> {
    let doubling = |most: usize| (0..=most.ilog2()).map(|power| 1 << power).chain([most]);
    match *given {
        [] => ascending(doubling(queens::default_threads().min(queens::MAX_THREADS))),
        [most] => ascending(doubling(most)),
        _ => ascending(given.iter().copied().chain([1])),
    }
}

pub fn ascending(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    std::collections::BTreeSet::from_iter(numbers).into_iter().collect()
}

/// `all` is `None`.
fn part_parser() -> impl TypedValueParser<Value = Option<Part>> {
    let all = PossibleValue::new("all").help("Every part that has something to measure");
    let parts = Part::value_variants().iter().filter_map(Part::to_possible_value);
    PossibleValuesParser::new([all].into_iter().chain(parts))
        .map(|name| Part::from_str(&name, true).ok())
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let sizes = parse_range(text, |only| only)?;
    match sizes.clone().find(|&size| published::solutions(size).is_none()) {
        Some(size) => Err(format!("n = {size} has no published count to check a run against")),
        None => Ok(sizes),
    }
}

fn parse_runs(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the number of runs", 1..=1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_count_is_reached_by_doubling_and_a_list_gains_the_baseline() {
        assert_eq!(thread_counts(&[1]), [1]);
        assert_eq!(thread_counts(&[8]), [1, 2, 4, 8]);
        assert_eq!(thread_counts(&[12]), [1, 2, 4, 8, 12]);
        assert_eq!(thread_counts(&[12, 6, 12]), [1, 6, 12]);
    }
}
