//! The kernels, and the memory that they keep from one call to the next.

use std::any::Any;

use super::ends::Ends;
use super::last_rows::Tally;
use super::lists::{Growth, Lists, Visit};
use super::tables::Table;
use crate::simd::{Kernel, Vectors};
use crate::stop::Work;

/// Holds the [`Memory`] of the back end that last ran.
#[derive(Default)]
pub struct KernelScratch(Option<Box<dyn Any + Send>>);

struct Memory<V: Vectors> {
    lists: Lists<V>,
    tally: Tally<V>,
}

impl KernelScratch {
    fn memory<V: Vectors>(&mut self, vectors: V) -> &mut Memory<V> {
        self.0.take_if(|memory| !memory.is::<Memory<V>>());
        let new = || {
            Box::new(Memory::<V> { lists: Lists::new(vectors), tally: Tally::new(vectors) }) as _
        };
        self.0.get_or_insert_with(new).downcast_mut().expect("any other memory was dropped")
    }
}

fn grow<V: Vectors>(vectors: V, lists: &mut Lists<V>, growth: Growth, visit: Visit) -> Work<()> {
    vectors.apart(
        #[inline(always)]
        || lists.grow(vectors, growth, visit),
    )
}

/// Shows `visit` the last lists.
pub struct Grow<'a> {
    pub growth: Growth<'a>,
    pub visit: Visit<'a>,
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for Grow<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        grow(vectors, &mut self.scratch.memory(vectors).lists, self.growth, self.visit)
    }
}

/// Adds to each family's table the ways to go on from its last lists to its partners' `ends`.
pub struct FillTables<'a> {
    pub growth: Growth<'a>,
    pub ends: &'a [Ends],
    pub tables: &'a mut [Table],
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for FillTables<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let FillTables { growth, ends, tables, scratch } = self;
        let Memory { lists, tally } = scratch.memory(vectors);
        let ends: Vec<_> = ends.iter().map(|ends| (ends, ends.choices(vectors))).collect();
        grow(vectors, lists, growth, &mut |tip, handful| {
            let (ends, table, tally) = (ends[tip], tables[tip].rows(), &mut *tally);
            vectors.enabled(
                #[inline(always)]
                move || tally.count(vectors, handful, ends, table),
            );
        })
    }
}
