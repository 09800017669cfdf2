//! `queens completions`.

use crate::failure::{Failure, Outcome};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::usage("completions is not built yet"))
}

pub fn man_page() -> Outcome {
    Err(Failure::usage("man is not built yet"))
}
