//! Gathers subtasks into rounds, keeps the device busy with them, and repeats those that it spoiled.
//!
//! A round is spoiled if a list lacked room, or was so long that an entry might overflow. Its results
//! are then discarded, and that colour's margin doubles. That makes its waves smaller, and parts its
//! bases into more portions.

use std::collections::{HashMap, VecDeque};

use wgpu::{Buffer, CommandEncoder};

use super::growth::Growth;
use super::kernels::Kernels;
use super::levels::{Levels, cells};
use super::products;
use super::subtask::Subtask;
use super::wave::{Lists, Target, Wave};
use crate::gpu::{Lost, Reading, Tuning};
use crate::methods::halves::{Black, Colour, White};
use crate::run::gpu::{Done, Mishap, TaskId};
use crate::stop::Stop;

/// Each colour's tables take this share of the memory, and the lists the rest.
const TABLES_DIVISOR: u64 = 8;
const ENTRY: u64 = size_of::<u32>() as u64;

/// It keeps a round's row sets within one dimension of a dispatch.
const MOST_SUBTASKS: usize = 2048;

/// What a sound round leaves of a raised margin. About one round in 140 is then spoiled at worst.
const MARGIN_DECAY: f64 = 0.995;

/// Black's queens, which name a class.
type ClassName = [usize; 2];

pub struct Rounds<'a> {
    kernels: &'a mut Kernels,
    tuning: Tuning,
    lists: Lists,
    /// Each colour's entries.
    tables: [Buffer; 2],
    /// For each class that has come up: each colour's cells by set, and both colours' by slot.
    cells: HashMap<ClassName, ([Buffer; 2], Buffer)>,
    pub margins: HashMap<ClassName, [f64; 2]>,
    /// For each task that has some of its subtasks done, their values.
    begun: HashMap<TaskId, Vec<u128>>,
}

/// Subtasks of one class that the device has been given.
struct Round<'j> {
    subtasks: Vec<Subtask<'j>>,
    margins: [f64; 2],
    workgroups: usize,
    results: Reading,
}

impl<'a> Rounds<'a> {
    pub fn new(kernels: &'a mut Kernels, tuning: Tuning) -> Self {
        let device = &kernels.device;
        let lists = Lists::new(device, tuning.memory - tuning.memory / TABLES_DIVISOR * 2);
        let tables = [(); 2].map(|()| device.buffer(ENTRY));
        let (cells, margins, begun) = Default::default();
        Rounds { kernels, tuning, lists, tables, cells, margins, begun }
    }

