//! Fits the rounds of a part into its time, though each outlasts its length while its last tasks end.

use std::time::Duration;

/// The timed rounds of a part, which follow a warm-up.
const MOST: u32 = 5;
/// Fewer would have no spread. If there is time for no more, the warm-up is one of them.
pub const LEAST: u32 = 2;

pub struct Rounds {
    time: Duration,
    begun: u32,
    lengths: Duration,
}

impl Rounds {
    pub fn within(time: Duration) -> Self {
        Rounds { time, begun: 0, lengths: Duration::ZERO }
    }

    /// The length of the next round, if there is one, when the earlier ones have taken `spent`.
    pub fn next(&mut self, spent: Duration) -> Option<Duration> {
        let overrun = spent.saturating_sub(self.lengths) / self.begun.max(1);
        let left = self.time.saturating_sub(spent);
        // In a mere moment some threads would get no task.
        let shortest = self.time / (MOST + 1) / 4;
        let ends_nearer = left > (shortest + overrun) / 2;
        if self.begun > MOST || self.begun >= LEAST && !ends_nearer {
            return None;
        }
        let length = (left / (MOST + 1 - self.begun)).saturating_sub(overrun).max(shortest);
        self.begun += 1;
        self.lengths += length;
        Some(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rounds of a minute, and the seconds that they take, if each overruns by so many.
    fn minute(overrun: u64) -> (u32, f64) {
        let (mut rounds, mut spent) = (Rounds::within(Duration::from_secs(60)), Duration::ZERO);
        while let Some(length) = rounds.next(spent) {
            spent += length + Duration::from_secs(overrun);
        }
        (rounds.begun, spent.as_secs_f64().round())
    }

    #[test]
    fn rounds_first_get_shorter_and_then_fewer() {
        let expected = [(6, 60.0), (6, 60.0), (4, 66.0), (2, 93.0)];
        assert_eq!([0, 3, 12, 40].map(minute), expected);
    }
}
