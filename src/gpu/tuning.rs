//! The settings that change the engine's speed, and never its results.

use bytesize::ByteSize;
use wgpu::DeviceType;

const VARIABLE: &str = "QUEENS_GPU_TUNING";

/// `docs/gpu.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// In bytes.
    pub memory: u64,
    /// The room that lists are given, as a multiple of what they are expected to need.
    pub margin: f64,
    /// The placements that an invocation should test. A workgroup takes as many lists as that needs.
    pub stride: f64,
    /// The most that a submission should take. A desktop's watchdog allows about two.
    pub seconds: f64,
    /// The most submissions that the device has yet to finish.
    pub queued: usize,
}

impl Tuning {
    pub fn from_environment(kind: DeviceType) -> Result<Self, String> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        Tuning::usual(kind).with(&text.to_string_lossy())
    }

    fn usual(kind: DeviceType) -> Self {
        let (memory, seconds, queued) = match kind {
            DeviceType::DiscreteGpu => (ByteSize::gib(2), 0.1, 4),
            DeviceType::Cpu => (ByteSize::mib(32), 10.0, 2),
            _ => (ByteSize::mib(512), 0.1, 4),
        };
        Tuning { memory: memory.as_u64(), margin: 3.0, stride: 128.0, seconds, queued }
    }

    /// `text` is like `memory=4GB,margin=3`.
    fn with(self, text: &str) -> Result<Self, String> {
        let mut settings = text.split(',').map(str::trim).filter(|setting| !setting.is_empty());
        settings.try_fold(self, |tuning, setting| {
            tuning.set(setting).ok_or_else(|| {
                format!(
                    "{VARIABLE} cannot take `{setting}`; \
                     give memory=SIZE, or margin, stride, seconds or queued with a number above 0"
                )
            })
        })
    }

    fn set(self, setting: &str) -> Option<Self> {
        let (name, value) = setting.split_once('=')?;
        let number = value.parse().ok().filter(|&number: &f64| number.is_normal() && number > 0.0);
        Some(match name {
            "memory" => Tuning { memory: value.parse::<ByteSize>().ok()?.as_u64(), ..self },
            "margin" => Tuning { margin: number?, ..self },
            "stride" => Tuning { stride: number?, ..self },
            "seconds" => Tuning { seconds: number?, ..self },
            "queued" => Tuning { queued: number?.ceil() as usize, ..self },
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_replace_the_usual_ones_and_bad_ones_are_named() {
        let usual = Tuning::usual(DeviceType::DiscreteGpu);
        assert_eq!(usual.with(""), Ok(usual));
        let changed = Tuning { memory: 4_000_000_000, queued: 8, ..usual };
        assert_eq!(usual.with("memory=4GB, queued=8"), Ok(changed));
        for bad in ["memory", "memory=much", "margin=0", "seconds=inf", "stride=-1", "speed=9"] {
            assert!(usual.with(bad).unwrap_err().contains(&format!("`{bad}`")));
        }
    }
}
