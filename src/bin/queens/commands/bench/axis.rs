//! A plot's axis, with round marks that fit its values.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::human;

pub enum Scale {
    WholeNumbers,
    /// The names stand at 0, 1, 2 and so on.
    Names(Vec<&'static str>),
    /// Leaves room for a label above the largest value.
    FromZero,
    /// Seconds, in powers of 10.
    Times,
    Doublings,
}

pub struct Axis {
    logarithmic: bool,
    range: Range<f64>,
    marks: Vec<(f64, String)>,
}

impl Axis {
    pub fn new(scale: &Scale, values: impl Iterator<Item = f64>) -> Self {
        let extremes =
            values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = extremes.unwrap_or((1.0, 1.0));
        let number = |mark: usize| (mark, mark.to_string());
        match scale {
            Scale::WholeNumbers => {
                Self::linear(least - 0.5..most + 0.5, (least as usize..=most as usize).map(number))
            }
            Scale::Names(names) => {
                let marks = names.iter().map(|name| name.to_string()).enumerate();
                Self::linear(-0.5..names.len() as f64 - 0.5, marks)
            }
            Scale::FromZero => {
                let top = 1.1 * most;
                let step = (top / 8.0).ceil() as usize;
                Self::linear(0.0..top, (0..=top as usize).step_by(step).map(number))
            }
            Scale::Times => Self::powers(10.0, least, most, |mark| match mark {
                ..1.0 => human::time(mark).replace(".00 ", " ").replace(".0 ", " "),
                _ => format!("{mark} s"),
            }),
            Scale::Doublings => Self::powers(2.0, least, most, |mark| mark.to_string()),
        }
    }

    fn linear(range: Range<f64>, marks: impl Iterator<Item = (usize, String)>) -> Self {
        let marks = marks.map(|(mark, label)| (mark as f64, label)).collect();
        Axis { logarithmic: false, range, marks }
    }

    fn powers(base: f64, least: f64, most: f64, label: fn(f64) -> String) -> Self {
        let (least, most) = (least.log(base), most.log(base));
        // A value just beyond a power does not earn the axis a whole further one.
        let (low, high) = ((least + 0.2).floor(), (most - 0.2).ceil());
        let margin = 0.03 * (high - low).max(1.0);
        let marks = (low as i32..=high as i32).map(|power| base.powi(power));
        Axis {
            logarithmic: true,
            range: base.powf(low.min(least) - margin)..base.powf(high.max(most) + margin),
            marks: marks.map(|mark| (mark, label(mark))).collect(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let scale = |value: f64| if self.logarithmic { value.ln() } else { value };
        let (start, end) = (scale(self.range.start), scale(self.range.end));
        first + (f64::from(last - first) * (scale(*value) - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.marks.iter().map(|&(mark, _)| mark).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let mark = self.marks.iter().find(|(mark, _)| mark == value);
        mark.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
