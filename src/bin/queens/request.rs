//! What a count is of and how it is made, as options and as words for other machines.

use queens::journal::Records;
use queens::{Board, Counter, Method};

use crate::board::BoardOptions;
use crate::failure::Failure;
use crate::options::RunOptions;
use crate::shard_advice;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub board: BoardOptions,

    #[command(flatten)]
    pub run: RunOptions,

    /// The version of the method's plan, which all shards of a count must share [default: the
    /// journal's, or the newest]
    #[arg(long, value_name = "VERSION", allow_negative_numbers = true)]
    plan: Option<u32>,
}

impl Request {
    pub fn counter<'a>(&self, board: Board) -> Counter<'a> {
        self.with_plan(self.run.counter(board))
    }

    fn with_plan<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        self.plan.into_iter().fold(counter, Counter::plan)
    }

    /// Arguments that mean the count of `records`, or a new one, whatever becomes of a board's file or of the
    /// defaults. This machine need not have the GPUs or the instruction set. With them comes any warning of
    /// the number of `shards`.
    pub fn spell_out(
        &self,
        board: &Board,
        shards: usize,
        records: Option<&Records>,
    ) -> Result<(String, Option<String>), Failure> {
        let RunOptions { method, machine, gpus } = &self.run;
        let method = match (gpus.words(), *method) {
            (None, method) => method,
            (Some(_), Method::Auto | Method::Families) => Method::Families,
            _ => {
                return Err(Failure::usage("a GPU counts by families; use that method, or no GPU"));
            }
        };
        let counter = self.with_plan(machine.counter(board.clone()).method(method));
        let (method, plan) = counter.journal_plan(records)?;
        let warning = shard_advice::warning(shards, &counter.shard_sizes(shards, records)?);

        let mut words = vec![board.size().to_string()];
        words.extend(board.queens().map(|square| format!("--queen {square}")));
        words.extend(board.blocked().map(|square| format!("--block {square}")));
        words.push(format!("--method {method} --plan {plan}"));
        words.extend(machine.words(gpus));
        Ok((words.join(" "), warning))
    }
}
