//! The hot loops of [`last_rows`](super::last_rows): all pairs of a list's onward columns, on a few spans.
//!
//! Each of those columns has a *place*, and makes a pair with all before it. There are two orders of the
//! loops. With 32 registers, a few places at a time go through all spans, and their sums never leave the
//! registers. With 16 that would take too many passes, so a span at a time goes through all places.
//! Either way the code is written out for each place, so that its branches follow a fixed pattern. Only
//! the portable back end loops over the places.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::ends::{Column, Ends};
use super::tables::{Rows, row_of};
use super::{COLUMNS, Columns, PARTNERS};
use crate::simd::{Planes, Registers, Vectors, Width, unrolled};

/// The most spans that are counted between two updates of the table. Each adds up to 16 to a byte.
pub const SPANS: usize = 15;
const _: () = assert!(16 * SPANS <= u8::MAX as usize);

/// What a span leaves free in one column: each part of U, and the same part of V after it.
type Cell<V> = [<V as Width>::u8s; 4];

/// Room for the cells of all spans, if they have one part. An odd length spreads them over the cache.
pub type Cells<V> = [<V as Width>::u8s; SPANS * CELLS_OF_A_SPAN];
const CELLS_OF_A_SPAN: usize = 2 * COLUMNS + 1;

/// For each pair, the ones that are not yet in the table. The first array stays 0, and a count's first span
/// reads that, so the second needs no clearing.
pub type Sums<V> = [[<V as Width>::u8s; COLUMNS * (COLUMNS - 1) / 2]; 2];

pub(super) struct Pairs<'a, V: Vectors> {
    pub vectors: V,
    pub ends: &'a Ends,
    pub choices: [V::u8s; 2],
    pub cells: &'a mut Cells<V>,
    pub sums: &'a mut Sums<V>,
    pub table: &'a mut Rows,
    pub planes: &'a [Planes],
    /// The list's own columns.
    pub taken: Columns,
    /// By place.
    pub columns: [Column; COLUMNS],
}

impl<V: Vectors> Pairs<'_, V> {
    /// Adds the pairs of so many `places` to the table. Only the first `len` placements are not padding.
    #[inline(always)]
    pub fn count(&mut self, places: usize, len: usize) {
        macro_rules! by_twos {
            ($($first:literal)*) => {
                $(match places - $first {
                    0 => return,
                    1 => return self.by_places::<$first, 1>(),
                    _ => self.by_places::<$first, 2>(),
                })*
            };
        }
        if !matches!(V::REGISTERS, Registers::ThirtyTwo) {
            self.by_spans(places, len);
        } else if places < 6 {
            by_twos!(0 2 4);
        } else {
            self.by_places::<0, 6>();
            by_twos!(6 8 10 12 14);
        }
    }

    /// Counts the pairs of `LEN` places from `FIRST` on. The earlier places have left their cells.
    #[inline(always)]
    fn by_places<const FIRST: usize, const LEN: usize>(&mut self) {
        self.vectors.apart(
            #[inline(always)]
            || {
                let Pairs { vectors, ends, choices, planes, taken, ref columns, .. } = *self;
                assert!(V::PARTS == 1, "the cells of all spans have room for one part");
                let zero = V::u8s::splat(vectors.token(), 0);
                let mut sums = [[zero; LEN]; COLUMNS];
                let starts: [_; LEN] = std::array::from_fn(|own| columns[FIRST + own].first_planes());
                for (planes, cells) in planes.iter().zip(self.cells.as_chunks_mut::<CELLS_OF_A_SPAN>().0) {
                    let mut own_cells = [[zero; 4]; LEN];
                    for own in 0..LEN {
                        own_cells[own] = cell(vectors, planes, starts[own], choices);
                        cells[2 * (FIRST + own)..][..2].copy_from_slice(&own_cells[own][..2]);
                    }
                    unrolled!(other, FIRST + LEN - 1, {
                        for own in (other + 1).saturating_sub(FIRST)..LEN {
                            sums[other][own] = meet(vectors, sums[other][own], &own_cells[own][..2], &cells[2 * other..]);
                        }
                    }, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
                }
                let table = &mut self.table[row_of(taken).into()..];
                let rights: [_; LEN] = std::array::from_fn(|own| columns[FIRST + own].as_right());
                unrolled!(other, FIRST + LEN - 1, {
                    let left = columns[other].as_left();
                    for own in (other + 1).saturating_sub(FIRST)..LEN {
                        add_to_table(vectors, sums[other][own], [left, rights[own]], ends, table);
                    }
                }, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14);
            },
        );
    }

    #[inline(always)]
    fn by_spans(&mut self, places: usize, len: usize) {
        assert!(places >= 2, "a stem's list leads to a set with two more columns");
        let (last, others) = self.planes.split_last().expect("a count has a span");
        let mut begun = false;
        for planes in others {
            self.span::<false, false>(places, planes, begun).count();
            begun = true;
        }
        if V::PARTS == 2 && len <= others.len() * V::SPAN + V::SPAN / 2 {
            self.span::<true, true>(places, last, begun).count();
        } else {
            self.span::<true, false>(places, last, begun).count();
        }
    }

    #[inline(always)]
    fn span<'s, const LAST: bool, const HALF: bool>(
        &'s mut self,
        places: usize,
        planes: &'s Planes,
        begun: bool,
    ) -> OneSpan<'s, V, LAST, HALF> {
        let Pairs { vectors, ends, choices, taken, .. } = *self;
        // Else the compiler works out where the planes of all sixteen places start, for each list.
        let columns = std::hint::black_box(&self.columns);
        let cells = self.cells.as_chunks_mut().0.first_chunk_mut().expect("one span's cells fit");
        let (sums, table) = (&mut *self.sums, &mut self.table[row_of(taken).into()..]);
        OneSpan { vectors, ends, choices, columns, places, planes, cells, sums, begun, table }
    }
}

