//! A few small tasks that a device must get right before it is given any unit.

use super::job::Job;
use super::kernels::Kernels;
use super::rounds::Rounds;
use crate::Board;
use crate::gpu::Tuning;
use crate::methods::families::batch::Tiles;
use crate::methods::families::{Families, Version};
use crate::plan::{Plan, UnitId};
use crate::run::cpu::Batch;
use crate::run::gpu::{Mishap, TaskId};
use crate::simd::Backend;
use crate::stop::Stop;

/// Boards, each with the length from which its sheaves are wide. Between them they need every shader.
const TRIALS: [(usize, f64); 3] = [(5, f64::INFINITY), (15, f64::INFINITY), (16, 0.0)];

const MEMORY: u64 = 4 << 20;

/// It is too short to need stopping.
pub fn pass(mut kernels: Kernels, tuning: Tuning, backend: Backend) -> Result<Kernels, Mishap> {
    let stop = &Stop::default();
    for (size, wide) in TRIALS {
        let method = &Families::new(&Board::new(size).expect("the board is small"), Version::Dealt);
        let tiles = |unit| Tiles::new(method, unit, backend);
        // Each class's last unit has the most weights.
        let units = &method.plan.units;
        let ends_class = |&UnitId(unit): &UnitId| {
            units.get(unit + 1).is_none_or(|next| next.class != units[unit].class)
        };
        let units = method.all_units().into_iter().filter(ends_class);
        let mut jobs = units.flat_map(|unit| Job::all(method, TaskId { unit, index: 0 }));

        let mut values = Vec::new();
        let mut rounds = Rounds::new(&mut kernels, Tuning { memory: MEMORY, wide, ..tuning });
        rounds.count(&mut jobs, &mut |done| values.extend_from_slice(done), stop)?;
        for (task, value) in values {
            let expected = tiles(task.unit).run(task.index, stop)?;
            if value != expected {
                return Err(Mishap::Wrong(format!(
                    "failed its self-test at n = {size}, with {value} where the CPU has {expected}"
                )));
            }
        }
    }
    Ok(kernels)
}
