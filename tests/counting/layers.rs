//! The order of imports that `docs/architecture.md` gives.

use std::fs;
use std::path::Path;

/// From the top: each layer's folder, and the types that others know by their names alone.
const LAYERS: [(&str, &[&str]); 7] = [
    ("counter", &["Counter", "Count", "Estimate", "SquareCounts"]),
    ("journal", &[]),
    ("methods", &["Method", "Branch", "Classes", "Symmetry", "Solutions", "Pool"]),
    ("run", &["Progress", "Sampling", "Interval", "Score"]),
    ("gpu", &["Gpu", "Gpus"]),
    ("simd", &["Simd"]),
    ("board", &[]),
];

/// The first names of all paths from the crate's root in a folder, apart from tests and comments.
fn imports(path: &Path) -> Vec<String> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return Vec::new();
    }
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flat_map(|entry| imports(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code: String = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let names = |path: &str| -> Vec<String> {
        let list = path.strip_prefix('{').and_then(|list| list.split('}').next());
        let name =
            |item: &str| item.trim().split(|c: char| !c.is_alphanumeric()).next().map(String::from);
        list.map_or(vec![path], |list| list.split(',').collect())
            .into_iter()
            .filter_map(name)
            .collect()
    };
    code.split("crate::").skip(1).flat_map(names).collect()
}

#[test]
fn imports_run_only_downwards() {
    let imports = |folder| imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
    for (level, (folder, _)) in LAYERS.iter().enumerate() {
        let above = |name: &&String| {
            LAYERS[..level].iter().any(|(upper, types)| upper == name || types.contains(&&***name))
        };
        assert_eq!(imports(*folder).iter().find(above), None, "in {folder}");
    }
    let knows_the_run = |folder| imports(folder).contains(&"run".into());
    assert!(knows_the_run("counter") && !knows_the_run("journal"));
}
