//! An open GPU: buffers, compute shaders, and a short queue of work.
//!
//! `wgpu` reports most failures through callbacks, and then gives out handles that do nothing. The
//! first such report is kept, and every wait returns it.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::{
    Adapter, BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePass, Features, Limits,
    SubmissionIndex,
};

use super::Gpu;

/// The words that a dispatch can be given directly.
const STEP_WORDS: usize = 9;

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
    let mut lack = (!adapter.features().contains(Features::IMMEDIATES))
        .then(|| String::from("push constants"));
    limits(adapter).check_limits_with_fail_fn(&adapter.limits(), true, |name, needed, _| {
        lack = Some(format!("a {name} of {needed}"));
    });
    lack
}

pub(crate) struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
    failure: Arc<OnceLock<Lost>>,
    /// The submissions that may not have finished, oldest first.
    pending: VecDeque<SubmissionIndex>,
}

/// A compute shader. Its bindings are storage buffers: first those that it only reads.
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

/// A buffer's words, on their way to the host.
pub(crate) struct Reading {
    copy: Buffer,
    submission: SubmissionIndex,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Device {
    pub fn open(gpu: &Gpu) -> Result<Self, Lost> {
        let wanted = wgpu::DeviceDescriptor {
            required_features: Features::IMMEDIATES,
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
        Ok(Device { device, queue, failure, pending: VecDeque::new() })
    }

    /// The most bytes that a shader can see of one buffer, and index with 32 bits.
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(u32::MAX.into())
    }

    /// Compiles the function `main` of `source`, which must set its own workgroup memory.
    pub fn kernel(&self, name: &str, source: &str, [read, written]: [u32; 2]) -> Kernel {
        let (device, label) = (&self.device, Some(name));
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding < read },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &(0..read + written).map(entry).collect::<Vec<_>>();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: device.limits().max_immediate_size,
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Kernel { pipeline, layout }
    }

    /// A storage buffer of zeros.
    pub fn buffer(&self, bytes: u64) -> Buffer {
        self.create(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    fn create(&self, size: u64, usage: BufferUsages) -> Buffer {
        let (usage, mapped_at_creation) = (usage | BufferUsages::COPY_DST, false);
        let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.device.create_buffer(&wanted)
    }

    /// Takes effect before the next submission.
    pub fn write(&self, buffer: &Buffer, items: &[impl Pod]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
    }

    /// A storage buffer with `items`. It has room for one, since an empty buffer cannot be bound.
    pub fn upload<T: Pod>(&self, items: &[T]) -> Buffer {
        let buffer = self.buffer((items.len().max(1) * size_of::<T>()) as u64);
        self.write(&buffer, items);
        buffer
    }

    pub fn bind(&self, kernel: &Kernel, buffers: &[&Buffer]) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, all)| wgpu::BindGroupEntry {
                binding,
                resource: all.as_entire_binding(),
            })
            .collect();
        let wanted =
            wgpu::BindGroupDescriptor { label: None, layout: &kernel.layout, entries: &entries };
        self.device.create_bind_group(&wanted)
    }

    pub fn commands(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&mut self, commands: CommandEncoder) -> Result<SubmissionIndex, Lost> {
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

    /// Submits `commands`, and then has `buffer` sent to the host.
    pub fn submit_and_read(
        &mut self,
        mut commands: CommandEncoder,
        buffer: &Buffer,
    ) -> Result<Reading, Lost> {
        let (copy, (done, mapped)) =
            (self.create(buffer.size(), BufferUsages::MAP_READ), channel());
        commands.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        let submission = self.submit(commands)?;
        copy.map_async(wgpu::MapMode::Read, .., move |outcome| drop(done.send(outcome)));
        Ok(Reading { copy, submission, mapped })
    }

    pub fn finish(&self, Reading { copy, submission, mapped }: Reading) -> Result<Vec<u32>, Lost> {
        self.wait(submission)?;
        let view = mapped
            .try_recv()
            .ok()
            .and_then(|mapped| mapped.ok().and(copy.get_mapped_range(..).ok()));
        let view = view.ok_or_else(|| Lost("its results could not be read".into()))?;
        Ok(view.chunks_exact(size_of::<u32>()).map(bytemuck::pod_read_unaligned).collect())
    }

    fn wait(&self, submission: SubmissionIndex) -> Result<(), Lost> {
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

impl Kernel {
    /// The most workgroups in one dimension.
    pub const MOST_GROUPS: usize = 65_535;

    /// A grid of at least this many workgroups.
    pub fn grid(groups: usize) -> [usize; 2] {
        let rows = groups.div_ceil(Kernel::MOST_GROUPS).max(1);
        [groups.div_ceil(rows), rows]
    }

    /// The shader's immediate data is `step`. Returns the number of workgroups.
    #[must_use]
    pub fn dispatch<const WORDS: usize>(
        &self,
        pass: &mut ComputePass,
        buffers: &BindGroup,
        step: [usize; WORDS],
        [x, y]: [usize; 2],
    ) -> usize {
        let mut words = [0; STEP_WORDS];
        words[..WORDS].copy_from_slice(&step.map(word));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, buffers, &[]);
        pass.set_immediates(0, bytemuck::cast_slice(&words));
        pass.dispatch_workgroups(word(x), word(y), 1);
        x * y
    }
}
