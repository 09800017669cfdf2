//! The last dispatch of a round, which multiplies its tables into a total for each subtask.

use wgpu::{Buffer, CommandEncoder};

use super::kernels::{Kernels, PRODUCTS_GROUP, SLOTS_PER_INVOCATION};
use super::subtask::Subtask;
use crate::gpu::word;
use crate::methods::families::plan::class::Colouring;
use crate::methods::families::task::cells::Cells;
use crate::methods::halves::{Black, Colour, HalfSet, White};

/// A round's results are a word for each colour, which says if it is spoiled, one that counts the
/// workgroups that have finished, and then the totals.
pub const FINISHED: usize = 2;
const TOTAL_WORDS: usize = 3;

/// The shader's structure of this name.
type RowSet = [u32; 5];

pub fn result_words(subtasks: usize) -> usize {
    FINISHED + 1 + TOTAL_WORDS * subtasks
}

pub fn totals(results: &[u32]) -> impl Iterator<Item = u128> {
    let total = |words: &[u32]| words.iter().rfold(0, |high, &low| high << 32 | u128::from(low));
    results[result_words(0)..].chunks(TOTAL_WORDS).map(total)
}

/// The shader's array of this name.
pub fn cells(Cells { by_slot: [black, white], .. }: &Cells) -> Vec<u32> {
    black.iter().zip(white).map(|(&low, &high)| u32::from(low) | u32::from(high) << 16).collect()
}

/// Returns the number of workgroups.
pub fn encode(
    commands: &mut CommandEncoder,
    kernels: &Kernels,
    subtasks: &[Subtask],
    [black, white]: &[Buffer; 2],
    cells: &Buffer,
    results: &Buffer,
) -> usize {
    let (Kernels { device, products, .. }, row_sets) = (kernels, row_sets(subtasks));
    let slots = subtasks.iter().map(|subtask| subtask.slots).fold(0, usize::max);
    let grid = [row_sets.len().div_ceil(PRODUCTS_GROUP), slots.div_ceil(SLOTS_PER_INVOCATION)];
    let buffers = device.bind(products, &[&device.upload(&row_sets), cells, black, white, results]);
    let mut pass = commands.begin_compute_pass(&Default::default());
    products.dispatch(&mut pass, &buffers, [row_sets.len()], grid)
}

/// Those with a weight. Each subtask's tables follow the last one's.
fn row_sets(subtasks: &[Subtask]) -> Vec<RowSet> {
    let (mut row_sets, mut first) = (Vec::new(), [0; 2]);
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
                    let black = first[Black] + subtask.table(Black, black_base, 0) + black_seat;
                    let white = first[White] + subtask.table(White, white_base, 0) + white_seat;
                    let total = result_words(index);
                    row_sets.push([black, white, halves(slots), halves(weights), total].map(word));
                    weight += weights[0].max(weights[1]) * slots[1];
                }
            }
        }
        assert!(u32::try_from(weight).is_ok(), "a subtask's total fits in three words");
        first = [Black, White].map(|colour| first[colour] + subtask.entries(colour));
    }
    row_sets
}

/// Each of a colour's partners, and its first entry among the tables of one base.
fn seats(subtask: &Subtask, colour: Colour) -> Vec<(HalfSet, usize)> {
    let families = subtask.clans[colour].families.iter().enumerate();
    families
        .flat_map(|(place, family)| {
            family.partners.iter().copied().zip(subtask.table(colour, 0, place)..)
        })
        .collect()
}
