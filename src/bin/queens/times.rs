//! The times of repeated runs, and what stands for them all.

/// In seconds. They ascend, and are never none.
#[derive(Clone, Debug)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn new(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        Times(seconds)
    }

    pub fn runs(&self) -> usize {
        self.0.len()
    }

    pub fn median(&self) -> f64 {
        self.0[(self.runs() - 1) / 2].midpoint(self.0[self.runs() / 2])
    }

    pub fn fastest(&self) -> f64 {
        self.0[0]
    }

    pub fn slowest(&self) -> f64 {
        self.0[self.runs() - 1]
    }

    /// The interquartile range, as a share of the median. Up to four runs, that is the whole range.
    pub fn spread(&self) -> Option<f64> {
        let last = self.runs() - 1;
        (last > 0).then(|| (self.0[last - last / 4] - self.0[last / 4]) / self.median())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_and_the_spread() {
        let summary = |seconds: &[f64]| {
            let times = Times::new(seconds.into());
            (times.median(), times.spread())
        };
        assert_eq!(summary(&[0.5]), (0.5, None));
        assert_eq!(summary(&[9.0, 1.0, 2.0]), (2.0, Some(4.0)));
        assert_eq!(summary(&[1.0, 3.0, 5.0, 9.0]), (4.0, Some(2.0)));
        assert_eq!(summary(&[0.5, 1.0, 2.0, 4.0, 90.0]), (2.0, Some(1.5)));
    }
}
