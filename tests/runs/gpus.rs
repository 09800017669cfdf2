//! The command on the first GPU. With the feature `gpu` these fail unless there is one.

use crate::*;

const ALONE: &str = "--gpu 0 --threads 0";

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_engine_says_how_to_get_one() {
    for words in [&*format!("8 {ALONE}"), "table 8 --gpu all", "estimate 20 --gpu 0"] {
        run(words).assert_fails(2, "--features gpu");
    }
    let devices = run("devices --json");
    assert_eq!((devices.status, &devices.json()["gpus"]), (Some(0), &serde_json::json!([])));
    devices.assert_says("--features gpu");
}

#[test]
fn no_threads_need_a_gpu() {
    for words in ["8 -t 0", "table 8 -t 0", "estimate 8 -t 0", "audit a -t 0", "score -t 0"] {
        run(words).assert_fails(2, "--threads 0 needs --gpu");
    }
    assert_eq!(run("8 --json").json()["gpus"], serde_json::json!([]));
}

#[test]
fn a_command_that_takes_no_gpu_asks_for_none() {
    for command in ["merge a", "squares 8"] {
        run(&format!("{command} -t 0")).assert_fails(2, "must be from 1 to 4096\n");
        assert!(!run(&format!("{command} --help")).result().contains("gpu"), "{command}");
    }
}

#[cfg(feature = "gpu")]
mod on_a_device {
    use super::*;

    /// Without this variable, Mesa's drivers write a complaint to standard error.
    fn with(folder: &Folder, variables: &[(&str, &str)], words: &str) -> Ran {
        let mut command = folder.command(words);
        Ran::of(command.env("XDG_RUNTIME_DIR", folder.0.path()).envs(variables.iter().copied()))
    }

    fn run_in(folder: &Folder, words: &str) -> Ran {
        with(folder, &[], words)
    }

    fn run(words: &str) -> Ran {
        run_in(&Folder::new(), words)
    }

    fn first_gpu() -> Value {
        run("devices --json").json()["gpus"][0].clone()
    }

    fn made_by_gpu(journal: &str) -> usize {
        journal.lines().filter(|line| line.starts_with("unit ") && line.contains(" gpu=0 ")).count()
    }

    /// With so little memory a round has one board of a slide, and most rounds finish no task.
    #[test]
    fn a_task_may_take_several_rounds() {
        let tuning = [("QUEENS_GPU_TUNING", "memory=4000")];
        assert_eq!(with(&Folder::new(), &tuning, &format!("13 {ALONE}")).result(), "73712");
    }

    #[test]
    fn devices_are_listed_and_all_leaves_out_software() {
        let gpu = first_gpu();
        assert_eq!((&gpu["number"], &gpu["usable"]), (&0.into(), &true.into()), "install lavapipe");
        let text = run("devices").stdout;
        assert!(
            text.starts_with("CPU") && text.contains(gpu["driver"].as_str().unwrap()),
            "{text}"
        );
        if gpu["software"] == true {
            assert!(text.contains("a software device"));
            run("8 --gpu all").assert_fails(2, "leaves out software devices");
        }
    }

    /// Lavapipe's subgroups have one invocation for each 32 bits of this width. At 1024 it reports 32, and
    /// runs 16.
    fn check_table(sizes: &str, vector_width: &str) {
        let words = format!("table {sizes} {ALONE} --json");
        let rows = with(&Folder::new(), &[("LP_NATIVE_VECTOR_WIDTH", vector_width)], &words).json();
        for row in rows.as_array().unwrap() {
            assert!(row["agrees"] == true && row["threads"] == 0, "{row}");
            assert!(row["gpus"][0]["number"] == 0 || row["count"] == "0", "{row}");
        }
        assert!(sizes.ends_with(&rows.as_array().unwrap().last().unwrap()["n"].to_string()));
    }

    #[test]
    fn small_boards_are_right_at_every_subgroup_size() {
        ["256", "512", "1024"].into_iter().for_each(|width| check_table("0..15", width));
    }

    #[test]
    #[ignore = "takes minutes on a software device"]
    fn larger_boards_are_right_at_every_subgroup_size() {
        ["256", "512", "1024"].into_iter().for_each(|width| check_table("16..17", width));
        assert_eq!(run(&format!("18 {ALONE}")).result(), "666090624");
    }

    #[test]
    fn a_device_with_narrow_subgroups_is_refused() {
        let (folder, narrow) = (Folder::new(), [("LP_NATIVE_VECTOR_WIDTH", "128")]);
        let devices = with(&folder, &narrow, "devices --json").json();
        let all = devices["gpus"].as_array().unwrap();
        let lavapipe = all.iter().find(|gpu| gpu["software"] == true).unwrap();
        with(&folder, &narrow, &format!("8 --gpu {}", lavapipe["number"]))
            .assert_fails(2, "lacks subgroups of 8");
    }

