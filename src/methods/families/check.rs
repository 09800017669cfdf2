//! Checks entries of a colour's table against plain backtracking, for audits.

use fastrand::Rng;

use super::kernel::TableRow;
use super::tile::{Scratch, Tile};
use crate::methods::halves::{Black, Even, HalfSet, White, plain};
use crate::stop::Work;

/// Makes a random table of each colour, and compares a random entry of a random partner. It also
/// compares that partner's largest, because most entries of a heavy colour are zero.
pub fn spot_check(
    tile: &Tile,
    allowed: &[u32],
    rng: &mut Rng,
    scratch: &mut Scratch,
) -> Work<bool> {
    let (&Tile { geometry, class, .. }, scratch) = (tile, &mut scratch.colour);
    let by_parity =
        |keyed: HalfSet, open| if class.keyed == Even { [keyed, open] } else { [open, keyed] };
    for colour in [Black, White] {
        let partners = tile.families.map(|family| rng.usize(..family.partners.len()));
        let (one, family, own) = (tile.colour(colour), tile.families[colour], partners[colour]);
        let base_rows = tile.base_rows(colour, partners[!colour]);
        let (entries, limit): (Vec<u64>, u64) = if family.stem == family.partners[own] {
            (one.wide_entries(base_rows, family.stem, scratch)?, u64::MAX)
        } else {
            let mut table = vec![TableRow::default(); class.open.len()];
            one.prepare(tile.slots, scratch);
            one.table(base_rows, family, &mut table, scratch)?;
            (table.iter().map(|row| row.0[own].into()).collect(), u16::MAX.into())
        };
        let rows = by_parity(
            tile.base_rows(Black, partners[White]),
            tile.families[Black].partners[partners[Black]],
        );
        let largest = (0..tile.slots).max_by_key(|&slot| entries[slot]).unwrap_or(0);
        for slot in [rng.usize(..tile.slots), largest] {
            let columns = by_parity(tile.fixed, class.open[slot]);
            if entries[slot]
                != plain::placements(geometry, allowed, colour, rows, columns, tile.stop)?
                    .min(limit)
            {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
