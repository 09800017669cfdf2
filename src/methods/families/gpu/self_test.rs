//! A few small tasks that a device must get right before it is given any unit.

use super::kernels::Kernels;
use super::rounds::Rounds;
use super::subtask::Subtask;
use crate::Board;
use crate::gpu::Tuning;
use crate::methods::families::cpu::{OnCpu, Scratch};
use crate::methods::families::plan::{FamilyPlan, Version};
use crate::methods::families::task::Catalogue;
use crate::plan::{Plan, UnitId};
use crate::run::gpu::{Mishap, TaskId};
use crate::simd::Backend;
use crate::stop::Stop;

/// Boards, each with the length from which its spans are wide. Between them they need every shader.
const TRIALS: [(usize, f64); 3] = [(5, f64::INFINITY), (15, f64::INFINITY), (16, 0.0)];

const MEMORY: u64 = 4 << 20;

/// It is too short to need stopping.
pub fn pass(mut kernels: Kernels, tuning: Tuning, backend: Backend) -> Result<Kernels, Mishap> {
    let (stop, scratch) = (&Stop::default(), &mut Scratch::default());
    for (size, wide) in TRIALS {
        let plan =
            FamilyPlan::new(&Board::new(size).expect("the board is small"), Version::Refined);
        let catalogue = &Catalogue::new(plan.into());
        // Each class's last unit has the most weights.
        let units = &catalogue.plan.units;
        let ends_class = |&UnitId(unit): &UnitId| {
            units.get(unit + 1).is_none_or(|next| next.class != units[unit].class)
        };
        let units = catalogue.plan.all_units().into_iter().filter(ends_class);
        let mut subtasks = units.flat_map(|unit| Subtask::all(catalogue, TaskId::new(unit, 0)));

        let mut values = Vec::new();
        let mut rounds = Rounds::new(&mut kernels, Tuning { memory: MEMORY, wide, ..tuning });
        rounds.count(&mut subtasks, &mut |done| values.extend_from_slice(done), stop)?;
        for (task, value) in values {
            let on_cpu = OnCpu::new(catalogue.tasks(task.unit).get(task.index), backend, stop);
            let expected = on_cpu.value(scratch)?;
            if value != expected {
                return Err(Mishap::Wrong(format!(
                    "failed its self-test at n = {size}, with {value} where the CPU has {expected}"
                )));
            }
        }
    }
    Ok(kernels)
}
