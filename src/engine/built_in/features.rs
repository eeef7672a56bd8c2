//! Which uncommon features a scenario uses, and the bounds that let the kernel leave them out.

use super::admission::{Game, Power};
use super::effect_timers::EffectTimers;
use crate::model::Attribute::{self, Agility, Endurance, Speed, Strength};
use crate::model::limits::MAX_SCORE;
use crate::model::program::Settings;
use crate::model::{Affects, Duration};

/// Below this, a float quotient of a whole number plus a half is off by less than a quarter of
/// 1 / divisor, so it truncates to the exact quotient.
pub const EXACT_DIVIDENDS: i32 = 1 << 21;

/// While timed effects on endurance add up to no more than this, a hit on top fits in 16 bits.
const MOST_ENDURANCE_EFFECT: i64 = 10_000;
/// Then this is more than anyone can stand, so a greater hit need take no more.
pub const FATAL_DAMAGE: i16 = 20_000;

const _: () = {
    assert!(FATAL_DAMAGE as i64 >= MAX_SCORE as i64 + MOST_ENDURANCE_EFFECT);
    assert!(FATAL_DAMAGE as i64 + MOST_ENDURANCE_EFFECT <= i16::MAX as i64);
    // The sums in the formulas for hitting and for `raw` always fit.
    assert!(3 * MAX_SCORE <= i16::MAX as i32);
};

/// The kernel is compiled once for each of these, from the fewest features to all of them.
pub mod scope {
    /// Teams may have own formulas in it, but a duel may not.
    pub const PLAIN: u8 = 0;
    /// A plain duel with own formulas. Its turn is too short to ask whether there are any.
    pub const HOOKED: u8 = 1;
    /// Any rules and powers that the kernel admits.
    pub const USUAL: u8 = 2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// Not everyone stands at the same height.
    pub heights: bool,
    /// A score might pass 9999.
    pub high_scores: bool,
    /// Timed effects might take strength, agility or speed past 16 bits.
    pub vast_scores: bool,
    /// A hit or a heal might be too large to work out and count the fast way. Hooks always look.
    pub large_amounts: bool,
    /// There is more than one timer word.
    pub later_words: bool,
    /// A permanent effect on strength, agility or speed.
    pub permanent_scores: bool,
    pub heals: bool,
    pub carry: bool,
    /// `lethal_drain = false`.
    pub gentle_drain: bool,
    /// Own formulas.
    pub hooks: bool,
}

impl Features {
    /// `None` if timed effects might take endurance past 16 bits, or another score past 32.
    pub fn of(
        scenario: &Game,
        effect_timers: &EffectTimers,
        small_amounts: i16,
        hooks: bool,
    ) -> Option<Self> {
        let (rules, supers) = (&scenario.settings, &scenario.supers);
        let permanent_scores = has_permanent_scores(scenario);
        let highest = |attribute| highest(scenario, effect_timers, permanent_scores, attribute);
        let furthest = [Strength, Agility, Speed]
            .map(|score| highest(score).max(effect_timers.most_loss[score as usize]));
        // A lethal drain stops mattering at 0.
        let drain =
            if scenario.lethal_drain { 0 } else { effect_timers.most_loss[Endurance as usize] };
        let fits = effect_timers.most_gain[Endurance as usize].max(drain) <= MOST_ENDURANCE_EFFECT
            && furthest.iter().all(|&score| score <= i32::MAX.into());
        let most_dividend = most_dividend(scenario, effect_timers, permanent_scores);
        fits.then(|| Self {
            heights: supers.iter().any(|member| member.location.0[2] != supers[0].location.0[2]),
            high_scores: Attribute::ALL.into_iter().any(|score| highest(score) > MAX_SCORE.into()),
            vast_scores: furthest.iter().any(|&score| score > i16::MAX.into()),
            large_amounts: !hooks
                && (most_dividend >= small_dividends(rules, small_amounts).into()
                    || is_always_large(scenario, small_amounts)),
            later_words: effect_timers.words > 1,
            permanent_scores,
            heals: scenario.powers.iter().any(is_heal),
            carry: scenario.carries,
            gentle_drain: !scenario.lethal_drain,
            hooks,
        })
    }

