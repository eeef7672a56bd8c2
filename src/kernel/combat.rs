//! What a deed does to one target: the roll, the damage, the effect, and going down.

use fearless_simd::Simd;

use super::constants::LaneRules;
use super::fighter::*;
use super::lanes::{Int, Mask, Operand};
use super::plan::Features;
use super::turn::Deed;

/// Below this, a float quotient of a whole number plus a half is off by less than a quarter of
/// 1 / divisor, so it truncates to the exact quotient.
pub const EXACT_DIVIDENDS: i32 = 1 << 21;
/// For a larger dividend, the estimate times the divisor is off by less than half of this.
const OVERSHOOT: f32 = 512.0;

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
    /// What a permanent effect did to endurance, or 0; `None` if the plan uses no heals.
    pub mended: Option<Int<S>>,
    /// Whether some lane's damage or healing may be past [`LaneRules::small_amounts`].
    pub may_be_large: bool,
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
        let wound = self.wound(rules, uses, target, connected & self.hostile);
        self.follow_through(uses, target, reached, connected, wound)
    }

    /// [`Self::strike`] where no lane is hostile.
    #[inline(always)]
    pub fn give(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        reached: Mask<S>,
    ) -> Blow<S> {
        self.follow_through(
            uses,
            target,
            reached,
            reached,
            (0.like(self.action), rules.always_large),
        )
    }

    #[inline(always)]
    fn follow_through(
        &self,
        uses: Features,
        target: &mut Fighter<S>,
        reached: Mask<S>,
        connected: Mask<S>,
        (damage, may_be_large): (Int<S>, bool),
    ) -> Blow<S> {
        let felled_by_damage = connected & target.life(uses).lt(1);
        // The effect lands on the fallen too, so that it need not wait: nothing reads their scores.
        let (restarted, mended) = self.land_effect(uses, target, connected);
        let felled = felled_by_damage | (connected & target.life(uses).lt(1));
        target[KEY].assign(felled, DOWN);
        let (restarted, mended) = (
            restarted & !felled_by_damage,
            uses.heals.then_some(mended.when(!felled_by_damage, 0)),
        );
        Blow {
            reached,
            connected,
            damage,
            felled_by_damage,
            restarted,
            felled,
            mended,
            may_be_large,
        }
    }

    #[inline(always)]
    fn wound(
        &self,
        rules: &LaneRules<S>,
        uses: Features,
        target: &mut Fighter<S>,
        hit: Mask<S>,
    ) -> (Int<S>, bool) {
        let raw =
            (self.might - target.current(AGILITY, uses) - target.current(ENDURANCE, uses)).max(0);
        let mut halves = raw * self.doubled_factor + rules.bias_in_halves;
        if uses.carry {
            halves = halves + (target[CARRIED] << 1);
        }
        let mut quotient = rules.estimate_quotient(halves);
        let may_be_large = (hit & halves.gt(rules.small_halves)).any() || rules.always_large;
        if may_be_large {
            quotient = rules.correct_quotient(halves, quotient);
        }
        let damage = quotient.max(rules.min_damage).when(hit, 0);
        target[ENDURANCE] = target[ENDURANCE] - damage;
        target[MISSING] = target[MISSING] + damage;
        target[TAKEN] = target[TAKEN]
            + if may_be_large { damage.when(damage.lt(rules.small_amounts), 0) } else { damage };
        if uses.base_scores() {
            target[BASE + ENDURANCE] = target[BASE + ENDURANCE] - damage;
            target[CARRIED].assign(hit, (halves >> 1) - quotient * rules.damage_divisor);
        }
        (damage, may_be_large)
    }
}

/// Division by `damage_divisor`, for which there is no vector instruction. `halves` is the
/// dividend plus a half, doubled.
impl<S: Simd> LaneRules<S> {
    /// Exact up to [`EXACT_DIVIDENDS`].
    #[inline(always)]
    pub fn estimate_quotient(&self, halves: Int<S>) -> Int<S> {
        (halves.to_real() * self.half_reciprocal).truncate()
    }

    /// Steps back to a sure underestimate: what that leaves over is small enough to divide exactly.
    #[inline(always)]
    pub fn correct_quotient(&self, halves: Int<S>, estimate: Int<S>) -> Int<S> {
        let low = estimate - (self.half_reciprocal * OVERSHOOT).truncate() - 1;
        low + self.estimate_quotient(halves - ((low * self.damage_divisor) << 1))
    }
}
