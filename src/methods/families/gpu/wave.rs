//! Growths of one colour that go down their levels together, with one dispatch for each.
//!
//! A wave goes from the root to the [fork](Levels::fork). There it parts into smaller ones, which go on
//! to the tables one after another.

use std::ops::Range;

use wgpu::Buffer;

use super::growth::{Growth, Room};
use super::kernels::{Kernels, LENGTHS_GROUP, MOST_FREE, TEAM};
use super::levels::{Levels, in_order};
use super::lookups::Lookups;
use super::subtask::Subtask;
use super::tables::Tables;
use crate::gpu::{Job, word};
use crate::methods::families::plan::covering::Family;
use crate::methods::halves::MAX_SIZE;

/// A workgroup claims this many times the room that its lists are expected to need.
const SLACK: f64 = 1.3;

/// It keeps a wave's uploads within a buffer that any device can bind.
const MOST_GROWTHS: usize = 1 << 18;

/// The shaders' `Growth` and `Stem`.
type GrowthWords = [u32; 15];
type StemWords = [u32; 6];

/// What all waves of one colour in a round share.
pub struct Setting<'a> {
    pub kernels: &'a Kernels,
    pub lookups: &'a Lookups,
    pub tables: &'a Tables,
    pub levels: Levels,
    pub room: Room<'a>,
    pub stride: f64,
}

/// The levels that a wave makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Leg {
    ToFork,
    /// These end in the tables.
    FromFork,
}

impl Leg {
    fn depths(self, levels: &Levels) -> Range<usize> {
        match self {
            Leg::ToFork => 1..levels.fork + 1,
            Leg::FromFork => levels.fork + 1..levels.all.len(),
        }
    }
}

pub struct Wave<'a> {
    setting: &'a Setting<'a>,
    leg: Leg,
    pub growths: &'a [Growth<'a>],
    /// The place of its first growth in the wave that went to the fork.
    first: usize,
    /// By depth, the room that the levels are expected to take that it stores or reads.
    sizes: Vec<f64>,
    pub work: f64,
}

impl<'a> Wave<'a> {
    /// Takes the `growths` in order, as many at a time as there is room and time for.
    pub fn deal(
        setting: &'a Setting,
        growths: &'a [Growth],
        leg: Leg,
    ) -> impl Iterator<Item = Self> {
        let mut dealt = 0;
        std::iter::from_fn(move || {
            let (rest, sizes) = (&growths[dealt..], vec![0.0; setting.levels.trunk + 1]);
            let first = if leg == Leg::ToFork { 0 } else { dealt };
            let mut wave = Wave { setting, leg, growths: &[], first, sizes, work: 0.0 };
            while rest.get(wave.growths.len()).is_some_and(|growth| wave.admit(growth)) {
                wave.growths = &rest[..=wave.growths.len()];
            }
            dealt += wave.growths.len();
            (!rest.is_empty()).then_some(wave)
        })
    }

    /// Adds a growth's size and work, if it fits. Any one portion does. From the fork on, a wave's
    /// tables are on one page.
    fn admit(&mut self, growth: &Growth) -> bool {
        let Setting { levels, room, .. } = self.setting;
        let depths = self.leg.depths(levels);
        let work = depths.clone().map(|depth| growth.work(levels, room, depth)).sum::<f64>();
        let fits = |depth: usize| {
            let (store, size) = (room.lists.store(levels, depth), growth.size(levels, depth));
            self.lists(depth) + levels.all[depth].lists <= store.most_lists()
                && room.margin * (self.sizes[depth] + size) <= store.most_placements() as f64
        };
        let is_admitted = self.growths.first().is_none_or(|first| {
            (self.leg == Leg::ToFork || first.place.page == growth.place.page)
                && self.growths.len() < MOST_GROWTHS
                && self.work + work <= room.work
                && depths.clone().filter(|&depth| depth <= levels.trunk).all(fits)
        });
        if is_admitted {
            for depth in depths.start - 1..depths.end.min(levels.trunk + 1) {
                self.sizes[depth] += growth.size(levels, depth);
            }
            self.work += work;
        }
        is_admitted
    }

    /// `uploads` are those of the wave that went to the fork.
    pub fn dispatch(&self, job: &mut Job, [growths, stems]: &[Buffer; 2]) {
        let Setting { kernels, lookups, tables, levels, room, .. } = self.setting;
        let level = |depth: usize| match room.lists.store(levels, depth) {
            _ if depth == 0 => [&lookups.root; 2],
            store => [&store.heads, &store.placements],
        };
        let read = |depth: usize| [[&lookups.sets, growths], level(depth)].concat();
        let is_parted = self.growths.iter().any(|growth| growth.siblings() > 1);

        job.clear(&room.lists.claimed, MAX_SIZE);
        for depth in self.leg.depths(levels).filter(|&depth| depth <= levels.trunk) {
            let heads = room.lists.store(levels, depth).most_lists();
            assert!(self.lists(depth) <= heads, "each list has a head");
            let kernel = &kernels.grow[usize::from(is_parted && depth == levels.parting)];
            let buffers = [&read(depth - 1)[..], &level(depth), &[&room.lists.claimed]].concat();
            let step @ [batches, ..] =
                self.step(depth, depth - 1, self.batch_len(depth, depth - 1));
            job.dispatch(kernel, &buffers, &step, batches);
        }
        if self.leg == Leg::ToFork {
            return;
        }

        let depth = levels.all.len() - 1;
        let (kernel, batch_len, batches_per_group) = if levels.has_ends() {
            let narrowest = MOST_FREE.partition_point(|&most| most < levels.free);
            (&kernels.last_rows[narrowest], self.batch_len(depth, levels.trunk), 1)
        } else {
            (&kernels.lengths, 1, LENGTHS_GROUP)
        };
        let step @ [batches, ..] = self.step(depth, levels.trunk, batch_len);
        let page = &tables.pages[self.growths[0].place.page];
        let buffers = [&read(levels.trunk)[..], &[stems, &lookups.cell_of[levels.colour], page]];
        job.dispatch(kernel, &buffers.concat(), &step, batches.div_ceil(batches_per_group));
    }

