//! Which engine plays, and on which instructions, decided at run time.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use fearless_simd::{Level, Simd};

use super::built_in::admission::Game;
use super::built_in::features::scope::{HOOKED, PLAIN, USUAL};
use super::built_in::field::Field;
use super::built_in::lane_compaction::Compaction;
use super::built_in::plan::KernelPlan;
use super::built_in::schedule::{self, MOST_BOUTS, Schedule};
use super::eventful;
use super::general::{self, Instructions};
use crate::engine::tally::{Bout, Detail, Tally, play_scalar};
use crate::model::Compiled;

/// Fewer battles make groups so small that the scalar engine is faster.
const FEWEST_TOGETHER: u64 = 32;
/// The kernel writes the code of own formulas for each bout, so smaller ones play together instead.
const FEWEST_WITH_HOOKS: u64 = 1024;
/// Fewer battles leave the kernel's lanes empty, so they play together with others.
const FEWEST_ALONE: u64 = 8;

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

/// A program, with what an engine makes of it once it is needed.
pub struct Prepared {
    scenario: Compiled,
    kits: OnceLock<Vec<usize>>,
    general: OnceLock<general::Plan>,
    eventful: OnceLock<Option<eventful::Plan>>,
}

/// A bout, and the place for what comes of it.
type Pending<'a> = (&'a Bout, &'a mut Option<(Tally, Engine)>);

/// Remembers [`Compiled::can_hurt_at_first`], since many line-ups share their first attackers.
type Teeth = HashMap<[usize; 2], bool>;

/// How some battles are to be played.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub engine: Engine,
    pub seed: u64,
    pub detail: Detail,
    pub stop: &'a AtomicBool,
}

impl Prepared {
    pub fn new(scenario: &Compiled) -> Self {
        Self {
            scenario: scenario.clone(),
            kits: OnceLock::new(),
            general: OnceLock::new(),
            eventful: OnceLock::new(),
        }
    }

    pub fn scenario(&self) -> &Compiled {
        &self.scenario
    }

    /// Plays `battles` of the battle as it is listed on this thread, and says which engine did.
    /// `None` if `stop` was raised.
    pub fn play(&self, battles: Range<u64>, means: Means) -> Option<(Tally, Engine)> {
        if let Some(played) = play_without_vectors(&self.scenario, battles.clone(), means) {
            return played;
        }
        let bout = Bout { line_up: (0..self.scenario.listed_count()).collect(), battles };
        if let Some(plan) =
            Game::of(&self.scenario).and_then(|it| KernelPlan::of(&self.scenario, it))
        {
            return self.play_on_kernel(&plan, &[&bout], means)?.pop();
        }
        self.play_together(&[&bout], means)?.pop()
    }

    /// The same for each of some line-ups. Their actions are not counted.
    pub fn play_bouts(&self, bouts: &[Bout], means: Means) -> Option<Vec<(Tally, Engine)>> {
        let means = Means { detail: Detail { actions: false, ..means.detail }, ..means };
        if self.scenario.laws().is_eventful {
            return self.play_together(&Vec::from_iter(bouts), means);
        }
        let kits = self.kits.get_or_init(|| schedule::kits(&self.scenario));
        let order = |(one, _): &Pending, (other, _): &Pending| {
            let kit = |&member: &usize| kits[member];
            one.line_up.iter().map(kit).cmp(other.line_up.iter().map(kit))
        };
        let mut played = vec![None; bouts.len()];
        let mut pending = Vec::from_iter(bouts.iter().zip(&mut played));
        pending.sort_by(order);
        let mut teeth = Teeth::new();
        for alike in pending.chunk_by_mut(|one, other| order(one, other).is_eq()) {
            alike
                .chunks_mut(MOST_BOUTS)
                .try_for_each(|alike| self.play_alike(alike, &mut teeth, means))?;
        }
        let others = bouts.iter().zip(&played).filter(|(_, played)| played.is_none());
        let others = Vec::from_iter(others.map(|(bout, _)| bout));
        let mut together = self.play_together(&others, means)?.into_iter();
        played.into_iter().map(|played| played.or_else(|| together.next())).collect()
    }

    /// Plays bouts that have the same rules in each seat, but for those that are left to the
    /// general engine.
    fn play_alike(&self, alike: &mut [Pending], teeth: &mut Teeth, means: Means) -> Option<()> {
        let (roster, first) = (&self.scenario, self.scenario.lined_up(&alike[0].0.line_up));
        let game = Game::of(&first).filter(|_| means.engine != Engine::Scalar);
        let has_own_formulas = game.as_ref().is_some_and(|game| game.has_own_formulas);
        // A line-up's scores are written into the code of its formulas.
        if has_own_formulas && alike.len() > 1 {
            return alike.chunks_mut(1).try_for_each(|one| self.play_alike(one, teeth, means));
        }
        let mut bouts = Vec::new();
        let mut has_teeth = |line_up: &[usize]| {
            game.as_ref().is_some_and(|game| game.has_teeth(roster, line_up))
                || (means.engine != Engine::Scalar && {
                    let enemies = roster.first_attackers(|seat| line_up[seat]);
                    *teeth.entry(enemies).or_insert_with(|| roster.can_hurt_at_first(enemies))
                })
        };
        for (bout, played) in &mut *alike {
            if !has_teeth(&bout.line_up)
                && let Some(tally) = play_without_vectors(
                    &roster.lined_up(&bout.line_up),
                    bout.battles.clone(),
                    means,
                )
            {
                **played = Some(tally?);
            } else {
                bouts.push(*bout);
            }
        }
        let fewest = if has_own_formulas { FEWEST_WITH_HOOKS } else { FEWEST_ALONE };
        let size: u64 = bouts.iter().map(|bout| bout.size()).sum();
        let Some(mut game) = game.filter(|_| size >= fewest) else { return Some(()) };
        bouts.iter().for_each(|bout| game.include(roster, &bout.line_up));
        if let Some(plan) = KernelPlan::of(&first, game) {
            let waiting = alike.iter_mut().filter(|(_, played)| played.is_none());
            for ((_, played), tally) in waiting.zip(self.play_on_kernel(&plan, &bouts, means)?) {
                **played = Some(tally);
            }
        }
        Some(())
    }

