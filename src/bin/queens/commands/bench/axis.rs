//! A plot's axis, with round marks that fit its values.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::human;

#[derive(Clone)]
pub struct Axis {
    pub title: &'static str,
    logarithmic: bool,
    range: Range<f64>,
    marks: Vec<(f64, String)>,
}

impl Axis {
    pub fn whole_numbers(title: &'static str, numbers: &[usize]) -> Self {
        let (least, most) = extremes(numbers.iter().map(|&number| number as f64));
        let marks = (least as usize..=most as usize).map(|mark| (mark as f64, mark.to_string()));
        Axis { title, logarithmic: false, range: least - 0.5..most + 0.5, marks: marks.collect() }
    }

    /// The names stand at 0, 1, 2 and so on.
    pub fn names(title: &'static str, names: impl Iterator<Item = &'static str>) -> Self {
        let marks: Vec<_> = names.enumerate().map(|(at, name)| (at as f64, name.into())).collect();
        Axis { title, logarithmic: false, range: -0.5..marks.len() as f64 - 0.5, marks }
    }

    /// Leaves room for a label above the largest value.
    pub fn from_zero(title: &'static str, values: impl Iterator<Item = f64>) -> Self {
        let top = 1.1 * extremes(values).1;
        let step = (top / 8.0).ceil() as usize;
        let marks = (0..=top as usize).step_by(step).map(|mark| (mark as f64, mark.to_string()));
        Axis { title, logarithmic: false, range: 0.0..top, marks: marks.collect() }
    }

    pub fn times(title: &'static str, seconds: impl Iterator<Item = f64>) -> Self {
        Self::powers(title, 10.0, seconds, |mark| match mark {
            ..1.0 => human::time(mark).replace(".00 ", " ").replace(".0 ", " "),
            _ => format!("{mark} s"),
        })
    }

    pub fn doublings(title: &'static str, values: impl Iterator<Item = f64>) -> Self {
        Self::powers(title, 2.0, values, |mark| mark.to_string())
    }

    fn powers(
        title: &'static str,
        base: f64,
        values: impl Iterator<Item = f64>,
        label: fn(f64) -> String,
    ) -> Self {
        let (least, most) = extremes(values);
        let (least, most) = (least.log(base), most.log(base));
        // A value just beyond a power does not earn the axis a whole further one.
        let (low, high) = ((least + 0.2).floor(), (most - 0.2).ceil());
        let margin = 0.03 * (high - low).max(1.0);
        let marks = (low as i32..=high as i32).map(|power| base.powi(power));
        Axis {
            title,
            logarithmic: true,
            range: base.powf(low.min(least) - margin)..base.powf(high.max(most) + margin),
            marks: marks.map(|mark| (mark, label(mark))).collect(),
        }
    }
}

/// The least and the greatest, or 1 and 1 if there is no value.
fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let pairs = values.map(|value| (value, value));
    pairs.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0))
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
