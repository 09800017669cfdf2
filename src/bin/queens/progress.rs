//! Shows on standard error how far a run has come.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use queens::Progress;

use crate::failure::note;
use crate::{gpus, human};

/// Shorter runs show nothing.
const QUIET_START: Duration = Duration::from_secs(1);
/// Plain lines come at doubling times, until they are this far apart.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
/// A run that will take longer than this says so, once it has run for `NOTICE_AFTER`.
const LONG_RUN: Duration = Duration::from_secs(600);
const NOTICE_AFTER: Duration = Duration::from_secs(3);
const BAR_STEPS: u64 = 10_000;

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
    /// The callback for one run. Dropping it clears the bar. `advice` ends the notice of a long run.
    pub fn reporter(self, advice: &'static str) -> impl FnMut(Progress) + use<> {
        let style = match self.progress {
            Style::Auto if !stderr().is_terminal() => Style::Never,
            style => style,
        };
        let mut reporter = Reporter {
            style,
            advice,
            bar: None,
            next_line: QUIET_START,
            started: false,
            warned: false,
        };
        move |progress| reporter.show(progress)
    }
}

struct Reporter {
    style: Style,
    advice: &'static str,
    bar: Option<ProgressBar>,
    next_line: Duration,
    started: bool,
    warned: bool,
}

impl Reporter {
    fn show(&mut self, progress: Progress) {
        self.give_notices(progress);
        let left = format!("about {} left", human::time(progress.remaining.as_secs_f64()));
        match self.style {
            Style::Auto if progress.elapsed >= QUIET_START => {
                let bar = self.bar.get_or_insert_with(new_bar);
                bar.set_message(left);
                bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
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
        // The cost model knows nothing of a GPU's pace.
        let is_known = progress.gpus.is_empty() || progress.fraction > 0.0;
        if !self.warned
            && is_known
            && progress.elapsed >= NOTICE_AFTER
            && progress.remaining > LONG_RUN
        {
            self.warned = true;
            // The next report draws a new bar below the notice.
            self.bar = None;
            let time = human::time(progress.remaining.as_secs_f64());
            note(format_args!(
                "queens: this run is projected to take {time} on {}{}",
                gpus::engines(progress.threads, progress.gpus),
                self.advice
            ));
        }
    }
}

fn new_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed_precise}  {msg:22}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
