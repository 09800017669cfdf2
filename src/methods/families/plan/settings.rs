//! All that tells the plans apart, and every threshold that only large boards reach.
//!
//! A journal names its plan by a [`Version`], so the rows of this table never change. Other settings give
//! other units with the same total, which lets a test take a small board down a large one's paths.

use super::covering::MOST_PARTNERS;
use super::factors::ONE;

/// A plan's number in a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Plain = 1,
    Sliding = 2,
    Refined = 3,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// From this size, an odd board's classes in which black has most queens key the odd lines.
    pub odd_keys_from: usize,
    /// The most boards in a slide, for an odd board of some size.
    pub longest_slide: fn(usize) -> usize,
    /// The least and the greatest cost that units aim at, in nanoseconds.
    pub unit_cost: [u64; 2],
    pub parting: Parting,
    /// The search for black's clans takes at least so many steps, even where they do not pay.
    pub least_search_steps: u64,
    pub fit: Fit,
}

/// How a unit that costs too much shares out its loose rows.
#[derive(Clone, Copy, Debug)]
pub enum Parting {
    ByLines,
    /// Into at most one part for each so many colourings. If no clan has more, no part is empty.
    ByClans(usize),
}

/// The constants of the [cost model](super::model), which are fits to measured lists and times.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// How fast a line's factor grows with its distance from the centre. [`ONE`] stands for 1.
    pub spread: u64,
    /// Whether the gaps between a set's lines add to its factor.
    pub has_gaps: bool,
    /// What the empty placement counts as, which scales all lists. [`ONE`] stands for 1.
    pub root: u64,
    /// A trunk's factor mixes those of the trunk less 0, 1 and 2 rows, with so many quarters of each.
    pub trunk_quarters: [u64; 3],
    /// What a nanosecond does: tests for a trunk's lists, tests for a stem's, and pairs of last columns.
    pub speeds: [u64; 3],
    /// Getting a placement ready for the last two rows takes as long as so many pairs.
    pub extra_pairs: u64,
    /// The nanoseconds that even an empty list takes, for each of its rows and each pair of last columns.
    pub list_cost: [u64; 2],
}

impl From<Version> for Settings {
    fn from(version: Version) -> Self {
        let plain = Settings {
            odd_keys_from: 27,
            longest_slide: |_| 1,
            unit_cost: [20_000_000, 40_000_000_000],
            parting: Parting::ByLines,
            least_search_steps: 0,
            fit: Fit {
                spread: 3 * ONE,
                has_gaps: false,
                root: ONE,
                trunk_quarters: [4, 0, 0],
                speeds: [5, 5, 14],
                extra_pairs: 0,
                list_cost: [10, 3],
            },
        };
        match version {
            Version::Plain => plain,
            Version::Sliding => Settings { longest_slide: |_| 4, ..plain },
            Version::Refined => Settings {
                // The tables of so many boards fit in 400 MB.
                longest_slide: |size| (33 - size).min(8),
                // In a frame, a partner has up to two colourings.
                parting: Parting::ByClans(2 * MOST_PARTNERS),
                fit: Fit {
                    spread: 8 * ONE / 5,
                    has_gaps: true,
                    root: 5 * ONE / 8,
                    trunk_quarters: [1, 2, 1],
                    speeds: [4, 6, 18],
                    extra_pairs: 14,
                    list_cost: [6, 2],
                },
                ..plain
            },
        }
    }
}
