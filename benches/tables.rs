//! Times two builds of the kernel of `families` on the same tables, in turn and in one process.
//!
//! A few tables take milliseconds, so a machine whose speed drifts slows both builds alike. That
//! shows differences of about 2%, which whole runs cannot. `scripts/compare.sh` makes another commit the
//! baseline. By itself the benchmark compares this build with itself, which shows the noise.
//!
//! Usage: cargo bench --bench tables -- [SIZE...] [INSTRUCTION_SET...]

use std::error::Error;

#[cfg(not(baseline))]
use queens as baseline;
use queens::Simd;

/// Each runs once, since a CPU learns the branches of a table that it has just made.
const SAMPLES: u64 = 400;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let mut sizes: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
    if sizes.is_empty() {
        sizes.extend(27..=30);
    }
    let is_named = |simd: &Simd| words.iter().any(|word| word == simd.name());
    let mut simds: Vec<_> = Simd::ALL.iter().copied().filter(is_named).collect();
    if simds.is_empty() {
        simds.extend(Simd::available().next());
    }

    println!("size  simd      baseline  this build  (projected core-days)");
    for size in sizes {
        let (old, new) = (baseline::Tables::new(size)?, queens::Tables::new(size)?);
        for &simd in &simds {
            let [old, new] = compare(&old, &new, simd)?.map(|seconds| seconds / 86_400.0);
            println!("{size:4}  {simd:8}  {old:8.3}  {new:10.3}  {:.3} times as fast", old / new);
        }
    }
    Ok(())
}

/// The core seconds of the whole count, as each build projects them.
fn compare(
    old: &baseline::Tables,
    new: &queens::Tables,
    simd: Simd,
) -> Result<[f64; 2], Box<dyn Error>> {
    let same = baseline::Simd::ALL.iter().find(|old| old.name() == simd.name());
    let old_simd = *same.ok_or("the baseline lacks that instruction set")?;
    let mut totals = [0.0; 2];
    for seed in 0..SAMPLES {
        let mut values = [0.0; 2];
        for build in [seed, seed + 1].map(|turn| turn as usize % 2) {
            let [value, seconds] =
                if build == 0 { old.sample(seed, old_simd)? } else { new.sample(seed, simd)? };
            values[build] = value;
            totals[build] += seconds / SAMPLES as f64;
        }
        assert_eq!(values[0], values[1], "the builds disagree on sample {seed}");
    }
    Ok(totals)
}
