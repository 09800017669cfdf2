//! Tells when an estimate is too rough to use, and what would mend it.

use std::time::Duration;

use queens::{Estimate, Interval, default_threads};

/// An estimate is too rough if an interval reaches further than this share of its value.
const ROUGH: f64 = 0.5;
/// A suggested budget aims at this share.
const AIM: f64 = 0.25;

/// The seconds of probing that would do, if `estimate` is too rough after `spent`.
pub fn budget_needed(estimate: &Estimate, spent: Duration) -> Option<f64> {
    let intervals = [estimate.solutions, estimate.core_seconds, estimate.wall_seconds].into_iter();
    let margins = intervals.filter(|interval| interval.value > 0.0);
    let margin = margins.map(|Interval { value, high, .. }| high / value - 1.0).fold(0.0, f64::max);
    // A margin shrinks with the square root of the number of probes.
    (margin > ROUGH).then(|| (spent.as_secs_f64() * (margin / AIM).powi(2)).ceil())
}

pub fn warning(estimate: &Estimate, budget: f64) -> String {
    let count_seconds = if estimate.gpus.is_empty() {
        estimate.core_seconds.high / estimate.threads.min(default_threads()) as f64
    } else {
        estimate.wall_seconds.high
    };
    let remedy = if budget < count_seconds {
        format!("--budget {} should bring it within about {:.0}%", typed(budget), 100.0 * AIM)
    } else {
        "the count itself should be quicker than a better estimate".into()
    };
    format!("queens: this estimate is too rough to use; {remedy}")
}

/// At least `seconds`, as `--budget` takes it.
fn typed(seconds: f64) -> String {
    let fits = [(3600.0, "h"), (60.0, "min")].into_iter().find(|unit| seconds > 2.0 * unit.0);
    let (length, unit) = fits.unwrap_or((1.0, "s"));
    format!("{}{unit}", (seconds / length).ceil())
}
