//! A few small tasks that a device must get right before it is given any unit.

use std::array::from_fn;

use super::kernels::Kernels;
use super::rounds::Rounds;
use super::subtask::Subtask;
use crate::Board;
use crate::gpu::{Device, Tuning};
use crate::methods::families::cpu::{OnCpu, Scratch};
use crate::methods::families::plan::{FamilyPlan, Version};
use crate::methods::families::task::{Catalogue, Rows, Task};
use crate::plan::{Plan, UnitId};
use crate::run::gpu::{Mishap, TaskId};
use crate::simd::Backend;
use crate::stop::Stop;

/// One has row sets of under two rows, and the other a frame.
const SMALL_BOARDS: [usize; 2] = [5, 14];

/// Tasks from the pool of a score, and the memory for each. Between them they have long lists, several
/// families, and 7, 10 and 11 free columns. The first has so little room that it takes portions, and
/// several waves and pages.
const LARGE_BOARD: usize = 27;
const LARGE_TASKS: [(usize, usize, u64); 2] = [(2331, 74, 512 << 10), (20617, 141, 16 << 20)];

/// So long that a workgroup has several lists.
const STRIDE: f64 = 128.0;

/// It is too short to need stopping.
pub fn pass(
    device: &mut Device,
    kernels: &Kernels,
    tuning: Tuning,
    backend: Backend,
) -> Result<(), Mishap> {
    let with = |memory| Tuning { memory, stride: STRIDE, ..tuning };
    // The large tasks take all pipelines of the last rows but the widest.
    let [.., widest] = &kernels.last_rows;
    let widest = &Kernels { last_rows: from_fn(|_| widest.clone()), ..kernels.clone() };
    for size in SMALL_BOARDS {
        let catalogue = &catalogue(size);
        // Each class's last unit has the most weights.
        let (plan, units) = (&catalogue.plan, catalogue.plan.all_units());
        let classes = units.chunk_by(|a, b| plan.units[a.0].class == plan.units[b.0].class);
        for units in classes {
            let id = TaskId::new(units[units.len() - 1], 0);
            let task = catalogue.tasks(id.unit).get(id.index);
            compare(Rounds::new(device, widest, with(1 << 20)), id, task, &task.rows(), backend)?;
        }
    }
    let catalogue = catalogue(LARGE_BOARD);
    for (unit, index, memory) in LARGE_TASKS {
        let id = TaskId::new(UnitId(unit), index);
        let task = catalogue.tasks(id.unit).get(id.index);
        let mut rows = task.rows();
        // The first and the last keyed rows and one colouring spare a software device minutes.
        rows.keyed.drain(1..rows.keyed.len().max(2) - 1);
        rows.colourings.truncate(1);
        compare(Rounds::new(device, kernels, with(memory)), id, task, &rows, backend)?;
    }
    Ok(())
}

fn catalogue(size: usize) -> Catalogue {
    let board = Board::new(size).expect("the size is within the limit");
    Catalogue::new(FamilyPlan::new(&board, Version::Refined).into())
}

fn compare(
    mut rounds: Rounds,
    id: TaskId,
    task: Task,
    rows: &Rows,
    backend: Backend,
) -> Result<(), Mishap> {
    let (stop, mut value) = (&Stop::default(), 0);
    let mut subtasks = Subtask::with_rows(id, task, rows).into_iter();
    rounds.count(&mut subtasks, &mut |done| value = done[0].1, stop)?;
    let expected = OnCpu::new(task, backend, stop).count(rows, &mut Scratch::default())?.value();
    if value != expected {
        let size = task.frame.size;
        return Err(Mishap::Wrong(format!(
            "failed its self-test at n = {size}, with {value} where the CPU has {expected}"
        )));
    }
    Ok(())
}
