//! Writes what an audit finds into the journals that it concerns.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::doubt::beside;
use super::line::{Check, Mark};
use super::{Engine, Journal, Record, Records, Sitting, Writer};
use crate::plan::UnitId;

pub(crate) struct Marker<'a> {
    audited: &'a Records,
    /// What each journal has yet to be given.
    pending: BTreeMap<PathBuf, Records>,
    /// The GPUs that have a false record, each with the number of that journal.
    caught: HashSet<(usize, Engine<'a>)>,
}

impl<'a> Marker<'a> {
    pub fn new(audited: &'a Records) -> Self {
        Marker { audited, pending: BTreeMap::new(), caught: HashSet::new() }
    }

    /// A recount is one more claim. It goes to every journal that says otherwise. If a GPU said so, all
    /// its records in that journal are marked.
    pub fn contradict(&mut self, recount: Record, sitting: &Sitting) {
        let audited = self.audited;
        let claims = audited.claims.of(recount.unit);
        for claim in claims.filter(|claim| claim.record.value != recount.value) {
            let pending = self.pending_for(audited.place(claim).path);
            let sitting = pending.number_of(sitting.clone());
            pending.add(recount, sitting);
            pending.mark(audited.mark_against(claim));
            if let Some(gpu @ Engine::Gpu(..)) = audited.engine(claim)
                && self.caught.insert((claim.file, gpu))
            {
                let own = audited.claims.all().filter(|&other| {
                    other.file == claim.file && audited.engine(other) == Some(gpu)
                });
                let pending = self.pending_for(audited.place(claim).path);
                own.for_each(|other| pending.mark(audited.mark_against(other)));
            }
        }
    }

    /// The reference's checks of `unit` have failed with this `seed`. If the fault is the method's, every
    /// record may have it, so all are marked.
    pub fn refute(&mut self, unit: UnitId, seed: u64, of_method: bool) {
        let (audited, check) = (self.audited, Some(Check::failing_now(unit, seed)));
        let claims: Vec<_> = if of_method {
            audited.claims.all().collect()
        } else {
            audited.claims.of(unit).collect()
        };
        for claim in claims {
            self.pending_for(audited.place(claim).path)
                .mark(Mark { check, ..audited.mark_against(claim) });
        }
    }

    /// Says, of each journal that could not take its marks, why. The next call tries those again. The
    /// audit's `own` journal has its recounts already.
    pub fn flush(&mut self, mut own: Option<&mut Writer>) -> Vec<String> {
        let mut failures = Vec::new();
        self.pending.retain(|path, marks| {
            let mut write = |path: &Path| match own.as_mut().filter(|own| own.writes_to(path)) {
                Some(own) => {
                    marks.marks.values().flatten().for_each(|&mark| own.mark(mark));
                    own.sync()
                }
                None => Journal::open(path)?.absorb(marks),
            };
            let Err(first) = write(path) else { return false };
            // Nobody would look beside a pipe.
            let second = if path.is_file() { write(&beside(path)).err() } else { Some(first) };
            second.map(|cause| failures.push(cause.to_string())).is_some()
        });
        failures
    }

    fn pending_for(&mut self, path: PathBuf) -> &mut Records {
        let header = &self.audited.header;
        self.pending.entry(path).or_insert_with_key(|path| Records::new(header.clone(), path))
    }
}
