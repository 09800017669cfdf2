//! The kernels, and the memory that they keep from one call to the next.

use std::any::Any;

use super::buffer::Piece;
use super::last_rows::{Cells, Ends, Finish, TableRow};
use super::lists::{Growth, Lists};
use super::meetings::Meetings;
use crate::simd::{Kernel, Vectors};
use crate::stop::Work;

/// Holds the [`Memory`] of the back end that last ran.
#[derive(Default)]
pub struct KernelScratch(Option<Box<dyn Any + Send>>);

struct Memory<V: Vectors> {
    lists: Lists<V>,
    cells: Cells<V>,
}

impl KernelScratch {
    fn memory<V: Vectors>(&mut self, vectors: V) -> &mut Memory<V> {
        self.0.take_if(|memory| !memory.is::<Memory<V>>());
        let new = || Box::new(Memory::<V> { lists: Lists::new(), cells: Cells::new(vectors) }) as _;
        self.0.get_or_insert_with(new).downcast_mut().expect("any other memory was dropped")
    }
}

/// Shows `visit` each piece of each last list, with the rank of its column set.
pub struct Grow<'a> {
    pub growth: Growth<'a>,
    pub visit: &'a mut dyn FnMut(usize, Piece),
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for Grow<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let Grow { growth, visit, scratch } = self;
        scratch.memory(vectors).lists.grow(vectors, growth, |_, rank, piece| visit(rank, piece))
    }
}

/// Adds to each tip's table the ways to go on from its last lists to its partners' `ends`.
pub struct FillTables<'a> {
    pub growth: Growth<'a>,
    pub ends: &'a [Ends],
    pub meetings: &'a Meetings,
    pub tables: &'a mut [Vec<TableRow>],
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for FillTables<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let FillTables { growth, ends, meetings, tables, scratch } = self;
        let Memory { lists, cells } = scratch.memory(vectors);
        let mut finishes = Vec::with_capacity(ends.len());
        for (ends, table) in ends.iter().zip(tables) {
            finishes.push(Finish::new(vectors, ends, meetings, table));
        }
        lists.grow(
            vectors,
            growth,
            #[inline(always)]
            |tip, rank, piece| {
                let (finish, cells) = (&mut finishes[tip], &mut *cells);
                vectors.apart(
                    #[inline(always)]
                    move || finish.count(rank, piece, cells),
                );
            },
        )
    }
}

/// The bytes that the lists have taken so far.
#[cfg(test)]
pub struct ListBytes<'a>(pub &'a mut KernelScratch);

#[cfg(test)]
impl Kernel for ListBytes<'_> {
    type Output = usize;

    fn run<V: Vectors>(self, vectors: V) -> usize {
        self.0.memory(vectors).lists.bytes()
    }
}
