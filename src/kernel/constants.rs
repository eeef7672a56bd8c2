//! A plan's numbers, copied into every lane once, so that the rounds need not.

use fearless_simd::Simd;

use super::combat::EXACT_DIVIDENDS;
use super::lanes::{Int, Real};
use super::lookup::Lookup;
use super::plan::{Plan, is_heal};
use crate::model::Attribute::Endurance;

pub struct LaneRules<S: Simd> {
    /// No die is a die of one side: it adds the same to everyone.
    pub die: Int<S>,
    pub hit_base: Int<S>,
    pub damage_base: Int<S>,
    pub damage_offset: Int<S>,
    pub damage_divisor: Int<S>,
    pub half_reciprocal: Real<S>,
    /// The rounding bias plus a half, doubled.
    pub bias_in_halves: Int<S>,
    pub min_damage: Int<S>,
    pub max_rounds: Int<S>,
    /// Damage and healing below this are tallied the fast way.
    pub small_amounts: Int<S>,
    /// Up to this many halves of dividend, the estimate is exact and the damage small.
    pub small_halves: Int<S>,
    /// Whether `min_damage` or a heal is too large by itself.
    pub always_large: bool,
}

impl<S: Simd> LaneRules<S> {
    pub fn new(simd: S, plan: &Plan<'_>) -> Self {
        let (rules, small) = (&plan.rules, plan.small_amounts());
        let mut heals = plan.scenario.powers().iter().filter(|power| is_heal(power));
        let all = |value| Int::splat(simd, value);
        Self {
            die: all(rules.initiative_die.max(1)),
            hit_base: all(rules.hit_base),
            damage_base: all(rules.damage_base),
            damage_offset: all(rules.damage_offset),
            damage_divisor: all(rules.damage_divisor),
            half_reciprocal: Real::splat(simd, 0.5 / rules.damage_divisor as f32),
            bias_in_halves: all(2 * rules.rounding_bias() + 1),
            min_damage: all(rules.min_damage),
            max_rounds: all(rules.max_rounds),
            small_amounts: all(small),
            small_halves: all(2 * small.saturating_mul(rules.damage_divisor).min(EXACT_DIVIDENDS)),
            always_large: rules.min_damage >= small
                || heals.any(|heal| heal.effect[Endurance] >= small),
        }
    }
}

pub struct Member<S: Simd> {
    pub index: Int<S>,
    pub starting_scores: [Int<S>; 4],
    pub place: [Int<S>; 3],
    /// How many actions it draws from.
    pub choices: Int<S>,
    pub actions: Lookup<S, 1>,
    pub first_word: Expiries<S>,
    pub later_words: Vec<Expiries<S>>,
    /// Whether an effect's ending can put it down.
    pub can_lose_endurance: bool,
}

/// What can end in one word of a member's ledger.
pub struct Expiries<S: Simd> {
    pub counts: Vec<LaneCount<S>>,
    pub timers: Vec<LaneTimer<S>>,
    /// The bits that outlast a round: all but the counts.
    pub lasting: Int<S>,
}

pub struct LaneCount<S: Simd> {
    pub effect: [Int<S>; 4],
    pub shift: Int<S>,
    pub bits: Int<S>,
    pub rounds: Int<S>,
    pub ticks: usize,
}

pub struct LaneTimer<S: Simd> {
    pub effect: [Int<S>; 4],
    pub bits: Int<S>,
    pub field: Int<S>,
    /// What the field holds in the effect's last round.
    pub last: Int<S>,
    /// Taken off a running timer. Of powers that share one, only the last in the list takes any.
    pub step: Int<S>,
}

impl<S: Simd> Member<S> {
    pub fn new(simd: S, plan: &Plan<'_>, member: usize) -> Self {
        let (all, listed) = (|value| Int::splat(simd, value), &plan.scenario.supers()[member]);
        let (counts, timers) = (&plan.ledger.counts[member], &plan.ledger.timers[member]);
        let expiries = |word: usize| {
            let counts = counts.iter().filter(|count| count.word == word).map(|count| LaneCount {
                effect: count.effect.0.map(all),
                shift: all(count.shift as i32),
                bits: all(count.bits),
                rounds: all(count.rounds),
                ticks: count.rounds as usize,
            });
            let timers = timers.iter().enumerate().filter(|(_, timer)| timer.word == word).map(
                |(place, timer)| {
                    let is_shared_with_next = timers
                        .get(place + 1)
                        .is_some_and(|next| (next.word, next.one) == (word, timer.one));
                    LaneTimer {
                        effect: timer.effect.0.map(all),
                        bits: all(timer.bits),
                        field: all(timer.field),
                        last: all(timer.tag | timer.one),
                        step: all(if is_shared_with_next { 0 } else { timer.one }),
                    }
                },
            );
            Expiries {
                counts: counts.collect(),
                timers: timers.collect(),
                lasting: all(!plan.ledger.count_bits[word]),
            }
        };
        let actions = plan.actions(member);
        let mut effects =
            counts.iter().map(|count| count.effect).chain(timers.iter().map(|timer| timer.effect));
        Self {
            index: all(member as i32),
            starting_scores: listed.starting_scores().0.map(all),
            place: listed.location.0.map(|coordinate| all(coordinate.to_bits() as i32)),
            choices: all(actions.len() as i32),
            actions: Lookup::new(simd, &actions),
            first_word: expiries(0),
            later_words: (1..plan.ledger.words()).map(expiries).collect(),
            can_lose_endurance: effects.any(|effect| effect[Endurance] > 0),
        }
    }
}