    fn play_on_kernel(
        &self,
        plan: &KernelPlan,
        bouts: &[&Bout],
        means: Means,
    ) -> Option<Vec<(Tally, Engine)>> {
        let (engine, schedule) = (means.engine.resolved(), Schedule::new(&self.scenario, bouts));
        let tallies = on_level(engine, KernelBatch { plan, schedule, means })?;
        Some(tallies.into_iter().map(|tally| (tally, engine)).collect())
    }

    fn play_together(&self, bouts: &[&Bout], means: Means) -> Option<Vec<(Tally, Engine)>> {
        let Means { seed, detail, stop, .. } = means;
        let (engine, is_eventful) = (means.engine.resolved(), self.scenario.laws().is_eventful);
        if is_eventful
            && engine != Engine::Scalar
            && let Some(plan) = self.eventful.get_or_init(|| eventful::Plan::new(&self.scenario))
        {
            let tallies = eventful::play(plan, seed, bouts, detail, stop)?;
            return Some(tallies.into_iter().map(|tally| (tally, engine)).collect());
        }
        let is_few = bouts.iter().map(|bout| bout.size()).sum::<u64>() < FEWEST_TOGETHER;
        if is_eventful || bouts.is_empty() || (means.engine == Engine::Auto && is_few) {
            let one_by_one = |bout: &&Bout| {
                play_one_by_one(&self.scenario.lined_up(&bout.line_up), bout.battles.clone(), means)
            };
            return bouts.iter().map(one_by_one).collect();
        }
        let plan = self.general.get_or_init(|| general::Plan::new(&self.scenario));
        let tallies = on_level(engine, GeneralBatch { plan, bouts, means })?;
        Some(tallies.into_iter().map(|tally| (tally, engine)).collect())
    }
}

/// `None` unless the scalar engine is asked for, or the battles need no playing.
fn play_without_vectors(
    battle: &Compiled,
    battles: Range<u64>,
    means: Means,
) -> Option<Option<(Tally, Engine)>> {
    let engine = means.engine.resolved();
    if engine == Engine::Scalar {
        return Some(play_one_by_one(battle, battles, means));
    }
    let is_settled = !means.detail.actions && battle.is_stalemate();
    is_settled.then(|| Some((Tally::of_stalemates(battle, battles, means.detail), engine)))
}

fn play_one_by_one(
    battle: &Compiled,
    battles: Range<u64>,
    means: Means,
) -> Option<(Tally, Engine)> {
    let Means { seed, detail, stop, .. } = means;
    Some((play_scalar(battle, seed, battles, detail, stop)?, Engine::Scalar))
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

pub(super) struct GeneralBatch<'a> {
    pub plan: &'a general::Plan,
    pub bouts: &'a [&'a Bout],
    pub means: Means<'a>,
}

impl Vectorised for GeneralBatch<'_> {
    type Output = Option<Vec<Tally>>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Means { seed, detail, stop, .. } = self.means;
        general::play(&mut Instructions::new(simd, seed), self.plan, seed, self.bouts, detail, stop)
    }
}

struct KernelBatch<'a> {
    plan: &'a KernelPlan<'a>,
    schedule: Schedule<'a>,
    means: Means<'a>,
}

impl Vectorised for KernelBatch<'_> {
    type Output = Option<Vec<Tally>>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let duel = self.plan.scenario.supers.len() == 2;
        match (duel, self.plan.uses.scope(duel)) {
            (true, PLAIN) => self.play::<S, true, PLAIN>(simd),
            (true, HOOKED) => self.play::<S, true, HOOKED>(simd),
            (true, _) => self.play::<S, true, USUAL>(simd),
            (false, PLAIN) => self.play::<S, false, PLAIN>(simd),
            (false, _) => self.play::<S, false, USUAL>(simd),
        }
    }
}

impl KernelBatch<'_> {
    fn play<S: Simd, const DUEL: bool, const SCOPE: u8>(self, simd: S) -> Option<Vec<Tally>> {
        let Self { plan, schedule, means: Means { seed, detail, stop, .. } } = self;
        let field = Field::<S, DUEL, SCOPE>::new(simd, plan, seed, schedule.bouts, detail);
        let tiers =
            Compaction::new(simd, plan, seed, schedule.bouts.iter().map(|it| it.size()).sum());
        simd.vectorize(
            #[inline(always)]
            || field.play(tiers, schedule, stop),
        )
    }
}

/// [`Prepared::play`], for a test that plays a scenario once.
#[cfg(test)]
pub fn play(
    engine: Engine,
    scenario: &Compiled,
    seed: u64,
    battles: Range<u64>,
    detail: Detail,
    stop: &AtomicBool,
) -> Option<(Tally, Engine)> {
    Prepared::new(scenario).play(battles, Means { engine, seed, detail, stop })
}
