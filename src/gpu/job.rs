//! Work for a device that ends in one buffer of results, and shows that all of it was done.
//!
//! A driver may drop work without an error: some do when their watchdog kills it, and on Metal `wgpu`
//! never asks how a command buffer ended. Its uploads and clears have command buffers of their own.
//!
//! So the first word of the results is a *receipt*. It begins as a random stamp. Each workgroup adds 1,
//! a shader adds the checksum of each upload, and another does the clearing. The host knows the sum.

use std::sync::mpsc::{Receiver, channel};

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, SubmissionIndex};

use super::{Device, Kernel, Lost};

/// As in `shaders/words.wgsl`.
const WORDS_PER_GROUP: usize = 8192;

pub(crate) struct Job<'a> {
    pub device: &'a mut Device,
    /// What has not been submitted yet.
    commands: Option<(ComputePass<'static>, CommandEncoder)>,
    results: Buffer,
    receipt: u32,
}

/// A job's results, on their way to the host.
pub(crate) struct Reading {
    copy: Buffer,
    submission: SubmissionIndex,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    receipt: u32,
}

impl<'a> Job<'a> {
    /// The results have so many `words`. All but the receipt begin as 0.
    pub fn new(device: &'a mut Device, words: usize) -> Self {
        let (mut results, receipt) = (vec![0; words], fastrand::u32(1..));
        results[0] = receipt;
        Job { results: device.upload(&results), device, commands: None, receipt }
    }

    /// A buffer with `items`, of which there must be some. Later jobs may use it if this one succeeds.
    pub fn upload(&mut self, items: &[impl Pod]) -> Buffer {
        let words: &[u32] = bytemuck::cast_slice(items);
        for (word, odd) in words.iter().zip((1..).step_by(2)) {
            self.receipt = self.receipt.wrapping_add(word.wrapping_mul(odd));
        }
        let buffer = self.device.upload(words);
        self.over_words(&self.device.checksum.clone(), &buffer, words.len());
        buffer
    }

    /// Sets the first `words` to 0.
    pub fn clear(&mut self, buffer: &Buffer, words: usize) {
        self.over_words(&self.device.clear.clone(), buffer, words);
    }

    fn over_words(&mut self, kernel: &Kernel, buffer: &Buffer, words: usize) {
        self.dispatch(kernel, &[buffer], &[words], words.div_ceil(WORDS_PER_GROUP));
    }

    /// Runs at least so many `groups`, with `step` as their immediate data, after all that came before.
    pub fn dispatch(
        &mut self,
        kernel: &Kernel,
        buffers: &[&Buffer],
        step: &[usize],
        groups: usize,
    ) {
        let device = &self.device.device;
        let (pass, _) = self.commands.get_or_insert_with(|| {
            let mut commands = device.create_command_encoder(&Default::default());
            (commands.begin_compute_pass(&Default::default()).forget_lifetime(), commands)
        });
        let buffers = std::iter::once(&self.results).chain(buffers.iter().copied());
        let groups = kernel.dispatch((device, pass), buffers, step, groups);
        self.receipt = self.receipt.wrapping_add(groups as u32);
    }

    /// Hands the dispatches so far to the device.
    pub fn submit(&mut self) -> Result<(), Lost> {
        let commands = self.take_commands();
        self.device.submit(commands).map(drop)
    }

    /// Submits the rest, and has the results sent to the host.
    pub fn finish(mut self) -> Result<Reading, Lost> {
        let mut commands = self.take_commands();
        let copy = self.device.create(self.results.size(), BufferUsages::MAP_READ);
        commands.copy_buffer_to_buffer(&self.results, 0, &copy, 0, None);
        let (submission, (done, mapped)) = (self.device.submit(commands)?, channel());
        copy.map_async(wgpu::MapMode::Read, .., move |outcome| drop(done.send(outcome)));
        Ok(Reading { copy, submission, mapped, receipt: self.receipt })
    }

    /// Dropping the pass ends it.
    fn take_commands(&mut self) -> CommandEncoder {
        let none = || self.device.device.create_command_encoder(&Default::default());
        self.commands.take().map_or_else(none, |(_, commands)| commands)
    }
}

impl Reading {
    pub fn wait(self, device: &Device) -> Result<Vec<u32>, Lost> {
        device.wait(self.submission)?;
        let view = |mapped: Result<_, _>| mapped.ok().and(self.copy.get_mapped_range(..).ok());
        let view = self.mapped.try_recv().ok().and_then(view);
        let view = view.ok_or_else(|| Lost("its results could not be read".into()))?;
        let words = view.chunks_exact(size_of::<u32>()).map(bytemuck::pod_read_unaligned);
        let results: Vec<u32> = words.collect();
        if results[0] != self.receipt {
            return Err(Lost("it dropped some of its work".into()));
        }
        Ok(results)
    }
}
