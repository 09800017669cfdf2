//! The last dispatches of a round, which multiply its tables into a total for each subtask.

use std::collections::BTreeMap;

use wgpu::Buffer;

use super::kernels::{Kernels, PRODUCTS_GROUP, SLOTS_PER_INVOCATION, SPOILED};
use super::subtask::Subtask;
use super::tables::Tables;
use crate::gpu::{Job, Lost, word};
use crate::methods::families::plan::class::Colouring;
use crate::methods::halves::{Black, Colour, HalfSet, White};

/// In a round's results, the totals follow the words that say which colours are spoiled.
const TOTAL_WORDS: usize = 3;

/// The shader's structure of this name.
type RowSet = [u32; 5];

pub fn result_words(subtasks: usize) -> usize {
    SPOILED + 2 + TOTAL_WORDS * subtasks
}

pub fn totals(results: &[u32]) -> impl Iterator<Item = u128> {
    let total = |words: &[u32]| words.iter().rfold(0, |high, &low| high << 32 | u128::from(low));
    results[result_words(0)..].chunks(TOTAL_WORDS).map(total)
}

/// Submits each pair of pages by itself.
pub fn multiply(
    job: &mut Job,
    kernels: &Kernels,
    subtasks: &[Subtask],
    tables: &[Tables; 2],
    cells: &Buffer,
) -> Result<(), Lost> {
    let slots = subtasks.iter().map(|subtask| subtask.slots).fold(0, usize::max);
    for ([black, white], row_sets) in row_sets(subtasks, tables) {
        let (black, white) = (&tables[Black].pages[black], &tables[White].pages[white]);
        let groups = row_sets.len().div_ceil(PRODUCTS_GROUP) * slots.div_ceil(SLOTS_PER_INVOCATION);
        let buffers = [&job.upload(&row_sets), cells, black, white];
        job.dispatch(&kernels.products, &buffers, &[row_sets.len()], groups);
        job.submit()?;
    }
    Ok(())
}

/// Those with a weight, by the pages of their two tables.
fn row_sets(subtasks: &[Subtask], tables: &[Tables; 2]) -> BTreeMap<[usize; 2], Vec<RowSet>> {
    let mut row_sets = BTreeMap::<_, Vec<_>>::new();
    let halves = |[low, high]: [usize; 2]| low | high << 16;
    for (index, subtask) in subtasks.iter().enumerate() {
        let ([blacks, whites], mut weight) =
            ([Black, White].map(|colour| seats(subtask, colour)), 0);
        let black_seat = |(colouring, _): &(Colouring, usize)| {
            let seat = blacks.iter().find(|&&(set, _)| set == colouring.sets[Black]);
            seat.expect("a colouring has a partner").1
        };
        let black_seats: Vec<_> = subtask.colourings.iter().map(black_seat).collect();
        for (black_base, (&keyed, &(_, white_seat))) in
            subtask.bases[Black].iter().zip(&whites).enumerate()
        {
            let slots = subtask.class.loose_wanted(keyed);
            assert!(slots[1] <= subtask.slots, "a clan's last partner wants the most slots");
            for (&(colouring, white_base), black_seat) in
                subtask.colourings.iter().zip(&black_seats)
            {
                let weights =
                    subtask.class.weights(keyed, colouring, subtask.fixed).map(usize::from);
                if weights != [0; 2] {
                    let black = tables[Black].places[index][black_base];
                    let white = tables[White].places[index][white_base];
                    let entries = [black.entry + black_seat, white.entry + white_seat];
                    let words = [
                        entries[0],
                        entries[1],
                        halves(slots),
                        halves(weights),
                        result_words(index),
                    ];
                    row_sets.entry([black.page, white.page]).or_default().push(words.map(word));
                    weight += weights[0].max(weights[1]) * slots[1];
                }
            }
        }
        assert!(u32::try_from(weight).is_ok(), "a subtask's total fits in three words");
    }
    row_sets
}

/// Each of a colour's partners, and its first entry among the tables of one base.
fn seats(subtask: &Subtask, colour: Colour) -> Vec<(HalfSet, usize)> {
    let families = subtask.clans[colour].families.iter().enumerate();
    families
        .flat_map(|(place, family)| {
            family.partners.iter().copied().zip(subtask.table(colour, place)..)
        })
        .collect()
}
