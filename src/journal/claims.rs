//! Every record of some journals, by unit.
//!
//! A count of n = 30 that was computed twice has five million records, so they are stored packed.

use std::collections::BTreeMap;
use std::iter::successors;

use super::Record;
use super::status::seconds;
use crate::plan::{Digest, LatePart, UnitId};

/// A record, and where it comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub record: Record,
    /// `None` if damage may have taken the line of the record's sitting.
    pub sitting: Option<usize>,
    pub file: usize,
    pub line: usize,
}

/// One of a unit's claims *stands*: the first, or the first of the value that has proved right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    /// Where each unit's standing claim is. Its others follow from that one, copies too.
    standing: BTreeMap<UnitId, usize>,
    packed: Vec<Packed>,
    /// What runs of claims have in common.
    origins: Vec<Origin>,
}

#[derive(Clone, Copy, Debug)]
struct Packed {
    value: u128,
    /// In seconds.
    time: f64,
    clock: f64,
    /// The late part, where the origin says that there is one.
    part_digest: Digest,
    part_number: u32,
    /// Only messages need it, so lines beyond its range share the last number.
    line: u32,
    origin: usize,
    /// The unit's next claim, or 0 if there is none. The first of all claims follows no other.
    next: usize,
}

const _: () = assert!(size_of::<Packed>() <= 64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Origin {
    file: usize,
    sitting: Option<usize>,
    gpu: Option<usize>,
    has_part: bool,
}

/// The claims of one sitting differ in their GPU, so they may take turns among so many origins.
const RECENT_ORIGINS: usize = 32;

impl Claims {
    /// Returns whether the unit had a claim already.
    pub fn insert(&mut self, Claim { record, sitting, file, line }: Claim) -> bool {
        let Record { unit, value, time, clock, gpu, part } = record;
        let origin = Origin { file, sitting, gpu, has_part: part.is_some() };
        let mut recent = (0..self.origins.len()).rev().take(RECENT_ORIGINS);
        let origin = recent.find(|&index| self.origins[index] == origin).unwrap_or_else(|| {
            self.origins.push(origin);
            self.origins.len() - 1
        });
        let (index, last) = (self.packed.len(), self.indices(unit).last());
        self.packed.push(Packed {
            value,
            time: time.as_secs_f64(),
            clock: clock.as_secs_f64(),
            part_digest: part.map(|part| part.digest).unwrap_or_default(),
            part_number: part.map_or(0, |part| part.number),
            line: line.try_into().unwrap_or(u32::MAX),
            origin,
            next: 0,
        });
        match last {
            Some(last) => self.packed[last].next = index,
            None => _ = self.standing.insert(unit, index),
        }
        last.is_some()
    }

    /// Lets a unit's first claim of this value stand.
    pub fn promote(&mut self, unit: UnitId, value: u128) {
        let right = self.indices(unit).find(|&index| self.packed[index].value == value);
        if let Some((right, &first)) = right.zip(self.standing.get(&unit)) {
            let (earlier, later) = (self.packed[first], self.packed[right]);
            self.packed[first] = Packed { next: earlier.next, ..later };
            self.packed[right] = Packed { next: later.next, ..earlier };
        }
    }

    /// The units that have a claim, ascending.
    pub fn units(&self) -> impl ExactSizeIterator<Item = UnitId> {
        self.standing.keys().copied()
    }

    pub fn has(&self, unit: UnitId) -> bool {
        self.standing.contains_key(&unit)
    }

    pub fn standing(&self, unit: UnitId) -> Option<Claim> {
        self.of(unit).next()
    }

    /// Each unit's standing claim, ascending.
    pub fn all_standing(&self) -> impl Iterator<Item = Claim> {
        self.standing.iter().map(|(&unit, &index)| self.unpack(unit, index))
    }

    /// A unit's claims, with the one that stands first.
    pub fn of(&self, unit: UnitId) -> impl Iterator<Item = Claim> + Clone {
        self.indices(unit).map(move |index| self.unpack(unit, index))
    }

    pub fn all(&self) -> impl Iterator<Item = Claim> {
        self.units().flat_map(|unit| self.of(unit))
    }

    fn indices(&self, unit: UnitId) -> impl Iterator<Item = usize> + Clone {
        let next = |&index: &usize| Some(self.packed[index].next).filter(|&next| next > 0);
        successors(self.standing.get(&unit).copied(), next)
    }

    fn unpack(&self, unit: UnitId, index: usize) -> Claim {
        let Packed { value, time, clock, part_digest, part_number, line, origin, .. } =
            self.packed[index];
        let Origin { file, sitting, gpu, has_part } = self.origins[origin];
        let part = has_part.then_some(LatePart { number: part_number, digest: part_digest });
        let record = Record { unit, value, time: seconds(time), clock: seconds(clock), gpu, part };
        Claim { record, sitting, file, line: line as usize }
    }
}
