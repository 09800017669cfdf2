//! The operations that NEON does better than the general forms.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};

use super::vectors::width;
use super::{Bundle, Registers, Sieve, Spans, Vectors, unrolled};

width!(Neon(fearless_simd::Neon): u8x16, u16x8, u32x4, u64x2);

impl Vectors for Neon {}

impl Spans for Neon {
    const REGISTERS: Registers = Registers::ThirtyTwo;
    const PACKS: usize = 2;

    /// One look-up of bytes packs four words. A bundle then takes 33 instructions, against 64 in the general form.
    #[inline(always)]
    fn pack(
        self,
        Bundle { words, marks }: &Bundle<Self>,
        pack: usize,
        Sieve { mark, add }: Sieve,
        out: [&mut [u32]; 2],
    ) -> usize {
        let keep = usize::from(marks.as_slice()[mark] >> (4 * pack) & 15);
        let order = u8x16::from_slice(self.0, &PACKINGS.orders[keep]);
        unrolled!(for span in 0..(2) {
            let kept = u32x4::from_bytes(Self::pick(words[span][pack].to_bytes(), order));
            (kept | add[span]).store_slice(out[span]);
        });
        usize::from(PACKINGS.ones[keep])
    }
}

/// For each mask of four words.
#[repr(C, align(16))]
struct Packings {
    /// The order of bytes that brings those words to the front.
    orders: [[u8; 16]; 16],
    /// How many they are. The CPU counts bits only in vectors, which takes a trip there and back.
    ones: [u8; 16],
}

static PACKINGS: Packings = {
    let (mut packings, mut mask) = (Packings { orders: [[0; _]; _], ones: [0; _] }, 0);
    while mask < 16 {
        packings.ones[mask] = mask.count_ones() as u8;
        let (mut byte, mut kept) = (0, 0);
        while byte < 16 {
            packings.orders[mask][kept] = byte;
            (kept, byte) = (kept + (mask >> (byte / 4) & 1), byte + 1);
        }
        mask += 1;
    }
    packings
};
