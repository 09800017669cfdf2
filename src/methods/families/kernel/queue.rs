//! Segments of lists that wait for the rest of their list, first in and first out.

use super::level::Placements;

/// Each segment follows its length.
#[derive(Default)]
pub struct Queue {
    /// The sum words in the first half, and the difference words in the second.
    words: Vec<u32>,
    read: usize,
    written: usize,
}

impl Queue {
    pub fn clear(&mut self) {
        (self.read, self.written) = (0, 0);
    }

    /// Adds a segment. `write` has room for `most` placements, and returns how many it wrote.
    #[inline(always)]
    pub fn push(&mut self, most: usize, write: impl FnOnce([&mut [u32]; 2]) -> usize) {
        let start = self.written + 1;
        if 2 * (start + most) > self.words.len() {
            self.grow(start + most);
        }
        let half = self.words.len() / 2;
        let (sums, differences) = self.words.split_at_mut(half);
        let len = write([&mut sums[start..][..most], &mut differences[start..][..most]]);
        sums[start - 1] = len as u32;
        self.written = start + len;
    }

    /// The next segment's length, and its words with anything after them.
    #[inline(always)]
    pub fn pop(&mut self) -> (usize, Placements<'_>) {
        let (len, start) = (self.words[self.read] as usize, self.read + 1);
        // An empty queue starts again at its front, which is still cached.
        let empty = start + len == self.written;
        self.read = std::hint::select_unpredictable(empty, 0, start + len);
        self.written = std::hint::select_unpredictable(empty, 0, self.written);
        (len, [&self.words[start..], &self.words[self.words.len() / 2 + start..]])
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let (old, new) = (self.words.len() / 2, len * 5 / 4);
        self.words.reserve_exact(2 * (new - old));
        self.words.resize(2 * new, 0);
        self.words.copy_within(old..old + self.written, new);
    }
}
