//! The shaders against the CPU and the plain reference.
//!
//! They run on the first usable GPU, and fail without one.

mod faults;
mod shaders;

use std::path::Path;

use fastrand::Rng;

use super::kernels::*;
use super::*;
use crate::gpu::{Job, Kernel, Tuning};
use crate::methods::families::{Families, Version};
use crate::methods::halves::reference::{self, Split};
use crate::methods::halves::{Pair, White};
use crate::plan::Plan;
use crate::run::gpu::TaskId;
use crate::{Board, published};

fn gpu() -> &'static Gpu {
    let usable = Gpu::list().unwrap().iter().find(|gpu| gpu.lacks.is_none());
    usable.expect("these tests need a GPU, or lavapipe from mesa-vulkan-drivers")
}

fn compile() -> (Device, Kernels) {
    let device = Device::open(gpu()).unwrap();
    let kernels = Kernels::compile(&device, gpu()).unwrap();
    (device, kernels)
}

fn open(size: usize) -> Families {
    let board = Board::new(size).unwrap();
    Families::new(&board, Version::Refined)
}

fn fastest() -> Backend {
    Backend::choose(None).unwrap()
}

fn all_subtasks(method: &Families) -> impl Iterator<Item = Subtask<'_>> {
    let tasks =
        |unit| (0..method.catalogue.task_count(unit)).map(move |index| TaskId::new(unit, index));
    method
        .plan
        .all_units()
        .into_iter()
        .flat_map(tasks)
        .flat_map(|task| Subtask::all(&method.catalogue, task))
}

fn sum<'j>(
    rounds: &mut Rounds,
    mut subtasks: impl Iterator<Item = Subtask<'j>>,
) -> Result<u128, Mishap> {
    let mut total = 0;
    let add = &mut |values: &[(TaskId, u128)]| values.iter().for_each(|(_, value)| total += value);
    rounds.count(&mut subtasks, add, &Stop::default())?;
    Ok(total)
}

fn count(rounds: &mut Rounds, size: usize) -> Result<u128, Mishap> {
    sum(rounds, all_subtasks(&open(size)))
}

#[test]
fn every_tuning_gives_the_published_count() {
    let (usual, (mut device, kernels)) = (gpu().tuning, compile());
    let tunings = [
        Tuning { stride: 0.001, queued: 1, ..usual },
        // Many rounds, pages and waves, and bases in portions.
        Tuning { memory: 4000, ..usual },
    ];
    for (tuning, size) in tunings.into_iter().flat_map(|tuning| [(tuning, 12), (tuning, 13)]) {
        let count = count(&mut Rounds::new(&mut device, &kernels, tuning), size);
        assert_eq!(count.ok(), published::solutions(size), "{tuning:?}");
    }
}

#[test]
fn a_slow_device_gets_small_waves_however_much_memory_it_has() {
    let (mut device, kernels) = compile();
    let submissions = [1e9, 1e-5].map(|seconds| {
        let tuning = Tuning { seconds, memory: 64 << 20, ..gpu().tuning };
        let mut rounds = Rounds::new(&mut device, &kernels, tuning);
        let assumed = rounds.pace.work_in(1.0);
        assert_eq!(count(&mut rounds, 11).ok(), published::solutions(11));
        assert_ne!(rounds.pace.work_in(1.0), assumed, "the pace is measured");
        std::mem::take(&mut device.submissions)
    });
    // Each wave is one.
    assert!(submissions[1] > 4 * submissions[0], "{submissions:?}");
}

/// If it did, the waves would grow beyond their time once the margin had fallen again.
#[test]
fn a_raised_margin_does_not_make_the_device_seem_faster() {
    let (mut device, kernels) = compile();
    let tuning = Tuning { seconds: 1e9, ..gpu().tuning };
    let [usual, raised] = [1.0, 16.0].map(|factor| {
        let mut rounds = Rounds::new(&mut device, &kernels, tuning);
        for class in &open(11).plan.classes {
            rounds.margins.insert(class.black, [factor * tuning.margin; 2]);
        }
        assert_eq!(count(&mut rounds, 11).ok(), published::solutions(11));
        rounds.pace.work
    });
    assert!(raised < 1.01 * usual, "{raised} and {usual}");
}

