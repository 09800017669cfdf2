//! The shaders with parts of their source changed.

use std::ops::RangeInclusive;

use super::*;

const GROW: &[&str] = &["lists", "team", "batch", "sift", "grow"];
const LAST_ROWS: &[&str] = &["lists", "team", "batch", "sift", "tables", "pairs", "last_rows"];

fn source(files: &[&str]) -> String {
    let path = |file| Path::new(file!()).with_file_name(format!("../shaders/{file}.wgsl"));
    files.iter().map(|file| std::fs::read_to_string(path(file)).unwrap()).collect()
}

fn changed(files: &[&str], changes: &[(&str, &str)]) -> String {
    changes.iter().fold(source(files), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    })
}

fn grow(device: &Device, parts: usize, changes: &[(&str, &str)]) -> Kernel {
    device.kernel(&changed(GROW, changes), &[("PARTS", parts)], [4, 3])
}

fn last_rows(device: &Device, pipeline: usize, changes: &[(&str, &str)]) -> Kernel {
    device.kernel(&changed(LAST_ROWS, changes), &[("MOST_FREE", MOST_FREE[pipeline])], [6, 1])
}

#[test]
fn the_host_has_the_shaders_constants() {
    let constants = [
        ("tables", "PARTNERS", PARTNERS),
        ("products", "PARTNERS", PARTNERS),
        ("lists", "IRREGULAR", IRREGULAR),
        ("lists", "SPOILED", SPOILED),
        ("lists", "LINES", MOST_FREE[MOST_FREE.len() - 1]),
        ("team", "TEAM", TEAM),
        ("lengths", "GROUP", LENGTHS_GROUP),
        ("products", "GROUP", PRODUCTS_GROUP),
        ("products", "SLOTS_PER_INVOCATION", SLOTS_PER_INVOCATION),
    ];
    for (file, name, value) in constants {
        assert!(source(&[file]).contains(&format!("const {name} = {value}u;")), "{name} in {file}");
    }
}

#[test]
fn a_fault_on_any_path_fails_the_self_test() {
    let faults: [fn(&Device, &mut Kernels); _] = [
        |device, kernels| {
            let source = changed(&["products"], &[("a.x)", "a.x) + 1u")]);
            kernels.products = device.kernel(&source, &[], [4, 0]);
        },
        // In the second dimension of a grid.
        |device, kernels| {
            kernels.grow[0] = grow(device, 0, &[("group_number(group, groups)", "group.x")]);
        },
        // In portions.
        |device, kernels| {
            kernels.grow[1] = grow(device, 1, &[("vec4(portion)", "vec4(portion | 1u)")])
        },
        // In a batch's later lists.
        |device, kernels| kernels.grow[0] = grow(device, 0, &[("start = end;", "")]),
        // In a list that overflows its claim.
        |device, kernels| {
            let cut_short = (
                "= make_list(list, start, end, first_queen(row));",
                "= min(4u * room, make_list(list, start, end, first_queen(row)));",
            );
            kernels.grow[0] = grow(device, 0, &[cut_short]);
        },
        // In a turn that is taken again.
        |device, kernels| {
            kernels.grow[0] = grow(device, 0, &[("first -= TEAM - SURE_QUADS;", "")]);
        },
        // In a later wave from a fork, which reads the first wave's lists.
        |device, kernels| {
            let first_wave = ("growth - step.first_read_growth", "growth - step.first_growth");
            kernels.grow[0] = grow(device, 0, &[first_wave]);
        },
        // In a stem's third span.
        |device, kernels| {
            let early = "if earlier < 64u { visit_all_pairs(COUNT); }";
            kernels.last_rows[1] = last_rows(device, 1, &[("visit_all_pairs(COUNT);", early)]);
        },
        // In a later stem.
        |device, kernels| {
            let first_tip = ("first_stem + family].tip", "first_stem].tip");
            kernels.last_rows[0] = last_rows(device, 0, &[first_tip]);
        },
        // In the eleventh free column.
        |device, kernels| {
            let short = ("stack[place] % LINES", "stack[place % 10u] % LINES");
            kernels.last_rows[2] = last_rows(device, 2, &[short]);
        },
        |device, kernels| {
            kernels.last_rows[3] =
                last_rows(device, 3, &[("words.y & present", "~words.y & present")])
        },
    ];
    let (mut device, sound) = compile();
    for (number, fault) in faults.into_iter().enumerate() {
        let mut kernels = sound.clone();
        fault(&device, &mut kernels);
        let outcome = self_test::pass(&mut device, &kernels, gpu().tuning, fastest());
        assert!(matches!(outcome, Err(Mishap::Wrong(_))), "fault {number}: {outcome:?}");
    }
}

