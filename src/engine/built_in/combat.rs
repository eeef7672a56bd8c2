//! What a deed does to one target: the roll, the damage, the effect, and going down.

use fearless_simd::Simd;

use super::constants::LaneRules;
use super::features::{FATAL_DAMAGE, Features};
use super::fighter::*;
use super::hooks::Verdict;
use super::turn::Deed;
use crate::engine::simd::lanes::{Int, Mask, Word};

/// Past `EXACT_DIVIDENDS`, the estimate times the divisor is off by less than this.
const OVERSHOOT: f32 = 256.0;

/// The damage of each lane's hit, or 0 where there was none.
#[derive(Clone, Copy)]
pub struct Wound<S: Simd> {
    /// Held to 16 bits.
    pub damage: Int<S>,
    /// Whether some lane's damage or healing may be past [`LaneRules::small_amounts`].
    pub may_be_large: bool,
    pub whole_damage: Word<S>,
}

/// What happened to a target, for the tallies.
pub struct Blow<S: Simd> {
    pub reached: Mask<S>,
    /// A hit, or a friend's deed.
    pub connected: Mask<S>,
    pub wound: Wound<S>,
    pub felled_by_damage: Mask<S>,
    pub restarted: Mask<S>,
    pub felled: Mask<S>,
    /// What a permanent effect did to endurance, or 0; `None` if the plan uses no heals.
    pub mended: Option<Int<S>>,
}

impl<S: Simd> Deed<S> {
    /// `roll` is the to-hit roll, from 0. A `verdict` of own formulas replaces the built-in ones.
    #[inline(always)]
    pub fn strike(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        reached: Mask<S>,
        roll: Int<S>,
        verdict: Option<Verdict<S>>,
    ) -> Blow<S> {
        let needed = self.aim - target.current(SPEED, uses) - target.current(AGILITY, uses);
        let (connected, wound);
        if let Some(Verdict { hits, damage }) = verdict {
            connected = reached & (!self.hostile | hits);
            wound = Wound::of(rules, damage);
        } else {
            connected = reached & (!self.hostile | roll.lt(needed));
            wound = self.wound(rules, uses, target, connected & self.hostile);
        }
        wound.inflict(rules, uses, target);

        let felled_by_damage = connected & target.is_spent(uses);
        // The effect lands on the fallen too, so that it need not wait: nothing reads their scores.
        let (restarted, mended) = self.land_effect(uses, target, connected);
        Blow {
            reached,
            connected,
            wound,
            felled_by_damage,
            restarted: restarted & !felled_by_damage,
            felled: felled_by_damage | (connected & target.is_spent(uses)),
            mended: uses.heals.then_some(mended.only(!felled_by_damage)),
        }
    }

    #[inline(always)]
    fn wound(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        hit: Mask<S>,
    ) -> Wound<S> {
        let raw = self.might - target.current(AGILITY, uses) - target.current(ENDURANCE, uses);
        if let Some((bias, multiplier, shift)) = rules.short_division {
            let quotient = (raw.max(0) * self.factor + bias).high_product(multiplier) >> shift;
            let damage = quotient.max(rules.min_damage).only(hit);
            return Wound { damage, may_be_large: false, whole_damage: damage.widen() };
        }
        let mut dividend = raw.max(0).only(hit).times(self.factor) + rules.bias;
        if uses.carry {
            dividend = dividend + Word::from_halves(target[CARRIED[0]], target[CARRIED[1]]);
        }
        let mut quotient = rules.estimate_quotient(dividend);
        let may_be_large = uses.large_amounts
            && (rules.always_large || (!dividend.lt(rules.small_dividends)).any());
        if may_be_large {
            quotient = rules.correct_quotient(dividend, quotient);
        }
        if uses.carry {
            let (low, high) = (dividend - quotient * rules.damage_divisor).halves();
            target[CARRIED[0]].assign(hit, low);
            target[CARRIED[1]].assign(hit, high);
        }
        let damage = quotient.narrow().max(rules.min_damage).only(hit);
        Wound { damage, may_be_large, whole_damage: quotient.max(damage.widen()) }
    }
}

impl<S: Simd> Wound<S> {
    #[inline(always)]
    fn of(rules: &LaneRules<S>, whole_damage: Word<S>) -> Self {
        let damage = whole_damage.narrow();
        let may_be_large = rules.always_large || (!damage.lt(rules.small_amounts)).any();
        Self { damage, may_be_large, whole_damage }
    }

    #[inline(always)]
    fn inflict(&self, rules: &LaneRules<S>, uses: Features, target: &mut Fighter<S>) {
        let (mut felt, mut small) = (self.damage, self.damage);
        if self.may_be_large {
            felt = felt.min(FATAL_DAMAGE);
            small = small.only(small.lt(rules.small_amounts));
        }
        target[TAKEN] = target[TAKEN] + small;
        target[ENDURANCE] = target[ENDURANCE] - felt;
        if uses.gentle_drain {
            target[BASE_ENDURANCE] = target[BASE_ENDURANCE] - felt;
        }
        if uses.heals {
            target[MISSING] = target[MISSING] + felt;
        }
    }
}

/// Division by `damage_divisor`, for which there is no vector instruction.
impl<S: Simd> LaneRules<S> {
    /// Exact up to [`EXACT_DIVIDENDS`](super::features::EXACT_DIVIDENDS).
    #[inline(always)]
    pub fn estimate_quotient(&self, dividend: Word<S>) -> Word<S> {
        ((dividend.to_real() + 0.5) * self.reciprocal).truncate()
    }

    /// Steps back to a sure underestimate: what that leaves over is small enough to divide exactly.
    #[inline(always)]
    pub fn correct_quotient(&self, dividend: Word<S>, estimate: Word<S>) -> Word<S> {
        let low = estimate - (self.reciprocal * OVERSHOOT).truncate() - 1;
        low + self.estimate_quotient(dividend - low * self.damage_divisor)
    }
}
