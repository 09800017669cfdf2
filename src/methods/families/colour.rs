//! One colour's counts on a task's lines, by the kernel.

use super::kernel::{
    self, Columns, Ends, Grow, LastRows, LastRowsScratch, List, Lists, Meetings, Row, TableRow,
};
use super::plan::class::Class;
use super::plan::covering::Family;
use super::plan::model::ONE;
use crate::board::low_bits;
use crate::methods::halves::{Colour, Geometry, HalfSet, Parity, Slots};
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// A stem's lists are made in pieces of about this many placements, which bounds the memory.
pub const PIECE: u64 = 8_000_000;

#[derive(Default)]
pub struct ColourScratch {
    pub lists: Lists,
    /// The placements on the fixed columns.
    base: [Vec<u32>; 2],
    last_rows: LastRowsScratch,
    /// The last meetings, and the class and the number of slots that they are for.
    meetings: [(Meetings, Option<([usize; 2], usize)>); 2],
}

/// A colour on one set of fixed columns. Its own half sets are given, not black's.
pub struct OneColour<'a> {
    pub geometry: &'a Geometry,
    pub class: &'a Class,
    pub colour: Colour,
    pub fixed: HalfSet,
    /// The empty placement, or in a test many copies of it.
    pub root: &'a [u32],
    pub backend: Backend,
    pub stop: &'a Stop,
}

impl OneColour<'_> {
    /// Works out which pairs of columns the first `wanted` slots need, unless that is known.
    pub fn prepare(&self, wanted: usize, scratch: &mut ColourScratch) {
        let (meetings, made_for) = &mut scratch.meetings[self.colour];
        let key = Some((self.class.black, wanted));
        if std::mem::replace(made_for, key) != key {
            *meetings = Meetings::new(self.width(), &self.open_columns(), wanted);
        }
    }

    /// Fills the slots that were [prepared](Self::prepare), for `base_rows` and each of `family`.
    pub fn table(
        &self,
        base_rows: HalfSet,
        family: &Family,
        table: &mut [TableRow],
        scratch: &mut ColourScratch,
    ) -> Work<()> {
        let open = !self.class.keyed;
        let lines = &self.geometry.lines[self.colour.across(open)];
        let ends = |&set: &HalfSet| {
            let last = set - family.stem;
            [last.bits().next(), last.bits().last()]
                .map(|bit| lines[bit.expect("a partner adds two rows")])
        };
        let ends = &Ends::new(&family.partners.iter().map(ends).collect::<Vec<_>>(), open);
        let stem = &self.rows(open, family.stem);
        table.fill(TableRow::default());

        let piece = self.list_base(base_rows, family.stem, scratch)?;
        let ColourScratch { lists, base, last_rows: scratch, meetings } = scratch;
        let (width, meetings, stop) = (self.width(), &meetings[self.colour].0, self.stop);
        base[0].chunks(piece).zip(base[1].chunks(piece)).try_for_each(|roots| {
            let roots = roots.into();
            self.backend.run(LastRows {
                roots,
                stem,
                ends,
                width,
                meetings,
                table,
                lists,
                scratch,
                stop,
            })
        })
    }

    /// One row set's entries in 64 bits, by placing every queen. That takes a few times as long as a
    /// table, but needs no last two rows and cannot saturate.
    pub fn wide_entries(
        &self,
        base_rows: HalfSet,
        open_rows: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<Vec<u64>> {
        let as_key = |columns: Columns| HalfSet(columns as u16);
        let sets: Vec<_> = self.open_columns().into_iter().map(as_key).collect();
        let (slots, mut entries) = (Slots::new(self.width(), &sets), vec![0; sets.len()]);
        let visit =
            &mut |list: List| entries[slots.of(as_key(list.columns)).index()] += list.len as u64;
        let (rows, columns) = (&self.rows(!self.class.keyed, open_rows), low_bits(self.width()));

        let piece = self.list_base(base_rows, open_rows, scratch)?;
        let (ColourScratch { lists, base, .. }, stop) = (scratch, self.stop);
        for roots in base[0].chunks(piece).zip(base[1].chunks(piece)) {
            self.backend.run(Grow { lists, roots: roots.into(), rows, columns, visit, stop })?;
        }
        Ok(entries)
    }

    /// Lists the placements on the fixed columns. Returns how many of them make one piece when they
    /// go on to `open_rows`.
    fn list_base(
        &self,
        base_rows: HalfSet,
        open_rows: HalfSet,
        scratch: &mut ColourScratch,
    ) -> Work<usize> {
        let (ColourScratch { lists, base, .. }, keyed) = (scratch, self.class.keyed);
        let visit = &mut |list: List| {
            for (base, words) in base.iter_mut().zip(list.words) {
                base.clear();
                base.extend(&words[..list.len]);
            }
        };
        let (rows, columns) =
            (&self.rows(keyed, base_rows), kernel::columns(self.geometry, keyed, self.fixed));
        self.backend.run(Grow {
            lists,
            roots: [self.root; 2],
            rows,
            columns,
            visit,
            stop: self.stop,
        })?;

        let model = &self.class.models[self.colour];
        let lines = [
            (keyed, self.fixed),
            (self.colour.across(keyed), base_rows),
            (self.colour.across(!keyed), open_rows),
        ];
        let placements = lines.iter().fold(model.placements, |count, &(parity, set)| {
            count * model.factor(parity, set) / ONE
        });
        Ok(base[0].len().div_ceil(1 + (placements / PIECE) as usize).max(1))
    }

    /// Nearest the centre first: those queens attack the most, which keeps the lists short.
    fn rows(&self, columns: Parity, set: HalfSet) -> Vec<Row> {
        let lines = &self.geometry.lines[self.colour.across(columns)];
        set.centre_first().map(|bit| Row::new(lines[bit], columns)).collect()
    }

    fn width(&self) -> usize {
        self.geometry.width(!self.class.keyed)
    }

    /// By slot.
    fn open_columns(&self) -> Vec<Columns> {
        let (geometry, open) = (self.geometry, !self.class.keyed);
        let own = |&black: &HalfSet| {
            kernel::columns(geometry, open, geometry.share(self.colour, open, black))
        };
        self.class.open.iter().map(own).collect()
    }
}