/// Subgroups of `WIDTH` lanes, through workgroup memory. The barriers are sound, since all of a workgroup
/// comes to each subgroup operation.
const IMITATION: &str = "
    var<private> own: u32;
    var<workgroup> offers: array<u32, TEAM>;
    fn publish(value: u32) { workgroupBarrier(); offers[own] = value; workgroupBarrier(); }
    fn first_lane() -> u32 { return own / WIDTH * WIDTH; }
    var<workgroup> ballots_of: array<atomic<u32>, TEAM>;
    fn imitateBallot(aye: bool) -> vec4<u32> {
        workgroupBarrier();
        atomicStore(&ballots_of[own], 0u);
        workgroupBarrier();
        atomicOr(&ballots_of[first_lane()], u32(aye) << (own % WIDTH));
        workgroupBarrier();
        return vec4(atomicLoad(&ballots_of[first_lane()]), 0u, 0u, 0u);
    }
    fn imitateBroadcastFirst(value: u32) -> u32 { publish(value); return offers[first_lane()]; }
    fn imitateShuffleXor(value: u32, mask: u32) -> u32 {
        publish(value);
        return offers[own ^ (mask % WIDTH)];
    }";

/// The shader with subgroups of this width, which a team may only partly fill.
fn imitating(files: &[&str], width: usize) -> String {
    let join = "own = invocation; join_team(invocation, invocation % WIDTH, WIDTH);";
    let mut source = changed(files, &[("join_team(invocation, lane, lanes);", join)]);
    for name in ["Ballot", "BroadcastFirst", "ShuffleXor"] {
        source = source.replace(&format!("subgroup{name}("), &format!("imitate{name}("));
    }
    format!("const WIDTH = {width}u; {IMITATION}\n{source}")
}

fn with_subgroups(device: &Device, width: usize, sound: &Kernels) -> Kernels {
    let [grow, last_rows] = [GROW, LAST_ROWS].map(|files| imitating(files, width));
    // Most cards with 32 have no other size.
    let counts = ("COUNTS_WIDTH", usize::from(width != 32));
    Kernels {
        grow: [0, 1].map(|parts| device.kernel(&grow, &[("PARTS", parts), counts], [4, 3])),
        last_rows: MOST_FREE
            .map(|most| device.kernel(&last_rows, &[("MOST_FREE", most), counts], [6, 1])),
        ..sound.clone()
    }
}

#[test]
fn subgroups_of_four_lose_the_device() {
    let (mut device, sound) = compile();
    let kernels = with_subgroups(&device, 4, &sound);
    let outcome = count(&mut Rounds::new(&mut device, &kernels, gpu().tuning), 12);
    assert!(matches!(outcome, Err(Mishap::Lost(reason)) if reason.contains("subgroups")));
}

/// Lavapipe runs at most 16 lanes together, even where it reports more.
fn count_with_wide_subgroups(sizes: RangeInclusive<usize>) {
    let (mut device, sound) = compile();
    for width in [32, 64] {
        let kernels = with_subgroups(&device, width, &sound);
        for size in sizes.clone() {
            let count = count(&mut Rounds::new(&mut device, &kernels, gpu().tuning), size);
            assert_eq!(count.ok(), published::solutions(size), "n = {size}, {width} lanes");
        }
    }
}

#[test]
fn small_boards_are_right_with_imitated_subgroups_of_32_and_64() {
    count_with_wide_subgroups(0..=13);
}

#[test]
#[ignore = "takes minutes on a software device"]
fn larger_boards_are_right_with_imitated_subgroups_of_32_and_64() {
    count_with_wide_subgroups(14..=17);
}

#[test]
fn a_dispatch_or_an_upload_that_a_driver_drops_in_silence_loses_the_device() {
    let (mut device, sound) = compile();
    let is_noticed = |device: &mut Device, kernels: &Kernels| {
        let outcome = count(&mut Rounds::new(device, kernels, gpu().tuning), 9);
        matches!(outcome, Err(Mishap::Lost(reason)) if reason.contains("dropped"))
    };
    // Each upload of the count in turn, until there is none left to lose.
    for sound_uploads in 0.. {
        device.sound_uploads = Some(sound_uploads);
        if !is_noticed(&mut device, &sound) {
            assert!(device.sound_uploads.take().is_some() && sound_uploads > 10, "{sound_uploads}");
            break;
        }
    }
    let idle = |buffers| device.kernel("@compute @workgroup_size(1) fn main() {}", &[], buffers);
    let (last_rows, clear) = ([[6, 1]; MOST_FREE.len()].map(idle), idle([0, 1]));
    assert!(is_noticed(&mut device, &Kernels { last_rows, ..sound.clone() }));
    device.clear = clear;
    assert!(is_noticed(&mut device, &sound));
}
