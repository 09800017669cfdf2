//! Where a few lists are made side by side, to be used while they are in the first-level cache.

use super::Placements;
use super::queue::STRIDE;
use super::route::List;
use crate::simd::{Aligned, Vectors};

/// Lists are handed over once they have this many placements, or are this many.
const ENOUGH: usize = 2048;
const MOST_LISTS: usize = 64;

/// The sum word that fills a list up to whole spans. It has every diagonal, so it leaves no square free.
pub const PADDING: u32 = u32::MAX;

/// A few lists side by side.
#[derive(Clone, Copy)]
pub struct Handful<'a> {
    pub lists: &'a [List],
    /// Each list is padded to whole spans.
    pub words: Placements<'a>,
    /// Where each starts and ends, without its padding.
    pub ranges: &'a [[u32; 2]],
}

pub struct Bench {
    words: [Aligned<u32>; 2],
    ranges: [[u32; 2]; MOST_LISTS],
}

impl Bench {
    pub fn new() -> Self {
        Bench { words: Default::default(), ranges: [[0; 2]; _] }
    }

    /// Makes the first few of some `lists`, of which none has over `most` placements. `write` puts one at
    /// a given place, and returns its end.
    #[inline(always)]
    pub fn make<'a, V: Vectors>(
        &'a mut self,
        lists: &'a [List],
        most: usize,
        mut write: impl FnMut(List, [&mut [u32]; 2], usize) -> usize,
    ) -> Handful<'a> {
        let room = ENOUGH + most + STRIDE + V::SPAN;
        assert!(u32::try_from(room).is_ok(), "a list has fewer than 2³² placements");
        let [sums, differences] = &mut self.words;
        // Slices of one length need one check between them.
        let (sums, differences) =
            (&mut sums.first(room)[..room], &mut differences.first(room)[..room]);
        let (mut start, mut made) = (0, 0);
        for (&list, range) in lists.iter().zip(&mut self.ranges) {
            let end = write(list, [sums, differences], start);
            sums[end..][..V::SPAN].fill(PADDING);
            *range = [start as u32, end as u32];
            (start, made) = (end.next_multiple_of(V::SPAN), made + 1);
            if start >= ENOUGH {
                break;
            }
        }
        let words = [&sums[..start], &differences[..start]];
        Handful { lists: &lists[..made], words, ranges: &self.ranges[..made] }
    }
}
