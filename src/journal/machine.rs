//! What a journal says of the machine of a sitting.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::line::one_word;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Machine {
    /// Tells machines apart, and names none.
    pub mark: String,
    /// The CPU's model, as one word.
    pub cpu: String,
}

impl Machine {
    pub fn this() -> &'static Machine {
        static THIS: LazyLock<Machine> = LazyLock::new(|| Machine { mark: mark(), cpu: cpu() });
        &THIS
    }
}

/// Nodes that boot one image share the system's secret number, but not their name. The number keeps a
/// reader from trying names until one fits. A machine with two marks would confirm its own records, so
/// this must never change.
fn mark() -> String {
    let [number, name] =
        [machine_uid::get().ok(), System::host_name()].map(Option::unwrap_or_default);
    format!("{:.8x}", Sha256::digest(format!("queens {number} {name}")))
}

fn cpu() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted);
    let brand = system.cpus().first().map(|cpu| cpu.brand()).filter(|brand| !brand.is_empty());
    one_word(&brand.unwrap_or(std::env::consts::ARCH).replace("(R)", "").replace("(TM)", ""))
}
