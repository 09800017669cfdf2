//! The placements of many lanes as one list, sorted so that neighbours share diagonals.

use crate::methods::colour_split::lanes::{Chunk, PADDING};

/// A key has this many central diagonals of each direction. Those are used the most.
const KEY_DIAGONALS: usize = 6;
const KEYS: usize = 1 << (2 * KEY_DIAGONALS);

/// Larger flocks share more of each leaf's work, but every thread has one.
const FULL: usize = 1 << 20;

/// Each item has a placement's diagonals in its low 2n bits, and its lane in the bits above.
#[derive(Default)]
pub struct Flock {
    size: usize,
    lanes: usize,
    unsorted: Vec<u64>,
    sorted: Vec<u64>,
}

impl Flock {
    /// How many lanes of this length to make at once, so that they take much less than a full flock.
    pub fn lanes_at_once(placements: f64) -> usize {
        (FULL as f64 / 4.0 / placements.max(1.0)).ceil() as usize
    }

    /// The most memory for gathering lanes of these bytes together: the flock, its filtered copies,
    /// and the lists from which lanes grow.
    pub fn most_bytes(lane_bytes: f64) -> f64 {
        5.0 * lane_bytes.min(1.25 * (FULL * size_of::<u64>()) as f64)
    }

    /// Empties the flock, for a board of this size.
    pub fn clear(&mut self, size: usize) {
        (self.size, self.lanes) = (size, 0);
        self.unsorted.clear();
    }

    /// The bits of an item that hold diagonals.
    pub fn diagonal_bits(&self) -> usize {
        2 * self.size
    }

    fn lane_bits(&self) -> usize {
        (64 - self.diagonal_bits()).min(16)
    }

    pub fn is_full(&self) -> bool {
        self.lanes == 1 << self.lane_bits() || self.unsorted.len() >= FULL
    }

    /// Takes the next lane. There is always room for 16, and for one more unless the flock is full.
    pub fn add(&mut self, lane: &[u64]) {
        assert!(
            self.lanes >> self.lane_bits() == 0,
            "a lane's number must fit above its diagonals"
        );
        let tag = (self.lanes as u64) << self.diagonal_bits();
        self.unsorted.extend(lane.iter().map(|item| item | tag));
        self.lanes += 1;
    }

    /// The central diagonals of a mask.
    #[inline(always)]
    pub fn key(&self, diagonals: u64) -> u16 {
        let first = self.size.saturating_sub(KEY_DIAGONALS) / 2;
        let field = |shift: usize| (diagonals >> shift) as u16 & ((1 << KEY_DIAGONALS) - 1);
        field(first) | field(first + self.size) << KEY_DIAGONALS
    }

    /// Sorts the items by key. Filters keep that order, so the placements of any sheaf have some
    /// diagonals in common, and a suffix that uses one of those need not meet the sheaf.
    pub fn sort(&mut self) {
        let mut places = vec![0usize; KEYS];
        self.unsorted.iter().for_each(|&item| places[usize::from(self.key(item))] += 1);
        let mut end = 0;
        for key in KEY_ORDER {
            end += std::mem::replace(&mut places[usize::from(key)], end);
        }
        self.sorted.clear();
        self.sorted.resize(end.next_multiple_of(8), PADDING);
        for &item in &self.unsorted {
            let place = &mut places[usize::from(self.key(item))];
            self.sorted[*place] = item;
            *place += 1;
        }
    }

    /// The items as last sorted.
    pub fn chunks(&self) -> &[Chunk] {
        self.sorted.as_chunks().0
    }
}

/// The keys in the order of a Gray code, in which a stretch of keys has the most bits in common.
/// The bits that change most rarely are the most central diagonals of both directions.
const KEY_ORDER: [u16; KEYS] = {
    const RAREST_LAST: [usize; 2 * KEY_DIAGONALS] = [0, 6, 5, 11, 1, 7, 4, 10, 2, 8, 3, 9];
    let (mut keys, mut index) = ([0; KEYS], 1);
    while index < KEYS {
        keys[index] = keys[index - 1] ^ 1 << RAREST_LAST[index.trailing_zeros() as usize];
        index += 1;
    }
    keys
};
