//! A *sheaf* is a vector of placements, one to a bit. Each byte holds a *chunk*, which is up to
//! eight placements of one lane.
//!
//! Lanes differ in length several times over, so giving each lane the same byte in every sheaf
//! would leave most bits empty. Instead each group's chunks are spread over the sheaves, and each
//! sheaf has shuffles, its *picks*, that bring its bytes' counts back to their lanes.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::level::{Level, seat};
use crate::methods::colour_split::transpose::{Taken, transpose};
use crate::simd::{MAX_BYTES, NO_BYTE, Vectors, Width, unrolled};

/// A pick serves two chunks of each lane, and a sheaf has at most this many picks.
pub const MAX_PICKS: usize = 2;

/// For each of a table row's two vectors, the shuffle that puts two bytes of each lane in its entry.
pub type Pick<V> = [<V as Width>::u8s; 2];

/// Where a lane's 16-bit count stands among the two vectors of a table row.
pub fn entry_of_lane(lane: usize, bytes: usize) -> usize {
    entry_of_seat(seat(lane, bytes), bytes)
}

/// Shuffles stay within a group, so its seats have eight entries in that group of each vector.
#[inline(always)]
fn entry_of_seat(seat: usize, bytes: usize) -> usize {
    seat % 16 / 8 * (bytes / 2) + seat / 16 * 8 + seat % 8
}

/// A level's chunks, spread over sheaves. Byte i of sheaf b is the chunk in *place* i · sheaves + b.
#[derive(Default)]
pub struct Spread {
    pub sheaves: usize,
    /// How many picks a sheaf needs.
    pub picks: usize,
    /// For each place, where its chunk starts among the items, and which of its bits are real.
    starts: Vec<u32>,
    real: Vec<u8>,
    /// For each entry, the first place of its lane and the place after its last, in its group.
    edges: [Places; 2],
}

/// Places, each as a byte and a sheaf.
struct Places {
    bytes: [u16; MAX_BYTES],
    sheaves: [u16; MAX_BYTES],
}

impl Default for Places {
    fn default() -> Self {
        Places { bytes: [0; _], sheaves: [0; _] }
    }
}

impl Spread {
    /// Spreads a level that is not empty over as few sheaves as will take it.
    #[inline(always)]
    pub fn spread<V: Vectors>(&mut self, vectors: V, level: &Level) {
        let mut lens = [0; MAX_BYTES];
        for (len, seat) in lens.iter_mut().zip(0..V::BYTES) {
            *len = (level.bounds[seat + 1] - level.bounds[seat]) as u32;
        }
        let (mut fullest, mut longest) = (0, 0);
        for lens in lens[..V::BYTES].chunks_exact(16) {
            fullest = fullest.max(lens.iter().map(|len| len.div_ceil(8)).sum::<u32>() as usize);
            longest = longest.max(lens.iter().fold(0, |longest, &len| len.max(longest)) as usize);
        }
        let sheaves = fullest.div_ceil(16).max(longest.div_ceil(16 * MAX_PICKS));
        assert!(sheaves <= u16::MAX.into(), "a lane has at most 9! placements");
        (self.sheaves, self.picks) = (sheaves, if longest > 16 * sheaves { 2 } else { 1 });

        if self.real.len() < V::BYTES * sheaves + 8 {
            self.starts.resize(V::BYTES * sheaves + 8, 0);
            self.real.resize(V::BYTES * sheaves + 8, 0);
        }
        let mut edges = [[0; MAX_BYTES]; 2];
        let offsets = u32x8::from_fn(vectors.token(), |chunk| 8 * chunk as u32);
        for group in 0..V::BYTES / 16 {
            let starts = &mut self.starts[16 * sheaves * group..];
            let real = &mut self.real[16 * sheaves * group..][..starts.len()];
            let mut place = 0;
            for member in 0..16 {
                let seat = 16 * group + member;
                let (start, len) = (level.bounds[seat] as u32, lens[seat] as usize);
                // Eight places are written whatever the length, to spare a loop for most lanes.
                (offsets + start).store_slice(&mut starts[place..place + 8]);
                real[place..place + 8].fill(u8::MAX);
                if len > 64 {
                    long_lane(start, &mut starts[place..][..len.div_ceil(8)], &mut real[place..]);
                }
                real[place + len / 8] = ((1u32 << (len % 8)) - 1) as u8;
                edges[0][entry_of_seat(seat, V::BYTES)] = place as u32;
                place += len.div_ceil(8);
                edges[1][entry_of_seat(seat, V::BYTES)] = place as u32;
            }
            starts[place..16 * sheaves].fill(0);
            real[place..16 * sheaves].fill(0);
        }

        // The reciprocal is rounded down, so a quotient may come out one too small.
        let (sheaves, reciprocal) = (sheaves as u32, (1 << 27) / sheaves as u32);
        for (places, edges) in self.edges.iter_mut().zip(&edges) {
            for (entry, &place) in edges[..V::BYTES].iter().enumerate() {
                let byte = (place * reciprocal) >> 27;
                let byte = byte + u32::from(place - byte * sheaves >= sheaves);
                places.bytes[entry] = byte as u16;
                places.sheaves[entry] = (place - byte * sheaves) as u16;
            }
        }
    }