    fn lists(&self, depth: usize) -> usize {
        self.growths.len() * self.setting.levels.all[depth].lists
    }

    fn most(&self, number: impl Fn(&Growth) -> usize) -> usize {
        self.growths.iter().map(number).fold(1, usize::max)
    }

    /// The lists of one `depth` that a workgroup makes from those of the depth `read`.
    fn batch_len(&self, depth: usize, read: usize) -> usize {
        let Setting { levels, room, stride, .. } = self.setting;
        let parents = levels.all[depth].parents();
        let tests = room.excess * self.sizes[read] / self.lists(read) as f64 * parents as f64;
        ((stride * TEAM as f64 / tests) as usize).clamp(1, TEAM / parents)
    }

    /// The shaders' `Step` for those lists.
    fn step(&self, depth: usize, read: usize, batch_len: usize) -> [usize; 19] {
        let Setting { lookups, levels, room, .. } = self.setting;
        let Subtask { frame, class, .. } = self.growths[0].subtask;
        let (level, loose) = (levels.all[depth], !class.keyed);
        let is_fixed = read < levels.base;
        let set_len = if is_fixed { depth } else { depth - levels.base };
        let parity = if is_fixed { class.keyed } else { loose };
        let batches = level.lists.div_ceil(batch_len);
        // An entry gains at most a list's length from each portion and each ordered pair of its columns.
        let pairs = (levels.loose * levels.loose.saturating_sub(1)).max(1);
        [
            self.growths.len() * batches,
            batches,
            batch_len,
            self.first,
            if read == levels.fork { 0 } else { self.first },
            level.lists,
            lookups.first_sets[set_len],
            set_len.max(1),
            if read == 0 { 0 } else { levels.all[read].lists },
            levels.colour.across(parity) as usize,
            parity as usize,
            frame.geometry.all(loose).index(),
            if is_fixed { 0 } else { in_order(&frame.geometry, loose, frame.edges).index() },
            levels.colour as usize,
            read,
            levels.base,
            TEAM * (room.turns / self.most(|growth| growth.passes(levels, read))),
            (256.0 * (SLACK * level.survival).min(1.0)) as usize,
            u32::MAX as usize / (self.most(|growth| growth.siblings()) * pairs),
        ]
    }

    /// The shaders' `growths` and `stems`.
    pub fn upload(&self, job: &mut Job) -> [Buffer; 2] {
        let (levels, mut growths, mut stems) = (&self.setting.levels, Vec::new(), Vec::new());
        for some in self.growths.chunk_by(|a, b| std::ptr::eq(a.subtask, b.subtask)) {
            growths.extend(some.iter().map(|growth| growth_words(levels, growth, stems.len())));
            let families = &some[0].subtask.clans[levels.colour].families;
            stems.extend(families.iter().map(|family| stem_words(levels, some[0].subtask, family)));
        }
        [job.upload(&growths), job.upload(&stems)]
    }
}

/// Packs some numbers of so many `bits` each, the first into the lowest.
fn pack(words: &mut [u32], bits: usize, numbers: impl Iterator<Item = usize>) {
    for (at, number) in (0..).step_by(bits).zip(numbers) {
        words[at / 32] |= word(number) << (at % 32);
    }
}

fn growth_words(levels: &Levels, growth: &Growth, first_stem: usize) -> GrowthWords {
    let Growth { subtask, base_rows, place, portion, .. } = *growth;
    let (geometry, colour, keyed) = (&subtask.frame.geometry, levels.colour, subtask.class.keyed);
    let trunk = subtask.clans[colour].trunk;
    assert!(levels.base + trunk.len() == levels.trunk, "a class's trunks are alike");
    // Nearest the centre first: those queens attack the most, which keeps the lists short.
    let rows = [(keyed, base_rows), (!keyed, trunk)].into_iter().flat_map(|(columns, rows)| {
        rows.centre_first().map(move |bit| geometry.lines[colour.across(columns)][bit])
    });
    let fixed = in_order(geometry, keyed, geometry.share(colour, keyed, subtask.fixed));
    let rest = [portion, first_stem, growth.families(levels), place.entry, subtask.cells[colour]];
    let mut words = GrowthWords::default();
    pack(&mut words[..8], 8, rows);
    pack(&mut words[8..10], 4, fixed.bits());
    pack(&mut words[10..], 32, rest.into_iter());
    words
}

fn stem_words(levels: &Levels, subtask: &Subtask, Family { stem, partners }: &Family) -> StemWords {
    let (geometry, parity) = (&subtask.frame.geometry, levels.colour.across(!subtask.class.keyed));
    let tip = (*stem - subtask.clans[levels.colour].trunk).bits().next();
    let tip = tip.map_or(0, |bit| geometry.lines[parity][bit] / 2);
    let ends =
        partners.iter().flat_map(|&partner| in_order(geometry, parity, partner - *stem).bits());
    let mut words = [word(tip), word(partners.len()), 0, 0, 0, 0];
    pack(&mut words[2..], 4, ends);
    words
}
