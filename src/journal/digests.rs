//! Keeps apart the work of builds that cut one count into different units, under the same header.
//!
//! Each sitting gives the digest of its plan. A record also gives that of the [`LatePart`] that it
//! needed, so nobody has to make such a part only to compare it.

use super::{JournalError, Place, Records};
use crate::Error;
use crate::plan::{Digest, LatePart, Plan};

/// The number of a late part, or `None` for the rest of the plan.
pub(super) type Subject = Option<u32>;

impl Records {
    /// Refuses a plan that differs from that of the sittings.
    pub(crate) fn check_plan(&self, plan: &dyn Plan) -> Result<(), Error> {
        self.check_own(None, || plan.digest())
    }

    /// Refuses a late part that differs from that of the records.
    pub(crate) fn check_late_part(&self, part: Option<LatePart>) -> Result<(), Error> {
        part.map_or(Ok(()), |part| self.check_own(Some(part.number), || part.digest))
    }

    fn check_own(&self, subject: Subject, own: impl FnOnce() -> Digest) -> Result<(), Error> {
        match self.digests.get(&subject) {
            Some((digest, place)) if *digest != own() => {
                Err(JournalError::UnknownPlan(place.path.clone()).into())
            }
            _ => Ok(()),
        }
    }

    /// Takes note of a digest that a line gives, unless an earlier line contradicts it.
    pub(super) fn note_digest(
        &mut self,
        subject: Subject,
        digest: Digest,
        place: impl Fn() -> Place,
    ) -> Result<(), Error> {
        let (known, first) = self.digests.entry(subject).or_insert_with(|| (digest, place()));
        if *known == digest {
            return Ok(());
        }
        Err(JournalError::OtherDigest(Box::new([first.clone(), place()])).into())
    }
}
