//! How busy 256 threads would stay: each job is timed on one thread, and the times are replayed.
//!
//! `cargo bench --features replay --bench replay` takes the sizes from which each method should
//! keep 256 threads busy. Arguments such as `colour-split=22` choose others.

use std::error::Error;

use queens::{Board, Method, replayed_efficiency};

const THREADS: usize = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let mut cases: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if cases.is_empty() {
        cases = vec!["bitmask=18".into(), "colour-split=21".into()];
    }
    for case in cases {
        let (method, size) = case.split_once('=').ok_or("give a case as METHOD=N")?;
        let method = Method::from_name(method).ok_or("unknown method")?;
        let efficiency = replayed_efficiency(&Board::new(size.parse()?)?, method, THREADS)?;
        println!("{method} at n = {size}: {:.1}% on {THREADS} threads", 100.0 * efficiency);
    }
    Ok(())
}
