//! A plan's numbers, copied into every lane once, so that the rounds need not.

use fearless_simd::Simd;

use super::division::ShortDivision;
use super::features::{is_always_large, most_dividend, small_dividends};
use super::lookup::Lookup;
use super::plan::KernelPlan;
use crate::engine::dice::layout::HIT_DIE;
use crate::engine::simd::lanes::{Int, Real, Same, Word};

pub struct LaneRules<S: Simd> {
    /// No die is a die of one side: it adds the same to everyone.
    pub die: Int<S>,
    pub hit_die: Int<S>,
    pub hit_base: Int<S>,
    pub damage_base: Int<S>,
    pub damage_offset: Int<S>,
    pub damage_divisor: Word<S>,
    pub reciprocal: Real<S>,
    /// What rounding adds before dividing.
    pub bias: Word<S>,
    /// Where every dividend fits 16 bits: the bias, and a [`ShortDivision`]'s multiplier and shift.
    pub short_division: Option<(Int<S>, Int<S>, u32)>,
    pub min_damage: Int<S>,
    pub max_rounds: Word<S>,
    /// Damage and healing below this are tallied the fast way.
    pub small_amounts: Int<S>,
    /// Below this dividend, the estimate is exact and the damage small.
    pub small_dividends: Word<S>,
    /// See [`is_always_large`].
    pub always_large: bool,
}

impl<S: Simd> LaneRules<S> {
    pub fn new(simd: S, plan: &KernelPlan<'_>) -> Self {
        let rules = &plan.scenario.settings;
        let (all, words) =
            (|value| Int::splat(simd, value as i16), |value| Word::splat(simd, value));
        let most_dividend =
            most_dividend(&plan.scenario, &plan.effect_timers, plan.uses.permanent_scores);
        let short_division = ShortDivision::new(rules.damage_divisor, most_dividend)
            .filter(|_| !(plan.uses.carry || plan.uses.large_amounts || plan.uses.hooks));
        Self {
            die: all(plan.scenario.initiative_die.max(1)),
            hit_die: all(HIT_DIE as i32),
            hit_base: all(rules.hit_base),
            damage_base: all(rules.damage_base),
            damage_offset: all(rules.damage_offset),
            damage_divisor: words(rules.damage_divisor),
            reciprocal: Real::splat(simd, 1.0 / rules.damage_divisor as f32),
            bias: words(rules.rounding_bias),
            short_division: short_division
                .map(|it| (all(rules.rounding_bias), all(it.multiplier.into()), it.shift)),
            min_damage: all(rules.min_damage),
            max_rounds: words(plan.scenario.max_rounds),
            small_amounts: all(plan.small_amounts.into()),
            small_dividends: words(small_dividends(rules, plan.small_amounts)),
            always_large: is_always_large(&plan.scenario, plan.small_amounts),
        }
    }
}

pub struct Member<S: Simd> {
    pub index: Same,
    /// In the bout whose battles are starting.
    pub starting_scores: [Same; 4],
    pub place: [i32; 3],
    /// How many actions it draws from.
    pub choices: Same,
    pub actions: Lookup<S, 2>,
}

impl<S: Simd> Member<S> {
    pub fn new(simd: S, plan: &KernelPlan<'_>, member: usize) -> Self {
        let (listed, actions) = (&plan.scenario.supers[member], plan.actions(member));
        Self {
            index: Same::new(member as i32),
            starting_scores: [Same::new(0); 4],
            place: listed.location.0.map(|coordinate| coordinate.to_bits() as i32),
            choices: Same::new(actions.len() as i32),
            actions: Lookup::new(simd, &actions),
        }
    }
}