/// Adds one span to the `sums`. The `LAST` puts them straight into the table. That spares two stores for each
/// pair, which counts where lists have only a span or two. More than half of such lists end in a span that is at most
/// `HALF` full. If vectors have two parts, the second then has only padding, and is left out.
struct OneSpan<'a, V: Vectors, const LAST: bool, const HALF: bool> {
    vectors: V,
    ends: &'a Ends,
    choices: [V::u8s; 2],
    columns: &'a [Column; COLUMNS],
    places: usize,
    planes: &'a Planes,
    cells: &'a mut [Cell<V>; COLUMNS],
    sums: &'a mut Sums<V>,
    /// Whether another span came before.
    begun: bool,
    table: &'a mut [[u16; PARTNERS]],
}

impl<V: Vectors, const LAST: bool, const HALF: bool> OneSpan<'_, V, LAST, HALF> {
    /// The vectors of a cell that are used.
    const LEN: usize = if HALF { 2 } else { 2 * V::PARTS };

    #[inline(always)]
    fn count(&mut self) {
        let mut own = self.cell(0);
        if !matches!(V::REGISTERS, Registers::None) {
            unrolled!(place, COLUMNS, {
                let Some(next) = self.step(own, place) else { return };
                own = next;
            }, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
        for place in 0..COLUMNS {
            let Some(next) = self.step(own, place) else { return };
            own = next;
        }
    }

    /// Counts the pairs of a place, and returns the next one's cell.
    ///
    /// That cell is begun first, since the CPU would else idle while it waits for it.
    #[inline(always)]
    fn step(&mut self, own: Cell<V>, place: usize) -> Option<Cell<V>> {
        if place + 1 == COLUMNS || place + 1 == self.places {
            self.meet(own, place);
            return None;
        }
        let next = self.cell(place + 1);
        self.meet(own, place);
        Some(next)
    }

    /// It is stored at once, or else the compiler would put off most of its work until it is used.
    #[inline(always)]
    fn cell(&mut self, place: usize) -> Cell<V> {
        let own = cell(self.vectors, self.planes, self.columns[place].first_planes(), self.choices);
        self.cells[place][..Self::LEN].copy_from_slice(&own[..Self::LEN]);
        own
    }

    #[inline(always)]
    fn meet(&mut self, own: Cell<V>, place: usize) {
        // Without this the compiler undoes the order of a step, and spills the cells a second time.
        std::hint::black_box(());
        let (first, right) = ((place * place - place) / 2, self.columns[place].as_right());
        for other in 0..place {
            let sum = self.sums[usize::from(self.begun)][first + other];
            let sum = meet(self.vectors, sum, &own[..Self::LEN], &self.cells[other]);
            if LAST {
                let columns = [self.columns[other].as_left(), right];
                add_to_table(self.vectors, sum, columns, self.ends, self.table);
            } else {
                self.sums[1][first + other] = sum;
            }
        }
    }
}

#[inline(always)]
fn cell<V: Vectors>(
    vectors: V,
    planes: &Planes,
    [sums, differences]: [usize; 2],
    choices: [V::u8s; 2],
) -> Cell<V> {
    let free = !vectors.load_planes(planes, sums) & vectors.load_planes(planes, differences);
    let (u, v) = (V::choose(free, choices[0]), V::choose(free, choices[1]));
    [V::part(u, 0, true), V::part(v, 0, false), V::part(u, 1, true), V::part(v, 1, false)]
}

/// Adds to each partner's `sum` the ways to put its last queens in the columns of two cells.
#[inline(always)]
fn meet<V: Vectors>(vectors: V, mut sum: V::u8s, own: &[V::u8s], other: &[V::u8s]) -> V::u8s {
    for part in 0..own.len() {
        sum = vectors.add_ones(sum, own[part] & other[part ^ 1]);
    }
    sum
}

/// The `table` starts at the list's own share of a row's number.
#[inline(always)]
fn add_to_table<V: Vectors>(
    vectors: V,
    sum: V::u8s,
    [left, right]: [[usize; 2]; 2],
    ends: &Ends,
    table: &mut [[u16; PARTNERS]],
) {
    let row = &mut table.as_flattened_mut()[right[0]..][left[0]..][..PARTNERS];
    let token = vectors.token();
    let safe = u16x16::from_slice(token, &ends.safe[right[1]..][left[1]..][..PARTNERS]);
    vectors.totals(sum, safe).saturating_add(u16x16::from_slice(token, row)).store_slice(row);
}
