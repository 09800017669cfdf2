//! The kernels, and the memory that they keep from one call to the next.

use std::any::Any;

use super::last_rows::{Cells, Ends, count};
use super::lists::{Growth, Handful, Lists};
use super::meetings::Meetings;
use super::tables::Table;
use crate::simd::{Kernel, Vectors};
use crate::stop::Work;

#[derive(Default)]
pub struct KernelScratch {
    pub lists: Lists,
    /// The [`Cells`] of the back end that last ran.
    cells: Option<Box<dyn Any + Send>>,
}

/// Shows `visit` the last lists.
pub struct Grow<'a> {
    pub growth: Growth<'a>,
    pub visit: &'a mut dyn FnMut(Handful),
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for Grow<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let Grow { growth, visit, scratch } = self;
        scratch.lists.grow(vectors, growth, visit)
    }
}

/// Adds to each tip's table the ways to go on from its last lists to its partners' `ends`.
pub struct FillTables<'a> {
    pub growth: Growth<'a>,
    pub ends: &'a [Ends],
    pub meetings: &'a Meetings,
    pub tables: &'a mut [Table],
    pub scratch: &'a mut KernelScratch,
}

impl Kernel for FillTables<'_> {
    type Output = Work<()>;

    #[inline(always)]
    fn run<V: Vectors>(self, vectors: V) -> Work<()> {
        let FillTables { growth, ends, meetings, tables, scratch } = self;
        scratch.cells.take_if(|cells| !cells.is::<Cells<V>>());
        let cells = scratch.cells.get_or_insert_with(|| Box::new(Cells::new(vectors)));
        let cells: &mut Cells<V> = cells.downcast_mut().expect("any other cells were dropped");
        let ends: Vec<_> = ends.iter().map(|ends| (ends, ends.choices(vectors))).collect();
        scratch.lists.grow(
            vectors,
            growth,
            #[inline(always)]
            |handful| {
                let (ends, table, cells) =
                    (ends[handful.tip], tables[handful.tip].entries(), &mut *cells);
                vectors.apart(
                    #[inline(always)]
                    move || count(vectors, handful, ends, meetings, table, cells),
                );
            },
        )
    }
}
