//! Reads a small file that a person has typed or saved.

use std::io::{self, Read};

use crate::failure::Failure;

const LARGEST: u64 = 1_000_000;

/// `name` and `kind`, such as "a board", are for the messages.
pub fn read(source: io::Result<impl Read>, name: &str, kind: &str) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(LARGEST + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::usage(format_args!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > LARGEST {
        return Err(Failure::usage(format_args!("{name} is over 1 MB, too large for {kind}")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}
