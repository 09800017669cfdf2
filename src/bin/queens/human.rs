//! Quantities as people read them.

use queens::journal::Shard;

/// A time to about three digits, in the largest unit that keeps it above one or two.
pub fn time(seconds: f64) -> String {
    const UNITS: [(f64, f64, &str); 6] = [
        (2.0, 365.25 * 86_400.0, "years"),
        (2.0, 86_400.0, "days"),
        (2.0, 3_600.0, "h"),
        (2.0, 60.0, "min"),
        (1.0, 1.0, "s"),
        (1.0, 1e-3, "ms"),
    ];
    let fits = UNITS.into_iter().find(|(least, length, _)| seconds >= least * length);
    let (_, length, unit) = fits.unwrap_or((0.0, 1e-6, "µs"));
    let value = seconds / length;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// A share from 0 to 1, rounded down so that only the whole is 100%, and to two digits if small.
pub fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals =
        if percent > 0.0 { (1.0 - percent.log10().floor()).clamp(1.0, 6.0) } else { 1.0 };
    let scale = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (percent * scale).floor() / scale)
}

/// `count` and the noun, in the plural where that is due.
pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The items as alternatives: `a, b or c`.
pub fn one_of(items: impl Iterator<Item = impl ToString>) -> String {
    match &Vec::from_iter(items.map(|item| item.to_string()))[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        items => items.concat(),
    }
}

/// The shards' numbers as Slurm's `--array` takes them: `2-4,7`.
pub fn ranges(shards: &[Shard]) -> String {
    let runs = shards.chunk_by(|first, second| first.index() + 1 == second.index());
    let text = |run: &[Shard]| match run {
        [first, .., last] => format!("{}-{}", first.index(), last.index()),
        _ => run[0].index().to_string(),
    };
    runs.map(text).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_neither_nothing_nor_the_whole_by_rounding() {
        let texts = [0.0, 0.000_012_5, 0.5, 0.999_99, 1.0].map(percent);
        assert_eq!(texts, ["0.0%", "0.0012%", "50.0%", "99.9%", "100.0%"]);
    }

    #[test]
    fn the_last_alternative_follows_an_or() {
        assert_eq!([1, 2, 3].map(|count| one_of(1..=count)), ["1", "1 or 2", "1, 2 or 3"]);
    }

    #[test]
    fn times_take_a_fitting_unit() {
        let texts = [2e-5, 0.0123, 1.5, 119.0, 120.0, 9_000.0, 1e6, 1e9].map(time);
        let expected = [
            "20.0 µs",
            "12.3 ms",
            "1.50 s",
            "119 s",
            "2.00 min",
            "2.50 h",
            "11.6 days",
            "31.7 years",
        ];
        assert_eq!(texts, expected);
    }
}
