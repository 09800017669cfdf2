//! Writes lines and the progress bar to standard error, on a thread of its own.
//!
//! A write may stall for days, on a full pipe or after Ctrl-S. The thread that has something to show
//! also records the units and reads the signals, so it must not stall with it.

use std::fmt::Display;
use std::io::{Write, stderr};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The wait for a write, which keeps it in order with standard output unless it stalls.
const PATIENCE: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 10_000;

enum Message {
    Line(String),
    /// The share that is done, and the text beside it.
    Bar(f64, String),
    NoBar,
}

/// How many messages are not yet written.
static BACKLOG: Mutex<usize> = Mutex::new(0);
static WRITTEN: Condvar = Condvar::new();
static WRITER: LazyLock<Sender<Message>> = LazyLock::new(|| {
    let (sender, messages) = channel();
    let _ = thread::Builder::new().spawn(|| messages.into_iter().fold(None, write));
    sender
});

/// Writes a line, in one piece since other shards may share the stream. If that is closed, there is
/// nobody to tell.
pub fn note(line: impl Display) {
    show(Message::Line(format!("{line}\n")));
}

pub fn draw_bar(fraction: f64, text: String) {
    if *backlog() == 0 {
        show(Message::Bar(fraction, text));
    }
}

pub fn clear_bar() {
    show(Message::NoBar);
}

/// Waits until all is written.
pub fn finish() {
    drop(WRITTEN.wait_while(backlog(), |backlog| *backlog > 0));
}

fn show(message: Message) {
    let is_stalled = *backlog() > 0;
    *backlog() += 1;
    // That no thread can be started may be the very thing to tell.
    WRITER.send(message).unwrap_or_else(|unsent| drop(write(None, unsent.0)));
    if !is_stalled {
        drop(WRITTEN.wait_timeout_while(backlog(), PATIENCE, |backlog| *backlog > 0));
    }
}

/// Takes the bar that is on the screen, and returns the one that is there afterwards.
fn write(mut bar: Option<ProgressBar>, message: Message) -> Option<ProgressBar> {
    match message {
        Message::Line(line) => {
            let write = || drop(stderr().write_all(line.as_bytes()));
            bar.as_ref().map_or_else(write, |bar| bar.suspend(write));
        }
        Message::Bar(fraction, text) => {
            let bar = bar.get_or_insert_with(new_bar);
            bar.set_message(text);
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
        }
        Message::NoBar => bar = None,
    }
    *backlog() -= 1;
    WRITTEN.notify_all();
    bar
}

/// Dropping it clears it.
fn new_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed_precise}  {msg:22}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

fn backlog() -> MutexGuard<'static, usize> {
    BACKLOG.lock().unwrap_or_else(PoisonError::into_inner)
}
