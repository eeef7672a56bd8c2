//! Which instructions the kernel runs on, decided at run time.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fearless_simd::{Level, Simd};

use super::built_in::features::scope::{HOOKED, PLAIN, USUAL};
use super::built_in::field::Field;
use super::built_in::lane_compaction::Tiers;
use super::built_in::plan::Plan;
use super::general::{self, Instructions};
use crate::engine::tally::{Detail, Tally, play_scalar};
use crate::model::Compiled;

/// Fewer battles make groups so small that the scalar engine is faster.
const FEWEST_IN_COLUMNS: u64 = 32;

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
    scenario: &Compiled,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<(Tally, Engine)> {
    if engine != Engine::Scalar && !detail.actions && scenario.is_stalemate() {
        return Some((Tally::of_stalemates(scenario, battles, detail), engine.resolved()));
    }
    let plan = (engine != Engine::Scalar).then(|| Plan::new(scenario)).flatten();
    let is_few = plan.is_none() && battles.end - battles.start < FEWEST_IN_COLUMNS;
    if engine == Engine::Scalar || (engine == Engine::Auto && is_few) {
        return Some((play_scalar(scenario, seed, battles, detail, stop)?, Engine::Scalar));
    }
    let batch = Batch { scenario, plan: plan.as_ref(), seed, battles, detail, stop };
    Some((on_level(engine.resolved(), batch)?, engine.resolved()))
}

/// Work that is written once, for any instructions.
pub(super) trait Vectorised {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// Runs `work` on a vector engine's instructions, or on the portable ones if the CPU lacks them.
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), expect(unused_variables))]
pub(super) fn on_level<W: Vectorised>(engine: Engine, work: W) -> W::Output {
    let level = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    match (engine, level.as_avx512(), level.as_avx2()) {
        (Engine::Avx512, Some(simd), _) => return work.run(simd),
        (Engine::Avx2, _, Some(simd)) => return work.run(simd),
        _ => {}
    }
    #[cfg(target_arch = "x86_64")]
    let portable = level.as_sse2().expect("every x86-64 CPU has SSE2");
    #[cfg(target_arch = "aarch64")]
    let portable = level.as_neon().expect("every AArch64 CPU has NEON");
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    return work.run(portable);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    return fearless_simd::dispatch!(Level::baseline(), simd => work.run(simd));
}

pub(super) struct Batch<'a> {
    pub scenario: &'a Compiled,
    /// `None` leaves it to the general engine.
    pub plan: Option<&'a Plan<'a>>,
    pub seed: u64,
    pub battles: Range<u64>,
    pub detail: Detail,
    pub stop: &'a AtomicBool,
}

impl Vectorised for Batch<'_> {
    type Output = Option<Tally>;

    fn run<S: Simd>(self, simd: S) -> Option<Tally> {
        let Some(plan) = self.plan else {
            let Self { scenario, seed, battles, detail, stop, .. } = self;
            let mut vectors = Instructions::new(simd, seed);
            return general::play(&mut vectors, scenario, seed, battles, detail, stop);
        };
        let duel = self.scenario.supers().len() == 2;
        match (duel, plan.uses.scope(duel)) {
            (true, PLAIN) => self.play::<S, true, PLAIN>(simd, plan),
            (true, HOOKED) => self.play::<S, true, HOOKED>(simd, plan),
            (true, _) => self.play::<S, true, USUAL>(simd, plan),
            (false, PLAIN) => self.play::<S, false, PLAIN>(simd, plan),
            (false, _) => self.play::<S, false, USUAL>(simd, plan),
        }
    }
}

impl Batch<'_> {
    fn play<S: Simd, const DUEL: bool, const SCOPE: u8>(
        self,
        simd: S,
        plan: &Plan,
    ) -> Option<Tally> {
        let field = Field::<S, DUEL, SCOPE>::new(simd, plan, self.seed, &self.battles, self.detail);
        let tiers = Tiers::new(simd, plan, self.seed, self.battles.end - self.battles.start);
        simd.vectorize(
            #[inline(always)]
            || field.play(tiers, self.battles, self.stop),
        )
    }
}
