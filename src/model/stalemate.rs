//! Proof that no battle of a scenario can end before the round limit.

use super::compiled::{Action, Compiled, Input, Rule};
use super::effect::Scores;
use super::own::Side;
use super::ranges::Ranges;
use super::rules::Rounding;

impl Compiled {
    /// True only if, whatever the dice, nobody ever takes damage or falls.
    pub fn is_stalemate(&self) -> bool {
        // Most scenarios show their teeth at once, and should pay for nothing more.
        let last = self.supers.len() - 1;
        let mut openings = [(0, last), (last, 0)].into_iter().filter_map(|(attacker, defender)| {
            self.choices(attacker).find_map(|power| self.matchup(attacker, power, defender))
        });
        if openings.any(|opening| opening.may_hit() && opening.may_hurt()) {
            return false;
        }
        // If no attack can deal the first damage, none deals any.
        let (swings, health) = (self.swings_without_damage(), self.laws.health);
        let outlasts_drains =
            self.supers.iter().all(|it| f64::from(it.start[health]) > swings[health][0]);
        let mut attacks = self.actions().into_iter().filter(|(action, _)| action.is_attack());
        outlasts_drains
            && attacks.all(|(action, users)| {
                users.iter().all(|&user| {
                    self.is_harmless(action, &Ranges::new(self, &swings, Some(action), &[user]))
                })
            })
    }

    fn is_harmless(&self, attack: &Action, ranges: &Ranges) -> bool {
        let (rules, scores) = (&self.rules, |side, is_most: bool| {
            let bounds =
                [0, 1, 2, 3].map(|attribute| ranges.input(Input::Current(side, attribute)));
            Scores(bounds.map(|it| if is_most { it.most } else { it.least } as i32))
        });
        let never_hits = match &attack.own.hit {
            Rule::Absent => false,
            Rule::BuiltIn => rules.needed_to_hit(scores(Side::A, true), scores(Side::B, false)) < 1,
            Rule::Own(hit) => ranges.value(hit).most == 0.0,
        };
        let (most, leaves_a_fraction) = match &attack.own.damage {
            Rule::Absent => return true,
            Rule::BuiltIn => {
                let damage = rules.damage(scores(Side::A, true), scores(Side::B, false), 0);
                (damage.amount.into(), damage.raw > 0)
            }
            Rule::Own(damage) => {
                let exact = ranges.value(damage).most;
                (rules.round_damage(exact, 0.0).0, exact > 0.0)
            }
        };
        never_hits
            || (most == 0.0 && !(leaves_a_fraction && rules.damage_rounding == Rounding::Carry))
    }
}
