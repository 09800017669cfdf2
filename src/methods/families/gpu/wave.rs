//! Growths of one colour that go down their levels together, with one dispatch for each.

use wgpu::{Buffer, CommandEncoder, ComputePass};

use super::growth::{Growth, MOST_SPANS};
use super::kernels::{GROW_GROUP, Kernels, LENGTHS_GROUP, LISTS_PER_GROUP, SPAN};
use super::levels::{Levels, in_order};
use super::subtask::Subtask;
use crate::gpu::{Device, Kernel, Tuning, word};
use crate::methods::families::plan::covering::Family;
use crate::methods::halves::{HalfSet, MAX_SIZE};

/// The bytes of a head, and of a placement.
const ITEM: u64 = 8;

/// The shaders' structures of these names.
type Sprout = [u32; 5];
type Stem = [u32; 9];

/// The device's room for lists. Levels take turns in its two sides.
pub struct Lists {
    heads: [Buffer; 2],
    placements: [Buffer; 2],
    /// For each depth, the placements made so far.
    cursors: Buffer,
}

impl Lists {
    /// Enough heads for any one growth.
    const LEAST_HEADS: u64 = 1 << 16;

    /// Takes about `bytes`, or what the device allows.
    pub fn new(device: &Device, bytes: u64) -> Self {
        let side =
            |items: u64| device.buffer((1 + items).min(device.largest_buffer() / ITEM) * ITEM);
        let items = bytes / 2 / ITEM;
        let heads = [(); 2].map(|()| side(Lists::LEAST_HEADS.max(items / 16)));
        // The root's list has one placement, the first, which stays empty.
        heads.iter().for_each(|heads| device.write(heads, &[0u32, 1]));
        let placements = [(); 2].map(|()| side((items - items / 16).max(1)));
        Lists { heads, placements, cursors: device.upload(&[0u32; MAX_SIZE + 1]) }
    }

    /// The lists and the placements that a level may have.
    pub fn room(&self) -> [usize; 2] {
        [&self.heads[0], &self.placements[0]].map(|buffer| (buffer.size() / ITEM - 1) as usize)
    }
}

/// Where a wave's results go.
pub struct Target<'a> {
    pub cells: &'a Buffer,
    pub entries: &'a Buffer,
    pub spoiled: &'a Buffer,
}

pub struct Wave<'a> {
    levels: &'a Levels,
    margin: f64,
    growths: Vec<Growth<'a>>,
    /// By depth. The placements are those expected.
    lists: Vec<usize>,
    placements: Vec<f64>,
}

impl<'a> Wave<'a> {
    pub fn new(levels: &'a Levels, margin: f64) -> Self {
        let (lists, placements) = (vec![0; levels.all.len()], vec![0.0; levels.all.len()]);
        Wave { levels, margin, growths: Vec::new(), lists, placements }
    }

    pub fn is_empty(&self) -> bool {
        self.growths.is_empty()
    }

    pub fn has_room(&self, growth: &Growth, [lists, placements]: [usize; 2]) -> bool {
        (0..self.lists.len()).all(|depth| {
            let expected = self.placements[depth] + growth.placements(self.levels, depth);
            self.lists[depth] + growth.lists(self.levels, depth) <= lists
                && self.margin * expected <= placements as f64
        })
    }

    pub fn push(&mut self, growth: Growth<'a>) {
        for depth in 0..self.lists.len() {
            self.lists[depth] += growth.lists(self.levels, depth);
            self.placements[depth] += growth.placements(self.levels, depth);
        }
        self.growths.push(growth);
    }

    /// Adds the growths' counts to their tables. Returns the number of workgroups.
    pub fn encode(
        &self,
        commands: &mut CommandEncoder,
        (kernels, tuning): (&Kernels, &Tuning),
        lists: &Lists,
        target: &Target,
    ) -> usize {
        assert!(self.lists.iter().all(|&len| len <= lists.room()[0]), "each list has a head");
        let (Kernels { device, grow, sets, .. }, levels) = (kernels, self.levels);
        let Lists { heads, placements, cursors } = lists;
        let sprouts: Vec<_> = (1..levels.all.len()).flat_map(|depth| self.sprouts(depth)).collect();
        let sprouts = device.upload(&sprouts);
        let sides = [[1, 0], [0, 1]].map(|[old, new]| {
            let read = [sets, &heads[old], &placements[old], &sprouts];
            let written = [&heads[new], &placements[new], cursors, target.spoiled];
            device.bind(grow, &[read, written].concat())
        });

        commands.clear_buffer(cursors, 0, None);
        let (mut pass, mut first_sprout) = (commands.begin_compute_pass(&Default::default()), 0);
        let mut groups = 0;
        for (depth, level) in levels.all.iter().enumerate().skip(1) {
            let team = (self.mean_len(depth - 1, tuning) / tuning.stride) as usize;
            let team = team.clamp(1, GROW_GROUP).next_power_of_two();
            let step = [
                first_sprout,
                self.lists[depth],
                level.lists,
                kernels.first_sets[level.set_len],
                level.columns as usize,
                team.ilog2() as usize,
                depth,
                levels.colour as usize,
                if depth > levels.base { self.edges() } else { 0 },
            ];
            let grid = Kernel::grid(self.lists[depth].div_ceil(GROW_GROUP / team));
            groups += grow.dispatch(&mut pass, &sides[depth % 2], step, grid);
            first_sprout += self.lists[depth] / level.lists;
        }
        groups + self.count_ends(&mut pass, (kernels, tuning), lists, target)
    }

