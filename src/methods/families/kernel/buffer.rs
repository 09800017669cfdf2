//! The list that is being made. It stays in the first-level cache, and leaves in pieces.

use fearless_simd::prelude::*;

use crate::simd::{MAX_BYTES, Span, Vectors};

/// The most spans in a piece.
pub const SPANS: usize = 12;

/// Fills a list up to whole spans. It has every diagonal, so it leaves no square free.
const PADDING: u32 = u32::MAX;

/// The sum words and the difference words of some placements.
pub type Placements<'a> = [&'a [u32]; 2];

/// A piece of a list.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub len: usize,
    /// Padded to whole spans.
    pub words: Placements<'a>,
}

impl Piece<'_> {
    #[inline(always)]
    pub fn spans<V: Vectors>(self, vectors: V) -> impl Iterator<Item = [Span<V>; 2]> {
        let [sums, differences] = self.words;
        sums.chunks_exact(V::SPAN).zip(differences.chunks_exact(V::SPAN)).map(
            #[inline(always)]
            move |(sums, differences)| [load(vectors, sums), load(vectors, differences)],
        )
    }
}

#[inline(always)]
pub fn load<V: Vectors>(vectors: V, words: &[u32]) -> Span<V> {
    let (low, high) = words[..V::SPAN].split_at(V::SPAN / 2);
    [V::u32s::from_slice(vectors.token(), low), V::u32s::from_slice(vectors.token(), high)]
}

#[inline(always)]
pub fn store<V: Vectors>([low, high]: Span<V>, bits: u32, words: &mut [u32]) {
    (low | bits).store_slice(&mut words[..V::SPAN / 2]);
    (high | bits).store_slice(&mut words[V::SPAN / 2..V::SPAN]);
}

#[repr(align(64))]
pub struct Buffer(pub [[u32; (SPANS + 1) * MAX_BYTES / 2]; 2]);

/// Writes one list to a buffer, and hands each piece to `sink`.
pub struct Writer<'a, V, S> {
    vectors: V,
    buffer: &'a mut Buffer,
    len: usize,
    sink: S,
}

impl<'a, V: Vectors, S: FnMut(Piece)> Writer<'a, V, S> {
    const FULL: usize = SPANS * V::SPAN;

    #[inline(always)]
    pub fn new(vectors: V, buffer: &'a mut Buffer, sink: S) -> Self {
        Writer { vectors, buffer, len: 0, sink }
    }

    /// Takes the first `len` placements that `write` puts in the room for a span.
    #[inline(always)]
    pub fn add(&mut self, len: usize, write: impl FnOnce([&mut [u32]; 2])) {
        write(self.room());
        self.len += len;
    }

    #[inline(always)]
    pub fn finish(mut self) {
        for room in self.room() {
            room.fill(PADDING);
        }
        if self.len > 0 {
            self.hand_over(self.len);
        }
    }

    #[inline(always)]
    fn room(&mut self) -> [&mut [u32]; 2] {
        if self.len >= Self::FULL {
            rarely();
            self.hand_over(Self::FULL);
            for words in &mut self.buffer.0 {
                store::<V>(load(self.vectors, &words[Self::FULL..]), 0, words);
            }
            self.len %= V::SPAN;
        }
        let ([sums, differences], room) = (&mut self.buffer.0, self.len..self.len + V::SPAN);
        [&mut sums[room.clone()], &mut differences[room]]
    }

    #[inline(always)]
    fn hand_over(&mut self, len: usize) {
        let ([sums, differences], padded) = (&self.buffer.0, len.next_multiple_of(V::SPAN));
        (self.sink)(Piece { len, words: [&sums[..padded], &differences[..padded]] });
    }
}

#[cold]
fn rarely() {}
