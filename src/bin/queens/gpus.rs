//! The option `--gpu`, and how the output names GPUs.

use clap::ArgMatches;
use queens::{Counter, Gpu, Gpus};
use serde_json::{Value, json};

use crate::failure::note;
use crate::human;

#[derive(clap::Args, Clone, Debug)]
pub struct GpuOptions {
    /// Also use these GPUs: all, or numbers from `queens devices` such as 0,2. With --threads 0 they
    /// work alone
    #[arg(long, value_name = "LIST", value_parser = parse_gpus, allow_negative_numbers = true)]
    gpu: Option<Choice>,
}

#[derive(Clone, Debug)]
struct Choice {
    /// Why this machine lacks them is no fault of a dry run, which another machine will carry out.
    gpus: Result<Gpus, String>,
    /// `all` may mean other cards on another machine.
    text: String,
}

impl GpuOptions {
    pub fn chosen(&self) -> Gpus {
        self.gpu.as_ref().and_then(|choice| choice.gpus.clone().ok()).unwrap_or_default()
    }

    /// The option as it can be typed again, if it was given.
    pub fn words(&self) -> Option<String> {
        self.gpu.as_ref().map(|choice| format!("--gpu {}", choice.text))
    }

    pub fn add_to<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        counter.gpus(self.chosen()).on_gpu_loss(|gpu, reason| {
            note(format_args!("queens: {gpu} dropped out ({reason}); the others take its units"));
        })
    }
}

/// Why the GPUs among a command's `options` cannot be had.
pub fn refusal(options: &ArgMatches) -> Option<String> {
    let Choice { gpus, text } = options.try_get_one("gpu").ok()??;
    let is_dry_run = matches!(options.try_get_one("dry_run"), Ok(Some(true)));
    gpus.as_ref().err().filter(|_| !is_dry_run).map(|cause| format!("--gpu {text}: {cause}"))
}

fn parse_gpus(text: &str) -> Result<Choice, String> {
    let gpus = if text.trim().eq_ignore_ascii_case("all") {
        Gpus::all()
    } else {
        let numbers =
            text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<_>, _>>();
        Gpus::numbered(
            numbers.map_err(|_| "give all, or numbers from `queens devices` such as 0,2")?,
        )
    };
    Ok(Choice {
        gpus: gpus.map_err(|error| error.to_string()),
        text: text.split_whitespace().collect(),
    })
}

pub fn one_to_json(gpu: &Gpu) -> Value {
    json!({ "number": gpu.number, "name": gpu.name, "driver": gpu.driver })
}

pub fn to_json(gpus: Gpus) -> Value {
    gpus.iter().map(one_to_json).collect()
}

/// What works on a run, such as "8 threads and GPU 0 (its name)".
pub fn engines(threads: usize, gpus: Gpus) -> String {
    let threads = (threads > 0 || gpus.is_empty()).then(|| human::plural(threads, "thread"));
    threads.into_iter().chain(gpus.iter().map(Gpu::to_string)).collect::<Vec<_>>().join(" and ")
}
