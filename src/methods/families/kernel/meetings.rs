//! For each list of a stem, which pairs of free columns to count, and where their counts go.
//!
//! On an even board many column sets have no weight. Those sets tend to have the same columns. With
//! such columns last, each column has to meet only the first few of those before it.

use super::Columns;
use crate::board::bits;
use crate::methods::halves::{HalfSet, MAX_WIDTH, Slot, Slots};

#[derive(Default)]
pub struct Meetings {
    /// In ascending order of the lists' column sets.
    pub(super) agendas: Vec<Agenda>,
    pub(super) pairs: Vec<Pair>,
}

#[derive(Default)]
pub(super) struct Agenda {
    /// The free columns, as far as any is needed, and how many of the first ones each meets.
    pub len: u8,
    pub columns: [u8; MAX_WIDTH],
    pub meets: [u8; MAX_WIDTH],
    pub first_pair: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub slot: Slot,
    /// How far apart the two columns are.
    pub gap: u8,
}

impl Meetings {
    /// `sets` are the column sets by slot, of at least two among `width`. The first are `wanted`.
    pub fn new(width: usize, sets: &[Columns], wanted: usize) -> Self {
        let as_key = |columns: Columns| HalfSet(columns as u16);
        let slots = Slots::new(width, &sets.iter().copied().map(as_key).collect::<Vec<_>>());
        let mut order: Vec<u8> = (0..width as u8).collect();
        order.sort_by_cached_key(|column| {
            sets[wanted..].iter().filter(|&set| set >> column & 1 == 1).count()
        });

        let mut meetings = Meetings::default();
        for HalfSet(taken) in HalfSet::all(width, bits(sets[0]).count() - 2) {
            let mut agenda =
                Agenda { first_pair: meetings.pairs.len() as u32, ..Agenda::default() };
            let free = order.iter().filter(|&column| taken >> column & 1 == 0);
            for (index, &column) in free.enumerate() {
                agenda.columns[index] = column;
                let pairs = agenda.columns[..index].iter().map(|&other| Pair {
                    slot: slots.of(HalfSet(taken | 1 << column | 1 << other)),
                    gap: column.abs_diff(other),
                });
                let meets = pairs.clone().rposition(|pair| pair.slot.index() < wanted);
                if let Some(last) = meets {
                    meetings.pairs.extend(pairs.take(last + 1));
                    (agenda.meets[index], agenda.len) = (last as u8 + 1, index as u8 + 1);
                }
            }
            meetings.agendas.push(agenda);
        }
        meetings
    }
}