#[test]
fn a_full_list_is_detected_and_done_again() {
    let (mut device, kernels) = compile();
    let tuning = Tuning { memory: 4000, margin: 0.01, ..gpu().tuning };
    let mut rounds = Rounds::new(&mut device, &kernels, tuning);
    assert_eq!(count(&mut rounds, 14).ok(), published::solutions(14));
    assert!(rounds.margins.values().flatten().any(|&margin| margin > 4.0 * tuning.margin));
}

#[test]
fn a_device_without_room_for_any_list_gives_up() {
    let (mut device, kernels) = compile();
    let mut rounds = Rounds::new(&mut device, &kernels, Tuning { memory: 1, ..gpu().tuning });
    assert!(
        matches!(count(&mut rounds, 13), Err(Mishap::Lost(reason)) if reason.contains("memory"))
    );
}

/// One row set on one set of fixed columns: its value by the device, and the pair that names it.
fn piece(method: &Families, rounds: &mut Rounds, unit: UnitId, rng: &mut Rng) -> (u128, Pair) {
    let pair = method.terms(unit).random_pair(rng).unwrap();
    let tasks = method.catalogue.tasks(unit);
    let subtask = |(index, board, rows): (_, usize, _)| {
        let task = tasks.get(index);
        Subtask::new(TaskId::new(unit, index), task, task.fixed[board], &rows)
    };
    let subtasks = method.tasks_with(unit, pair).into_iter().map(subtask);
    (sum(rounds, subtasks).unwrap(), pair)
}

/// Compares pieces of each class that is `wanted` for its excess of one colour, until one has
/// solutions or `draws` have none. Returns how many classes had such a piece.
fn compare_pieces(size: usize, draws: usize, wanted: impl Fn(usize) -> bool) -> usize {
    let (method, mut rng, stop) = (open(size), Rng::with_seed(size as u64), Stop::default());
    let (mut device, kernels) = compile();
    let mut rounds = Rounds::new(&mut device, &kernels, gpu().tuning);
    let units = method.plan.all_units();
    let classes =
        units.chunk_by(|&a, &b| method.plan.class(a).unwrap() == method.plan.class(b).unwrap());
    let classes =
        classes.filter(|units| wanted((2 * method.plan.class(units[0]).unwrap()).abs_diff(size)));
    let mut has_solutions = |units: &[UnitId]| {
        let unit = *rng.choice(units).unwrap();
        let (value, pair) = piece(&method, &mut rounds, unit, &mut rng);
        assert_eq!(
            value,
            method.piece(unit, pair, fastest(), &stop).unwrap(),
            "n = {size}, {pair:?}"
        );
        if size <= 22 {
            let plain = reference::piece(&method, &method.terms(unit), pair, &stop);
            assert_eq!(value, plain.unwrap());
        }
        value > 0
    };
    classes.filter(|units| (0..draws).any(|_| has_solutions(units))).count()
}

#[test]
fn pieces_of_every_class_equal_the_plain_search() {
    for size in [21, 22] {
        assert!(compare_pieces(size, 4, |_| true) >= 2);
    }
}

#[test]
fn pieces_of_the_largest_boards_equal_the_cpus() {
    for size in 27..=30 {
        let balanced = compare_pieces(size, 4, |excess| excess <= 2);
        let unbalanced = compare_pieces(size, 4, |excess| (4..=6).contains(&excess));
        assert!(balanced > 0 && unbalanced > 0, "n = {size}");
    }
}

