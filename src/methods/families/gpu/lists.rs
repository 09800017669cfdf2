//! The device's room for lists.

use wgpu::Buffer;

use super::kernels::QUAD;
use super::levels::Levels;
use crate::gpu::Device;
use crate::methods::halves::MAX_SIZE;

/// The bytes of a head, and of a placement.
const ITEM: u64 = 8;

/// Enough heads for any one growth.
const LEAST_HEADS: u64 = 1 << 14;

/// The room for one level.
pub struct Store {
    pub heads: Buffer,
    pub placements: Buffer,
}

impl Store {
    /// Takes about `bytes`, or what the device allows.
    fn new(device: &Device, bytes: u64) -> Self {
        let (items, quad) = (bytes / ITEM, QUAD as u64);
        let buffer = |items: u64| {
            device.buffer(items.min(device.largest_buffer() / ITEM) / quad * quad * ITEM)
        };
        Store {
            heads: buffer(LEAST_HEADS.max(items / 16)),
            placements: buffer(items - items / 16 + quad),
        }
    }

    pub fn most_lists(&self) -> usize {
        (self.heads.size() / ITEM) as usize
    }

    pub fn most_placements(&self) -> usize {
        (self.placements.size() / ITEM) as usize
    }
}

pub struct Lists {
    /// For the trunk, for the level before it, and for the fork.
    stores: [Store; 3],
    /// The shaders' buffer of this name.
    pub claimed: Buffer,
}

impl Lists {
    /// The trunk's level is the largest, and the fork's the smallest, though it serves several waves.
    pub fn new(device: &Device, bytes: u64) -> Self {
        Lists {
            stores: [bytes / 2, bytes / 3, bytes / 6].map(|bytes| Store::new(device, bytes)),
            claimed: device.buffer(size_of::<[u32; MAX_SIZE]>() as u64),
        }
    }

    /// The fork's lists outlast those after it. The other levels take turns.
    pub fn store(&self, levels: &Levels, depth: usize) -> &Store {
        &self.stores[if depth == levels.fork { 2 } else { (levels.trunk - depth) % 2 }]
    }
}
