//! `queens methods`.

use std::io::{Write, stdout};

use queens::Method;
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::options::{FormatOptions, can_list};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run(args: Args) -> Outcome {
    let mut out = stdout().lock();
    if args.format.json() {
        return Ok(writeln!(
            out,
            "{}",
            Method::ALL.iter().copied().map(to_json).collect::<Value>()
        )?);
    }
    writeln!(out, "{:12}  limit  lists  how it works", "method")?;
    for &method in Method::ALL {
        let lists = if can_list(method) { "yes" } else { "no" };
        writeln!(out, "{method:12}  {:5}  {lists:5}  {}", method.max_size(), method.summary())?;
    }
    Ok(())
}

fn to_json(method: Method) -> Value {
    json!({
        "method": method.name(),
        "limit": method.max_size(),
        "lists": can_list(method),
        "summary": method.summary(),
    })
}
