//! Changes a journal as a faulty machine would, so that its checksums still fit.

/// The journal with `edit` applied to each line, and checksums made to fit by the documented rule.
pub fn resealed(journal: &str, edit: impl Fn(&str) -> String) -> String {
    let mut header = String::new();
    let seal = |line: &str| {
        let text = edit(line.rsplit_once(' ').unwrap().0);
        let checksum = crc32fast::hash(format!("{header}{text}").as_bytes());
        if header.is_empty() {
            header = format!("{text}\n");
        }
        format!("{text} {checksum:08x}\n")
    };
    journal.lines().map(seal).collect()
}