    /// Shows `done` each task's value once, a round at a time.
    pub fn count<'j>(
        &mut self,
        subtasks: &mut dyn Iterator<Item = Subtask<'j>>,
        done: &mut Done,
        stop: &Stop,
    ) -> Result<(), Mishap> {
        let (mut waiting, mut running) = (VecDeque::new(), None);
        loop {
            // The next round is queued before the last is awaited, so the device never idles.
            let next = self.gather(&mut waiting, subtasks);
            let next = if next.is_empty() { None } else { Some(self.launch(next, stop)?) };
            match std::mem::replace(&mut running, next) {
                Some(round) => waiting.extend(self.collect(round, done)?),
                None if running.is_none() => return Ok(()),
                None => {}
            }
        }
    }

    fn table_bytes(&self) -> u64 {
        (self.tuning.memory / TABLES_DIVISOR).min(self.kernels.device.largest_buffer())
    }

    /// The next subtasks of one class whose tables fit, or one alone.
    fn gather<'j>(
        &self,
        waiting: &mut VecDeque<Subtask<'j>>,
        fresh: &mut dyn Iterator<Item = Subtask<'j>>,
    ) -> Vec<Subtask<'j>> {
        let (mut subtasks, mut bytes, room) = (Vec::<Subtask>::new(), [0; 2], self.table_bytes());
        while let Some(subtask) = waiting.pop_front().or_else(|| fresh.next()) {
            bytes =
                [Black, White].map(|colour| bytes[colour] + ENTRY * subtask.entries(colour) as u64);
            let is_full = bytes[Black].max(bytes[White]) > room || subtasks.len() == MOST_SUBTASKS;
            if subtasks
                .first()
                .is_some_and(|first| is_full || first.class.black != subtask.class.black)
            {
                waiting.push_front(subtask);
                break;
            }
            subtasks.push(subtask);
        }
        subtasks
    }

    fn launch<'j>(&mut self, subtasks: Vec<Subtask<'j>>, stop: &Stop) -> Result<Round<'j>, Mishap> {
        let (Subtask { frame, class, layout, .. }, device) = (&subtasks[0], &self.kernels.device);
        let upload = |colour| device.upload(&cells(&frame.geometry, !class.keyed, layout, colour));
        let both = || ([Black, White].map(upload), device.upload(&products::cells(&layout.cells)));
        let by_slot = self.cells.entry(class.black).or_insert_with(both).1.clone();
        let margins = *self.margins.entry(class.black).or_insert([self.tuning.margin; 2]);
        let results = device.upload(&vec![0u32; products::result_words(subtasks.len())]);

        let (mut commands, mut workgroups) = (device.commands(), 0);
        for colour in [Black, White] {
            self.clear_tables(&mut commands, &subtasks, colour)?;
            workgroups += self.fill_tables(
                &mut commands,
                &subtasks,
                (colour, margins[colour]),
                &results,
                stop,
            )?;
        }
        workgroups += products::encode(
            &mut commands,
            self.kernels,
            &subtasks,
            &self.tables,
            &by_slot,
            &results,
        );
        let results = self.kernels.device.submit_and_read(commands, &results)?;
        Ok(Round { subtasks, margins, workgroups, results })
    }

    /// A subtask whose tables exceed their share of the memory gets a larger buffer.
    fn clear_tables(
        &mut self,
        commands: &mut CommandEncoder,
        subtasks: &[Subtask],
        colour: Colour,
    ) -> Result<(), Lost> {
        let bytes: u64 =
            subtasks.iter().map(|subtask| ENTRY * subtask.entries(colour) as u64).sum();
        if bytes > self.kernels.device.largest_buffer() {
            return Err(Lost("its buffers are too small for the tables".into()));
        }
        if bytes > self.tables[colour].size() {
            let ample = (2 * bytes).min(self.table_bytes() / ENTRY * ENTRY);
            self.tables[colour] = self.kernels.device.buffer(bytes.max(ample));
        }
        commands.clear_buffer(&self.tables[colour], 0, Some(bytes));
        Ok(())
    }

    /// Submits each wave by itself, after whatever is in `commands`. Returns the number of workgroups.
    fn fill_tables(
        &mut self,
        commands: &mut CommandEncoder,
        subtasks: &[Subtask],
        (colour, margin): (Colour, f64),
        spoiled: &Buffer,
        stop: &Stop,
    ) -> Result<usize, Mishap> {
        let Rounds { kernels, tuning, lists, tables, cells, .. } = self;
        let (class, room) = (subtasks[0].class, lists.room());
        let levels = &Levels::new(&subtasks[0].frame.geometry, class, colour);
        let target =
            Target { cells: &cells[&class.black].0[colour], entries: &tables[colour], spoiled };
        let mut workgroups = 0;
        let mut submit = |wave: Wave| {
            if !wave.is_empty() {
                workgroups += wave.encode(commands, (kernels, tuning), lists, &target);
                kernels.device.catch_up(tuning.queued - 1)?;
                stop.check()?;
                kernels.device.submit(std::mem::replace(commands, kernels.device.commands()))?;
            }
            Ok::<_, Mishap>(())
        };

        let (mut wave, mut first_entry) = (Wave::new(levels, margin), 0);
        for subtask in subtasks {
            for (place, &base) in subtask.bases[colour].iter().enumerate() {
                let whole = Growth::new(
                    levels,
                    subtask,
                    base,
                    first_entry + subtask.table(colour, place, 0),
                );
                for growth in whole.portions(levels, margin, room[1])? {
                    if !wave.has_room(&growth, room) {
                        submit(std::mem::replace(&mut wave, Wave::new(levels, margin)))?;
                    }
                    wave.push(growth);
                }
            }
            first_entry += subtask.entries(colour);
        }
        submit(wave)?;
        Ok(workgroups)
    }

    /// Returns the subtasks that must be done again.
    fn collect<'j>(
        &mut self,
        round: Round<'j>,
        done: &mut Done,
    ) -> Result<Vec<Subtask<'j>>, Mishap> {
        let Round { subtasks, margins, workgroups, results } = round;
        let results = self.kernels.device.finish(results)?;
        // Some drivers give no error for work that their watchdog has killed. The word may wrap.
        if results[products::FINISHED] != workgroups as u32 {
            return Err(Mishap::Lost("it dropped some of its work".into()));
        }
        let spoiled = [Black, White].map(|colour| results[colour as usize] != 0);
        let next = self.margins.entry(subtasks[0].class.black).or_insert(margins);
        *next = [Black, White].map(|colour| match spoiled {
            [false, false] => self.tuning.margin.max(MARGIN_DECAY * next[colour]),
            _ if spoiled[colour] => next[colour].max(2.0 * margins[colour]),
            _ => next[colour],
        });
        if spoiled != [false; 2] {
            return Ok(subtasks);
        }
        let mut finished = Vec::new();
        for (subtask, total) in subtasks.iter().zip(products::totals(&results)) {
            let odd = || Mishap::Wrong("gave an odd sum for two equal halves".into());
            let values = self.begun.entry(subtask.task).or_default();
            values.push(subtask.class.without_repeats(subtask.fixed, total).ok_or_else(odd)?);
            if values.len() == subtask.boards {
                finished.push((subtask.task, values.iter().sum()));
                self.begun.remove(&subtask.task);
            }
        }
        if !finished.is_empty() {
            done(&finished);
        }
        Ok(Vec::new())
    }
}
