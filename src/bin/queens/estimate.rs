//! `queens estimate`.

use crate::failure::{Failure, Outcome};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::usage("estimate is not built yet"))
}
