//! The quarter on odd columns: a tree of prefixes, whose leaves list the ways to end them.

use std::ops::Range;

use super::class::subsets;
use super::geometry::{HalfSet, MAX_WIDTH, Quarter, Row};
use super::lanes::{append_clear, pad};
use crate::board::{bits, low_bits};
use crate::plan::{Stop, Work};
use crate::simd::{Kernel, Vectors};

/// The most queens in a suffix: two for each of a step's two look-ups. A column set then has at
/// most 4! suffixes, whose 8 × 24 matches with one chunk fit in a byte.
pub const MAX_SUFFIX: usize = 4;

/// Where a suffix's two entries are in the pair tables, in bytes. See [`pair_offset`].
pub type Suffix = [u16; 2];

/// The suffixes of one leaf that complete one column set.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub slot: u16,
    /// Where they end among the leaf's suffixes, of which there are at most 15 · 14 · 13 · 12.
    pub end: u16,
}

/// A prefix: one queen in each of the first `depth` rows.
#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The diagonals of its last queen.
    pub diagonals: u64,
    pub depth: u8,
    /// The columns that it leaves.
    pub open: HalfSet,
    /// The first node that is not below this one.
    pub next: u32,
    first_run: u32,
    first_suffix: u32,
}

pub struct Tree {
    pub rows: Vec<Row>,
    /// How many rows a leaf's prefix fills.
    pub depth: usize,
    /// In preorder, then one more that ends the last. They depend only on the prefix rows, so
    /// trees that share those can be walked as one.
    pub nodes: Vec<Node>,
    runs: Vec<Run>,
    suffixes: Vec<Suffix>,
}

impl Tree {
    pub fn prefix_rows(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.depth].iter().map(|row| row.bit)
    }

    /// The rows of the first and of the second look-up: up to two each.
    pub fn suffix_rows(&self) -> [&[Row]; 2] {
        let rows = &self.rows[self.depth..];
        rows.split_at(rows.len().min(2)).into()
    }

    /// The runs below a node. In a leaf their slots ascend.
    #[inline(always)]
    pub fn runs(&self, node: usize) -> &[Run] {
        let (node, next) = (&self.nodes[node], &self.nodes[self.nodes[node].next as usize]);
        &self.runs[node.first_run as usize..next.first_run as usize]
    }

    /// The suffixes from a leaf's first on.
    #[inline(always)]
    pub fn suffixes(&self, leaf: usize) -> &[Suffix] {
        &self.suffixes[self.nodes[leaf].first_suffix as usize..]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.runs[..]) + size_of_val(&self.suffixes[..])
    }
}

/// Where a look-up finds the entry for the `first`-th and `second`-th of a leaf's `open` columns,
/// in vectors. A row that the look-up lacks has column 0.
#[inline(always)]
pub fn pair_offset(look_up: usize, open: usize, first: usize, second: usize) -> usize {
    let open = open.max(1);
    (look_up * open + second) * open + first
}

/// Builds the tree of a quarter's placements on `sets`, which fill the slots from `first_slot` on.
///
/// The placements of the suffix rows alone are listed once, sorted by column set. Each is a mask of
/// its squares, 16 bits a row. A prefix queen attacks another such mask, so going down the tree is
/// one vector filter a node, and what reaches a leaf is still in order.
pub struct MakeTree<'a> {
    pub quarter: &'a Quarter,
    /// How many rows the suffixes fill, at most [`MAX_SUFFIX`].
    pub suffix: usize,
    /// In the order of `set ^ order_mask`.
    pub sets: Vec<HalfSet>,
    pub order_mask: HalfSet,
    pub first_slot: usize,
    pub stop: &'a Stop,
}

const NO_SLOT: u16 = u16::MAX;

impl Kernel for MakeTree<'_> {
    type Output = Work<Tree>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<Tree> {
        let (rows, width) = (&self.quarter.rows, self.quarter.width);
        let depth = rows.len().saturating_sub(self.suffix);
        let mut slots = vec![NO_SLOT; 1 << width];
        for (slot, &set) in (self.first_slot..).zip(&self.sets) {
            slots[usize::from(set)] = slot as u16;
        }
        let attacks: Vec<_> = (0..rows.len()).map(|row| attacks(rows, row, depth)).collect();
        let mut lists = vec![Vec::new(); depth + 1];
        let len =
            all_suffixes(&rows[depth..], &attacks[depth..], width, self.order_mask, &mut lists[0]);

        let tree =
            Tree { rows: rows.clone(), depth, nodes: vec![], runs: vec![], suffixes: vec![] };
        let mut builder = Builder { tree, slots, attacks, lists, stop: self.stop };
        let root = Node { open: low_bits(width) as HalfSet, ..Node::default() };
        builder.add(vectors, root, 0, len)?;
        builder.push(Node::default());

        let mut tree = builder.tree;
        tree.runs.shrink_to_fit();
        tree.suffixes.shrink_to_fit();
        Ok(tree)
    }
}

/// For each column of a row, the squares of the other suffix rows that a queen there attacks.
type Attacks = [u64; MAX_WIDTH + 1];

fn attacks(rows: &[Row], from: usize, depth: usize) -> Attacks {
    std::array::from_fn(|column| {
        let mut squares = 0;
        for (index, row) in rows.iter().enumerate().skip(depth).filter(|&(index, _)| index != from)
        {
            let shares = |other: usize| {
                other == column || row.diagonals[other] & rows[from].diagonals[column] != 0
            };
            let in_row: u64 = (0..MAX_WIDTH).map(|other| u64::from(shares(other)) << other).sum();
            squares |= in_row << (16 * (index - depth));
        }
        squares
    })
}

