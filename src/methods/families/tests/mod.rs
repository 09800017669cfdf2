mod faults;
mod plan;
mod tables;

use super::*;
use crate::methods::Solver;
use crate::methods::halves::reference::{self, Split};
use crate::methods::halves::{HalfSet, Pair};
use crate::{Simd, published};

fn open(size: usize) -> Families {
    by_plan(size, Version::Dealt)
}

fn by_plan(size: usize, version: Version) -> Families {
    Families::new(&Board::new(size).unwrap(), version)
}

fn fastest() -> Backend {
    Backend::choose(None).unwrap()
}

/// Each unit's value.
fn values(method: &Families, backend: Backend) -> Vec<u128> {
    let value = |unit| {
        let tiles = Tiles::new(method, unit, backend);
        (0..tiles.len()).map(|task| tiles.run(task, &Stop::default()).unwrap()).sum()
    };
    method.all_units().into_iter().map(value).collect()
}
