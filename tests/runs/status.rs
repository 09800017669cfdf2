//! `status`, on journals whose times are made up.

use std::time::{Duration, SystemTime};

use queens::journal::{Records, ShardState};
use serde_json::json;

use crate::{Folder, first_lines, resealed};

const HOUR: u64 = 3600;

/// Writes the first `units` of a shard of the 36 equal units of n = 10 into the journal named after
/// it. Its one thread began at second `started`, and took a minute for each.
fn write_shard(folder: &Folder, shard: &str, units: usize, started: u64) {
    write_paced_shard(folder, shard, units, started, 60);
}

fn write_paced_shard(folder: &Folder, shard: &str, units: usize, started: u64, each: u64) {
    let name = shard.replace('/', "of");
    folder.run(&format!("10 -m bitmask -t 1 --shard {shard} --journal {name}")).result();
    let done = std::cell::Cell::new(0);
    let retimed = |text: &str| match text.split(' ').collect::<Vec<_>>()[..] {
        ["unit", unit, value, ..] => {
            done.set(done.get() + 1);
            format!("unit {unit} {value} {each} {}", each * done.get())
        }
        ["sitting", ..] => format!("{}={started}000", text.rsplit_once('=').unwrap().0),
        _ => text.into(),
    };
    folder.write(&name, resealed(&first_lines(&folder.read(&name), 2 + units), retimed));
}