    /// The narrowest [`scope`] that has all of these.
    pub fn scope(self, duel: bool) -> u8 {
        let with_heals = Self { heals: self.heals || !duel, ..self };
        let narrow = if duel && self.hooks { scope::HOOKED } else { scope::PLAIN };
        if with_heals == self.within(narrow, duel) { narrow } else { scope::USUAL }
    }

    /// These, with constants for whatever `scope` settles.
    #[inline(always)]
    pub fn within(self, scope: u8, duel: bool) -> Self {
        // Holding a score to 9999 costs less than asking whether to.
        let usual = Self { high_scores: true, ..self };
        let plain = Self {
            heights: false,
            high_scores: false,
            vast_scores: false,
            large_amounts: false,
            later_words: false,
            permanent_scores: false,
            // Heals are common in teams and rare in duels.
            heals: !duel,
            carry: false,
            gentle_drain: false,
            hooks: !duel && self.hooks,
        };
        let hooked = Self { hooks: true, ..plain };
        [plain, hooked, usual][usize::from(scope)]
    }
}

/// What a score can reach before it is held to 9999.
fn highest(
    scenario: &Game,
    effect_timers: &EffectTimers,
    permanent_scores: bool,
    attribute: Attribute,
) -> i64 {
    let start = scenario.supers.iter().map(|member| member.scores[attribute]).max();
    let can_grow = permanent_scores && attribute != Endurance;
    i64::from(start.filter(|_| !can_grow).unwrap_or(MAX_SCORE))
        + effect_timers.most_gain[attribute as usize]
}

/// A timed loss that takes a score to 0 from its very highest, such as `speed = -9999`, plays just as
/// a loss of that much does, and more of those fit 16 bits, which is faster. Says whether any was cut.
pub fn cut_vast_losses(scenario: &mut Game, effect_timers: &EffectTimers) -> bool {
    let (permanent_scores, mut is_cut) = (has_permanent_scores(scenario), false);
    for attribute in [Strength, Agility, Speed] {
        let most = highest(scenario, effect_timers, permanent_scores, attribute)
            .clamp(1, MAX_SCORE.into()) as i32;
        for power in scenario.powers.iter_mut().filter(|it| it.duration != Duration::Permanent) {
            let part = &mut power.effect.0[attribute as usize];
            is_cut |= *part < -most;
            *part = (*part).max(-most);
        }
    }
    is_cut
}

fn has_permanent_scores(scenario: &Game) -> bool {
    scenario.powers.iter().any(|power| {
        let changes = [Strength, Agility, Speed].map(|attribute| power.effect[attribute]);
        power.duration == Duration::Permanent && changes != [0; 3]
    })
}

/// No hit divides more than this by `damage_divisor`.
pub fn most_dividend(scenario: &Game, effect_timers: &EffectTimers, permanent_scores: bool) -> i64 {
    let rules = &scenario.settings;
    let held =
        |score| highest(scenario, effect_timers, permanent_scores, score).min(MAX_SCORE.into());
    let most_raw = (i64::from(rules.damage_base) + held(Strength) + held(Speed)).max(0);
    most_raw * (i64::from(rules.damage_offset) + held(Endurance)) + i64::from(rules.damage_divisor)
}

pub fn is_heal(power: &Power) -> bool {
    power.duration == Duration::Permanent && power.effect[Endurance] > 0
}

/// Below this dividend, a float quotient is exact and the damage small.
pub fn small_dividends(rules: &Settings, small_amounts: i16) -> i32 {
    i32::from(small_amounts).saturating_mul(rules.damage_divisor).min(EXACT_DIVIDENDS)
}

/// Whether a blow might have no counter whatever its dividend: for `min_damage`, for a large heal,
/// or because it both hurts and heals.
pub fn is_always_large(scenario: &Game, small_amounts: i16) -> bool {
    let small = i32::from(small_amounts);
    let mut heals = scenario.powers.iter().filter(|power| is_heal(power));
    scenario.settings.min_damage >= small
        || heals.any(|heal| heal.affects == Affects::Enemies || heal.effect[Endurance] >= small)
}
