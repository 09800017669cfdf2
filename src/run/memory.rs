//! How much memory the system will give. What cannot be read is taken to set no limit.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::System;

/// Where a version of Linux's control groups keeps a group's limits and its use of memory.
struct Hierarchy<'a> {
    /// Its name in `/proc/self/cgroup`.
    controller: &'static str,
    root: &'a str,
    limits: &'static [&'static str],
    /// The lines of `memory.stat` with what cannot give way as cached files do: the processes' own memory,
    /// and shared memory, which includes the files in a tmpfs.
    used: [&'static str; 2],
}

/// The first version writes about 2⁶³ for a group without a limit, whose use need not be read.
const NO_LIMIT: u64 = 1 << 62;

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        root: "/sys/fs/cgroup",
        limits: &["memory.max", "memory.high"],
        used: ["anon ", "shmem "],
    },
    Hierarchy {
        controller: "memory",
        root: "/sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        used: ["total_rss ", "total_shmem "],
    },
];

/// The bytes that a run may take unless told otherwise, if that is known: what the machine has free,
/// within the limits of the process and of every control group around it.
pub fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    // On macOS `available_memory` includes what other programs are using. Elsewhere it is this difference.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let machine = Some(unused).filter(|_| system.available_memory() > 0);
    let groups = text_of("/proc/self/cgroup");
    let rooms = HIERARCHIES.iter().map(|hierarchy| hierarchy.room(&groups));
    rooms.chain([machine, address_space()]).flatten().min()
}

/// The bytes that `ulimit -v` and `ulimit -d` still let the process map.
pub(super) fn address_space() -> Option<u64> {
    let limits = text_of("/proc/self/limits");
    let room = |(limit, used)| {
        let limit = number_after(limit, &limits)?;
        let used = number_after(used, &text_of("/proc/self/status"));
        Some(limit.saturating_sub(1024 * used.unwrap_or(0)))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

impl Hierarchy<'_> {
    /// The least room in the process's own group and those above it. `sysinfo` reads only the root.
    fn room(&self, groups: &str) -> Option<u64> {
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == self.controller).then_some(path)
        });
        let room = |group: &Path| {
            let group = Path::new(self.root).join(group);
            let limit = |name| number_after("", &text_of(group.join(name)));
            let limits = self.limits.iter().filter_map(limit);
            let limit = limits.filter(|&limit| limit < NO_LIMIT).min()?;
            let stat = text_of(group.join("memory.stat"));
            let used = self.used.iter().filter_map(|key| number_after(key, &stat));
            Some(used.fold(limit, u64::saturating_sub))
        };
        Path::new(own.unwrap_or_default()).ancestors().filter_map(room).min()
    }
}

fn text_of(file: impl AsRef<Path>) -> String {
    read_to_string(file).unwrap_or_default()
}

/// The number that follows `key` at the start of a line of `text`. A word there means no limit.
fn number_after(key: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn files_in_memory_count_against_a_limit_and_cached_ones_do_not() {
        let stats = [
            "anon 100\nfile 700\nshmem 300\nshmem_thp 9\n",
            "rss 1\ntotal_cache 700\ntotal_rss 100\ntotal_shmem 300\n",
        ];
        for (hierarchy, stat) in HIERARCHIES.into_iter().zip(stats) {
            let root = tempfile::tempdir().unwrap();
            let group = root.path().join("outer");
            fs::create_dir(&group).unwrap();
            fs::write(group.join(hierarchy.limits[0]), "1000\n").unwrap();
            fs::write(group.join("memory.stat"), stat).unwrap();
            let hierarchy = Hierarchy { root: root.path().to_str().unwrap(), ..hierarchy };
            assert_eq!(hierarchy.room("4:memory:/outer/own\n0::/outer/own\n"), Some(600));
        }
    }
}
