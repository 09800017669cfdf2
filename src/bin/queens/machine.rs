//! The machine and the build that the times belong to.

use std::fmt;
use std::thread::available_parallelism;
use std::time::SystemTime;

use bytesize::ByteSize;
use queens::Simd;
use serde::Serialize;
use sysinfo::{CpuRefreshKind, System};

use crate::human;

#[derive(Serialize)]
pub struct Machine {
    cpu: Option<String>,
    architecture: &'static str,
    physical_cores: Option<usize>,
    logical_cores: usize,
    /// Fewer than the logical cores under an affinity mask or a container's quota.
    usable_cores: usize,
    simd: Vec<&'static str>,
    memory_bytes: u64,
    os: Option<String>,
    kernel: Option<String>,
    version: &'static str,
    debug_assertions: bool,
    date: String,
    arguments: Vec<String>,
}

impl Machine {
    pub fn cpu(&self) -> &str {
        self.cpu.as_deref().unwrap_or(self.architecture)
    }

    pub fn describe() -> Self {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        system.refresh_memory();
        let cpu = system.cpus().first().map(|cpu| cpu.brand().trim().to_string());
        Machine {
            cpu: cpu.filter(|name| !name.is_empty()),
            architecture: std::env::consts::ARCH,
            physical_cores: System::physical_core_count(),
            logical_cores: system.cpus().len(),
            usable_cores: num_cpus::get()
                .min(available_parallelism().map_or(usize::MAX, usize::from)),
            simd: Simd::available().map(Simd::name).collect(),
            memory_bytes: system.total_memory(),
            os: System::long_os_version(),
            kernel: System::kernel_version(),
            version: env!("CARGO_PKG_VERSION"),
            debug_assertions: cfg!(debug_assertions),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            arguments: std::env::args_os().skip(1).map(|word| word.display().to_string()).collect(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "queens {}{} on {} ({}), {}, {}",
            self.version,
            if self.debug_assertions { " (debug build)" } else { "" },
            self.cpu(),
            self.simd[0],
            human::plural(self.usable_cores, "usable core"),
            ByteSize(self.memory_bytes).display().si(),
        )
    }
}
