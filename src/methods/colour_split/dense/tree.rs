//! The quarter on odd columns: a tree of prefixes, whose leaves list the ways to end them.

use crate::methods::halves::{Prefix, Row};

/// The suffixes of one leaf that complete one column set are a *run*. It has at most 4! of them,
/// whose 8 × 24 matches with one chunk fit in a byte.
pub const LONGEST_RUN: usize = 24;

/// A suffix is its index in each pair table: its second queen's rank among the free squares of its
/// row, times the free squares of the first queen's row, plus the first queen's rank.
pub type Code = [u8; 2];

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// One queen in each of the first `depth` rows.
    pub prefix: Prefix,
    pub depth: u8,
    /// The diagonals of the last of them.
    pub diagonals: u64,
    /// The first node that is not below this one.
    pub next: u32,
}

pub struct Tree {
    pub(super) rows: Vec<Row>,
    /// How many rows a leaf's prefix fills.
    pub(super) depth: usize,
    /// The bits of the rows of each look-up. A quarter of under four rows lacks some.
    pub(super) look_ups: [[Option<u8>; 2]; 2],
    /// In preorder. They depend only on the prefix rows, so trees that share those walk as one.
    pub(super) nodes: Vec<Node>,
    /// Where each node's codes start, and where the last one's end.
    pub(super) starts: Vec<usize>,
    pub(super) codes: Vec<Code>,
}

impl Tree {
    pub fn prefix_rows(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.depth].iter().map(|row| row.bit)
    }

    pub fn suffix_rows(&self) -> &[Row] {
        &self.rows[self.depth..]
    }

    #[inline(always)]
    pub fn runs(&self, leaf: usize) -> Runs<'_> {
        Runs(&self.codes[self.starts[leaf]..self.starts[leaf + 1]])
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.codes[..])
    }
}

/// A leaf's runs, grouped by length so that the loop over a run can be predicted.
///
/// A *code* is two bytes of a leaf.
/// A group is a code with that length, a code with the number of codes that follow, and its runs.
/// A run is a code with its slot, and its suffixes. The slots of a group ascend.
pub struct Runs<'a>(&'a [Code]);

impl Runs<'_> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Iterator for Runs<'a> {
    /// The length of a group's runs, and their codes.
    type Item = (usize, &'a [Code]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (&[len, codes], rest) = self.0.split_first_chunk()?;
        let (runs, rest) = rest.split_at_checked(u16::from_le_bytes(codes).into())?;
        self.0 = rest;
        Some((u16::from_le_bytes(len).into(), runs))
    }
}
