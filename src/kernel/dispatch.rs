//! Which instructions the kernel runs on, decided at run time.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fearless_simd::Level;

use crate::model::Scenario;
use crate::tally::{Detail, Tally, play_scalar};

/// What plays the battles. Every engine gives exactly the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// One battle at a time: the rules in readable form.
    Scalar,
    /// The vector kernel on the instructions that every CPU of this kind has.
    Portable,
    Avx2,
    Avx512,
}

impl Engine {
    /// Slowest first, after `Auto`.
    pub(crate) const ALL: [Self; 5] =
        [Self::Auto, Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

    pub(crate) fn name(self) -> &'static str {
        ["auto", "scalar", "portable", "avx2", "avx512"][self as usize]
    }

    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Auto | Self::Scalar | Self::Portable => true,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().is_some(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().is_some(),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }

    /// Itself, with `Auto` replaced by what it stands for.
    pub(crate) fn resolved(self) -> Self {
        let fastest = || Self::ALL.into_iter().rfind(|engine| engine.is_available());
        if self == Self::Auto { fastest().unwrap_or(Self::Portable) } else { self }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Plays `battles` on this thread, and says which engine did. `None` if `stop` was raised.
pub fn play(
    engine: Engine,
    scenario: &Scenario,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<(Tally, Engine)> {
    let _ = engine;
    Some((play_scalar(scenario, seed, battles, detail, stop)?, Engine::Scalar))
}
