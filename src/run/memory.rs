//! How much memory the system will give. What cannot be read is taken to set no limit.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::System;

/// Where a version of Linux's control groups keeps a group's limits and its use of memory.
struct Hierarchy {
    /// Its name in `/proc/self/cgroup`.
    controller: &'static str,
    root: &'static str,
    limits: &'static [&'static str],
    /// The line of `memory.stat` that leaves out cached files, which give way.
    used: &'static str,
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        root: "/sys/fs/cgroup",
        limits: &["memory.max", "memory.high"],
        used: "anon ",
    },
    Hierarchy {
        controller: "memory",
        root: "/sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        used: "total_rss ",
    },
];

/// The bytes that a run may take unless told otherwise, if that is known: what the machine has free,
/// within the limits of the process and of every control group around it.
pub fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let rooms = HIERARCHIES.iter().map(|hierarchy| hierarchy.room(&groups));
    rooms.chain([machine, address_space()]).flatten().min()
}

/// The bytes that `ulimit -v` and `ulimit -d` still let the process map.
pub(super) fn address_space() -> Option<u64> {
    let room = |(limit, used)| {
        let limit = number_after(limit, "/proc/self/limits")?;
        Some(limit.saturating_sub(1024 * number_after(used, "/proc/self/status").unwrap_or(0)))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

impl Hierarchy {
    /// The least room in the process's own group and those above it. `sysinfo` reads only the root.
    fn room(&self, groups: &str) -> Option<u64> {
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == self.controller).then_some(path)
        });
        let room = |group: &Path| {
            let group = Path::new(self.root).join(group);
            let limit =
                self.limits.iter().filter_map(|name| number_after("", group.join(name))).min()?;
            Some(
                limit.saturating_sub(
                    number_after(self.used, group.join("memory.stat")).unwrap_or(0),
                ),
            )
        };
        Path::new(own.unwrap_or_default()).ancestors().filter_map(room).min()
    }
}

/// The number that follows `key` at the start of a line of `file`. A word there means no limit.
fn number_after(key: &str, file: impl AsRef<Path>) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}
