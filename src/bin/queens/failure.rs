//! How a command fails: one line on standard error, and an exit status.

use std::fmt::Display;
use std::io::{self};
use std::process::ExitCode;

use queens::Error;
use queens::journal::JournalError;

use crate::interrupt;
pub use crate::messages::note;

/// The result of a command.
pub type Outcome = Result<(), Failure>;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Failure {
    pub fn new(status: u8, message: impl Display) -> Self {
        Failure { status, message: Some(message.to_string()) }
    }

    /// The request cannot be served as it was typed.
    pub fn usage(message: impl Display) -> Self {
        Failure::new(2, message)
    }

    /// The request was sound, but the work failed, is incomplete, or found a disagreement.
    pub fn failed(message: impl Display) -> Self {
        Failure::new(1, message)
    }

    /// A signal has ended the work early.
    pub fn stopped(message: impl Display) -> Self {
        Failure::new(interrupt::status().unwrap_or(1), message)
    }

    pub fn followed_by(self, advice: impl Display) -> Self {
        Failure { message: self.message.map(|message| format!("{message}; {advice}")), ..self }
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            note(format_args!("queens: {message}"));
        }
        ExitCode::from(self.status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Failure::stopped("stopped; run the same command to resume"),
            Error::ThreadStart { .. }
            | Error::Memory { .. }
            | Error::Overflow
            | Error::Fault(_)
            | Error::ImpossibleTotal { .. }
            | Error::Journal(
                JournalError::Write { .. }
                | JournalError::Displaced { .. }
                | JournalError::InUse(_)
                | JournalError::Conflict { .. }
                | JournalError::Empty,
            ) => Failure::failed(error),
            _ => Failure::usage(error),
        }
    }
}

/// For errors of standard output. A reader that has gone away has all that it wanted.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { status: 0, message: None },
            _ => Failure::failed(format_args!("cannot write the output: {error}")),
        }
    }
}