    /// A sheaf's picks. A lane's chunks in one sheaf are neighbours.
    #[inline(always)]
    pub fn pick<V: Vectors>(&self, vectors: V, sheaf: usize) -> [Pick<V>; MAX_PICKS] {
        let mut picks = [[V::u8s::splat(vectors.token(), 0); 2]; MAX_PICKS];
        let [from, to] = &self.edges;
        for (index, pick) in picks.iter_mut().enumerate().take(self.picks) {
            let mut pairs = [0; MAX_BYTES];
            for (entry, pair) in pairs.iter_mut().enumerate().take(V::BYTES) {
                let first = from.bytes[entry] + u16::from(from.sheaves[entry] > sheaf as u16);
                let end = to.bytes[entry] + u16::from(to.sheaves[entry] > sheaf as u16);
                let byte = |nth: u16| if first + nth < end { first + nth } else { NO_BYTE.into() };
                *pair = byte(2 * index as u16) | byte(2 * index as u16 + 1) << 8;
            }
            for (half, pairs) in pick.iter_mut().zip(pairs.chunks_exact(V::u16s::LEN)) {
                *half = V::u16s::from_slice(vectors.token(), pairs).to_bytes();
            }
        }
        picks
    }

    /// Transposes a sheaf, and returns which of its bits are placements.
    #[inline(always)]
    pub fn transpose<V: Vectors>(
        &self,
        vectors: V,
        level: &Level,
        sheaf: usize,
        taken: &mut Taken<V>,
    ) -> V::u8s {
        let (words, items) = (V::u64s::LEN, &level.items[..]);
        let (starts, mut real) = (&self.starts[..], [0; MAX_BYTES]);
        let reals = &self.real[..starts.len()];
        transpose::<V>(
            #[inline(always)]
            |group| {
                // Each square of words is transposed, so that a chunk goes down the rows.
                let mut rows = [V::u64s::splat(vectors.token(), 0); 8];
                unrolled!(for word in 0..(words) {
                    let place = (8 * word + group) * self.sheaves + sheaf;
                    let start = starts[place];
                    real[(8 * word + group) % MAX_BYTES] = reals[place];
                    let chunk = &items[start as usize..start as usize + 8];
                    unrolled!(for square in 0..(8 / words) {
                        let items = &chunk[square * words..][..words];
                        rows[square * words + word] = V::u64s::from_slice(vectors.token(), items);
                    });
                });
                V::transpose_words(rows)
            },
            taken,
        );
        V::u8s::from_slice(vectors.token(), &real[..V::BYTES])
    }
}

#[inline(never)]
fn long_lane(start: u32, starts: &mut [u32], real: &mut [u8]) {
    real[..starts.len()].fill(u8::MAX);
    starts.iter_mut().zip((start..).step_by(8)).for_each(|(place, start)| *place = start);
}
