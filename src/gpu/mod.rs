//! The graphics cards: which there are, and how to run a shader on one.

#[cfg(feature = "gpu")]
mod adapters;
#[cfg(feature = "gpu")]
mod device;
mod grant;
#[cfg(feature = "gpu")]
mod job;
#[cfg(feature = "gpu")]
mod kernel;
mod set;
#[cfg(feature = "gpu")]
mod tuning;

use std::fmt;

use crate::Error;
#[cfg(feature = "gpu")]
pub(crate) use device::{Device, Lost, word};
#[cfg(feature = "gpu")]
pub(crate) use job::{Job, Reading};
#[cfg(feature = "gpu")]
pub(crate) use kernel::Kernel;
pub use set::Gpus;
#[cfg(feature = "gpu")]
pub(crate) use tuning::Tuning;

/// A graphics card, or a driver's imitation of one.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// Its place in [`Gpu::list`].
    pub number: usize,
    /// What its driver calls it.
    pub name: String,
    /// The driver, its version and its interface.
    pub driver: String,
    /// Whether it runs on the CPU. That serves tests, and is far slower than the CPU's own engine.
    pub software: bool,
    /// What it lacks, if the engine cannot use it.
    pub lacks: Option<String>,
    /// Whether it is an earlier one again, through another driver.
    pub duplicate: bool,
    /// Its address on the PCI bus, if Vulkan gives one.
    pub bus: Option<String>,
    pub(crate) vendor: u32,
    #[cfg(feature = "gpu")]
    pub(crate) adapter: wgpu::Adapter,
    #[cfg(feature = "gpu")]
    pub(crate) tuning: Tuning,
}

impl Gpu {
    /// Every GPU that has a driver, real cards first. A process looks for them only once.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] without the cargo feature `gpu`, or if `QUEENS_GPU_TUNING` is malformed.
    pub fn list() -> Result<&'static [Gpu], Error> {
        #[cfg(feature = "gpu")]
        return adapters::list();
        #[cfg(not(feature = "gpu"))]
        Err(Error::Unsupported(
            "this build has no GPU engine; build or install queens with `--features gpu`".into(),
        ))
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GPU {} ({})", self.number, self.name)
    }
}
