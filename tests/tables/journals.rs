use std::fs;

use tempfile::{TempDir, tempdir};

use crate::*;

fn table(folder: &TempDir, options: &str) -> Command {
    let mut command = queens(&format!("table --journal new/folder {options}"));
    command.current_dir(folder);
    command
}

fn journal(folder: &TempDir, size: usize) -> String {
    read(folder, &format!("new/folder/{size}.journal"))
}

fn rewrite(folder: &TempDir, size: usize, lines: &[&str]) {
    let path = folder.path().join(format!("new/folder/{size}.journal"));
    fs::write(path, lines.join("\n") + "\n").unwrap();
}

/// Adds to the last unit's value under a valid checksum, as a faulty machine would have.
fn miscount(folder: &TempDir, size: usize, excess: u128) {
    let text = journal(folder, size);
    let last = Vec::from_iter(text.lines().last().unwrap().split(' '));
    let (unit, value) = (format!("unit {} ", last[1]), last[2].parse::<u128>().unwrap());
    let changed = resealed(&text, |line| {
        line.replace(&format!("{unit}{value} "), &format!("{unit}{} ", value + excess))
    });
    rewrite(folder, size, &Vec::from_iter(changed.lines()));
}

#[test]
fn a_table_resumes_and_computes_no_unit_twice() {
    let folder = tempdir().unwrap();
    output(&mut table(&folder, "0..12"));
    let (finished, whole) = (journal(&folder, 11), journal(&folder, 12));
    let lines = Vec::from_iter(whole.lines());
    rewrite(&folder, 12, &lines[..lines.len() / 2]);

    let printed = finish(&mut table(&folder, "11..13 --format bfile"));
    assert_eq!((printed.status, printed.stdout.as_str()), (0, "11 2680\n12 14200\n13 73712\n"));
    assert_eq!(journal(&folder, 11), finished);
    let units = |text: &str| text.lines().filter(|line| line.starts_with("unit ")).count();
    assert_eq!(units(&journal(&folder, 12)), units(&whole));
}

#[test]
fn a_disagreement_is_reported_and_the_table_goes_on() {
    let folder = tempdir().unwrap();
    output(&mut table(&folder, "8..9"));
    miscount(&folder, 8, 8);
    miscount(&folder, 9, 1);

    let Finished { status, stdout, stderr } =
        finish(&mut table(&folder, "7..10 --unique --format csv"));
    assert_eq!(status, 1);
    assert_eq!(
        fields(&records(&stdout), &["count", "unique", "agrees"]),
        ["40 6 true", "100 13 false", "353  false", "724 92 true"]
    );
    for cause in [
        "at n = 8, the count is 100, but the published value is 92",
        "at n = 8, the unique count is 13, but the published value is 12",
        "at n = 9, the count does not divide into symmetry classes",
        "2 rows disagreed",
    ] {
        assert!(stderr.contains(cause), "{stderr}");
    }

    let bfile = finish(&mut table(&folder, "9..10 --unique --format bfile"));
    assert_eq!((bfile.status, bfile.stdout.as_str()), (1, "10 92\n"));
}

#[test]
fn a_textbook_method_or_a_file_for_the_folder_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line = format!("table 8 --journal '{}'", file.path().display());
    assert_refused(&line, "cannot make the folder");
    assert_refused(&format!("{line} --method array"), "needs the method auto, bitmask");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_table_and_leaves_its_json_whole() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    let folder = tempdir().unwrap();
    let mut command = table(&folder, "1..24 --method bitmask --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut json = String::new();
    stdout.read_line(&mut json).unwrap();
    output(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", child.id())));
    stdout.read_to_string(&mut json).unwrap();

    let stopped = child.wait_with_output().unwrap();
    assert_eq!(stopped.status.code(), Some(143));
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("run the same command to resume"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()[0]["count"], "1");
}
