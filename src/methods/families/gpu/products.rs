//! The last dispatch of a round, which multiplies its tables into a total for each job.

use wgpu::{Buffer, CommandEncoder};

use super::Cells;
use super::job::Job;
use super::kernels::{Kernels, PRODUCTS_GROUP, SLOTS_PER_INVOCATION};
use crate::gpu::word;
use crate::methods::families::plan::class::Deal;
use crate::methods::halves::{Black, Colour, HalfSet, White};

/// A round's results are a word for each colour, which says if it is spoiled, one that counts the
/// workgroups that have finished, and then the totals.
pub const FINISHED: usize = 2;
const TOTAL_WORDS: usize = 3;

/// The shader's structure of this name.
type RowSet = [u32; 5];

pub fn result_words(jobs: usize) -> usize {
    FINISHED + 1 + TOTAL_WORDS * jobs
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
    jobs: &[Job],
    [black, white]: &[Buffer; 2],
    cells: &Buffer,
    results: &Buffer,
) -> usize {
    let (Kernels { device, products, .. }, row_sets) = (kernels, row_sets(jobs));
    let slots = jobs.iter().map(|job| job.slots).fold(0, usize::max);
    let grid = [row_sets.len().div_ceil(PRODUCTS_GROUP), slots.div_ceil(SLOTS_PER_INVOCATION)];
    let buffers = device.bind(products, &[&device.upload(&row_sets), cells, black, white, results]);
    let mut pass = commands.begin_compute_pass(&Default::default());
    products.dispatch(&mut pass, &buffers, [row_sets.len()], grid)
}

/// Those with a weight. Each job's tables follow the last one's.
fn row_sets(jobs: &[Job]) -> Vec<RowSet> {
    let (mut row_sets, mut first) = (Vec::new(), [0; 2]);
    let halves = |[low, high]: [usize; 2]| low | high << 16;
    for (index, job) in jobs.iter().enumerate() {
        let ([blacks, whites], mut weight) = ([Black, White].map(|colour| seats(job, colour)), 0);
        let black_seat = |(deal, _): &(Deal, usize)| {
            let seat = blacks.iter().find(|&&(set, _)| set == deal.sets[Black]);
            seat.expect("a deal has a partner").1
        };
        let black_seats: Vec<_> = job.deals.iter().map(black_seat).collect();
        for (black_base, (&keyed, &(_, white_seat))) in
            job.bases[Black].iter().zip(&whites).enumerate()
        {
            let slots = job.class.open_wanted(keyed);
            assert!(slots[1] <= job.slots, "a clan's last partner wants the most slots");
            for (&(deal, white_base), black_seat) in job.deals.iter().zip(&black_seats) {
                let weights = job.class.weights(keyed, deal, job.fixed).map(usize::from);
                if weights != [0; 2] {
                    let black = first[Black] + job.table(Black, black_base, 0) + black_seat;
                    let white = first[White] + job.table(White, white_base, 0) + white_seat;
                    let total = result_words(index);
                    row_sets.push([black, white, halves(slots), halves(weights), total].map(word));
                    weight += weights[0].max(weights[1]) * slots[1];
                }
            }
        }
        assert!(u32::try_from(weight).is_ok(), "a job's total fits in three words");
        first = [Black, White].map(|colour| first[colour] + job.entries(colour));
    }
    row_sets
}

/// Each of a colour's partners, and its first entry among the tables of one base.
fn seats(job: &Job, colour: Colour) -> Vec<(HalfSet, usize)> {
    let families = job.clans[colour].families.iter().enumerate();
    families
        .flat_map(|(place, family)| {
            family.partners.iter().copied().zip(job.table(colour, 0, place)..)
        })
        .collect()
}
