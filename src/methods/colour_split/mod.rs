//! The colour split.

use crate::plan::Plan;
use crate::{Board, Error};

pub(crate) const MAX_SIZE: usize = 30;

pub(crate) fn plan(_board: &Board) -> Result<Box<dyn Plan>, Error> {
    Err(Error::Unsupported("colour-split is not built yet; use the method bitmask".into()))
}
