//! Keeps battles that have about as many supers standing in the same pack.
//!
//! A round takes as many turns as the most that any lane needs. So battles start in the first
//! pack and move down as their supers fall, and a later pack plays only when it is full.

use fearless_simd::Simd;

use super::fighter::uncommon_fields;
use super::pack::Pack;
use super::plan::KernelPlan;
use crate::engine::simd::lanes::{LanesIn, Mask, lanes};

const MOST_TIERS: usize = 6;
/// With more past ledgers than this to a super, moving a battle costs more than it saves.
const MOST_LEDGERS: usize = 32;

pub struct Compaction<S: Simd> {
    simd: S,
    pub packs: Vec<Pack<S>>,
    /// How many fewer are standing in each pack than in the one before.
    step: usize,
    uncommon_fields: Vec<usize>,
}

impl<S: Simd> Compaction<S> {
    pub fn new(simd: S, plan: &KernelPlan<'_>, seed: u64, battles: u64) -> Self {
        let supers = plan.scenario.supers.len();
        let ledgers = plan.effect_timers.ring_len * plan.effect_timers.words;
        let fillable = (battles / lanes::<S>() as u64 / 2).clamp(1, MOST_TIERS as u64);
        let most = if ledgers > MOST_LEDGERS { 1 } else { fillable as usize };
        // At least two stand in a battle that goes on.
        let step = (supers - 1).div_ceil(most).max(2);
        let packs = (0..(supers - 1).div_ceil(step)).map(|_| Pack::new(simd, plan, seed));
        Self { simd, packs: packs.collect(), step, uncommon_fields: uncommon_fields(plan.uses) }
    }

    /// Which pack plays next, if any has a battle. The first can be filled while `more` remain.
    #[inline(always)]
    pub fn next(&self, more: bool) -> Option<usize> {
        let mut chosen = more.then_some(0);
        for (tier, pack) in self.packs.iter().enumerate() {
            if !(!pack.playing).any() || (chosen.is_none() && pack.playing.any()) {
                chosen = Some(tier);
            }
        }
        chosen
    }

    /// Moves the battles that belong further down, as far as there is room.
    #[inline(always)]
    pub fn settle(&mut self, plan: &KernelPlan<'_>) {
        for tier in (1..self.packs.len()).rev() {
            let [upper, lower] = self.packs.get_disjoint_mut([tier - 1, tier]).expect("two packs");
            let most = (upper.fighters.len() - tier * self.step) as i16;
            let leaving = upper.playing & !(upper.standing[0] + upper.standing[1]).gt(most);
            if !leaving.any() {
                continue;
            }
            let (mut left, mut entered) = (0, 0);
            for (from, to) in LanesIn(leaving.bits()).zip(LanesIn((!lower.playing).bits())) {
                lower.adopt(to, upper, from, plan, &self.uncommon_fields);
                (left, entered) = (left | 1 << from, entered | 1 << to);
            }
            upper.playing = upper.playing & !Mask::from_bits(self.simd, left);
            lower.playing = lower.playing | Mask::from_bits(self.simd, entered);
        }
    }
}