    #[test]
    fn what_the_engine_does_not_take_is_refused_with_the_remedy() {
        let folder = Folder::new();
        for (words, cause) in [
            ("8 --gpu 63", "there is no GPU 63; `queens devices`"),
            ("8 --gpu first", "numbers from `queens devices`"),
            ("8 --gpu 0 -m bitmask", "by families, not by bitmask"),
            ("table 8 --gpu 0 -m bits", "by families, not by bits"),
            ("8 --gpu 0 --queen 1,1", "count this board without one"),
            ("31 --gpu 0", "up to 30"),
            ("table 31 --gpu 0", "up to 30"),
            ("8 --gpu 0 --branches", "without one"),
            ("8 --gpu 0 --symmetric half-turn", "without one"),
            ("bench --gpu 0 --parts methods", "gpus among the --parts"),
        ] {
            run_in(&folder, words).assert_fails(2, cause);
        }
        let tuning = [("QUEENS_GPU_TUNING", "memory=plenty")];
        with(&folder, &tuning, "8 --gpu 0").assert_fails(2, "QUEENS_GPU_TUNING cannot take");

        run_in(&folder, "8 --journal j --shard 1/2").result();
        run_in(&folder, "8 --journal j --gpu 0").assert_fails(2, "journal's method is bitmask");
        run_in(&folder, "audit j --gpu 0").assert_fails(2, "journal's method is bitmask");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_machine_without_a_driver_is_told_so() {
        let (folder, none) = (Folder::new(), [("VK_ICD_FILENAMES", "none.json")]);
        with(&folder, &none, "8 --gpu 0").assert_fails(2, "no GPU has a driver");
        let devices = with(&folder, &none, "devices");
        assert!(devices.result().starts_with("CPU"));
        ["MIG", "WSL2"].into_iter().for_each(|cause| devices.assert_says(cause));
        with(&folder, &[("WGPU_BACKEND", "dx12")], "8 --gpu 0")
            .assert_fails(2, "no GPU has a driver");
    }

    #[test]
    fn a_journal_passes_between_the_engines_and_each_audits_the_other() {
        for [first, second] in [[ALONE, "-m families"], ["-m families", ALONE]] {
            let folder = Folder::new();
            run_in(&folder, &format!("14 --journal j --shard 1/2 {first}")).result();
            assert_eq!(run_in(&folder, &format!("14 --journal j {second}")).result(), "365596");
            run_in(&folder, "merge j --output merged").result();
            let journal = folder.read("merged");
            let (by_gpu, all) = (made_by_gpu(&journal), records(&journal).len());
            assert!((1..all).contains(&by_gpu) && journal.contains(" gpus=0:"), "{journal}");

            let audit =
                |options| run_in(&folder, &format!("audit merged --all --json {options}")).json();
            let (on_cpu, on_gpu) = (audit("--simd portable"), audit(ALONE));
            assert!(on_cpu["passed"] == true && on_cpu["gpus"][0].is_null(), "{on_cpu}");
            assert!(on_gpu["passed"] == true && on_gpu["on_same_simd"] == by_gpu, "{on_gpu}");
        }
    }

    #[test]
    fn an_audit_leaves_a_gpus_own_units_to_the_cpu_and_finds_a_false_one() {
        let folder = Folder::new();
        run_in(&folder, &format!("12 --journal j {ALONE}")).result();
        folder.write("j", forged(&folder.read("j"), 1, 7));
        let audit = run_in(&folder, "audit j --all --gpu 0 --json");
        let found = audit.json();
        assert!(audit.status == Some(1) && found["differences"][0]["unit"] == 1, "{audit:?}");
        assert!(found["gpus"][0].is_null() && found["on_same_simd"] == 0, "{found}");
    }

    #[test]
    fn a_run_beside_the_cpu_counts_each_unit_once_and_names_the_gpu_if_it_made_any() {
        let folder = Folder::new();
        let count =
            run_in(&folder, "18 --gpu 0 --threads 1 --simd portable --journal j --json").json();
        assert_eq!((&count["count"], &count["method"]), (&"666090624".into(), &"families".into()));
        let journal = folder.read("j");
        assert_eq!(count["gpus"].as_array().unwrap().len(), made_by_gpu(&journal).min(1));
        assert_eq!(records(&journal).iter().map(|(_, value)| value).sum::<u128>(), 666_090_624);
    }

    #[test]
    fn the_default_threads_leave_a_gpu_two_cores() {
        let unset = [("RAYON_NUM_THREADS", "")];
        let threads = |options| {
            let words = format!("estimate 18 -m families --samples 8 --json {options}");
            with(&Folder::new(), &unset, &words).json()["threads"].as_u64().unwrap()
        };
        assert_eq!(threads("--gpu 0"), threads("").saturating_sub(2).max(1));
    }

    #[test]
    fn a_device_that_runs_out_of_memory_ends_a_lone_run_with_its_journal_whole() {
        let (folder, tiny) = (Folder::new(), [("QUEENS_GPU_TUNING", "memory=1")]);
        folder.run("15 --method families --shard 1/2 --journal j").result();
        let before = records(&folder.read("j"));
        let lone = with(&folder, &tiny, &format!("15 --journal j {ALONE}"));
        lone.assert_says("dropped out (its memory is too small");
        assert!(lone.status == Some(1) && !before.is_empty());
        assert!(records(&folder.read("j")).starts_with(&before));
        let helped = with(&folder, &tiny, "15 --journal j --gpu 0 --threads 1");
        assert_eq!(helped.result(), "2279184");
    }

    #[test]
    #[ignore = "takes minutes on a software device"]
    fn a_gpu_alone_gets_a_score() {
        let score = run(&format!("score --time 1s --json {ALONE}")).json();
        assert!(score["threads"] == 0 && score["gpus"][0]["name"] == first_gpu()["name"]);
        assert!(score["score"].as_f64().unwrap() > 0.0, "{score}");
    }

    #[test]
    fn classes_estimates_and_benchmarks_take_a_gpu() {
        assert_eq!(run(&format!("10 --unique {ALONE}")).result(), "92");
        let estimate = run(&format!("estimate 13 --samples 40 --json {ALONE}")).json();
        assert!(estimate["threads"] == 0 && estimate["gpus"][0]["name"] == first_gpu()["name"]);
        assert!(estimate["wall_seconds"].as_f64().unwrap() > 0.0, "{estimate}");
        let bench = run("bench --parts gpus --gpu 0 --sizes 9 --runs 1 --time-limit 1min");
        assert!(bench.result().contains("GPU 0") && bench.stdout.contains("Every count agreed"));
    }
}
