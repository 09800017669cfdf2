//! Which engine made each unit of a run, so that a device that errs can be held to account.

use std::collections::BTreeMap;

use crate::plan::UnitId;
use crate::run::Finished;
use crate::{Gpu, Gpus};

/// The most stretches of units that a message lists.
const LISTED: usize = 20;

#[derive(Default)]
pub(in crate::run) struct Ledger(BTreeMap<UnitId, Finished<u128>>);

impl Ledger {
    pub fn enter(&mut self, finished: Finished<u128>) {
        self.0.insert(finished.unit, finished);
    }

    /// Those that made a unit.
    pub fn gpus(&self) -> Gpus {
        Gpus::of(self.0.values().filter_map(|finished| finished.gpu))
    }

    /// If a unit's second result differs from its first: the GPUs to blame, and the charge.
    pub fn dispute(&self, second: Finished<u128>) -> Option<(Vec<&'static Gpu>, String)> {
        let first = self.0[&second.unit];
        if first.value == second.value {
            return None;
        }
        // Between two GPUs there is no telling which has erred.
        let charge = |[own, other]: [Finished<u128>; 2]| {
            let witness = other.gpu.map_or("the CPU".into(), Gpu::to_string);
            let (unit, value, expected) = (own.unit, own.value, other.value);
            let deed = format!("counted {value} in unit {unit}, where {witness} counts {expected}");
            Some(self.charge(own.gpu?, &deed))
        };
        let charges = [[first, second], [second, first]].into_iter().filter_map(charge);
        let suspects = first.gpu.into_iter().chain(second.gpu).collect();
        Some((suspects, charges.collect::<Vec<_>>().join("; ")))
    }

    /// Names a device that did this `deed`, and its units.
    pub fn charge(&self, gpu: &Gpu, deed: &str) -> String {
        let is_own =
            |finished: &&Finished<u128>| finished.gpu.is_some_and(|own| own.number == gpu.number);
        let units: Vec<usize> = self.0.values().filter(is_own).map(|own| own.unit.0).collect();
        if units.is_empty() {
            return format!("{gpu} {deed}");
        }
        let stretch = |units: &[usize]| match units {
            [first, .., last] => format!("{first}-{last}"),
            _ => units[0].to_string(),
        };
        let mut stretches: Vec<_> = units.chunk_by(|a, b| a + 1 == *b).map(stretch).collect();
        if stretches.len() > LISTED {
            stretches.splice(LISTED.., [format!("and more, {} in all", units.len())]);
        }
        format!("{gpu} {deed}; its units of this run are in doubt ({})", stretches.join(", "))
    }
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use super::*;

    #[test]
    fn two_results_that_differ_name_the_device_and_its_units() {
        let (gpu, mut ledger) = (&Gpu::list().unwrap()[0], Ledger::default());
        let made = |unit, value, gpu| Finished {
            unit: UnitId(unit),
            value,
            time: Default::default(),
            gpu,
        };
        (0..9).for_each(|unit| ledger.enter(made(unit, 5, (unit % 4 != 3).then_some(gpu))));
        assert!(ledger.dispute(made(1, 5, None)).is_none());
        for late in [made(1, 6, None), made(3, 6, Some(gpu))] {
            let (suspects, text) = ledger.dispute(late).unwrap();
            assert_eq!(suspects.len(), 1);
            assert!(text.starts_with(&gpu.to_string()) && text.contains("(0-2, 4-6, 8)"), "{text}");
        }

        let (name, driver, adapter) = (gpu.name.clone(), gpu.driver.clone(), gpu.adapter.clone());
        let twin = Gpu { number: 1, name, driver, adapter, lacks: None, bus: None, ..*gpu };
        let twin = Box::leak(Box::new(twin));
        ledger.enter(made(9, 5, Some(twin)));
        let (suspects, text) = ledger.dispute(made(1, 6, Some(twin))).unwrap();
        assert_eq!(suspects.len(), 2);
        assert!(text.contains("(0-2, 4-6, 8); GPU 1") && text.contains("(9)"), "{text}");
    }
}
