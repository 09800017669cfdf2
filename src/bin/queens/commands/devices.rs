//! `queens devices`.

use std::io::{Write, stdout};

use queens::{Gpu, Gpus};
use serde_json::{Value, json};

use crate::failure::{Outcome, note};
use crate::machine::Machine;
use crate::options::FormatOptions;
use crate::{gpus, human};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args) -> Outcome {
    let (gpus, absence) = match Gpu::list() {
        // That says why there is no card, or why `all` is refused.
        Ok(gpus) => (gpus, Gpus::all().err().map(|error| error.to_string())),
        Err(error) if cfg!(feature = "gpu") => return Err(error.into()),
        Err(error) => (&[][..], Some(error.to_string())),
    };
    let machine = Machine::describe();
    let (name, threads) = (machine.cpu(), queens::default_threads());
    let mut out = stdout().lock();
    if args.format.json() {
        let gpus: Value = gpus.iter().map(to_json).collect();
        writeln!(out, "{}", json!({ "cpu": { "name": name, "threads": threads }, "gpus": gpus }))?;
    } else {
        writeln!(out, "CPU    {name}: {}", human::plural(threads, "thread"))?;
        for gpu in gpus {
            let bus = gpu.bus.as_ref().map_or(String::new(), |bus| format!(", at {bus}"));
            writeln!(
                out,
                "GPU {:<2} {}: {}\n       {}{bus}",
                gpu.number,
                gpu.name,
                verdict(gpu),
                gpu.driver
            )?;
        }
    }
    absence.into_iter().for_each(|absence| note(format_args!("queens: {absence}")));
    Ok(())
}

fn verdict(gpu: &Gpu) -> String {
    let kind = match (gpu.software, gpu.duplicate) {
        (true, _) => ", a software device",
        (_, true) => ", an earlier card through another driver",
        _ => "",
    };
    gpu.lacks.as_ref().map_or("usable".into(), |lack| format!("unusable without {lack}")) + kind
}

fn to_json(gpu: &Gpu) -> Value {
    let mut object = gpus::one_to_json(gpu);
    object["usable"] = gpu.lacks.is_none().into();
    object["lacks"] = gpu.lacks.clone().into();
    object["bus"] = gpu.bus.clone().into();
    object["software"] = gpu.software.into();
    object["duplicate"] = gpu.duplicate.into();
    object
}
