//! The arrays in which the shaders look up a class's sets of columns.

use wgpu::Buffer;

use super::kernels::QUAD;
use super::levels::in_order;
use super::subtask::Subtask;
use crate::gpu::{Job, word};
use crate::methods::halves::{Black, Even, HalfSet, White};

/// The placement without queens, as `shaders/lists.wgsl` describes it.
const ROOT: [u32; 2] = [u32::MAX, u32::MAX >> 1];

/// The buffers have the shaders' names.
pub struct Lookups {
    pub sets: Buffer,
    /// Where the sets of each size begin in it.
    pub first_sets: Vec<usize>,
    /// For each colour and set of loose columns, its cell.
    pub cell_of: [Buffer; 2],
    /// For each slot, both colours' cells.
    pub cells: Buffer,
    /// Both the `heads` and the `quads` of the level without queens.
    pub root: Buffer,
}

impl Lookups {
    pub fn upload(job: &mut Job, Subtask { frame, class, layout, .. }: &Subtask) -> Self {
        // A set's rank does not depend on how many columns there are, and the even ones are the most.
        let (geometry, width) = (&frame.geometry, frame.geometry.width(Even));
        let (mut sets, mut first_sets) = (vec![0; 1 << width], Vec::new());
        for len in 0..=width {
            first_sets.push(sets.len());
            for (rank, set) in HalfSet::all(width, len).enumerate() {
                sets[set.index()] = word(rank);
                sets.push(set.0.into());
            }
        }
        let cell_of = [Black, White].map(|colour| {
            let mut cells = vec![u32::MAX; 1 << width];
            for (cell, &set) in (0..).zip(&layout.cells.sets[colour]) {
                cells[in_order(geometry, !class.keyed, set).index()] = cell;
            }
            job.upload(&cells)
        });
        let [black, white] = &layout.cells.by_slot;
        let both = |(&low, &high)| u32::from(low) | u32::from(high) << 16;
        let cells = job.upload(&Vec::from_iter(black.iter().zip(white).map(both)));
        // A head, and in the next quad its one placement, which leaves every diagonal free.
        let mut root = [[0; 2]; 2 * QUAD];
        (root[0], root[QUAD]) = ([1, 1], ROOT);
        let root = job.upload(&root);
        Lookups { sets: job.upload(&sets), first_sets, cell_of, cells, root }
    }
}
