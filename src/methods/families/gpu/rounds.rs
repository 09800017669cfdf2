//! Gathers subtasks into rounds, keeps the device busy with them, and repeats those that it spoiled.
//!
//! A round is spoiled if a list lacked room, or was too long for its workgroup or for an entry. Its
//! results are then discarded, and that colour's margin doubles. That makes its waves smaller, and parts
//! its bases into more portions.

use std::collections::{HashMap, VecDeque};
use std::iter::once;
use std::time::Instant;

use super::growth::{Growth, Room};
use super::kernels::{IRREGULAR, Kernels, SPOILED};
use super::levels::Levels;
use super::lists::Lists;
use super::lookups::Lookups;
use super::pace::Pace;
use super::products;
use super::subtask::Subtask;
use super::tables::{ENTRY, PAGE, Tables};
use super::wave::{Leg, Setting, Wave};
use crate::gpu::{Device, Job, Lost, Reading, Tuning};
use crate::methods::halves::{Black, White};
use crate::run::gpu::{Done, Mishap, TaskId};
use crate::stop::Stop;

/// Each colour's tables take this share of the memory, and the lists the rest.
const TABLES_DIVISOR: u64 = 8;

/// It keeps a round's row sets within a buffer that any device can bind.
const MOST_SUBTASKS: usize = 512;

/// What a sound round leaves of a raised margin. About one round in 140 is then spoiled at worst.
const MARGIN_DECAY: f64 = 0.995;

/// Black's queens, which name a class.
type ClassName = [usize; 2];

pub struct Rounds<'a> {
    device: &'a mut Device,
    kernels: &'a Kernels,
    tuning: Tuning,
    lists: Lists,
    tables: [Tables; 2],
    pub pace: Pace,
    /// For each class that has come up.
    lookups: HashMap<ClassName, Lookups>,
    pub margins: HashMap<ClassName, [f64; 2]>,
    /// For each task that has some of its subtasks done, their values.
    begun: HashMap<TaskId, Vec<u128>>,
}

/// Subtasks of one class that the device has been given.
struct Round<'j> {
    subtasks: Vec<Subtask<'j>>,
    margins: [f64; 2],
    work: f64,
    began: Instant,
    results: Reading,
}

impl<'a> Rounds<'a> {
    pub fn new(device: &'a mut Device, kernels: &'a Kernels, tuning: Tuning) -> Self {
        let lists = Lists::new(device, tuning.memory - tuning.memory / TABLES_DIVISOR * 2);
        let (tables, pace, lookups, margins, begun) = Default::default();
        Rounds { device, kernels, tuning, lists, tables, pace, lookups, margins, begun }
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

    /// For each colour.
    fn table_entries(&self) -> usize {
        (self.tuning.memory / TABLES_DIVISOR) as usize / ENTRY
    }

    /// The next subtasks of one class whose tables fit, or one alone.
    fn gather<'j>(
        &self,
        waiting: &mut VecDeque<Subtask<'j>>,
        fresh: &mut dyn Iterator<Item = Subtask<'j>>,
    ) -> Vec<Subtask<'j>> {
        let (mut subtasks, mut entries) = (Vec::<Subtask>::new(), [0; 2]);
        while let Some(subtask) = waiting.pop_front().or_else(|| fresh.next()) {
            for colour in [Black, White] {
                entries[colour] += subtask.bases[colour].len() * subtask.base_entries(colour);
            }
            let is_full = entries[Black].max(entries[White]) > self.table_entries()
                || subtasks.len() == MOST_SUBTASKS;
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
        let (began, page_len) = (Instant::now(), self.table_entries().min(PAGE));
        let Rounds { device, kernels, tuning, lists, tables, pace, lookups, margins, .. } = self;
        let Subtask { frame, class, .. } = subtasks[0];
        let mut job = Job::new(device, products::result_words(subtasks.len()));
        let lookups =
            lookups.entry(class.black).or_insert_with(|| Lookups::upload(&mut job, &subtasks[0]));
        let (margins, mut work) = (*margins.entry(class.black).or_insert([tuning.margin; 2]), 0.0);
        for colour in [Black, White] {
            tables[colour].lay_out(&mut job, &subtasks, colour, page_len);
            let margin = margins[colour];
            // A margin that had to be raised shows that the lists are longer than expected.
            let (excess, allowed) = (margin / tuning.margin, pace.work_in(tuning.seconds));
            let setting = Setting {
                kernels,
                lookups,
                tables: &tables[colour],
                levels: Levels::new(&frame.geometry, class, colour),
                room: Room { lists, turns: kernels.most_turns, margin, excess, work: allowed },
                stride: tuning.stride,
            };
            let growths = growths(&setting, &subtasks)?;
            for early in Wave::deal(&setting, &growths, Leg::ToFork) {
                let uploads = early.upload(&mut job);
                let late = Wave::deal(&setting, early.growths, Leg::FromFork);
                for wave in once(early).chain(late) {
                    // One long list may have raised the margin, so the work may be this many times less.
                    work += wave.work / excess;
                    wave.dispatch(&mut job, &uploads);
                    job.device.catch_up(tuning.queued - 1)?;
                    stop.check()?;
                    job.submit()?;
                }
            }
        }
        products::multiply(&mut job, kernels, &subtasks, tables, &lookups.cells)?;
        Ok(Round { results: job.finish()?, subtasks, margins, work, began })
    }

    /// Returns the subtasks that must be done again.
    fn collect<'j>(
        &mut self,
        round: Round<'j>,
        done: &mut Done,
    ) -> Result<Vec<Subtask<'j>>, Mishap> {
        let Round { subtasks, margins, work, began, results } = round;
        let results = results.wait(self.device)?;
        if results[IRREGULAR] != 0 {
            return Err(Mishap::Lost(
                "its subgroups are not 8 or more neighbouring invocations".into(),
            ));
        }
        let spoiled = [Black, White].map(|colour| results[SPOILED + colour as usize] != 0);
        let next = self.margins.entry(subtasks[0].class.black).or_insert(margins);
        *next = [Black, White].map(|colour| match spoiled {
            [false, false] => self.tuning.margin.max(MARGIN_DECAY * next[colour]),
            _ if spoiled[colour] => next[colour].max(2.0 * margins[colour]),
            _ => next[colour],
        });
        if spoiled != [false; 2] {
            return Ok(subtasks);
        }
        // A spoiled round skips work, and so seems faster than it is.
        self.pace.record(work, began.elapsed());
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

/// All portions of all bases.
fn growths<'a>(setting: &Setting, subtasks: &'a [Subtask]) -> Result<Vec<Growth<'a>>, Lost> {
    let (Setting { tables, levels, room, .. }, mut growths) = (setting, Vec::new());
    for (subtask, places) in subtasks.iter().zip(&tables.places) {
        for (&base, &place) in subtask.bases[levels.colour].iter().zip(places) {
            growths.extend(Growth::new(levels, subtask, base, place).portions(levels, room)?);
        }
    }
    Ok(growths)
}
