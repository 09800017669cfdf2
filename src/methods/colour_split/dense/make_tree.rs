//! The making of a [`Tree`].

use super::tree::{Code, LONGEST_RUN, Node, Tree};
use crate::methods::colour_split::SUFFIX;
use crate::methods::colour_split::lanes::{append_clear, pad};
use crate::methods::halves::{HalfSet, MAX_WIDTH, Prefix, Quarter, Row, Slot, Slots};
use crate::simd::{Kernel, Vectors};
use crate::stop::{Stop, Work};

/// Builds the tree of a quarter's placements on `sets`, whose indices are their slots.
///
/// The placements of the suffix rows alone are listed once, sorted by column set. Each is a mask of
/// its squares, 16 bits a row. A prefix queen attacks another such mask, so going down the tree is
/// one vector filter a node, and what reaches a leaf is still in order.
pub struct MakeTree<'a> {
    pub quarter: &'a Quarter,
    pub sets: Vec<HalfSet>,
    pub stop: &'a Stop,
}

impl Kernel for MakeTree<'_> {
    type Output = Work<Tree>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<Tree> {
        let (rows, width) = (&self.quarter.rows, self.quarter.width);
        let depth = rows.len().saturating_sub(SUFFIX);
        let slots = Slots::new(width, &self.sets);
        let attacks: Vec<_> = (0..rows.len()).map(|row| attacks(rows, row, depth)).collect();
        let mut lists = vec![Vec::new(); depth + 1];
        let len = all_suffixes(&rows[depth..], &attacks[depth..], width, &mut lists[0]);

        let bit = |index: usize| rows.get(depth + index).map(|row| row.bit as u8);
        let look_ups = [[bit(0), bit(1)], [bit(2), bit(3)]];
        let (nodes, starts, codes) = (Vec::new(), vec![0], Vec::new());
        let tree = Tree { rows: rows.clone(), depth, look_ups, nodes, starts, codes };
        let (suffixes, runs) = (vec![[0; 2]; len], vec![Run::default(); len + 1]);
        let mut builder = Builder { tree, slots, attacks, lists, suffixes, runs, stop: self.stop };
        builder.add(vectors, Node::default(), len)?;

        let mut tree = builder.tree;
        tree.nodes.shrink_to_fit();
        tree.starts.shrink_to_fit();
        tree.codes.shrink_to_fit();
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
fn all_suffixes(rows: &[Row], attacks: &[Attacks], width: usize, out: &mut Vec<u64>) -> usize {
    let mut orders = vec![[0; SUFFIX]];
    for last in 1..rows.len() {
        let swapped = |mut order: [usize; SUFFIX], with: usize| {
            order[last] = last;
            order.swap(with, last);
            order
        };
        orders = orders
            .iter()
            .flat_map(|&order| (0..=last).map(move |with| swapped(order, with)))
            .collect();
    }
    let sets: Vec<HalfSet> = HalfSet::all(width, rows.len()).collect();
    let allowed = (0..).step_by(16).zip(rows).map(|(shift, row)| u64::from(row.allowed.0) << shift);
    let forbidden = !allowed.sum::<u64>();

    out.resize(sets.len() * orders.len(), 0);
    let mut len = 0;
    for set in sets {
        let mut columns = [0; SUFFIX];
        columns.iter_mut().zip(set.bits()).for_each(|(slot, column)| *slot = column);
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

/// A run of the leaf in hand. These sort in the order in which a leaf stores them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Run(u64);

impl Run {
    fn new(len: usize, slot: Slot, start: usize) -> Self {
        Run((len as u64) << 48 | u64::from(slot.0) << 32 | start as u64)
    }

    fn len(self) -> usize {
        (self.0 >> 48) as usize
    }

    fn slot(self) -> Slot {
        Slot((self.0 >> 32) as u16)
    }

    fn start(self) -> usize {
        self.0 as u32 as usize
    }
}

struct Builder<'a> {
    tree: Tree,
    slots: Slots,
    attacks: Vec<Attacks>,
    /// For each depth, the suffixes that the prefix so far leaves.
    lists: Vec<Vec<u64>>,
    /// Room for one leaf.
    suffixes: Vec<Code>,
    runs: Vec<Run>,
    stop: &'a Stop,
}

impl Builder<'_> {
    /// Adds `node`, which leaves `len` suffixes, and all below it.
    fn add<V: Vectors>(&mut self, vectors: V, node: Node, len: usize) -> Work<()> {
        vectors.enabled(
            #[inline(always)]
            || {
                self.stop.check()?;
                let (index, depth) = (self.tree.nodes.len(), usize::from(node.depth));
                self.tree.nodes.push(node);
                if depth == self.tree.depth {
                    let runs = self.find_runs(node.prefix, len);
                    self.store_runs(runs);
                }
                self.tree.starts.push(self.tree.codes.len());
                if depth < self.tree.depth {
                    for column in self.tree.rows[depth].free(node.prefix).bits() {
                        let diagonals = self.tree.rows[depth].diagonals[column];
                        let prefix = node.prefix.with(column, diagonals);
                        let child = Node { prefix, depth: node.depth + 1, diagonals, next: 0 };
                        let len = self.filter(vectors, depth, column, len);
                        self.add(vectors, child, len)?;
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

    /// Turns the `len` suffixes that a whole prefix leaves into codes, and returns how many runs
    /// they make.
    #[inline(always)]
    fn find_runs(&mut self, prefix: Prefix, len: usize) -> usize {
        // What each square adds to its index. A missing row has 16 trailing zeros, and adds nothing.
        let (mut ranks, mut step) = ([[0; 17]; SUFFIX], 1);
        for (index, (ranks, row)) in ranks.iter_mut().zip(self.tree.suffix_rows()).enumerate() {
            let free = row.free(prefix);
            (0..).zip(free.bits()).for_each(|(rank, column)| ranks[column] = rank * step);
            step = if index % 2 == 0 { free.len() as u8 } else { 1 };
        }
        let (mut runs, mut start, mut end, mut last_slot) = (0, 0, 0, Slot::NONE);
        for &squares in &self.lists[self.tree.depth][..len] {
            let [a, b, c, d] = [squares, squares >> 16, squares >> 32, squares >> 48];
            let slot = self.slots.of(prefix.columns | HalfSet((a | b | c | d) as u16));
            if slot == Slot::NONE {
                continue;
            }
            let rank = |row: usize, squares| ranks[row][(squares as u16).trailing_zeros() as usize];
            self.suffixes[end] = [rank(0, a) + rank(1, b), rank(2, c) + rank(3, d)];
            start = std::hint::select_unpredictable(slot == last_slot, start, end);
            runs += usize::from(slot != last_slot);
            (end, last_slot) = (end + 1, slot);
            self.runs[runs - 1] = Run::new(end - start, slot, start);
        }
        runs
    }

    #[inline(always)]
    fn store_runs(&mut self, runs: usize) {
        let (runs, codes) = (&mut self.runs[..runs], &mut self.tree.codes);
        runs.sort_unstable();
        for group in runs.chunk_by(|a, b| a.len() == b.len()) {
            // There are at most 1,365 column sets of four, so the group's size fits in a code.
            let len = group[0].len();
            assert!(len <= LONGEST_RUN, "a run's matches must fit in a byte");
            codes.extend([len, group.len() * (len + 1)].map(|code| (code as u16).to_le_bytes()));
            for run in group {
                codes.push(run.slot().0.to_le_bytes());
                codes.extend(self.suffixes[run.start()..][..len].iter().copied());
            }
        }
    }
}
