//! The instruction sets that the searches and the joins run on.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::width::Width;

/// An instruction set that this CPU has. Only detection makes one, so holding it proves that it
/// is safe to run. Results never depend on the kernel.
///
/// ```
/// use queens_core::Kernel;
///
/// let portable: Kernel = "portable".parse()?;
/// assert!(Kernel::available().contains(&portable));
/// assert_eq!(Kernel::available()[0], Kernel::best());
/// # Ok::<(), queens_core::KernelError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Kernel(Token);

#[derive(Clone, Copy)]
enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    /// SSE2 is part of x86-64 itself.
    #[cfg(target_arch = "x86_64")]
    Portable(fearless_simd::Sse2),
    #[cfg(not(target_arch = "x86_64"))]
    Portable(fearless_simd::Fallback),
    #[cfg(all(test, target_arch = "x86_64"))]
    Wide(fearless_simd::Fallback),
}

/// Why a name gives no kernel.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KernelError {
    /// No kernel has this name.
    #[error("no kernel is called `{0}`; this CPU can run {names}", names = available_names())]
    Unknown(String),
    /// The kernel exists, but not for this CPU.
    #[error("this CPU lacks the {0} kernel; it can run {names}", names = available_names())]
    Unsupported(String),
}

/// Work that is written once, for any vector width.
pub(crate) trait Vectorised {
    type Output;
    fn run<S: Width>(self, simd: S) -> Self::Output;
}

impl Kernel {
    /// The names of all kernels, on any CPU.
    pub const NAMES: [&str; 4] = ["avx512", "avx2", "neon", "portable"];

    /// The kernels that this CPU can run, fastest first. The portable one is always among them.
    pub fn available() -> Vec<Self> {
        #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused))]
        let level = Level::new();
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Token::Avx512),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Token::Avx2),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Token::Neon),
            #[cfg(target_arch = "x86_64")]
            level.as_sse2().map(Token::Portable),
            #[cfg(not(target_arch = "x86_64"))]
            Some(Token::Portable(fearless_simd::Fallback::new())),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }

    /// The same, and on x86 a portable one with the 64 lanes of AVX-512.
    #[cfg(test)]
    pub(crate) fn tested() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        return [Self::available(), vec![Self(Token::Wide(fearless_simd::Fallback::new()))]]
            .concat();
        #[cfg(not(target_arch = "x86_64"))]
        Self::available()
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// One of [`Kernel::NAMES`].
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
            Token::Portable(_) => "portable",
            #[cfg(all(test, target_arch = "x86_64"))]
            Token::Wide(_) => "wide",
        }
    }

    /// The bytes of one of its vectors.
    pub(crate) fn bytes(self) -> usize {
        struct Bytes;
        impl Vectorised for Bytes {
            type Output = usize;
            fn run<S: Width>(self, _: S) -> usize {
                S::LANES
            }
        }
        self.run(Bytes)
    }

    pub(crate) fn run<W: Vectorised>(self, work: W) -> W::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => work.run(simd),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => work.run(simd),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => work.run(simd),
            Token::Portable(simd) => work.run(simd),
            #[cfg(all(test, target_arch = "x86_64"))]
            Token::Wide(simd) => work.run(simd),
        }
    }
}

fn available_names() -> String {
    Kernel::available().into_iter().map(Kernel::name).collect::<Vec<_>>().join(", ")
}

impl FromStr for Kernel {
    type Err = KernelError;

    fn from_str(name: &str) -> Result<Self, KernelError> {
        match Self::available().into_iter().find(|kernel| kernel.name() == name) {
            Some(kernel) => Ok(kernel),
            None if Self::NAMES.contains(&name) => Err(KernelError::Unsupported(name.into())),
            None => Err(KernelError::Unknown(name.into())),
        }
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Kernel {}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
