//! A choice among the GPUs.

use std::fmt;

use super::Gpu;
use crate::Error;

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
    /// As for [`Gpu::list`], and [`Error::Unsupported`] if there is no such card.
    pub fn all() -> Result<Self, Error> {
        let is_card = |gpu: &&Gpu| !gpu.software && !gpu.duplicate && gpu.lacks.is_none();
        let cards = Gpus::of(some_gpus()?.iter().filter(is_card));
        let none = "there is no usable card, and `all` leaves out software devices; \
                    install the card's driver, or give a number from `queens devices`";
        if cards.is_empty() { Err(Error::Unsupported(none.into())) } else { Ok(cards) }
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
    let none = "no GPU has a driver here; install the card's own, with Vulkan on Linux";
    let all = Gpu::list()?;
    if all.is_empty() { Err(Error::Unsupported(none.into())) } else { Ok(all) }
}

impl fmt::Debug for Gpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|gpu| gpu.number)).finish()
    }
}
