//! The shaders, compiled for one device.

use wgpu::Buffer;

use crate::Gpu;
use crate::gpu::{Device, Kernel, Lost};
use crate::methods::halves::HalfSet;

/// The shaders' constants of these names, which a test compares.
pub const PARTNERS: usize = 16;
pub const LINES: usize = 16;
pub const GROW_GROUP: usize = 256;
pub const MOST_STEPS: usize = 1024;
pub const LENGTHS_GROUP: usize = 64;
pub const LISTS_PER_GROUP: usize = 4;
pub const PRODUCTS_GROUP: usize = 256;
pub const SLOTS_PER_INVOCATION: usize = 128;

/// The placements in a narrow span, and in a wide one.
pub const SPAN: [usize; 2] = [32, 128];

macro_rules! source {
    ($($file:literal),*) => { concat!($(include_str!(concat!("shaders/", $file, ".wgsl"))),*) };
}

pub struct Kernels {
    pub device: Device,
    pub grow: Kernel,
    pub lengths: Kernel,
    /// With narrow spans, and with wide ones.
    pub last_rows: [Kernel; 2],
    pub products: Kernel,
    /// The shaders' `Sets`, and where the sets of each size begin in it.
    pub sets: Buffer,
    pub first_sets: Vec<usize>,
}

impl Kernels {
    pub fn compile(gpu: &Gpu) -> Result<Self, Lost> {
        let (mut ranks, mut ordered, mut first_sets) = (vec![0; 1 << LINES], vec![], vec![]);
        for len in 0..=LINES {
            first_sets.push(ordered.len());
            for (rank, set) in (0..).zip(HalfSet::all(LINES, len)) {
                ranks[set.index()] = rank;
                ordered.push(u32::from(set.0));
            }
        }
        let device = Device::open(gpu)?;
        let kernels = Kernels {
            grow: device.kernel("grow", source!("lists", "grow"), [4, 4]),
            lengths: device.kernel("lengths", source!("lists", "tables", "lengths"), [5, 2]),
            last_rows: [
                source!("lists", "tables", "narrow", "last_rows"),
                source!("lists", "tables", "wide", "last_rows"),
            ]
            .map(|source| device.kernel("last rows", source, [5, 2])),
            products: device.kernel("products", source!("products"), [4, 1]),
            sets: device.upload(&[ranks, ordered].concat()),
            first_sets,
            device,
        };
        kernels.device.check()?;
        Ok(kernels)
    }
}
