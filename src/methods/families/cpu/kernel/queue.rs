//! Segments of lists that wait for the rest of their list, first in and first out.
//!
//! All queues take their room in *chunks* from one stack. A chunk that has just been read is the next
//! to be written, so it is still cached, and the queues take only as much of the cache as is waiting
//! at one time.

use std::collections::VecDeque;

use crate::simd::Vectors;

/// The most placements that one call may add.
pub const LONGEST: usize = 2048;

/// A queue moves on to another chunk once it has written so many words to one.
const FILL: usize = 4096;

/// Segments are copied in strides of so many placements, which go beyond their ends.
pub const STRIDE: usize = 32;

/// It is an odd number of cache lines, so that a placement's two words are in different sets of the cache.
const ROOM: usize = FILL + LONGEST + STRIDE + 48;

/// A segment's header is its length, with this bit if the next segment belongs to the same list.
const GOES_ON: u32 = 1 << 31;

/// The sum words and the difference words. Among the former, each segment follows its header.
type Chunk = Box<[[u32; ROOM]; 2]>;

/// The chunks that no queue has.
#[derive(Default)]
pub struct Spare(Vec<Chunk>);

/// It must be read to its end before more is written.
#[derive(Default)]
pub struct Queue {
    /// The chunk that is being written or read, and the place in it.
    current: Option<Chunk>,
    at: usize,
    /// Where writing or reading must move on to another chunk. Only one is under way, and the other has 0.
    write_limit: usize,
    read_limit: usize,
    /// The chunks that are written and not yet read, each with its length.
    waiting: VecDeque<(Chunk, usize)>,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.at == self.read_limit && self.waiting.is_empty()
    }

    /// Adds a segment. `write` has room for [`LONGEST`] placements, and returns how many it wrote.
    #[inline(always)]
    pub fn push(
        &mut self,
        spare: &mut Spare,
        goes_on: bool,
        write: impl FnOnce([&mut [u32]; 2]) -> usize,
    ) {
        if self.at >= self.write_limit {
            self.write_on(spare);
        }
        let [sums, differences] = &mut **self.current.as_mut().expect("it has a chunk");
        // The remainder changes nothing, but shows the compiler that there is room.
        let at = self.at % FILL;
        let len = write([&mut sums[at + 1..][..LONGEST], &mut differences[at + 1..][..LONGEST]]);
        sums[at] = len as u32 | if goes_on { GOES_ON } else { 0 };
        self.at = at + 1 + len;
    }

    /// Moves the next list's segments to `out`, from `end` on, and returns the new end.
    #[inline(always)]
    pub fn pop<V: Vectors>(
        &mut self,
        vectors: V,
        spare: &mut Spare,
        [sums, differences]: [&mut [u32]; 2],
        mut end: usize,
    ) -> usize {
        loop {
            if self.at >= self.read_limit {
                self.read_on(spare);
            }
            let (chunk, at) = (&**self.current.as_ref().expect("it has a chunk"), self.at % FILL);
            let header = chunk[0][at];
            let len = (header & !GOES_ON) as usize;
            // Nearly all segments take one stride, so even an empty one is copied without asking.
            let mut done = 0;
            loop {
                for (out, words) in [&mut *sums, &mut *differences].into_iter().zip(chunk) {
                    let words = &words[at + 1 + done % LONGEST..][..STRIDE];
                    vectors.prefetch(words);
                    vectors.prefetch(&words[STRIDE / 2..]);
                    out[end + done..end + done + STRIDE].copy_from_slice(words);
                }
                done += STRIDE;
                if done >= len {
                    break;
                }
            }
            (self.at, end) = (at + 1 + len, end + len);
            if header & GOES_ON == 0 {
                return end;
            }
        }
    }

    #[cold]
    fn write_on(&mut self, spare: &mut Spare) {
        assert!(self.read_limit == 0 || self.is_empty());
        self.leave_chunk(spare);
        let new = || vec![[0; ROOM]; 2].try_into().expect("the length is the array's");
        self.current = Some(spare.0.pop().unwrap_or_else(new));
        (self.write_limit, self.read_limit) = (FILL, 0);
    }

    #[cold]
    fn read_on(&mut self, spare: &mut Spare) {
        self.leave_chunk(spare);
        let (chunk, len) = self.waiting.pop_front().expect("every parent has sent a segment");
        (self.current, self.write_limit, self.read_limit) = (Some(chunk), 0, len);
    }

    fn leave_chunk(&mut self, spare: &mut Spare) {
        let (chunk, len) = (self.current.take(), std::mem::take(&mut self.at));
        if self.write_limit > 0 {
            self.waiting.extend(chunk.map(|chunk| (chunk, len)));
        } else {
            spare.0.extend(chunk);
        }
    }
}
