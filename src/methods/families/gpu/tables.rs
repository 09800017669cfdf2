//! The room for one colour's tables, in *pages* that any device can bind.

use wgpu::Buffer;

use super::subtask::Subtask;
use crate::gpu::Job;
use crate::methods::halves::Colour;

pub const ENTRY: usize = size_of::<u32>();

/// The entries in the largest buffer that WebGPU promises. A page also bounds the time of the
/// dispatches that clear it and multiply it.
pub const PAGE: usize = (128 << 20) / ENTRY;

/// Where the tables of one base begin.
#[derive(Clone, Copy)]
pub struct Place {
    pub page: usize,
    pub entry: usize,
}

#[derive(Default)]
pub struct Tables {
    pub pages: Vec<Buffer>,
    /// By subtask of the last round, and by base.
    pub places: Vec<Vec<Place>>,
}

impl Tables {
    /// Gives each base of a round empty tables. A page has `page_len` entries, or one base's.
    pub fn lay_out(
        &mut self,
        job: &mut Job,
        subtasks: &[Subtask],
        colour: Colour,
        page_len: usize,
    ) {
        let mut lens: Vec<usize> = Vec::new();
        let mut place = |entries: usize| {
            if lens.last().is_none_or(|len| len + entries > page_len) {
                lens.push(0);
            }
            let page = lens.len() - 1;
            lens[page] += entries;
            Place { page, entry: lens[page] - entries }
        };
        let mut places = |subtask: &Subtask| {
            subtask.bases[colour].iter().map(|_| place(subtask.base_entries(colour))).collect()
        };
        self.places = subtasks.iter().map(&mut places).collect();

        for (page, &len) in lens.iter().enumerate() {
            if self.pages.get(page).is_none_or(|old| old.size() < (len * ENTRY) as u64) {
                let ample = (2 * len).min(page_len).max(len).max(1);
                let new = job.device.buffer((ample * ENTRY) as u64);
                self.pages.splice(page..self.pages.len().min(page + 1), [new]);
            }
            job.clear(&self.pages[page], len);
        }
    }
}
