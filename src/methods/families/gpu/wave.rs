//! Growths of one colour that go down their levels together, with one dispatch for each.

use wgpu::Buffer;

use super::growth::{Growth, Room};
use super::kernels::{GROW_GROUP, Kernels, LENGTHS_GROUP, MOST_FREE, QUAD, SPAN};
use super::levels::{Levels, in_order};
use super::lookups::Lookups;
use super::subtask::Subtask;
use super::tables::Tables;
use crate::gpu::{Device, Job, word};
use crate::methods::families::plan::covering::Family;
use crate::methods::halves::MAX_SIZE;

/// The bytes of a head, and of a placement.
const ITEM: u64 = 8;

/// The shaders' `Growth` and `Stem`.
type GrowthWords = [u32; 15];
type StemWords = [u32; 6];

/// The device's room for lists. Levels take turns in its two sides.
pub struct Lists {
    heads: [Buffer; 2],
    placements: [Buffer; 2],
    taken: Buffer,
}

impl Lists {
    /// Enough heads for any one growth.
    const LEAST_HEADS: u64 = 1 << 14;

    /// Takes about `bytes`, or what the device allows.
    pub fn new(device: &Device, bytes: u64) -> Self {
        let (items, quad) = (bytes / 2 / ITEM, QUAD as u64);
        let side = |items: u64| {
            device.buffer(items.min(device.largest_buffer() / ITEM) / quad * quad * ITEM)
        };
        Lists {
            heads: [(); 2].map(|()| side(Lists::LEAST_HEADS.max(items / 16))),
            placements: [(); 2].map(|()| side(items - items / 16 + 2 * quad)),
            taken: device.buffer(size_of::<[u32; MAX_SIZE]>() as u64),
        }
    }

    /// The lists and the placements that a level may have, beside the root's.
    pub fn room(&self) -> [usize; 2] {
        let len = |buffer: &Buffer| (buffer.size() / ITEM) as usize;
        [len(&self.heads[0]), len(&self.placements[0]) - QUAD]
    }

    pub fn plant_root(&self, job: &mut Job) {
        job.clear(&self.placements[0], ITEM as usize / size_of::<u32>());
    }
}

/// What all waves of one colour in a round share.
pub struct Setting<'a> {
    pub kernels: &'a Kernels,
    pub lists: &'a Lists,
    pub lookups: &'a Lookups,
    pub tables: &'a Tables,
    pub levels: Levels,
    pub room: Room,
    pub stride: f64,
}

pub struct Wave<'a> {
    setting: &'a Setting<'a>,
    growths: Vec<Growth<'a>>,
    /// The room that each depth up to the trunk's is expected to take.
    sizes: Vec<f64>,
    pub work: f64,
}

impl<'a> Wave<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        let sizes = vec![0.0; setting.levels.trunk + 1];
        Wave { setting, growths: Vec::new(), sizes, work: 0.0 }
    }

    /// Any one portion fits. The tables of a wave are on one page.
    pub fn has_room(&self, growth: &Growth) -> bool {
        let Setting { levels, room, .. } = self.setting;
        let fits = |(depth, expected): (usize, &f64)| {
            (self.growths.len() + 1) * levels.all[depth].lists <= room.lists
                && room.margin * (expected + growth.size(levels, depth)) <= room.placements as f64
        };
        self.growths.first().is_none_or(|first| {
            first.place.page == growth.place.page
                && self.work + growth.work(levels, room) <= room.work
                && self.sizes.iter().enumerate().all(fits)
        })
    }

    pub fn push(&mut self, growth: Growth<'a>) {
        let Setting { levels, room, .. } = self.setting;
        for (depth, expected) in self.sizes.iter_mut().enumerate() {
            *expected += growth.size(levels, depth);
        }
        self.work += growth.work(levels, room);
        self.growths.push(growth);
    }

    /// Adds the growths' counts to their tables.
    pub fn dispatch(&self, job: &mut Job) {
        let Setting { kernels, lists, lookups, tables, levels, room, stride } = self.setting;
        let Some(first) = self.growths.first() else { return };
        let [growths, stems] = self.upload(job);
        let read = |depth: usize| {
            [&lookups.sets, &growths, &lists.heads[depth % 2], &lists.placements[depth % 2]]
        };
        let all_lists = |depth: usize| self.growths.len() * levels.all[depth].lists;
        let is_parted = self.growths.iter().any(|growth| growth.siblings() > 1);

        job.clear(&lists.taken, MAX_SIZE);
        for depth in 1..=levels.trunk {
            assert!(all_lists(depth) <= room.lists, "each list has a head");
            let mean_len = room.excess * self.sizes[depth - 1] / all_lists(depth - 1) as f64;
            let parents = levels.all[depth].parents();
            let crew = ((mean_len / stride).ceil() as usize).clamp(1, GROW_GROUP / parents);
            let written = [&lists.heads[depth % 2], &lists.placements[depth % 2], &lists.taken];
            job.dispatch(
                &kernels.grow[usize::from(is_parted && depth == levels.parting)],
                &[&read(depth - 1)[..], &written].concat(),
                &self.step(depth, depth - 1, [crew, room.turns, 0]),
                all_lists(depth).div_ceil(GROW_GROUP / (crew * parents)),
            );
        }

        // An entry gains at most a list's length from each portion and each ordered pair of its columns.
        let portions = self.growths.iter().map(Growth::siblings).fold(1, usize::max);
        let gains = portions * (levels.loose * levels.loose.saturating_sub(1)).max(1);
        let depth = levels.all.len() - 1;
        let crew = SPAN / levels.stem().parents();
        let most_stems =
            self.growths.iter().map(|growth| growth.families(levels)).fold(1, usize::max);
        let step = self.step(
            depth,
            levels.trunk,
            [crew, room.turns / most_stems, u32::MAX as usize / gains],
        );
        let (kernel, groups) = if levels.has_ends() {
            let narrowest = MOST_FREE.partition_point(|&most| most < levels.free);
            (&kernels.last_rows[narrowest], all_lists(depth))
        } else {
            (&kernels.lengths, all_lists(depth).div_ceil(LENGTHS_GROUP))
        };
        let rest = [&stems, &lookups.cell_of[levels.colour], &tables.pages[first.place.page]];
        job.dispatch(kernel, &[&read(levels.trunk)[..], &rest].concat(), &step, groups);
    }

    /// The shaders' `Step` for the lists of one `depth`, which come from those of the depth `read`.
    fn step(&self, depth: usize, read: usize, [crew, turns, longest]: [usize; 3]) -> [usize; 14] {
        let Setting { lookups, levels, .. } = self.setting;
        let Subtask { frame, class, .. } = self.growths[0].subtask;
        let (level, loose) = (levels.all[depth], !class.keyed);
        let is_fixed = read < levels.base;
        let set_len = if is_fixed { depth } else { depth - levels.base };
        let parity = if is_fixed { class.keyed } else { loose };
        [
            self.growths.len() * level.lists,
            level.lists,
            lookups.first_sets[set_len],
            if read == 0 { 0 } else { levels.all[read].lists },
            levels.colour.across(parity) as usize,
            parity as usize,
            frame.geometry.all(loose).index(),
            if is_fixed { 0 } else { in_order(&frame.geometry, loose, frame.edges).index() },
            levels.colour as usize,
            read,
            levels.base,
            crew,
            QUAD * crew * turns,
            longest,
        ]
    }

    fn upload(&self, job: &mut Job) -> [Buffer; 2] {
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
