//! Lists side by side, each padded to whole spans.

use fearless_simd::prelude::*;

use crate::methods::halves::{HalfSet, MAX_WIDTH};
use crate::simd::{Aligned, Span, Vectors};

/// Fills a list up. It has every diagonal, so it leaves no square free.
pub const PADDING: u32 = u32::MAX;

/// The sum words and the difference words of some placements.
pub type Placements<'a> = [&'a [u32]; 2];

/// Memory for the lists of one depth.
#[derive(Default)]
pub struct Level {
    words: [Aligned<u32>; 2],
    /// For each placement, the squares that it attacks in the next row.
    attacks: Aligned<u16>,
    room: usize,
    /// Where the last list ends, and the length of the longest, both with their padding.
    pub end: usize,
    pub longest: usize,
}

impl Level {
    pub fn clear(&mut self) {
        (self.end, self.longest) = (0, 0);
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        10 * self.room
    }

    /// All of the memory, which has room for at least `more` placements after the last list.
    pub fn room(&mut self, more: usize) -> [&mut [u32]; 2] {
        if self.room < self.end + more {
            self.room = (self.end + more) * 3 / 2;
        }
        self.words.each_mut().map(|words| words.keeping(self.room))
    }

    pub fn lists(&mut self) -> (Placements<'_>, &mut [u16]) {
        (self.words.each_mut().map(|words| &*words.keeping(self.end)), self.attacks.first(self.end))
    }
}

/// Where the list of each set of columns starts in its level, and its length without the padding.
pub struct Places(Box<[[u32; 2]; 1 << MAX_WIDTH]>);

impl Default for Places {
    fn default() -> Self {
        Places(vec![[0; 2]; 1 << MAX_WIDTH].try_into().expect("the length is the array's"))
    }
}

impl Places {
    #[inline(always)]
    pub fn get(&self, set: HalfSet) -> (usize, usize) {
        let [start, len] = self.0[set.index() % (1 << MAX_WIDTH)];
        (start as usize, len as usize)
    }

    /// The level must have fewer than 2³² placements.
    #[inline(always)]
    pub fn set(&mut self, set: HalfSet, start: usize, len: usize) {
        self.0[set.index() % (1 << MAX_WIDTH)] = [start as u32, len as u32];
    }
}

#[inline(always)]
pub fn load<V: Vectors>(vectors: V, words: &[u32], at: usize) -> Span<V> {
    let (low, high) = words[at..at + V::SPAN].split_at(V::SPAN / 2);
    [V::u32s::from_slice(vectors.token(), low), V::u32s::from_slice(vectors.token(), high)]
}

/// Stores a span with more `bits`.
#[inline(always)]
pub fn store<V: Vectors>([low, high]: Span<V>, bits: u32, words: &mut [u32], at: usize) {
    let words = &mut words[at..at + V::SPAN];
    (low | bits).store_slice(&mut words[..V::SPAN / 2]);
    (high | bits).store_slice(&mut words[V::SPAN / 2..]);
}
