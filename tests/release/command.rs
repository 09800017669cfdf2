//! Every command and option, the keys of the output for programs, and the exit statuses.
//! `tests/runs/interruptions.rs` has the statuses after a signal.

use std::fs;
use std::mem::discriminant;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder with two board files, a finished journal `whole`, and a journal `half` with one shard of
/// two.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Folder(TempDir::new().unwrap());
        let journal = include_str!("../runs/fixtures/bitmask-11.journal");
        fs::write(folder.0.path().join("whole"), journal).unwrap();
        fs::write(folder.0.path().join("picture"), "Title\n. Q . .\n....\n....\n...x\n").unwrap();
        fs::write(folder.0.path().join("matrix"), "0100\n0000\n0000\n0000\n").unwrap();
        folder.output("8 --shard 1/2 --journal half");
        folder
    }

    /// The exit status and standard output.
    fn run(&self, line: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env("NO_COLOR", "1");
        let output = command.envs(crate::common::STATE).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }

    fn output(&self, line: &str) -> String {
        let (status, output) = self.run(line);
        assert_eq!(status, 0, "{line}");
        output
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

/// The lines that `pattern` stands for: `a {b|c}` is `a b` and `a c`. A brace without a bar is text.
fn expand(pattern: &str) -> Vec<String> {
    let Some(bar) = pattern.find('|') else { return vec![pattern.into()] };
    let (start, end) =
        (pattern[..bar].rfind('{').unwrap(), bar + pattern[bar..].find('}').unwrap());
    let line = |choice| format!("{}{choice}{}", &pattern[..start], &pattern[end + 1..]);
    pattern[start + 1..end].split('|').flat_map(|choice| expand(&line(choice))).collect()
}

/// `found` has every key of `released`, with a value of the same kind. An array's first entry
/// stands for all.
fn assert_has_keys(found: &Value, released: &Value, place: &str) {
    assert_eq!(discriminant(found), discriminant(released), "{place} is {found}");
    for (key, value) in released.as_object().into_iter().flatten() {
        let place = format!("{place}, {key}");
        assert_has_keys(found.get(key).expect(&place), value, &place);
    }
    if let Some(entry) = released.get(0) {
        assert_has_keys(&found[0], entry, place);
    }
}

#[test]
fn results_keep_their_form() {
    let folder = Folder::new();
    for (pattern, expected) in [
        (
            "{|count} 4 {-m|--method} {auto|brute-force|board-scan|board-mark|array|array-loop}",
            "2\n",
        ),
        ("4 -m {mirror|flags|bits|bitmask|colour-split|color-split|BITS}", "2\n"),
        ("{8|8 --journal q} {-t 2|--threads 2|--simd auto|--simd portable|--memory 1GB}", "92\n"),
        ("8 {--time|--format text|--progress auto|--progress plain|--progress never}", "92\n"),
        ("{8 --queen 4,2 --queen 5,4|4 --block 1,1|4 --symmetric half-turn}", "2\n"),
        ("{--board picture|4 --board picture}", "1\n"),
        ("12 --symmetric quarter-turn", "8\n"),
        ("4 --branches", "1 3 0\n1 4 0\n2 4 1\n3 1 1\n4 1 0\n4 2 0\n2\n"),
        ("{11|merge whole} --unique", "341\n"),
        ("{11|merge whole} --classes", "classes of 8: 329\nclasses of 4: 12\nclasses of 2: 0\n"),
        ("merge whole whole {-o copy|--output copy|--time|--format text}", "2680\n"),
        ("8 --shard 2/2 --journal other-half", ""),
        (
            "list 4 --limit 1 {|--format board}",
            "Solution 1\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n",
        ),
        ("list 4 {-m bits|--method array} --format line", "2 4 1 3\n3 1 4 2\n"),
        ("list 4 --unique --format pairs", "1,2 2,4 3,1 4,3\n"),
        ("list 4 {--queen 1,2|--block 1,3|--board picture} --json", "[2,4,1,3]\n"),
        ("list 4 --format {json|jsonl}", "[2,4,1,3]\n[3,1,4,2]\n"),
        ("trace 4 --levels", "0 1\n1 4\n2 6\n3 4\n4 2\n"),
        ("table {7..8|7..=8} --format {bfile|b-file} {|--journal journals}", "7 40\n8 92\n"),
        ("table 2 --unique --format bfile", "1 1\n2 0\n"),
        ("8 --method families {|--journal by-families}", "92\n"),
        ("8 --block a8 --block h8", "84\n"),
        ("--board matrix --signs open=0,queen=1", "1\n"),
        ("squares 4 {|-m bits|-t 1|--progress never}", "0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n"),
        ("squares 8 --row 1 --format csv", "4,8,16,18,18,16,8,4\n"),
        ("squares {4 --queen b4|4 --block 1,3|--board picture} --row 1", "0 1 0 0\n"),
    ] {
        for line in expand(pattern) {
            assert_eq!(folder.output(&line), expected, "{line}");
        }
    }
}

#[test]
fn options_are_still_taken_and_statuses_keep_their_meaning() {
    let folder = Folder::new();
    let machine = "{-t 1|--threads 1|--simd portable|--memory 1GB}";
    let successes = [
        "{-h|--help|-V|--version|help|help count|man|methods --format text}",
        "{count|estimate|list|trace|methods|table|bench|merge|audit|completions|man} {-h|--help}",
        "completions {bash|elvish|fish|powershell|zsh}",
        &format!("{{estimate 8 --samples 9|table 5|merge whole|audit whole}} {machine}"),
        "{estimate 8 --samples 9|table 5} {-m bitmask|--method bitmask|--format text}",
        "{table 5|merge whole|audit whole} --progress {auto|plain|never}",
        "estimate 4 --budget 10ms {--seed 1|--queen 1,2|--block 1,1|--board picture}",
        "list 4 --format svg",
        "trace 4 {--steps 2|--all|--delay 1ms}",
        "table 5 --format {csv|markdown|md}",
        "audit whole {--sample 2|--unit 3|--all|--seed 1|--format text}",
        "bench --parts back-ends --methods bitmask --sizes 4,5..6 {-t 1|--threads 1,2} -o out",
        "{squares|devices|score|status} --help",
        "{devices|squares 4 --format svg|status half|status half --all}",
        "8 --shard 1/2 --journal half --dry-run",
        "audit whole --budget 1h",
    ];
    let failures = ["{merge|merge --json} half", "20 --method colour-split --memory 1KB"];
    let refusals = [
        "{|33|count|8 --threads 0|8 --method magic|8 --no-such-option|9 -m brute-force}",
        "{8 --queen 9,9|8 --queen 1,1 --unique|8 --board picture|--board absent|--board whole}",
        "{8 --shard 1/2|9 --journal whole|merge absent|merge picture|merge whole half}",
        "{table 9..8|trace 19 --levels|list 8 -m bitmask|bench --parts peers}",
        "{31 -m families|8 -m families --queen 1,1|8 -m bitmask --gpu 0|8 --branches --gpu all}",
        "{squares 8 --row 9|squares 8 --gpu all|status whole half|score --compare picture}",
        "audit whole --report picture",
    ];
    for (status, patterns) in [(0, &successes[..]), (1, &failures), (2, &refusals)] {
        for line in patterns.iter().flat_map(|pattern| expand(pattern)) {
            assert_eq!(folder.run(&line).0, status, "{line}");
        }
    }
}

#[test]
fn json_keeps_its_keys() {
    let folder = Folder::new();
    for (pattern, released) in [
        (
            "{8|8 --shard 1/2 --journal half}",
            json!({"n": 0, "method": "", "threads": 0, "simd": "", "seconds": 0}),
        ),
        ("{8|8 --queen 1,1|merge whole|audit whole}", json!({"count": ""})),
        ("8 --shard 1/2 --journal half", json!({"shard": "", "units": 0})),
        ("8 --symmetric half-turn", json!({"symmetric": ""})),
        ("8 --branches", json!({"branches": [{"columns": [0], "count": ""}]})),
        (
            "{8|merge whole} {--unique|--classes}",
            json!({"unique": "", "classes": {"8": "", "4": "", "2": "", "1": ""}}),
        ),
        (
            "estimate 8 --samples 9",
            json!({"n": 0, "estimate": true, "count": 0, "count_low": 0, "count_high": 0,
                "core_seconds": 0, "core_seconds_low": 0, "core_seconds_high": 0, "list_seconds": 0,
                "wall_seconds": 0, "memory_bytes": 0, "method": "", "threads": 0, "simd": "",
                "samples": 0, "seed": 0, "published": "", "reported": null}),
        ),
        (
            "merge half",
            json!({"n": 0, "count": null, "method": "", "units": 0, "recorded": 0, "fraction": 0,
                "seconds": 0, "core_seconds": 0, "core_seconds_left": 0, "rerun": [""]}),
        ),
        (
            "audit half",
            json!({"n": 0, "passed": true, "seed": "", "units": 0, "recorded": 0, "recomputed": 0,
                "fraction": 0, "simd": [""], "on_same_simd": 0, "differences": [], "spot_checks": 0,
                "failed_spot_checks": [], "count": null, "published": ""}),
        ),
        ("methods", json!([{"method": "", "limit": 0, "lists": true, "summary": ""}])),
        (
            "table 4 --unique",
            json!([{"n": 0, "count": "", "published": "", "reported": null, "unique": "",
                "published_unique": "", "classes_of_8": "", "classes_of_4": "", "classes_of_2": "",
                "classes_of_1": "", "agrees": true, "seconds": 0, "method": "", "threads": 0,
                "simd": ""}]),
        ),
        ("{8|estimate 8 --samples 9}", json!({"gpus": []})),
        ("table 4", json!([{"gpus": []}])),
        ("{4|squares 4} --queen 1,2", json!({"restricted": {"queens": [[0]], "blocked": []}})),
        ("squares 4 --row 1", json!({"n": 0, "count": "", "row": 0, "squares": [[""]]})),
        ("audit whole --unit 3", json!({"definition": ""})),
        (
            "estimate 8 --samples 9 --shards 30",
            json!({"wall_seconds_low": 0, "wall_seconds_high": 0, "solution_found": true,
                "shards": 0, "units": 0, "longest_unit_seconds": 0, "shortest_shard_seconds": 0,
                "longest_shard_seconds": 0, "better_shards": 0}),
        ),
        (
            "status half",
            json!({"n": 0, "method": "", "units": 0, "recorded": 0, "fraction": 0,
                "core_seconds": 0, "core_seconds_left": 0, "finished": false,
                "pace": {"fraction": 0, "seconds": 0, "cores": 0}, "seconds_left": null,
                "finish": null, "quiet": [], "missing": [""],
                "shards": [{"shard": "", "state": "", "fraction": 0, "core_seconds": 0,
                    "core_seconds_left": 0, "silent_seconds": 0}]}),
        ),
    ] {
        for line in expand(&format!("{pattern} {{--json|--format json}}")) {
            assert_has_keys(&serde_json::from_str(&folder.run(&line).1).unwrap(), &released, &line);
        }
    }
}

/// Whether an estimate is too rough depends on the times of its probes, so the value may be null.
#[test]
fn an_estimate_keeps_the_budget_that_it_needs() {
    let output = Folder::new().output("estimate 8 --samples 9 --json");
    assert!(serde_json::from_str::<Value>(&output).unwrap().get("budget_needed_seconds").is_some());
}

#[test]
fn a_score_keeps_its_keys_and_is_compared_with_a_saved_one() {
    let folder = Folder::new();
    let score = folder.output("score --time 1ms --threads 1 --simd auto --memory 1GB --json");
    let released = json!({"score": 0, "single_thread_score": 0, "ratio": 0, "projected_seconds": 0,
        "spread": 0, "lowest_score": null, "pace_fell": null, "version": 0, "program_version": "",
        "seconds": 0, "threads": 0, "simd": "", "gpus": [], "machine": {}});
    assert_has_keys(&serde_json::from_str(&score).unwrap(), &released, "score");

    fs::write(folder.0.path().join("saved"), include_str!("score-0.2.2.json")).unwrap();
    let rows = folder.output("score --compare saved saved --json");
    let released = json!([{"file": "", "score": 0, "relative": 0, "single_thread_score": 0,
        "threads": 0, "machine": ""}]);
    assert_has_keys(&serde_json::from_str(&rows).unwrap(), &released, "score --compare");
}

/// The digest is what the manual's line of `awk`, `sort` and `sha256sum` prints for this journal.
#[test]
fn an_audit_keeps_the_total_and_the_digest_in_its_report() {
    let folder = Folder::new();
    folder.output("audit whole --report page.md");
    let page = folder.read("page.md");
    for part in ["2680", "ea844b8d9d65edd276c72a58738766d7a16320674653e8d683a21f02725a6dd9"] {
        assert!(page.contains(part), "{page}");
    }
}

#[test]
fn an_audit_keeps_the_keys_of_a_difference() {
    let folder = Folder::new();
    let journal = folder.read("whole");
    let header = journal.lines().next().unwrap();
    let record = "unit 1 19 0.000063 0.004";
    let checksum = crc32fast::hash(format!("{}\n{record}", &header[..header.len() - 9]).as_bytes());
    fs::write(folder.0.path().join("false"), format!("{header}\n{record} {checksum:08x}\n"))
        .unwrap();

    let (status, output) = folder.run("audit false --json");
    let difference = json!({"unit": 0, "file": "", "line": 0, "recorded": "", "recomputed": ""});
    assert_has_keys(
        &serde_json::from_str(&output).unwrap(),
        &json!({"differences": [difference]}),
        "audit",
    );
    assert_eq!(status, 1);
}

/// A script may take a column by its position, so new ones go at the end.
#[test]
fn tables_and_benchmarks_keep_their_columns_and_files() {
    let folder = Folder::new();
    let table = folder.output("table 4 --format csv");
    assert!(table.starts_with("n,count,published,reported,agrees,seconds,method,threads,simd"));

    let peer = shlex::try_join([env!("CARGO_BIN_EXE_queens"), "{n}", "-t", "{threads}"]).unwrap();
    folder.output(&format!(
        "bench --parts methods,threads,backends,peers --methods bitmask --sizes 6 --threads 2 \
         --time-limit 1h --runs 1 --output out --peer {}",
        shlex::try_quote(&format!("twin={peer}")).unwrap()
    ));
    let times = "count,runs,median_seconds,min_seconds,max_seconds,spread,speed_up";
    for (part, header) in [
        ("methods", format!("n,method,{times},growth")),
        ("threads", format!("n,method,threads,threads_used,{times},efficiency,baseline_threads")),
        ("backends", format!("n,method,simd,{times}")),
        ("peers", format!("n,threads,program,{times},growth")),
    ] {
        assert!(folder.read(&format!("out/{part}.csv")).starts_with(&header), "{part}");
        assert!(folder.read(&format!("out/{part}.svg")).starts_with("<svg"), "{part}");
    }
    let machine: Value = serde_json::from_str(&folder.read("out/machine.json")).unwrap();
    let released = json!({"architecture": "", "logical_cores": 0, "usable_cores": 0, "simd": [""],
        "memory_bytes": 0, "version": "", "debug_assertions": true, "date": "", "arguments": [""]});
    assert_has_keys(&machine, &released, "machine.json");
    // These are null on a system that does not tell them.
    for key in ["cpu", "physical_cores", "os", "kernel"] {
        assert!(machine.get(key).is_some(), "{key}");
    }
}
