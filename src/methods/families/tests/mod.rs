mod faults;
mod plan;
mod tables;

use super::*;
use crate::methods::Solver;
use crate::methods::halves::reference::{self, Split};
use crate::methods::halves::{HalfSet, Pair};
use crate::{Simd, published};

fn open(size: usize) -> Families {
    let board = Board::new(size).unwrap();
    Families::new(&board, Version::of(&board))
}

fn without_slides(size: usize) -> Families {
    Families::new(&Board::new(size).unwrap(), Version::Plain)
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
