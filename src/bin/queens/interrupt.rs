//! Turns Ctrl-C and SIGTERM into an orderly stop, for runs that have work to keep.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::failure::{Failure, Outcome};

/// How long output may keep a signal from ending the program.
const PATIENCE: Duration = Duration::from_secs(1);

static CAUGHT: AtomicBool = AtomicBool::new(false);
static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the two signals set the [`flag`], and do not end the program.
pub fn catch() -> Outcome {
    CAUGHT.store(true, Ordering::SeqCst);
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)
            .and_then(|_| flag::register(signal, flag()))
            .map_err(uncaught)?;
    }
    survive_file_size_limit()
}

/// The flag for `Counter::cancel_on`.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&CANCEL)
}

/// Once a signal has come, the exit status that a shell would give for it: 130 or 143.
pub fn status() -> Option<u8> {
    let signal = SIGNAL.load(Ordering::SeqCst) as u8;
    (signal > 0).then_some(128 + signal)
}

/// Calls `print`, and lets a signal end the program if that stalls, as on a full pipe. So all work
/// must be safe by then.
pub fn printing<T>(print: impl FnOnce() -> T) -> T {
    let (_until_printed, printed) = channel::<()>();
    if CAUGHT.load(Ordering::SeqCst) {
        let _ = thread::Builder::new().spawn(move || {
            while printed.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                status().inspect(|&status| low_level::exit(status.into()));
            }
        });
    }
    print()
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
