//! Runs that get a journal only if they turn out long, and go on without it if it fails.

use std::time::Instant;

use super::sitting::whole;
use crate::journal::{Header, Journal, Records, Shard, Writer};
use crate::plan::{Plan, UnitId};
use crate::run::cpu::Workload;
use crate::{Count, Counter, Error, Method, Progress};

/// Decides which runs get a journal, and where. It is for the command, and no part of the interface.
///
/// A `name` stands for what a run computes, whatever its threads and its instruction set.
#[doc(hidden)]
pub trait Keeper {
    /// The journal of this name, if the run is to use it from now on. A run asks before it starts,
    /// and then with each `progress` until it gets one.
    fn open(&self, name: &str, progress: Option<Progress>) -> Option<Journal>;

    /// Hears why the run cannot resume the journal, which it has closed.
    fn refused(&self, name: &str, cause: Error);
}

impl<'a> Counter<'a> {
    /// Lets `keeper` supply the journals of the runs that are given none.
    #[doc(hidden)]
    pub fn keeper(self, keeper: &'a dyn Keeper) -> Self {
        Counter { keeper: Some(keeper), ..self }
    }

    /// Counts by a fast `method`, and by the plan of the keeper's journal if it has one.
    pub(super) fn count_kept(
        &mut self,
        keeper: &dyn Keeper,
        method: Method,
    ) -> Result<Count, Error> {
        let began = Instant::now();
        // A plan that is asked for must not push aside the journal of another.
        let kind =
            self.plan.map_or(method.to_string(), |version| format!("{method}-plan-{version}"));
        let (journal, (header, parts)) =
            self.take_up(keeper, &kind, |records| self.planned(records))?;
        Ok(whole(self.sit(began, &header, &parts, journal, Shard::WHOLE)?))
    }

    /// Does what [`run`](Counter::run) does for a search on bit masks, with any journal that a keeper
    /// has for its `kind`. That is a journal of `bitmask`, with this `version` of the plan.
    pub(super) fn run_search(
        &mut self,
        began: Instant,
        (kind, version): (&str, u32),
        search: &(impl Plan + Workload),
        mut on_unit: impl FnMut(UnitId, u128),
    ) -> Result<Count, Error> {
        let (method, work) = (Method::Bitmask, (search as _, search as _));
        // No GPU takes a search, as the run will say.
        let Some(keeper) = self.keeper.filter(|_| self.gpus.is_empty()) else {
            return self.run(began, method, work, on_unit);
        };
        let header = Header { board: self.board.clone(), method, version, units: search.units() };
        let (journal, ()) = self.take_up(keeper, kind, |records| {
            let Some(records) = records else { return Ok(()) };
            records.check_same_count(&header, kind.as_ref())?;
            records.check_plan(search)
        })?;
        let read = |records: &Records| {
            records
                .claims
                .all_standing()
                .for_each(|claim| on_unit(claim.record.unit, claim.record.value));
            records.sum()
        };
        Ok(whole(self.sit_and_read(began, &header, (work, None), (journal, Shard::WHOLE), read)?))
    }

    /// The keeper's journal for this `kind` of run if `plan` accepts its records, or else one that is
    /// awaited; and what `plan` makes of it.
    fn take_up<T>(
        &self,
        keeper: &dyn Keeper,
        kind: &str,
        plan: impl Fn(Option<&Records>) -> Result<T, Error>,
    ) -> Result<(Journal, T), Error> {
        let mut name = format!("{}-{kind}", self.board.size());
        if !self.board.is_open() {
            // Boards that share a checksum are still told apart by their journals' headers.
            name += &format!("-{:08x}", crc32fast::hash(self.board.to_string().as_bytes()));
        }
        if let Some(journal) = keeper.open(&name, None) {
            match plan(journal.records()) {
                Err(cause @ Error::Journal(_)) => {
                    drop(journal);
                    keeper.refused(&name, cause);
                }
                planned => return Ok((journal.optional(), planned?)),
            }
        }
        Ok((Journal::awaited(&name), plan(None)?))
    }
}

/// Gives `writer` the keeper's journal, if it awaits one and that is now due.
pub(super) fn supply(
    keeper: Option<&dyn Keeper>,
    writer: &mut Writer,
    progress: Progress,
) -> Result<(), Error> {
    let journal = keeper.zip(writer.awaited());
    let journal = journal.and_then(|(keeper, name)| keeper.open(name, Some(progress)));
    journal.map_or(Ok(()), |journal| writer.move_to(journal.optional()))
}
