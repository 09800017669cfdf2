//! The shaders against the CPU and the plain reference.
//!
//! They run on the first usable GPU, and fail without one.

mod faults;

use std::path::Path;

use fastrand::Rng;

use super::kernels::*;
use super::*;
use crate::gpu::{Kernel, Tuning};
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

#[test]
fn the_host_has_the_shaders_constants() {
    let constants = [
        ("tables", "PARTNERS", PARTNERS),
        ("products", "PARTNERS", PARTNERS),
        ("lists", "FINISHED", products::FINISHED),
        ("products", "FINISHED", products::FINISHED),
        ("lists", "LINES", LINES),
        ("grow", "GROUP", GROW_GROUP),
        ("grow", "MOST_STEPS", MOST_STEPS),
        ("lengths", "GROUP", LENGTHS_GROUP),
        ("last_rows", "LISTS_PER_GROUP", LISTS_PER_GROUP),
        ("narrow", "WORDS", SPAN[0] / 32),
        ("wide", "WORDS", SPAN[1] / 32),
        ("products", "GROUP", PRODUCTS_GROUP),
        ("products", "SLOTS_PER_INVOCATION", SLOTS_PER_INVOCATION),
    ];
    for (file, name, value) in constants {
        let path =
            Path::new(file!()).with_file_name("../shaders").join(file).with_extension("wgsl");
        let source = std::fs::read_to_string(path).unwrap();
        assert!(source.contains(&format!("const {name} = {value}u;")), "{name} in {file}");
    }
}

#[test]
fn every_tuning_gives_the_published_count() {
    let (usual, mut kernels) = (gpu().tuning, Kernels::compile(gpu()).unwrap());
    let tunings = [
        Tuning { wide: 0.0, ..usual },
        Tuning { stride: 0.001, queued: 1, ..usual },
        // Many rounds and waves, and bases in portions.
        Tuning { memory: 4000, ..usual },
    ];
    for (tuning, size) in tunings.into_iter().flat_map(|tuning| [(tuning, 12), (tuning, 13)]) {
        let count = sum(&mut Rounds::new(&mut kernels, tuning), all_subtasks(&open(size)));
        assert_eq!(count.ok(), published::solutions(size), "{tuning:?}");
    }
}

#[test]
fn a_full_list_is_detected_and_done_again() {
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let tuning = Tuning { memory: 4000, margin: 0.01, ..gpu().tuning };
    let mut rounds = Rounds::new(&mut kernels, tuning);
    assert_eq!(sum(&mut rounds, all_subtasks(&open(13))).ok(), published::solutions(13));
    assert!(rounds.margins.values().flatten().any(|&margin| margin > 4.0 * tuning.margin));
}

#[test]
fn a_device_without_room_for_any_list_gives_up() {
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let mut rounds = Rounds::new(&mut kernels, Tuning { memory: 1, ..gpu().tuning });
    let outcome = sum(&mut rounds, all_subtasks(&open(13)));
    assert!(matches!(outcome, Err(Mishap::Lost(reason)) if reason.contains("memory")));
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
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let (mut rounds, units) = (Rounds::new(&mut kernels, gpu().tuning), method.plan.all_units());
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
    // Teams of one, on a base of thousands.
    let (method, tuning) = (open(27), Tuning { stride: 1e9, memory: 64 << 20, ..gpu().tuning });
    let unit = method
        .plan
        .all_units()
        .into_iter()
        .rfind(|&unit| method.plan.class(unit).unwrap() == 11)
        .unwrap();
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let mut rounds = Rounds::new(&mut kernels, tuning);
    let (value, pair) = piece(&method, &mut rounds, unit, &mut Rng::with_seed(1));
    assert_eq!(value, method.piece(unit, pair, fastest(), &Stop::default()).unwrap());
    assert!(value > 0 && rounds.margins.values().any(|margins| margins[White] > tuning.margin));
}

#[test]
fn products_carry_through_all_three_words() {
    let Kernels { mut device, products, .. } = Kernels::compile(gpu()).unwrap();
    let (slots, whole, weights, mut rng) = (300, 170, [8, 3], Rng::with_seed(1));
    let mut table = || -> Vec<u32> {
        (0..slots * PARTNERS).map(|_| if rng.bool() { u32::MAX } else { rng.u32(..) }).collect()
    };
    let (black, white, results) = (table(), table(), device.upload(&[0u32; 6]));
    let row_set = |seat| [seat, seat, whole | slots << 16, weights[0] | weights[1] << 16, 3];
    let row_sets: Vec<_> = (0..PARTNERS).map(|seat| row_set(seat).map(crate::gpu::word)).collect();
    let cells: Vec<_> = (0..slots as u32).map(|slot| slot | slot << 16).collect();
    let [cells, black_table, white_table] =
        [&cells, &black, &white].map(|words| device.upload(words));
    let buffers = [&device.upload(&row_sets), &cells, &black_table, &white_table, &results];
    let (buffers, mut commands) = (device.bind(&products, &buffers), device.commands());
    let grid = [1, slots.div_ceil(SLOTS_PER_INVOCATION)];
    let _ = products.dispatch(
        &mut commands.begin_compute_pass(&Default::default()),
        &buffers,
        [PARTNERS],
        grid,
    );
    let reading = device.submit_and_read(commands, &results).unwrap();

    let product = |at: usize| {
        weights[usize::from(at / PARTNERS >= whole)] as u128
            * u128::from(black[at])
            * u128::from(white[at])
    };
    let expected: u128 = (0..black.len()).map(product).sum();
    assert!(expected >> 64 > 0);
    assert_eq!(products::totals(&device.finish(reading).unwrap()).next(), Some(expected));
}

#[test]
fn a_grid_covers_its_workgroups_within_the_limit() {
    for groups in [0, 1, 65_535, 65_536, 4_000_001] {
        let [x, y] = Kernel::grid(groups);
        assert!((groups..=groups + y).contains(&(x * y)) && x.max(y) <= Kernel::MOST_GROUPS);
    }
}

#[test]
fn a_miscompiled_shader_fails_the_self_test() {
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let source = include_str!("../shaders/products.wgsl").replace("a.x)", "a.x) + 1u");
    kernels.products = kernels.device.kernel("faulty", &source, [4, 1]);
    let outcome = self_test::pass(kernels, gpu().tuning, fastest());
    assert!(matches!(outcome, Err(Mishap::Wrong(deed)) if deed.contains("self-test")));
}

#[test]
fn work_that_a_driver_drops_in_silence_loses_the_device() {
    let mut kernels = Kernels::compile(gpu()).unwrap();
    let idle = || kernels.device.kernel("idle", "@compute @workgroup_size(1) fn main() {}", [5, 2]);
    kernels.last_rows = [idle(), idle()];
    let outcome = sum(&mut Rounds::new(&mut kernels, gpu().tuning), all_subtasks(&open(13)));
    assert!(matches!(outcome, Err(Mishap::Lost(reason)) if reason.contains("dropped")));
}

#[test]
fn whole_tasks_of_the_pool_have_their_pinned_values() {
    let (pool, mut kernels) = (crate::Pool::default(), Kernels::compile(gpu()).unwrap());
    let mut rounds = Rounds::new(&mut kernels, gpu().tuning);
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
