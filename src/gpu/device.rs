//! An open GPU: buffers, and a short queue of work.
//!
//! `wgpu` reports most failures through callbacks, and then gives out handles that do nothing. The
//! first such report is kept, and every wait returns it.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{
    Adapter, Backend, Buffer, BufferUsages, CommandEncoder, Features, Limits, SubmissionIndex,
};

use super::Gpu;
use super::kernel::{Kernel, STEP_WORDS};

/// A submission takes milliseconds on a card, and seconds on a software device.
const PATIENCE: Duration = Duration::from_secs(120);

/// Why a device can do no more.
#[derive(Clone, Debug)]
pub(crate) struct Lost(pub String);

/// A number for a shader.
pub(crate) fn word(number: usize) -> u32 {
    number.try_into().expect("a shader counts in 32 bits")
}

/// WebGPU's defaults, which nearly every card has, but with buffers as large as the adapter's.
fn limits(adapter: &Adapter) -> Limits {
    let Limits { max_buffer_size, max_storage_buffer_binding_size, .. } = adapter.limits();
    Limits {
        max_buffer_size,
        max_storage_buffer_binding_size,
        max_storage_buffers_per_shader_stage: 8,
        max_immediate_size: size_of::<[u32; STEP_WORDS]>() as u32,
        ..Limits::downlevel_defaults()
    }
}

pub(super) fn lacks(adapter: &Adapter) -> Option<String> {
    let info = adapter.get_info();
    let narrow = (info.subgroup_max_size < 8).then_some("subgroups of 8");
    let mut lack = missing_feature(adapter.features(), info.backend).or(narrow).map(Into::into);
    limits(adapter).check_limits_with_fail_fn(&adapter.limits(), true, |name, needed, _| {
        lack = Some(format!("a {name} of {needed}"));
    });
    lack
}

fn missing_feature(features: Features, backend: Backend) -> Option<&'static str> {
    match [Features::IMMEDIATES, Features::SUBGROUP].map(|feature| features.contains(feature)) {
        [false, _] => Some("push constants"),
        [_, false] if backend == Backend::Dx12 => {
            Some("subgroups, for which Direct3D needs dxcompiler.dll on the PATH")
        }
        [_, false] => Some("subgroups"),
        _ => None,
    }
}

pub(crate) struct Device {
    pub(super) device: wgpu::Device,
    queue: wgpu::Queue,
    failure: Arc<OnceLock<Lost>>,
    /// The submissions that may not have finished, oldest first.
    pending: VecDeque<SubmissionIndex>,
    /// Whether its subgroups may have fewer invocations than a shader is told. That cannot be on a card
    /// with only one size.
    pub may_run_narrower: bool,
    /// The shaders that every job needs.
    pub clear: Kernel,
    pub(super) checksum: Kernel,
    /// How many more uploads arrive before one is lost.
    #[cfg(test)]
    pub sound_uploads: Option<usize>,
    #[cfg(test)]
    pub submissions: usize,
}

impl Device {
    pub fn open(gpu: &Gpu) -> Result<Self, Lost> {
        let wanted = wgpu::DeviceDescriptor {
            required_features: Features::IMMEDIATES | Features::SUBGROUP,
            required_limits: limits(&gpu.adapter),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(gpu.adapter.request_device(&wanted))
            .map_err(|cause| Lost(format!("it would not open: {cause}")))?;
        let failure = Arc::new(OnceLock::new());
        let [on_error, on_loss] = [(); 2].map(|()| Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Lost(
                    "it ran out of memory; QUEENS_GPU_TUNING=memory=512MB asks for less".into(),
                ),
                error => Lost(error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
            });
        }));
        device.set_device_lost_callback(move |reason, text| {
            on_loss.get_or_init(|| {
                Lost(format!("the device was lost ({reason:?}) {text}").trim().into())
            });
        });
        let [checksum, clear] = [0, 1].map(|clears| {
            let source = include_str!("shaders/words.wgsl");
            Kernel::new(&device, source, &[("CLEARS", clears)], [0, 1])
        });
        let info = gpu.adapter.get_info();
        Ok(Device {
            device,
            queue,
            failure,
            pending: VecDeque::new(),
            may_run_narrower: gpu.software || info.subgroup_min_size != info.subgroup_max_size,
            clear,
            checksum,
            #[cfg(test)]
            sound_uploads: None,
            #[cfg(test)]
            submissions: 0,
        })
    }

    /// The most bytes that a shader can see of one buffer, and index with 32 bits.
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(u32::MAX.into())
    }

    /// As for [`Kernel::new`].
    pub fn kernel(&self, source: &str, constants: &[(&str, usize)], buffers: [u32; 2]) -> Kernel {
        Kernel::new(&self.device, source, constants, buffers)
    }

    /// A storage buffer. Only a job can say for certain what it holds.
    pub fn buffer(&self, bytes: u64) -> Buffer {
        self.create(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub(super) fn create(&self, size: u64, usage: BufferUsages) -> Buffer {
        let (usage, mapped_at_creation) = (usage | BufferUsages::COPY_DST, false);
        let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.device.create_buffer(&wanted)
    }

    /// A storage buffer that has `words` from the next submission on.
    pub(super) fn upload(&mut self, words: &[u32]) -> Buffer {
        let buffer = self.buffer(size_of_val(words) as u64);
        #[cfg(test)]
        if let Some(sound) = self.sound_uploads {
            self.sound_uploads = sound.checked_sub(1);
            if sound == 0 {
                return buffer;
            }
        }
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    pub(super) fn submit(&mut self, commands: CommandEncoder) -> Result<SubmissionIndex, Lost> {
        #[cfg(test)]
        {
            self.submissions += 1;
        }
        let submission = self.queue.submit([commands.finish()]);
        self.check()?;
        let submission = submission.ok_or_else(|| Lost("it would take no work".into()))?;
        self.pending.push_back(submission.clone());
        Ok(submission)
    }

    /// Waits until no more than this many submissions are unfinished.
    pub fn catch_up(&mut self, unfinished: usize) -> Result<(), Lost> {
        let finished =
            self.pending.drain(..self.pending.len().saturating_sub(unfinished)).next_back();
        finished.map_or(self.check(), |submission| self.wait(submission))
    }

    pub(super) fn wait(&self, submission: SubmissionIndex) -> Result<(), Lost> {
        self.check()?;
        let wait =
            wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(PATIENCE) };
        // `wgpu` panics if a wait is what finds the device lost.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        if !matches!(outcome, Ok(Ok(_))) {
            // Closing it would wait again, perhaps for ever.
            std::mem::forget((self.device.clone(), self.queue.clone()));
            self.failure.get_or_init(|| Lost("it stopped answering".into()));
        }
        self.check()
    }

    pub fn check(&self) -> Result<(), Lost> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Loses the device, as a driver's reset would.
    #[cfg(test)]
    pub fn destroyer(&self) -> impl Fn() + use<> {
        let device = self.device.clone();
        move || device.destroy()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_without_subgroups_is_told_why() {
        let lack = |backend| missing_feature(Features::IMMEDIATES, backend).unwrap();
        assert_eq!(lack(Backend::Vulkan), "subgroups");
        assert!(lack(Backend::Dx12).contains("dxcompiler.dll"));
        assert_eq!(missing_feature(Features::all(), Backend::Dx12), None);
    }
}
