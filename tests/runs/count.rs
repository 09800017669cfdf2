//! The command line of a plain count.

use std::thread::available_parallelism;

use queens::Simd;
use serde_json::json;

use crate::{Folder, Ran, run};

#[test]
fn the_count_stands_alone() {
    let counts = [
        ("0", "1"),
        ("3", "0"),
        ("8", "92"),
        ("count 8", "92"),
        ("--threads 2 8", "92"),
        ("8 --method color-split", "92"),
        ("8 --method BITMASK --progress never", "92"),
    ];
    for (words, count) in counts {
        let ran = run(words);
        assert_eq!((ran.result(), &*ran.stderr), (count, ""), "{words}");
    }
}

#[test]
fn bad_input_gets_one_line_that_names_what_is_allowed() {
    for size in ["-1", "33", "8.5", "abc", "18446744073709551624"] {
        run(size).assert_fails(2, "from 0 to 32");
        run(&format!("count {size}")).assert_fails(2, "from 0 to 32");
    }
    let refusals = [
        ("8 --threads 0", "from 1 to 4096"),
        ("8 --threads -2", "from 1 to 4096"),
        ("8 --threads 1000000", "from 1 to 4096"),
        ("8 --method magic", "bitmask, colour-split"),
        ("8 --simd mmx", "avx2"),
        ("8 --progress loud", "auto, plain, never"),
        ("8 --memory lots", "8GB"),
        ("8 --branches --method colour-split", "bitmask"),
        ("31 --method colour-split", "up to 30"),
        ("count", "<N>"),
        ("cuont 8", "'count'"),
        ("tabel", "'table'"),
    ];
    for (words, allowed) in refusals {
        run(words).assert_fails(2, allowed);
    }
}

#[test]
fn an_instruction_set_runs_or_is_refused() {
    for &simd in Simd::ALL {
        let ran = run(&format!("9 --simd {simd} --json"));
        if Simd::available().any(|available| available == simd) {
            assert_eq!([&ran.json()["count"], &ran.json()["simd"]], ["352", simd.name()]);
        } else {
            ran.assert_fails(2, &format!("this CPU cannot run the {simd} back end, which needs"));
        }
    }
}

#[test]
fn json_tells_how_the_count_was_made() {
    for flag in ["--json", "--format json"] {
        let object = run(&format!("10 --method bitmask --threads 3 {flag}")).json();
        assert_eq!([&object["n"], &object["threads"]], [10, 3]);
        assert_eq!([&object["count"], &object["method"]], ["724", "bitmask"]);
        assert_eq!(object["simd"], Simd::available().next().unwrap().name());
        assert!(object["seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn json_tells_how_a_board_is_restricted() {
    let restricted = json!({ "queens": [[1, 1]], "blocked": [[2, 5], [8, 1]] });
    for (board, expected) in
        [("8", None), ("8 --queen 1,1 --block a1 --block 2,5", Some(&restricted))]
    {
        let folder = Folder::new();
        for words in [
            &format!("{board} --shard 1/2 --journal q"),
            &format!("{board} --journal q"),
            &format!("estimate {board} --samples 9"),
            "merge q",
            "audit q",
        ] {
            let object = folder.run(&format!("{words} --json")).json();
            assert_eq!(object.get("restricted"), expected, "{words}");
        }
    }
}

#[test]
fn time_goes_to_standard_error() {
    let ran = run("10 --method bitmask --threads 2 --simd portable --time");
    assert_eq!(ran.result(), "724");
    assert!(ran.stderr.ends_with("s, bitmask, 2 threads, portable\n"), "{ran:?}");
}

#[test]
fn branches_include_mirror_images_and_add_up() {
    assert_eq!(run("4 --branches").result(), "1 3 0\n1 4 0\n2 4 1\n3 1 1\n4 1 0\n4 2 0\n2");
    assert_eq!(run("1 --branches").result(), "1");

    let object = run("9 --branches --json").json();
    let branches = object["branches"].as_array().unwrap();
    assert_eq!(branches.len(), 8 * 7);
    let mut by_first_column = [0; 9];
    for branch in branches {
        by_first_column[branch["columns"][0].as_u64().unwrap() as usize - 1] +=
            branch["count"].as_str().unwrap().parse::<u32>().unwrap();
    }
    assert_eq!(by_first_column, [28, 30, 47, 44, 54, 44, 47, 30, 28]);
    assert_eq!(object["count"], "352");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    for words in ["8", "8 --branches", "8 --json", "8 --journal q", "merge q", "audit q"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(folder.command(words).stdout(writer));
        assert_eq!((ran.status, &*ran.stderr), (Some(0), ""), "{words}");
    }
}

#[test]
fn threads_come_from_the_flag_the_environment_or_the_machine() {
    let threads = |variable, words: &str| {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{words} --method bitmask --json"));
        Ran::of(command.env("RAYON_NUM_THREADS", variable)).json()["threads"].clone()
    };
    assert_eq!(threads("3", "12"), 3);
    assert_eq!(threads("3", "12 --threads 5"), 5);
    // The board has 55 units, and a thread without one is not used.
    assert_eq!(threads("", "12 --threads 64"), 55);
    for no_number in ["", "0", "many"] {
        assert_eq!(
            threads(no_number, "12"),
            num_cpus::get().min(available_parallelism().unwrap().get()).min(55)
        );
    }
}

/// The command on one core.
#[cfg(target_os = "linux")]
fn on_one_core(folder: &Folder, words: &str) -> Ran {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = allowed.split(|sign: char| !sign.is_ascii_digit()).next().unwrap();
    Ran::of(&mut folder.command_under(&["taskset", "-c", core], words))
}

#[test]
#[cfg(target_os = "linux")]
fn threads_that_share_a_core_have_no_more_core_time_than_it_has() {
    let folder = Folder::new();
    on_one_core(&folder, "17 -t 16 --journal q").result();
    let merged = folder.run("merge q --json").json();
    let [cores, clock] = ["core_seconds", "seconds"].map(|key| merged[key].as_f64().unwrap());
    assert!(0.0 < cores && cores < clock + 0.001, "{merged}");
}

#[test]
#[cfg(target_os = "linux")]
fn affinity_limits_the_threads() {
    let ran = on_one_core(&Folder::new(), "14 --json");
    assert_eq!(ran.json()["threads"], 1);
}
