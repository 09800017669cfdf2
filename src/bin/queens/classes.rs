//! The options that sort a count into symmetry classes, and the printing of a total.

use std::io::{self, Write};

use queens::{Board, Classes, Counter, Symmetry};
use serde_json::{Map, Value};

use crate::failure::{Failure, Outcome};
use crate::known;

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct ClassOptions {
    /// Print the number of solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Print how many classes of rotations and reflections have 8, 4 and 2 members
    #[arg(long)]
    classes: bool,
}

impl ClassOptions {
    pub fn wanted(self) -> bool {
        self.unique || self.classes
    }

    /// Refuses a board that has no classes, so that the refusal does not follow a long count.
    pub fn check(self, board: &Board) -> Outcome {
        if self.wanted() && !board.is_open() {
            let flag = if self.unique { "--unique" } else { "--classes" };
            return Err(Failure::usage(format_args!(
                "{flag} needs a board without fixed queens or blocked squares"
            )));
        }
        Ok(())
    }

    /// Sorts the `solutions` of the counter's board into classes, if that is wanted.
    pub fn total(self, counter: Counter, size: usize, solutions: u128) -> Result<Total, Failure> {
        let classes = self.wanted().then(|| counter.classes(solutions)).transpose()?;
        if let Some(Classes { of_four, of_two, of_one, .. }) = classes {
            let quarter_turn = 2 * of_two + of_one;
            known::check_symmetric(size, Symmetry::QuarterTurn, quarter_turn)?;
            known::check_symmetric(size, Symmetry::HalfTurn, 4 * of_four + quarter_turn)?;
        }
        Ok(Total { solutions, classes, options: self })
    }
}

/// A finished count, in the form that was asked for.
pub struct Total {
    solutions: u128,
    classes: Option<Classes>,
    options: ClassOptions,
}

impl Total {
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let Some(classes) = self.classes else { return writeln!(out, "{}", self.solutions) };
        if self.options.classes {
            for (members, count) in by_size(classes) {
                // Only n = 0 and n = 1 have a class of one.
                if members > 1 || count > 0 {
                    writeln!(out, "classes of {members}: {count}")?;
                }
            }
        }
        if self.options.unique {
            writeln!(out, "{}", classes.unique)?;
        }
        Ok(())
    }

    /// Counts are strings, since large ones do not survive a float.
    pub fn add_to_json(&self, object: &mut Value) {
        object["count"] = self.solutions.to_string().into();
        if let Some(classes) = self.classes {
            let entry =
                |(members, count): (u8, u128)| (members.to_string(), count.to_string().into());
            object["unique"] = classes.unique.to_string().into();
            object["classes"] = Map::from_iter(by_size(classes).map(entry)).into();
        }
    }
}

fn by_size(classes: Classes) -> [(u8, u128); 4] {
    [(8, classes.of_eight), (4, classes.of_four), (2, classes.of_two), (1, classes.of_one)]
}
