//! The options that several commands share, parsed into types that cannot be wrong.

use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queens::{Board, Counter, MAX_THREADS, Method, Simd};

use crate::failure::note;
use crate::gpus::GpuOptions;

#[derive(clap::Args, Clone, Debug)]
pub struct RunOptions {
    /// The way to count; `queens methods` describes them
    #[arg(short, long, default_value = "auto", value_parser = method_parser(|_| true), ignore_case = true)]
    pub method: Method,

    #[command(flatten)]
    pub machine: MachineOptions,

    #[command(flatten)]
    pub gpus: GpuOptions,
}

impl RunOptions {
    pub fn counter<'a>(&self, board: Board) -> Counter<'a> {
        self.gpus.add_to(self.machine.counter(board).method(self.method))
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct MachineOptions {
    /// The most threads to use, from 1 to 4096 [default: RAYON_NUM_THREADS, or every usable core that no GPU needs]
    #[arg(short, long, value_name = "T", value_parser = parse_threads_or_none, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = simd_parser(), ignore_case = true)]
    pub simd: SimdChoice,

    /// The most memory for lists and tables, such as 8GB or 512MiB [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
}

/// An instruction set, or `None` for `auto`. The alias keeps clap from reading it as optional.
pub type SimdChoice = Option<Simd>;

impl MachineOptions {
    /// For commands that run on this machine, and do not merely describe another.
    pub fn warn_of_memory(&self) {
        let free = self.memory.and_then(|_| queens::free_memory());
        if let Some((asked, free)) = self.memory.zip(free).filter(|(asked, free)| asked > free) {
            let [asked, free] = [asked, free].map(|bytes| ByteSize(bytes).display().si());
            note(format_args!(
                "queens: --memory allows {asked}, but only {free} seems free; the system may end a \
                 run that takes more"
            ));
        }
    }

    /// The options that were given, and any `gpus`, as they can be typed again.
    pub fn words(&self, gpus: &GpuOptions) -> impl Iterator<Item = String> {
        let threads = self.threads.map(|threads| format!("--threads {threads}"));
        let simd = self.simd.map(|simd| format!("--simd {simd}"));
        let memory = self.memory.map(|bytes| format!("--memory {bytes}"));
        [threads, gpus.words(), simd, memory].into_iter().flatten()
    }

    pub fn counter<'a>(&self, board: Board) -> Counter<'a> {
        let mut counter = Counter::new(board);
        if let Some(threads) = self.threads {
            counter = counter.threads(threads);
        }
        if let Some(simd) = self.simd {
            counter = counter.simd(simd);
        }
        if let Some(bytes) = self.memory {
            counter = counter.memory(bytes);
        }
        counter
    }
}

// The formats `F` include `text` and `json`.
#[derive(clap::Args, Clone, Debug)]
pub struct FormatOptions<F: ValueEnum + Copy + Send + Sync + 'static = TextOrJson> {
    /// The form of the output
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    #[arg(default_value_if("json", "true", "json"))]
    pub format: F,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextOrJson {
    Text,
    Json,
}

impl FormatOptions {
    pub fn json(&self) -> bool {
        self.format == TextOrJson::Json
    }
}

/// Reads a whole number in `range`. `what` names it in the error.
pub fn parse_in_range(
    text: &str,
    what: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{what} must be a whole number from {} to {}", range.start(), range.end())
    })
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the board size", 0..=Board::MAX_SIZE)
}

/// Reads `FIRST..LAST`, with both ends included. `first_for` tells where a lone `LAST` starts.
pub fn parse_range(
    text: &str,
    first_for: fn(usize) -> usize,
) -> Result<RangeInclusive<usize>, String> {
    let size = |text| parse_size(text).map_err(|reason| format!("{reason}; a range is like 8..20"));
    let Some((first, last)) = text.split_once("..") else {
        return size(text).map(|last| first_for(last)..=last);
    };
    match (size(first)?, size(last.strip_prefix('=').unwrap_or(last))?) {
        (first, last) if first > last => {
            Err(format!("the smaller size comes first: {last}..{first}"))
        }
        (first, last) => Ok(first..=last),
    }
}

pub fn parse_limit(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "give a whole number, 0 or more")
}

/// A bare number means seconds.
pub fn parse_time_limit(text: &str) -> Result<Duration, String> {
    let limit = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or("give a time above zero, such as 500ms or 2s".into())
}

pub fn parse_threads(text: &str) -> Result<usize, String> {
    parse_in_range(text, "the thread count", 1..=MAX_THREADS)
}

/// The command line's parser refuses 0 without `--gpu`.
fn parse_threads_or_none(text: &str) -> Result<usize, String> {
    if text.trim() == "0" { Ok(0) } else { parse_threads(text) }
}

fn parse_memory(text: &str) -> Result<u64, String> {
    let size = text.trim().parse::<ByteSize>();
    size.map(|size| size.as_u64()).map_err(|_| "give a size such as 8GB or 512MiB".into())
}

/// The methods that use threads, vectors and journals, with `auto` first.
pub fn fast_methods() -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(|method| !method.is_textbook())
}

pub fn can_list(method: Method) -> bool {
    method.is_textbook() || method == Method::Auto
}

/// The help shows the methods that are `offered`. The others pass too, and the library says why it
/// refuses them.
pub fn method_parser(offered: fn(Method) -> bool) -> impl TypedValueParser<Value = Method> {
    let value = |&method: &Method| {
        let aliases = (method == Method::ColourSplit).then_some("color-split");
        PossibleValue::new(method.name()).aliases(aliases).hide(!offered(method))
    };
    PossibleValuesParser::new(Method::ALL.iter().map(value)).try_map(|name| name.parse::<Method>())
}

fn simd_parser() -> impl TypedValueParser<Value = SimdChoice> {
    let names = std::iter::once("auto").chain(Simd::ALL.iter().map(|simd| simd.name()));
    PossibleValuesParser::new(names).map(|name| name.parse::<Simd>().ok())
}
