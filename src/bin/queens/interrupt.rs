//! Turns Ctrl-C and SIGTERM into an orderly stop, for runs that have work to keep.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use queens::Error;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::{Failure, Outcome};

#[derive(Default)]
pub struct Interrupt {
    cancel: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// From now on the two signals set [`flag`](Interrupt::flag), and do not end the program.
    pub fn catch() -> Result<Self, Failure> {
        let interrupt = Interrupt::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&interrupt.signal), signal as usize)
                .and_then(|_| flag::register(signal, interrupt.flag()))
                .map_err(uncaught)?;
        }
        survive_file_size_limit()?;
        Ok(interrupt)
    }

    /// The flag for `Counter::cancel_on`.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancel)
    }

    /// The failure for a run's `error`. After a signal it says how to go on, and has the status
    /// that a shell would give: 130 or 143.
    pub fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Cancelled => Failure::new(
                128 + self.signal.load(Ordering::SeqCst) as u8,
                "stopped; every finished unit is in the journal, so run the same command to resume",
            ),
            error => error.into(),
        }
    }
}

/// Makes a limit on file size fail a write, as a full disk does, and not end the program.
pub fn survive_file_size_limit() -> Outcome {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(uncaught)?;
    Ok(())
}

fn uncaught(cause: std::io::Error) -> Failure {
    Failure::failed(format_args!("cannot catch signals: {cause}"))
}
