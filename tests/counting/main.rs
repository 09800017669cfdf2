//! Tests of the fast methods through the library: counts, threads, back ends, memory and estimates.

mod counts;
mod estimates;
mod layers;

use queens::{Board, Counter, Method};

const FAST: [Method; 2] = [Method::Bitmask, Method::ColourSplit];

fn counter(size: usize, method: Method) -> Counter<'static> {
    Counter::new(Board::new(size).unwrap()).method(method)
}
