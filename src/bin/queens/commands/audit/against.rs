//! The comparison with a count by another method or plan, whose units are others.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use queens::Error;
use queens::journal::Records;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::{human, journals};

/// How a report knows that it tells of such a difference.
pub const DISAGREES: &str = "the two counts disagree";

/// Each pair has the audited count's number first.
pub struct Against {
    method: &'static str,
    plan: u32,
    totals: [u128; 2],
    /// Empty unless both methods split the board by colour.
    classes: BTreeMap<usize, [u128; 2]>,
}

impl Against {
    pub fn compare(records: &Records, paths: &[PathBuf]) -> Result<Self, Failure> {
        let other = journals::read(&journals::files(paths)?)?;
        let (method, plan, name) = (other.method(), other.plan(), paths[0].display());
        if other.board() != records.board() {
            return Err(Failure::usage(format!("{name} is a count of another board")));
        }
        if (method, plan) == (records.method(), records.plan()) {
            return Err(Failure::usage(format!(
                "{name} has the same method and plan; give it without --against, to compare every unit"
            )));
        }
        let total = |records: &Records, which| {
            let unfit = || {
                Failure::failed(format!(
                    "{which} is unfinished or in doubt, so it cannot be compared"
                ))
            };
            records.status()?.solutions.ok_or_else(unfit)
        };
        let totals = [total(records, "the audited count")?, total(&other, "the other count")?];

        let mut classes = BTreeMap::<_, [u128; 2]>::new();
        let subtotals = [subtotals(records)?, subtotals(&other)?];
        if subtotals.iter().all(|own| !own.is_empty()) {
            for (side, own) in subtotals.into_iter().enumerate() {
                own.into_iter()
                    .for_each(|(class, sum)| classes.entry(class).or_default()[side] = sum);
            }
        }
        Ok(Against { method: method.name(), plan, totals, classes })
    }

    pub fn agrees(&self) -> bool {
        self.classes.values().chain([&self.totals]).all(|[own, other]| own == other)
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Against { method, plan, totals, classes } = self;
        let what = match classes.len() {
            0 => "the total".into(),
            count => format!("the total and {} by class", human::plural(count, "subtotal")),
        };
        let verdict = if self.agrees() { "they are equal" } else { DISAGREES };
        writeln!(out, "compared {what} with a count by {method}, plan {plan}: {verdict}")?;
        let classes = classes.iter().map(|(class, sums)| (format!("class {class}"), sums));
        for (name, [own, other]) in [("the total".into(), totals)].into_iter().chain(classes) {
            if own != other {
                writeln!(out, "  {name} is {own} here, but {other} there")?;
            }
        }
        Ok(())
    }

    pub fn to_json(&self) -> Value {
        let class = |(class, [own, other]): (&usize, &[u128; 2])| json!({ "class": class, "count": own.to_string(), "other": other.to_string() });
        json!({
            "agrees": self.agrees(),
            "method": self.method,
            "plan": self.plan,
            "count": self.totals[1].to_string(),
            "classes": self.classes.iter().map(class).collect::<Value>(),
        })
    }
}

/// A mirror swaps the colours of an open even board, so a method may count the solutions of class k in
/// class n − k. Those two are added up.
fn subtotals(records: &Records) -> Result<BTreeMap<usize, u128>, Error> {
    let size = records.board().size();
    let swaps_colours = records.board().is_open() && size.is_multiple_of(2);
    let mut sums = BTreeMap::<_, u128>::new();
    for (class, value) in records.list()?.filter_map(|unit| Some((unit.class?, unit.value))) {
        let sum =
            sums.entry(if swaps_colours { class.min(size - class) } else { class }).or_default();
        *sum = sum.checked_add(value).ok_or(Error::Overflow)?;
    }
    Ok(sums)
}
