//! NEON, for which the general forms of all operations are good.

use super::vectors::width;
use super::{Spans, Vectors};

width!(Neon(fearless_simd::Neon): u8x16, u16x8, u32x4, u64x2);

impl Spans for Neon {}
impl Vectors for Neon {}
