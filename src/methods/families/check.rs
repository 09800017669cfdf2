//! Checks entries of a colour's table against plain backtracking, for audits.

use fastrand::Rng;

use super::colour::ColourScratch;
use super::tile::Tile;
use crate::methods::halves::{Black, Even, HalfSet, White, plain};
use crate::stop::Work;

/// Makes a random table of each colour, and compares a random entry of a random partner. It also
/// compares that partner's largest, because most entries of a heavy colour are zero.
pub fn spot_check(
    tile: &Tile,
    allowed: &[u32],
    rng: &mut Rng,
    scratch: &mut ColourScratch,
) -> Work<bool> {
    let Tile { geometry, class, .. } = *tile;
    let by_parity =
        |keyed: HalfSet, open| if class.keyed == Even { [keyed, open] } else { [open, keyed] };
    for colour in [Black, White] {
        let [black, white] = tile.clans.map(|clan| rng.usize(..clan.families.len()));
        let seats = [(Black, black), (White, white)].map(|(colour, family)| {
            let partners = &tile.clans[colour].families[family].partners;
            let seat = rng.usize(..partners.len());
            (family, seat, partners[seat])
        });
        let (one, (family, seat, own)) = (tile.colour(colour), seats[colour]);
        let base_rows = tile.base_rows(colour, seats[!colour].2);
        let (entries, limit): (Vec<u64>, u64) = if one.clan.has_ends() {
            one.fill_tables(&one.prepare(tile.slots, scratch), base_rows, scratch)?;
            (
                scratch.tables[family]
                    .rows(tile.slots)
                    .iter()
                    .map(|row| row[seat].into())
                    .collect(),
                u16::MAX.into(),
            )
        } else {
            (one.wide_entries(base_rows, own, scratch)?, u64::MAX)
        };
        let rows = by_parity(tile.base_rows(Black, seats[White].2), seats[Black].2);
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
