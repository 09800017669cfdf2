//! Which records an audit checks, what it finds, and what a referee is told of the records.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use fastrand::Rng;

use super::{Journal, JournalError, Maker, Place, Records, Shard};
use crate::plan::{Plan, UnitId};
use crate::{Error, Gpus, Simd};

/// Which recorded units to audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// This many at random, the unconfirmed first, or all if there are no more.
    Sample(usize),
    /// The unit of this number.
    Unit(usize),
    /// Every one.
    All,
}

/// What [`Counter::audit_into`](crate::Counter::audit_into) is to do.
#[derive(Debug)]
#[non_exhaustive]
pub struct AuditRequest {
    /// Which units of the shard to check.
    pub selection: Selection,
    /// It fixes every random choice.
    pub seed: u64,
    /// When to end.
    pub extent: Extent,
    /// A share of the audit: of its units, and of the reference's checks.
    pub shard: Shard,
    /// It gets a record of each recount. Units that it has recounted already are not computed again.
    pub journal: Option<Journal>,
}

impl AuditRequest {
    /// A whole audit that keeps no journal.
    pub fn new(selection: Selection, seed: u64) -> Self {
        AuditRequest { selection, seed, extent: Extent::Whole, shard: Shard::WHOLE, journal: None }
    }
}

/// When an audit ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// When the selected units are computed, and the reference has had its time.
    Whole,
    /// The same, but after this time at the latest.
    Budget(Duration),
    /// When it has made the checks of an earlier audit with the same records and request.
    Repeat(Reach),
}

/// How far an audit came. It makes each kind of check in an order that its records and its request fix,
/// so three numbers say which it made. As text they have commas between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The units that it computed again.
    pub units: usize,
    /// The pairs whose weights it checked.
    pub pairs: usize,
    /// The pieces that it drew for spot checks, with the dead ends.
    pub pieces: usize,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.units, self.pairs, self.pieces)
    }
}

impl FromStr for Reach {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Vec::from_iter(text.split(',').map(|number| number.trim().parse()))[..] {
            [Ok(units), Ok(pairs), Ok(pieces)] => Ok(Reach { units, pairs, pieces }),
            _ => Err(Error::Unsupported(
                "give the numbers of units, pairs and pieces, as in 16,1000,16".into(),
            )),
        }
    }
}

/// What an audit checked, and what it found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// How many units were computed again.
    pub recomputed: usize,
    /// How many of them the audit's journal had from earlier sittings.
    pub resumed: usize,
    /// With [`Extent::Repeat`], this makes the same checks again.
    pub reach: Reach,
    /// The recomputed units' share of the whole count's expected cost, from 0 to 1.
    pub fraction: f64,
    /// The instruction sets that computed them again.
    pub simd: Vec<Simd>,
    /// The GPUs that did.
    pub gpus: Gpus,
    /// How many of them ran on the instruction set or the model of GPU that had made them, for want of
    /// another.
    pub on_same_simd: usize,
    /// The records that were not confirmed, by unit.
    pub differences: Vec<Difference>,
    /// How many random pieces of the units were checked against a plain search.
    pub spot_checks: usize,
    /// The units whose piece the plain search counted differently.
    pub failed_spot_checks: Vec<usize>,
    /// How many random pairs of black's rows and black's columns had their weights checked.
    pub pairs: usize,
    /// Those that the units do not count exactly once with their images. Bit i stands for line i.
    pub miscounted_pairs: Vec<[u32; 2]>,
    /// The units that were in doubt before this audit.
    pub earlier_doubts: Vec<usize>,
    /// Why a finding could be written neither into its journal nor beside it. A later reader of that
    /// journal will not know of it.
    pub unkept: Vec<String>,
}

/// A record whose unit has another value when it is computed again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The unit's number.
    pub unit: usize,
    /// Where its record is.
    pub place: Place,
    /// The value in the record.
    pub recorded: u128,
    /// The value that the audit found.
    pub recomputed: u128,
}

