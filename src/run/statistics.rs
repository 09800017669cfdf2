//! Confidence intervals for a sum of strata.

/// An estimated quantity, and the range that holds its true value 95 times in 100.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The lower end, which is never negative.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The mean of a stratum's probes, and the variance of that mean.
pub(super) struct Sample {
    mean: f64,
    variance: f64,
    freedom: f64,
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let (len, freedom) = (values.len().max(1) as f64, values.len().max(2) as f64 - 1.0);
        let mean = values.iter().sum::<f64>() / len;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Sample { mean, variance: squares / freedom / len, freedom }
    }
}

impl Interval {
    /// The time of engines that share some work, from each one's time for all of it.
    pub(crate) fn together(times: &[Interval]) -> Interval {
        let end = |of: fn(&Interval) -> f64| {
            times.iter().map(|time| of(time).recip()).sum::<f64>().recip()
        };
        Interval {
            value: end(|time| time.value),
            low: end(|time| time.low),
            high: end(|time| time.high),
        }
    }

    /// Student's interval, with Welch and Satterthwaite's degrees of freedom.
    pub(super) fn of_sum(strata: impl Iterator<Item = Sample>) -> Interval {
        let (mut value, mut variance, mut spread) = (0.0, 0.0, 0.0);
        for stratum in strata {
            value += stratum.mean;
            variance += stratum.variance;
            spread += stratum.variance.powi(2) / stratum.freedom;
        }
        let margin =
            if spread > 0.0 { student(variance.powi(2) / spread) * variance.sqrt() } else { 0.0 };
        Interval { value, low: (value - margin).max(0.0), high: value + margin }
    }
}

/// The 97.5% point of Student's distribution, by its series in 1 / `freedom`. The last coefficient
/// is fitted to one degree of freedom.
fn student(freedom: f64) -> f64 {
    [1.41, 1.59, 2.556, 2.822, 2.372, 1.96].iter().fold(0.0, |sum, term| sum / freedom + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_points_match_the_tables() {
        for (freedom, point) in [(1.0, 12.706), (2.0, 4.303), (5.0, 2.571), (30.0, 2.042)] {
            assert!((student(freedom) / point - 1.0).abs() < 0.005, "{freedom}");
        }
    }

    #[test]
    fn a_constant_stratum_only_shifts_the_interval() {
        let strata = [vec![1.0, 2.0, 3.0], vec![10.0, 10.0], vec![]];
        let Interval { value, low, high } =
            Interval::of_sum(strata.into_iter().map(Sample::from_iter));
        // 4.303 · 1 / √3
        assert_eq!(value, 12.0);
        assert!((high - 14.484).abs() < 0.02 && (low - 9.516).abs() < 0.02);
    }
}
