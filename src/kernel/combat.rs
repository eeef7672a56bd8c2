//! What a deed does to one target: the roll, the damage, the effect, and going down.

use fearless_simd::Simd;

use super::constants::LaneRules;
use super::fighter::*;
use super::lanes::{Int, Mask};
use super::plan::Features;
use super::turn::Deed;

/// Below this, a float quotient of a whole number plus a half is off by less than a quarter of
/// 1 / divisor, so it truncates to the exact quotient.
const EXACT_DIVIDENDS: i32 = 1 << 21;
/// For a larger dividend, the estimate times the divisor is off by less than this.
const OVERSHOOT: f32 = 256.0;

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
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        reached: Mask<S>,
        roll: Int<S>,
    ) -> Blow<S> {
        let needed = self.aim - target.current(SPEED, uses) - target.current(AGILITY, uses);
        let connected = reached & (!self.hostile | roll.lt(needed));
        let damage = self.wound(rules, uses, target, connected & self.hostile);
        let felled_by_damage = connected & target.is_spent(uses);
        let (restarted, mended) = self.land_effect(uses, target, connected & !felled_by_damage);
        let felled = connected & target.is_spent(uses);
        target[KEY].assign(felled, DOWN);
        Blow { reached, connected, damage, felled_by_damage, restarted, felled, mended }
    }

    #[inline(always)]
    fn wound(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        hit: Mask<S>,
    ) -> Int<S> {
        let raw =
            (self.might - target.current(AGILITY, uses) - target.current(ENDURANCE, uses)).max(0);
        let mut dividend = raw * self.factor + rules.rounding_bias;
        if uses.carry {
            dividend = dividend + target[CARRIED];
        }
        let quotient = rules.divide(dividend);
        let damage = quotient.max(rules.min_damage).when(hit, 0);
        target[ENDURANCE] = target[ENDURANCE] - damage;
        target[MISSING] = target[MISSING] + damage;
        if uses.base_scores() {
            target[BASE + ENDURANCE] = target[BASE + ENDURANCE] - damage;
            target[CARRIED].assign(hit, dividend - quotient * rules.damage_divisor);
        }
        damage
    }
}

impl<S: Simd> LaneRules<S> {
    /// Exact division by `damage_divisor`, for which there is no vector instruction.
    #[inline(always)]
    pub fn divide(&self, dividend: Int<S>) -> Int<S> {
        let (divisor, reciprocal) = (self.damage_divisor, self.reciprocal);
        let estimate = ((dividend.to_real() + 0.5) * reciprocal).truncate();
        if !dividend.gt(EXACT_DIVIDENDS).any() {
            return estimate;
        }
        // Step back to a sure underestimate: what it leaves over is small enough to divide exactly.
        let low = estimate - (reciprocal * OVERSHOOT).truncate() - 1;
        low + (((dividend - low * divisor).to_real() + 0.5) * reciprocal).truncate()
    }
}
