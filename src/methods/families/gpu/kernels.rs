//! The shaders, compiled for one device.

use crate::Gpu;
use crate::gpu::{Device, Kernel, Lost};

/// The shaders' constants of these names, which a test compares.
pub const IRREGULAR: usize = 1;
pub const SPOILED: usize = 2;
pub const PARTNERS: usize = 16;
pub const TEAM: usize = 32;
pub const LENGTHS_GROUP: usize = 64;
pub const PRODUCTS_GROUP: usize = 256;
pub const SLOTS_PER_INVOCATION: usize = 128;

/// The placements that an invocation tests at a time.
pub const QUAD: usize = 4;

/// The free columns that each pipeline of the last rows has registers for. The fewer it has, the more
/// workgroups a card runs at a time. Nearly all of the work has 7 to 11.
pub const MOST_FREE: [usize; 4] = [8, 10, 12, 16];

/// The quads that an invocation may test in a dispatch. On a card that bounds a workgroup's time. Lavapipe
/// ends an invocation's loops after 65,535 passes in all, with no error, and a quad takes under 16.
const MOST_TURNS: usize = 1 << 13;
const MOST_TURNS_IN_SOFTWARE: usize = 1 << 11;

macro_rules! source {
    ($($file:literal),*) => { concat!($(include_str!(concat!("shaders/", $file, ".wgsl"))),*) };
}

#[derive(Clone)]
pub struct Kernels {
    /// For most rows, and for the one that parts a growth into portions.
    pub grow: [Kernel; 2],
    pub lengths: Kernel,
    pub last_rows: [Kernel; MOST_FREE.len()],
    pub products: Kernel,
    pub most_turns: usize,
}

impl Kernels {
    pub fn compile(device: &Device, gpu: &Gpu) -> Result<Self, Lost> {
        let last_rows = source!("lists", "team", "batch", "sift", "tables", "pairs", "last_rows");
        let width = ("COUNTS_WIDTH", usize::from(device.may_run_narrower));
        let kernels = Kernels {
            grow: [0, 1].map(|parts| {
                device.kernel(
                    source!("lists", "team", "batch", "sift", "grow"),
                    &[("PARTS", parts), width],
                    [4, 3],
                )
            }),
            lengths: device.kernel(source!("lists", "tables", "lengths"), &[], [6, 1]),
            last_rows: MOST_FREE
                .map(|most| device.kernel(last_rows, &[("MOST_FREE", most), width], [6, 1])),
            products: device.kernel(source!("products"), &[], [4, 0]),
            most_turns: if gpu.software { MOST_TURNS_IN_SOFTWARE } else { MOST_TURNS },
        };
        device.check()?;
        Ok(kernels)
    }
}
