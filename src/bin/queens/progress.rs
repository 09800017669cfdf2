//! Shows on standard error how far a run has come.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use clap::ValueEnum;
use queens::Progress;

use crate::failure::note;
use crate::{gpus, human, messages};

/// Shorter runs show nothing.
const QUIET_START: Duration = Duration::from_secs(1);
/// Plain lines come at doubling times, until they are this far apart.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
/// A run that will take longer than this says so, once its pace is known.
const LONG_RUN: Duration = Duration::from_secs(600);

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct ProgressOptions {
    /// How to show progress, on standard error
    #[arg(long, value_enum, default_value = "auto", value_name = "WHEN", ignore_case = true)]
    progress: Style,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    /// A bar, if standard error is a terminal
    Auto,
    /// A line now and then, for log files
    Plain,
    /// Nothing
    Never,
}

impl ProgressOptions {
    /// The callback for one run. Dropping it clears the bar.
    pub fn reporter(self) -> impl FnMut(Progress) + use<> {
        self.announcing_over(LONG_RUN)
    }

    /// Whether to tell of finished steps, once a run has lasted this long.
    pub fn shows_steps(self, elapsed: Duration) -> bool {
        self.progress == Style::Plain || self.progress == Style::Auto && elapsed >= QUIET_START
    }

    /// A [`reporter`](Self::reporter) that gives the projected time if that is over `long_run`.
    pub fn announcing_over(self, long_run: Duration) -> impl FnMut(Progress) + use<> {
        let style = match self.progress {
            Style::Auto if !stderr().is_terminal() => Style::Never,
            style => style,
        };
        let mut reporter = Reporter {
            style,
            long_run,
            next_line: QUIET_START,
            has_bar: false,
            started: false,
            warned: false,
        };
        move |progress| reporter.show(progress)
    }
}

struct Reporter {
    style: Style,
    long_run: Duration,
    next_line: Duration,
    has_bar: bool,
    started: bool,
    warned: bool,
}

impl Reporter {
    fn show(&mut self, progress: Progress) {
        self.give_notices(progress);
        let left = format!("about {} left", human::time(progress.remaining.as_secs_f64()));
        match self.style {
            Style::Auto if progress.elapsed >= QUIET_START => {
                self.has_bar = true;
                messages::draw_bar(progress.fraction, left);
            }
            Style::Plain if progress.elapsed >= self.next_line => {
                let elapsed = human::time(progress.elapsed.as_secs_f64());
                note(format_args!(
                    "{:.1}% done after {elapsed}, {left}",
                    100.0 * progress.fraction
                ));
                self.next_line = progress.elapsed + progress.elapsed.min(LONGEST_SILENCE);
            }
            _ => {}
        }
    }

    fn give_notices(&mut self, progress: Progress) {
        let threads = human::plural(progress.threads, "thread");
        if !std::mem::replace(&mut self.started, true) {
            if progress.short_of_memory {
                note(format_args!("queens: there is memory for only {threads}"));
            } else if progress.short_of_cores {
                note(format_args!(
                    "queens: using {threads}, since more would only crowd the cores"
                ));
            }
        }
        if !self.warned
            && is_pace_known(progress.elapsed, progress.fraction, !progress.gpus.is_empty())
            && progress.remaining > self.long_run
        {
            self.warned = true;
            let time = human::time(progress.remaining.as_secs_f64());
            note(format_args!(
                "queens: this run is projected to take {time} on {}",
                gpus::engines(progress.threads, progress.gpus)
            ));
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if self.has_bar {
            messages::clear_bar();
        }
    }
}

/// The cost model knows a core's pace, but not a GPU's. A card also takes some seconds to start, and until it
/// has worked for several times as long, a projection is far too slow.
fn is_pace_known(elapsed: Duration, fraction: f64, has_gpus: bool) -> bool {
    if has_gpus { fraction > 0.0 && elapsed.as_secs() >= 30 } else { elapsed.as_secs() >= 3 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An H100 gave its first results for n = 26 after 6 s. They projected 160 minutes, and it took 9.
    #[test]
    fn a_cards_first_results_announce_no_time() {
        let known =
            |seconds, fraction, gpus| is_pace_known(Duration::from_secs(seconds), fraction, gpus);
        assert!(!known(6, 1e-4, true) && !known(60, 0.0, true));
        assert!(known(30, 0.04, true) && known(3, 0.0, false));
    }
}
