//! A choice among the GPUs.

use std::fmt;

use super::{Gpu, grant};
use crate::Error;

/// No interface says why a card is missing from its list, so this names the usual causes.
const REMEDY: &str = if cfg!(target_os = "linux") {
    "install the card's driver with Vulkan. A card in MIG mode has no Vulkan, \
     and WSL2 needs Mesa's driver dzn and WGPU_ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER=1"
} else {
    "install the card's driver"
};

/// Some of the usable GPUs. The default is none.
///
/// ```no_run
/// use queens::{Board, Counter, Gpus};
///
/// let count = Counter::new(Board::new(24)?).gpus(Gpus::all()?).count()?;
/// count.gpus.iter().for_each(|gpu| println!("{gpu} took part"));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gpus(u64);

impl Gpus {
    #[cfg(feature = "gpu")]
    pub(super) const MOST: usize = u64::BITS as usize;

    /// Every usable card once, and no software device.
    ///
    /// # Errors
    ///
    /// As for [`Gpu::list`], and [`Error::Unsupported`] if there is no such card, or if a variable such
    /// as `CUDA_VISIBLE_DEVICES` shows that some may be another job's.
    pub fn all() -> Result<Self, Error> {
        Gpus::given(some_gpus()?, |name| Some(std::env::var_os(name)?.to_string_lossy().into()))
    }

    fn given(gpus: &[Gpu], variable: impl Fn(&str) -> Option<String>) -> Result<Self, Error> {
        let cards = gpus.iter().filter(|gpu| !gpu.software && !gpu.duplicate);
        let given = grant::given(&Vec::from_iter(cards.clone().map(|gpu| gpu.vendor)), variable);
        let is_given = |gpu: &Gpu| given.as_ref().map_or(true, |given| given.contains(&gpu.vendor));
        let cards = Gpus::of(cards.filter(|gpu| gpu.lacks.is_none() && is_given(gpu)));
        Err(Error::Unsupported(match given {
            _ if cards.is_empty() => format!(
                "there is no usable card, and `all` leaves out software devices; \
                 give a device's number, or {REMEDY}"
            ),
            Err(doubt) => format!(
                "{doubt}, so `all` might take another job's; \
                 give your own cards' numbers, which `queens devices` shows with their bus addresses"
            ),
            Ok(_) => return Ok(cards),
        }))
    }

    /// The GPUs of these [numbers](Gpu::number).
    ///
    /// # Errors
    ///
    /// As for [`Gpu::list`], and [`Error::Unsupported`] if one does not exist or cannot be used.
    pub fn numbered(numbers: impl IntoIterator<Item = usize>) -> Result<Self, Error> {
        numbers.into_iter().try_fold(Gpus::default(), |chosen, number| {
            let problem = match some_gpus()?.get(number) {
                Some(gpu) => match &gpu.lacks {
                    None => return Ok(chosen.with(gpu)),
                    Some(lack) => format!("{gpu} lacks {lack}; update its driver, or take another"),
                },
                None => format!("there is no GPU {number}; `queens devices` lists them"),
            };
            Err(Error::Unsupported(problem))
        })
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each one, by number.
    pub fn iter(self) -> impl Iterator<Item = &'static Gpu> + Clone {
        // A run on the CPU alone must not load any driver.
        let all = if self.is_empty() { &[] } else { Gpu::list().unwrap_or_default() };
        all.iter().filter(move |gpu| self.0 >> gpu.number & 1 == 1)
    }

    pub(crate) fn with(self, gpu: &Gpu) -> Self {
        Gpus(self.0 | 1 << gpu.number)
    }

    pub(crate) fn of<'a>(gpus: impl IntoIterator<Item = &'a Gpu>) -> Self {
        gpus.into_iter().fold(Gpus::default(), Gpus::with)
    }
}

fn some_gpus() -> Result<&'static [Gpu], Error> {
    match Gpu::list()? {
        [] => Err(Error::Unsupported(format!("no GPU has a driver here; {REMEDY}"))),
        all => Ok(all),
    }
}

impl fmt::Debug for Gpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|gpu| gpu.number)).finish()
    }
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use super::*;

    #[test]
    fn all_gpus_are_those_that_the_job_was_given() {
        let card = |(number, vendor)| {
            let real = &Gpu::list().unwrap()[0];
            let (name, driver, lacks, bus, software) = Default::default();
            let adapter = real.adapter.clone();
            Gpu { number, vendor, name, driver, lacks, bus, software, adapter, ..*real }
        };
        let cards = [(0, 0x10de), (1, 0x10de), (2, 0x8086)].map(card);
        let all = |list: Option<&str>| {
            let variable =
                |name: &str| list.filter(|_| name == "CUDA_VISIBLE_DEVICES").map(Into::into);
            Gpus::given(&cards, variable).map(|gpus| gpus.0).map_err(|error| error.to_string())
        };
        assert_eq!([all(None), all(Some("0,1"))], [Ok(0b111), Ok(0b011)]);
        assert!(all(Some("1")).unwrap_err().contains("might take another job's"));
    }
}
