//! The choice of instruction set. Each kernel is written once, over [`Vectors`], and compiled for
//! every back end of the architecture; a [`Backend`] proves that this CPU can run one of them.

mod aligned;
#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
mod spans;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::Error;
pub(crate) use aligned::Aligned;
pub(crate) use spans::{Bundle, Planes, Registers, Sieve, Span, Spans};
pub(crate) use vectors::{MAX_BYTES, Mask32, NO_BYTE, Vectors, Width, unrolled};

/// An instruction set for the kernels. All give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512 with the byte instructions of Ice Lake, Zen 4 and later.
    Avx512,
    /// AVX2, with the rest of x86-64-v3.
    Avx2,
    /// Arm's NEON.
    Neon,
    /// Only what every CPU has: SSE2 on x86-64, and plain code elsewhere.
    Portable,
}

impl Simd {
    /// Every instruction set, fastest first.
    pub const ALL: &[Simd] = &[Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];

    /// The instruction sets that this CPU has, fastest first. It always has [`Simd::Portable`].
    pub fn available() -> impl Iterator<Item = Simd> {
        Backend::all().map(Backend::simd)
    }

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Simd::Avx512 => "avx512",
            Simd::Avx2 => "avx2",
            Simd::Neon => "neon",
            Simd::Portable => "portable",
        }
    }

    /// A CPU may have an instruction set of this name, and yet lack a part that the kernels use.
    pub(crate) fn needs(self) -> &'static str {
        match self {
            Simd::Avx512 => "the AVX-512 of Ice Lake, Zen 4 or later",
            Simd::Avx2 => "all of x86-64-v3",
            Simd::Neon => "a 64-bit Arm",
            Simd::Portable => "nothing",
        }
    }

    pub(crate) fn available_names() -> String {
        Self::available().map(Simd::name).collect::<Vec<_>>().join(", ")
    }
}

/// Reads a [`name`](Simd::name) in either letter case, whether or not this CPU has the set.
impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|simd| simd.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|simd| simd.name())).join(", ");
            Error::Unsupported(format!("the instruction sets are {names}"))
        })
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A computation that is written once for all back ends.
pub(crate) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, like everything it calls that touches a vector: only inlined
    /// code is compiled with the back end's instructions.
    fn run<V: Vectors>(self, vectors: V) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Portable,
    /// Portable, with vectors of 64 bytes.
    #[cfg(test)]
    Wide,
}

impl Backend {
    /// Every back end that this CPU can run, fastest first.
    pub fn all() -> impl Iterator<Item = Backend> {
        let found = [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Backend::Avx2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Backend::Neon),
            Some(Backend::Portable),
            #[cfg(test)]
            Some(Backend::Wide),
        ];
        found.into_iter().flatten()
    }

    /// The back end for `simd`, or the fastest if that is `None`.
    pub fn choose(simd: Option<Simd>) -> Result<Backend, Error> {
        let Some(simd) = simd else { return Ok(Self::all().next().unwrap_or(Backend::Portable)) };
        Self::all().find(|backend| backend.simd() == simd).ok_or(Error::SimdUnavailable(simd))
    }

    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => Simd::Neon,
            Backend::Portable => Simd::Portable,
            #[cfg(test)]
            Backend::Wide => Simd::Portable,
        }
    }

    /// The bytes in one vector.
    pub fn bytes(self) -> usize {
        struct Bytes;
        impl Kernel for Bytes {
            type Output = usize;

            fn run<V: Vectors>(self, _: V) -> usize {
                V::BYTES
            }
        }
        self.run(Bytes)
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(token) => run_with(x86::Zmm(token), kernel),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(token) => run_with(x86::Ymm(token), kernel),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(token) => run_with(arm::Neon(token), kernel),
            Backend::Portable => run_with(portable::Portable(portable::baseline()), kernel),
            #[cfg(test)]
            Backend::Wide => run_with(portable::Wide(portable::baseline()), kernel),
        }
    }
}

fn run_with<V: Vectors, K: Kernel>(vectors: V, kernel: K) -> K::Output {
    vectors.enabled(
        #[inline(always)]
        || kernel.run(vectors),
    )
}