    fn edges(&self) -> usize {
        let Subtask { frame, class, .. } = self.growths[0].subtask;
        in_order(&frame.geometry, !class.keyed, frame.edges).index()
    }

    /// A margin that had to be raised shows that the lists are longer than expected.
    fn mean_len(&self, depth: usize, tuning: &Tuning) -> f64 {
        self.placements[depth] / self.lists[depth] as f64 * self.margin / tuning.margin
    }

    fn sprouts(&self, depth: usize) -> impl Iterator<Item = Sprout> {
        let levels = self.levels;
        let (colour, parity) = (levels.colour, levels.all[depth].columns);
        self.growths.iter().enumerate().flat_map(move |(index, growth)| {
            let Growth { subtask, clan, base_rows, .. } = *growth;
            assert!(levels.base + clan.trunk.len() == levels.trunk, "a class's trunks are alike");
            let (columns, shared_rows, skipped) = if depth <= levels.base {
                (subtask.frame.geometry.share(colour, parity, subtask.fixed), base_rows, depth - 1)
            } else {
                (subtask.frame.geometry.all(parity), clan.trunk, depth - 1 - levels.base)
            };
            let columns =
                (0..).step_by(4).zip(in_order(&subtask.frame.geometry, parity, columns).bits());
            let columns: u64 = columns.map(|(shift, column)| (column as u64) << shift).sum();
            // Nearest the centre first: those queens attack the most, which keeps the lists short.
            let shared = shared_rows.centre_first().nth(skipped);
            let tips = if shared.is_none() { &clan.families[..] } else { &[] };
            let tips = tips.iter().flat_map(|family| (family.stem - clan.trunk).bits());
            let parents = if depth == 1 { 0 } else { 1 + index * levels.all[depth - 1].lists };
            let portion = if depth == levels.parting { growth.portion } else { 1 };
            shared.into_iter().chain(tips).map(move |bit| {
                let row = subtask.frame.geometry.lines[colour.across(parity)][bit];
                [columns as u32, (columns >> 32) as u32, word(row), word(parents), word(portion)]
            })
        })
    }

    fn count_ends(
        &self,
        pass: &mut ComputePass,
        (kernels, tuning): (&Kernels, &Tuning),
        lists: &Lists,
        target: &Target,
    ) -> usize {
        let (levels, depth, subtask) = (self.levels, self.lists.len() - 1, self.growths[0].subtask);
        let (level, loose) = (levels.stem(), !subtask.class.keyed);
        let wide = usize::from(self.mean_len(depth, tuning) >= tuning.wide);
        let (kernel, per_group) = if levels.has_ends() {
            (&kernels.last_rows[wide], LISTS_PER_GROUP)
        } else {
            (&kernels.lengths, LENGTHS_GROUP)
        };
        // An entry gains at most a list's length from each portion and each ordered pair of its columns.
        let portions = self.growths.iter().map(Growth::siblings).fold(1, usize::max);
        let gains = portions * (levels.loose * levels.loose.saturating_sub(1)).max(1);
        let longest = (MOST_SPANS * SPAN[wide]).min(u32::MAX as usize / gains);

        let stems = kernels.device.upload(&self.stems());
        let (heads, placements) = (&lists.heads[depth % 2], &lists.placements[depth % 2]);
        let Target { cells, entries, spoiled } = *target;
        let buffers = [&kernels.sets, heads, placements, &stems, cells, entries, spoiled];
        let step = [
            self.lists[depth],
            level.lists,
            kernels.first_sets[depth - levels.base],
            subtask.frame.geometry.all(loose).index(),
            levels.colour.across(loose) as usize,
            loose as usize,
            longest,
            levels.colour as usize,
            self.edges(),
        ];
        let grid = Kernel::grid(self.lists[depth].div_ceil(per_group));
        kernel.dispatch(pass, &kernels.device.bind(kernel, &buffers), step, grid)
    }

    fn stems(&self) -> Vec<Stem> {
        let (levels, mut stems) = (self.levels, Vec::new());
        for Growth { subtask, clan, first_entry, .. } in &self.growths {
            let parity = levels.colour.across(!subtask.class.keyed);
            for (place, Family { stem, partners }) in clan.families.iter().enumerate() {
                let (mut rows, mut ends) = (HalfSet::EMPTY, 0u128);
                for (shift, &partner) in (0..).step_by(8).zip(partners) {
                    let own = in_order(&subtask.frame.geometry, parity, partner - *stem);
                    rows = rows | own;
                    let nibbles = [shift, shift + 4].into_iter().zip(own.bits());
                    ends |= nibbles.map(|(shift, row)| (row as u128) << shift).sum::<u128>();
                }
                let is_root = levels.all.len() == 1;
                let head = if is_root { 0 } else { 1 + stems.len() * levels.stem().lists };
                let entry = first_entry + subtask.table(levels.colour, 0, place);
                let [head, entry, cells, partners, rows] =
                    [head, entry, subtask.cells[levels.colour], partners.len(), rows.index()]
                        .map(word);
                let [a, b, c, d] = [0, 32, 64, 96].map(|shift| (ends >> shift) as u32);
                stems.push([head, entry, cells, partners, rows, a, b, c, d]);
            }
        }
        stems
    }
}