/// Lists the placements of the suffix rows in `out`, padded, and returns how many there are.
fn all_suffixes(
    rows: &[Row],
    attacks: &[Attacks],
    width: usize,
    order_mask: HalfSet,
    out: &mut Vec<u64>,
) -> usize {
    let mut orders = vec![[0; MAX_SUFFIX]];
    for last in 1..rows.len() {
        let swapped = |mut order: [usize; MAX_SUFFIX], with: usize| {
            order[last] = last;
            order.swap(with, last);
            order
        };
        orders = orders
            .iter()
            .flat_map(|&order| (0..=last).map(move |with| swapped(order, with)))
            .collect();
    }
    let mut sets: Vec<HalfSet> = subsets(low_bits(width) as HalfSet, rows.len()).collect();
    sets.sort_by_key(|set| set ^ order_mask);
    let allowed = (0..).step_by(16).zip(rows).map(|(shift, row)| u64::from(row.allowed) << shift);
    let forbidden = !allowed.sum::<u64>();

    out.resize(sets.len() * orders.len(), 0);
    let mut len = 0;
    for set in sets {
        let mut columns = [0; MAX_SUFFIX];
        columns.iter_mut().zip(bits(set.into())).for_each(|(slot, column)| *slot = column);
        for order in &orders {
            let (mut squares, mut attacked) = (0, forbidden);
            for (row, attacks) in attacks.iter().enumerate() {
                squares |= 1 << (16 * row + columns[order[row]]);
                attacked |= attacks[columns[order[row]]];
            }
            out[len] = squares;
            len += usize::from(squares & attacked == 0);
        }
    }
    pad(out, len);
    len
}

struct Builder<'a> {
    tree: Tree,
    slots: Vec<u16>,
    attacks: Vec<Attacks>,
    /// For each depth, the suffixes that the prefix so far leaves.
    lists: Vec<Vec<u64>>,
    stop: &'a Stop,
}

impl Builder<'_> {
    fn push(&mut self, node: Node) {
        let (first_run, first_suffix) =
            (self.tree.runs.len() as u32, self.tree.suffixes.len() as u32);
        self.tree.nodes.push(Node { first_run, first_suffix, ..node });
    }

    /// Adds `node`, whose prefix holds the diagonals `taken` and leaves `len` suffixes, and all below.
    fn add<V: Vectors>(&mut self, vectors: V, node: Node, taken: u64, len: usize) -> Work<()> {
        // A recursive function cannot be inlined, so it enables the instructions itself.
        vectors.vectorize(
            #[inline(always)]
            || {
                self.stop.check()?;
                let (index, depth) = (self.tree.nodes.len(), usize::from(node.depth));
                self.push(node);
                if depth == self.tree.depth {
                    self.fill_leaf::<V>(node.open, 0..len);
                } else {
                    for column in bits((node.open & self.tree.rows[depth].allowed).into()) {
                        let diagonals = self.tree.rows[depth].diagonals[column];
                        if diagonals & taken == 0 {
                            let len = self.filter(vectors, depth, column, len);
                            let open = node.open ^ 1 << column;
                            let child = Node { diagonals, depth: node.depth + 1, open, ..node };
                            self.add(vectors, child, taken | diagonals, len)?;
                        }
                    }
                }
                self.tree.nodes[index].next = self.tree.nodes.len() as u32;
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn filter<V: Vectors>(&mut self, vectors: V, depth: usize, column: usize, len: usize) -> usize {
        let (above, below) = self.lists.split_at_mut(depth + 1);
        let chunks = &above[depth].as_chunks().0[..len.div_ceil(8)];
        let len = append_clear(vectors, chunks, self.attacks[depth][column], 0, &mut below[0], 0);
        pad(&mut below[0], len);
        len
    }

    #[inline(always)]
    fn fill_leaf<V: Vectors>(&mut self, open: HalfSet, items: Range<usize>) {
        let Tree { runs, suffixes, depth, .. } = &mut self.tree;
        let prefix = (self.slots.len() - 1) ^ usize::from(open);
        // An empty row of a mask has 16 trailing zeros, and so gets rank 0.
        let mut rank = [0; 17];
        bits(open.into()).enumerate().for_each(|(index, column)| rank[column] = index);
        let open = open.count_ones() as usize;

        let (first_run, first_suffix) = (runs.len(), suffixes.len());
        runs.resize(first_run + items.len() + 1, Run::default());
        suffixes.resize(first_suffix + items.len(), [0; 2]);
        let (new_runs, new_suffixes) = (&mut runs[first_run..], &mut suffixes[first_suffix..]);
        let (mut run_count, mut len, mut last_slot) = (0, 0, NO_SLOT);
        for &squares in &self.lists[*depth][items] {
            let rows = [0, 16, 32, 48].map(|shift| (squares >> shift) as u16);
            let slot = self.slots[prefix | usize::from(rows[0] | rows[1] | rows[2] | rows[3])];
            if slot == NO_SLOT {
                continue;
            }
            let [a, b, c, d] = rows.map(|row| rank[row.trailing_zeros() as usize]);
            let offsets = [pair_offset(0, open, a, b), pair_offset(1, open, c, d)];
            new_suffixes[len] = offsets.map(|offset| (offset * V::BYTES) as u16);
            len += 1;
            run_count += usize::from(slot != last_slot);
            new_runs[run_count - 1] = Run { slot, end: len as u16 };
            last_slot = slot;
        }
        runs.truncate(first_run + run_count);
        suffixes.truncate(first_suffix + len);
    }
}