/// A recorded unit, and what made it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recorded<'a> {
    /// The unit's number.
    pub unit: usize,
    /// Its value.
    pub value: u128,
    /// The queens on black squares, if the method splits the board by colour.
    pub class: Option<usize>,
    /// The core time that it took, or the GPU's time.
    pub core_time: Duration,
    /// The program's version, and the instruction set or the GPU, unless damage has taken the sitting's line.
    pub maker: Option<[&'a str; 2]>,
}

impl Audit {
    /// Whether nothing differed, and nothing was in doubt.
    pub fn passed(&self) -> bool {
        self.differences.is_empty()
            && self.earlier_doubts.is_empty()
            && self.failed_spot_checks.is_empty()
            && self.miscounted_pairs.is_empty()
    }
}

impl Records {
    /// The version of the method's plan.
    pub fn plan(&self) -> u32 {
        self.header.version
    }

    /// Every recorded unit, ascending.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if this version does not know the journals' units.
    pub fn list(&self) -> Result<impl Iterator<Item = Recorded<'_>>, Error> {
        let plan = self.parts()?.plan;
        Ok(self.claims.all_standing().map(move |claim| {
            let Maker { program, engine, .. } = self.maker(claim);
            Recorded {
                unit: claim.record.unit.0,
                value: claim.record.value,
                class: plan.class(claim.record.unit),
                core_time: claim.record.time,
                maker: program.zip(engine).map(Into::into),
            }
        }))
    }

    /// The digest of the plan, as a sitting's line gives it.
    ///
    /// # Errors
    ///
    /// As for [`list`](Records::list).
    pub fn plan_digest(&self) -> Result<u64, Error> {
        Ok(self.parts()?.plan.digest().0)
    }

    /// What a unit counts, as lines of text from which another program can count it again.
    /// `docs/journals.md` defines them.
    ///
    /// # Errors
    ///
    /// [`Error::Journal`] if there is no such unit, or this version does not know the journals' units.
    pub fn definition(&self, unit: usize) -> Result<String, Error> {
        if unit >= self.units() {
            return Err(JournalError::NotRecorded(unit).into());
        }
        Ok(self.parts()?.checks.definition(UnitId(unit)))
    }

    /// The units to audit, in their order: at least one. Those come last that `is_confirmed` knows.
    pub(crate) fn select(
        &self,
        plan: &dyn Plan,
        &AuditRequest { selection, seed, shard, .. }: &AuditRequest,
        is_confirmed: impl Fn(UnitId) -> bool,
    ) -> Result<Vec<UnitId>, Error> {
        let mut units = shard.units(&plan.blocks());
        units.retain(|&unit| self.claims.has(unit));
        let size = match selection {
            Selection::Unit(unit) if units.contains(&UnitId(unit)) => {
                return Ok(vec![UnitId(unit)]);
            }
            Selection::Unit(unit) => return Err(JournalError::NotRecorded(unit).into()),
            Selection::Sample(size) => size,
            Selection::All => usize::MAX,
        };
        if units.is_empty() && self.recorded() > 0 {
            return Err(Error::Unsupported(format!(
                "these journals have no unit of shard {shard}"
            )));
        }
        Rng::with_seed(seed).shuffle(&mut units);
        units.sort_by_cached_key(|&unit| is_confirmed(unit));
        units.truncate(size);
        if units.is_empty() { Err(JournalError::Empty.into()) } else { Ok(units) }
    }

    /// How a recorded unit differs from its `recomputed` value, if it does. A record that has
    /// proved false no longer counts.
    pub(crate) fn compare(&self, unit: UnitId, recomputed: u128) -> Option<Difference> {
        let mut standing =
            self.claims.of(unit).take(if self.is_done(unit) { 1 } else { usize::MAX });
        let claim = standing.find(|claim| claim.record.value != recomputed)?;
        let (place, recorded) = (self.place(claim), claim.record.value);
        Some(Difference { unit: unit.0, place, recorded, recomputed })
    }
}
