//! What a deed does to one target: the roll, the damage, the effect, and going down.

use fearless_simd::Simd;

use super::fighter::*;
use super::lanes::{Int, Mask};
use super::plan::Plan;
use super::turn::Deed;

/// Below this, a float quotient of a whole number plus a half is off by less than a quarter of
/// 1 / divisor, so it truncates to the exact quotient.
const EXACT_DIVIDENDS: i32 = 1 << 21;
/// More than the first estimate of a larger quotient can be too high.
const OVERSHOOT: i32 = 256;

/// What happened to a target, for the tallies.
pub struct Blow<S: Simd> {
    pub reached: Mask<S>,
    /// A hit, or a friend's deed.
    pub connected: Mask<S>,
    /// 0 where there was no hit.
    pub damage: Int<S>,
    pub felled_by_damage: Mask<S>,
    pub restarted: Mask<S>,
    pub felled: Mask<S>,
    /// What a permanent effect did to endurance, or 0.
    pub mended: Int<S>,
}

impl<S: Simd> Deed<S> {
    /// `roll` is the to-hit roll, from 0.
    #[inline(always)]
    pub fn strike(
        &self,
        plan: &Plan<'_>,
        target: &mut Fighter<S>,
        reached: Mask<S>,
        roll: Int<S>,
    ) -> Blow<S> {
        let lethal_drain = plan.rules.lethal_drain;
        let needed = self.aim - target.current(SPEED) - target.current(AGILITY);
        let connected = reached & (!self.hostile | roll.lt(needed));
        let damage = self.wound(plan, target, connected & self.hostile);
        let felled_by_damage = connected & target.is_spent(lethal_drain);
        let (restarted, mended) = self.land_effect(plan, target, connected & !felled_by_damage);
        let felled = connected & target.is_spent(lethal_drain);
        target[KEY].assign(felled, DOWN);
        Blow { reached, connected, damage, felled_by_damage, restarted, felled, mended }
    }

    #[inline(always)]
    fn wound(&self, plan: &Plan<'_>, target: &mut Fighter<S>, hit: Mask<S>) -> Int<S> {
        let rules = &plan.rules;
        let raw = (self.might - target.current(AGILITY) - target.current(ENDURANCE)).max(0);
        let mut dividend = raw * self.factor + rules.rounding_bias();
        if plan.uses.carry {
            dividend = dividend + target[CARRIED];
        }
        let quotient = divide(dividend, rules.damage_divisor);
        let damage = quotient.max(rules.min_damage).when(hit, 0);
        target[ENDURANCE] = target[ENDURANCE] - damage;
        target[MISSING] = target[MISSING] + damage;
        if plan.uses.base_scores {
            target[BASE + ENDURANCE] = target[BASE + ENDURANCE] - damage;
            target[CARRIED].assign(hit, dividend - quotient * rules.damage_divisor);
        }
        damage
    }
}

/// Exact division of what the damage formula can produce. There is no such vector instruction.
#[inline(always)]
pub fn divide<S: Simd>(dividend: Int<S>, divisor: i32) -> Int<S> {
    let reciprocal = 1.0 / divisor as f32;
    let estimate = ((dividend.to_real() + 0.5) * reciprocal).truncate();
    if !dividend.gt(EXACT_DIVIDENDS).any() {
        return estimate;
    }
    // Step back to a sure underestimate: what it leaves over is small enough to divide exactly.
    let low = estimate - OVERSHOOT / divisor;
    let rest = dividend - low * divisor;
    let is_short = rest.lt(0);
    let rest = (rest + divisor).when(is_short, rest);
    (low - 1).when(is_short, low) + ((rest.to_real() + 0.5) * reciprocal).truncate()
}