/// Shard 1 finished a day before `now`, 2 died then, 3 has run for four minutes, and 4 never began.
fn four_shards(now: u64) -> Folder {
    let folder = Folder::new();
    write_shard(&folder, "1/4", 9, now - 24 * HOUR);
    write_shard(&folder, "2/4", 5, now - 24 * HOUR);
    write_shard(&folder, "3/4", 4, now - 240);
    folder
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

#[test]
fn shards_pace_and_finish_follow_from_the_journals_and_the_time() {
    use ShardState::*;
    let folder = four_shards(100 * HOUR);
    let records = Records::read(["1of4", "2of4", "3of4"].map(|name| folder.path(name))).unwrap();
    let watch = |later| {
        records.watch(SystemTime::UNIX_EPOCH + Duration::from_secs(100 * HOUR + later)).unwrap()
    };
    let states = |later| Vec::from_iter(watch(later).shards.iter().map(|shard| shard.state));
    assert_eq!(states(170), [Finished, Quiet, Running, Missing]);
    assert_eq!(states(190), [Finished, Quiet, Quiet, Missing]);

    // The day's pause does not count: four units came in four minutes, and 18 are left.
    let pace = watch(0).pace.unwrap();
    assert_eq!(pace.window.as_secs(), 240);
    assert!((pace.fraction - 4.0 / 36.0).abs() < 1e-9);
    assert!((watch(0).time_left.unwrap().as_secs_f64() - 18.0 * 60.0).abs() < 1e-3);
    assert_eq!(watch(190).time_left, None);
    assert!(watch(2 * HOUR).pace.is_none());

    let second = watch(0).shards[1];
    assert!((second.fraction - 5.0 / 9.0).abs() < 1e-9);
    assert_eq!(
        (second.core_time.as_secs(), second.silence.unwrap().as_secs()),
        (300, 24 * HOUR - 300)
    );
}

#[test]
fn the_text_and_the_json_name_what_needs_attention() {
    let folder = four_shards(now());
    let ran = folder.run("status 1of4 2of4 3of4");
    for part in [
        "board      10 × 10, by bitmask, in 4 shards\n",
        "18 of 36 units; 0.0% confirmed\n",
        "core time  18.0 min spent, about ",
        "pace       11.1% in the last ",
        "finish     in about ",
        "quiet      1 shard: 2\n",
        "missing    1 shard: 4\n",
        "      2  quiet       55.5%    5.00 min",
    ] {
        assert!(ran.result().contains(part), "no `{part}` in {ran:?}");
    }

    let object = folder.run("status 1of4 2of4 3of4 --json").json();
    assert_eq!([&object["quiet"], &object["missing"]], [&json!(["2/4"]), &json!(["4/4"])]);
    assert_eq!(
        [&object["shards"][0]["state"], &object["shards"][2]["state"]],
        ["finished", "running"]
    );
    assert!(object["finish"].as_str().unwrap().ends_with('Z'));
    assert!(folder.run("status 1of4 2of4").result().contains("unknown, since nothing is running"));
}

#[test]
fn the_newest_sitting_gives_the_shards_even_if_it_repeats_units() {
    let folder = Folder::new();
    write_shard(&folder, "1/1", 35, now() - 24 * HOUR);
    for shard in ["1/2", "2/2"] {
        write_shard(&folder, shard, 10, now() - 600);
    }
    let object = folder.run("status 1of1 1of2 2of2 --json").json();
    let mut states = [0, 1].map(|shard| object["shards"][shard]["state"].as_str().unwrap());
    states.sort();
    assert_eq!(states, ["finished", "running"]);
}

#[test]
fn ten_thousand_shards_fit_a_screen() {
    let folder = Folder::new();
    for shard in (100..2000).step_by(200) {
        folder.run(&format!("18 -m bitmask --shard {shard}/10000 --journal q")).result();
    }
    let text = folder.run("status q").stdout;
    assert!(
        text.lines().count() <= 24 && text.lines().all(|line| line.chars().count() <= 80),
        "{text}"
    );
    assert!(text.contains(",…") && text.contains("and 9990 more shards"), "{text}");
    assert!(folder.run("status q --all").stdout.lines().count() > 10_000);
}

#[test]
fn whatever_can_be_read_has_a_status() {
    let folder = Folder::new();
    folder.write("q", "");
    assert_eq!(folder.run("status q").result(), "the journals hold nothing yet");
    assert_eq!(folder.run("status q --json").json()["recorded"], 0);
    folder.run("status absent").assert_fails(2, "cannot open absent");

    for board in ["2", "10 -m bitmask"] {
        folder.write("q", "");
        folder.run(&format!("{board} --journal q")).result();
        assert!(folder.run("status q").result().contains("finish     finished"));
    }
    let text = folder.read("q");
    folder.write("q", first_lines(&text, 1));
    assert!(folder.run("status q").result().contains("0.0%, 0 of 36 units"));

    let absurd = |text: &str| match text.split(' ').collect::<Vec<_>>()[..] {
        ["unit", unit, value, ..] => format!("unit {unit} {value} 1e19 1e19"),
        _ => text.into(),
    };
    folder.write("q", resealed(&first_lines(&text, 5), absurd));
    assert!(folder.run("status q").result().contains("3 of 36 units"));
}

#[test]
fn each_shard_goes_by_its_own_pace_and_the_count_ends_with_the_last() {
    let (folder, now) = (Folder::new(), 100 * HOUR);
    for shard in ["1/4", "2/4", "3/4"] {
        write_paced_shard(&folder, shard, 8, now - 40, 5);
    }
    write_paced_shard(&folder, "4/4", 1, now - 40, 40);
    let records = Records::read((1..=4).map(|index| folder.path(&format!("{index}of4")))).unwrap();
    let watch = records.watch(SystemTime::UNIX_EPOCH + Duration::from_secs(now)).unwrap();
    let seconds = |time: Option<Duration>| time.unwrap().as_secs_f64().round();
    let ends = Vec::from_iter(watch.shards.iter().map(|shard| seconds(shard.time_left)));
    assert_eq!((ends, seconds(watch.time_left)), (vec![5.0, 5.0, 5.0, 320.0], 320.0));
    assert_eq!(seconds(Some(watch.shards[3].core_time_left)), 320.0);
}

#[test]
fn a_sitting_whose_clock_was_ahead_is_quiet_and_hides_no_other() {
    let (folder, now) = (Folder::new(), now());
    write_shard(&folder, "1/2", 4, now + 72 * HOUR);
    let object = folder.run("status 1of2 --json").json();
    assert_eq!([&object["quiet"], &object["pace"]], [&json!(["1/2"]), &json!(null)]);
    assert!(folder.run("status 1of2").result().contains("up to 3.00 days ahead, in shard 1\n"));

    std::fs::rename(folder.path("1of2"), folder.path("ahead")).unwrap();
    for shard in ["1/2", "1/3"] {
        write_shard(&folder, shard, 6, now - 360);
        let object =
            folder.run(&format!("status ahead {} --json", shard.replace('/', "of"))).json();
        let first = &object["shards"][0];
        assert_eq!([&first["shard"], &first["state"]], [shard, "running"]);
    }
}
