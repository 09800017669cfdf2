//! Tests of the fast methods through the library: counts, threads, back ends, memory and estimates.

mod counts;
mod estimates;
mod layers;
mod names;

use queens::{Board, Counter, Method};

/// The fast methods that take restricted boards.
const FAST: [Method; 2] = [Method::Bitmask, Method::ColourSplit];

fn fast_methods() -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(|&method| method != Method::Auto && !method.is_textbook())
}

fn counter(size: usize, method: Method) -> Counter<'static> {
    Counter::new(Board::new(size).unwrap()).method(method)
}