#[test]
fn a_list_that_is_too_long_for_its_workgroup_is_done_again_in_portions() {
    // Full batches, on a base of thousands, which the margin does not foresee.
    let tuning = Tuning { stride: 1e9, margin: 0.1, memory: 64 << 20, ..gpu().tuning };
    let method = open(27);
    let unit = method
        .plan
        .all_units()
        .into_iter()
        .rfind(|&unit| method.plan.class(unit).unwrap() == 11)
        .unwrap();
    let (mut device, mut kernels) = compile();
    kernels.most_turns = 128;
    let mut rounds = Rounds::new(&mut device, &kernels, tuning);
    let (value, pair) = piece(&method, &mut rounds, unit, &mut Rng::with_seed(1));
    assert_eq!(value, method.piece(unit, pair, fastest(), &Stop::default()).unwrap());
    assert!(value > 0 && rounds.margins.values().any(|margins| margins[White] > tuning.margin));
}

#[test]
fn products_carry_through_all_three_words() {
    let (mut device, kernels) = compile();
    let (slots, whole, weights, mut rng) = (300, 170, [8, 3], Rng::with_seed(1));
    let mut table = || -> Vec<u32> {
        (0..slots * PARTNERS).map(|_| if rng.bool() { u32::MAX } else { rng.u32(..) }).collect()
    };
    let (black, white, total) = (table(), table(), products::result_words(0));
    let row_set = |seat| [seat, seat, whole | slots << 16, weights[0] | weights[1] << 16, total];
    let row_sets: Vec<_> = (0..PARTNERS).map(|seat| row_set(seat).map(crate::gpu::word)).collect();
    let cells: Vec<_> = (0..slots as u32).map(|slot| slot | slot << 16).collect();
    let mut job = Job::new(&mut device, products::result_words(1));
    let buffers =
        [job.upload(&row_sets), job.upload(&cells), job.upload(&black), job.upload(&white)];
    let groups = slots.div_ceil(SLOTS_PER_INVOCATION);
    job.dispatch(&kernels.products, &buffers.each_ref(), &[PARTNERS], groups);
    let results = job.finish().unwrap().wait(&device).unwrap();

    let product = |at: usize| {
        weights[usize::from(at / PARTNERS >= whole)] as u128
            * u128::from(black[at])
            * u128::from(white[at])
    };
    let expected: u128 = (0..black.len()).map(product).sum();
    assert!(expected >> 64 > 0);
    assert_eq!(products::totals(&results).next(), Some(expected));
}

#[test]
fn tables_of_the_largest_board_need_only_pages_that_any_device_can_bind() {
    let (method, (mut device, _)) = (open(30), compile());
    let most_cells = |&unit: &UnitId| (method.plan.unit(unit).1.loose.len(), unit);
    let unit = method.plan.all_units().into_iter().max_by_key(most_cells).unwrap();
    let subtasks =
        (0..20).flat_map(|index| Subtask::all(&method.catalogue, TaskId::new(unit, index)));
    let subtasks = Vec::from_iter(subtasks);
    let (mut job, mut tables) = (Job::new(&mut device, 1), tables::Tables::default());
    tables.lay_out(&mut job, &subtasks, White, tables::PAGE);
    job.finish().unwrap().wait(&device).unwrap();
    let sizes = Vec::from_iter(tables.pages.iter().map(wgpu::Buffer::size));
    let most = wgpu::Limits::default().max_storage_buffer_binding_size;
    assert!(sizes.len() > 1 && sizes.iter().all(|&size| size <= most), "{sizes:?}");
}

#[test]
fn whole_tasks_of_the_pool_have_their_pinned_values() {
    let (pool, (mut device, kernels)) = (crate::Pool::default(), compile());
    let mut rounds = Rounds::new(&mut device, &kernels, gpu().tuning);
    // A software device takes minutes for a usual task, so these are the shortest slides with solutions.
    let mut all: Vec<_> = pool.tasks.iter().collect();
    all.sort_by(|a, b| a.worth.total_cmp(&b.worth));
    all.retain(|pinned| {
        pinned.value > 0 && Subtask::all(&pool.method.catalogue, pinned.task).len() > 1
    });
    for pinned in &all[..3] {
        let subtasks = Subtask::all(&pool.method.catalogue, pinned.task);
        assert_eq!(sum(&mut rounds, subtasks.into_iter()).ok(), Some(pinned.value));
    }
}
