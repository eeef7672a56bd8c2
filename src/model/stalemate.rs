//! Proof that no battle of a scenario can end before the round limit.

use std::ops::Range;

use super::compiled::{Action, Compiled, Input, Rule};
use super::effect::Scores;
use super::own::Side;
use super::ranges::Ranges;
use super::rules::Rounding;
use super::team::Team;

/// Members of one team, and how far their scores can move while nobody takes damage.
struct Group {
    members: Range<usize>,
    swings: Vec<[f64; 2]>,
}

impl Compiled {
    /// True only if, whatever the dice, nobody ever takes damage or falls.
    pub fn is_stalemate(&self) -> bool {
        // Most scenarios show their teeth at once, and should pay for nothing more.
        let [a, b] = Team::BOTH.map(|team| {
            let attacks = |&member: &usize| {
                self.supers[member].choices.iter().any(|choice| choice.action.is_attack())
            };
            let first = self.members(team).find(attacks).unwrap_or(self.members(team).start);
            Group { members: first..first + 1, swings: vec![[0.0; 2]; self.laws.scales.len()] }
        });
        if !(self.cannot_hurt(&a, &b) && self.cannot_hurt(&b, &a)) {
            return false;
        }
        // If no attack can deal the first damage, none deals any.
        let [a, b] = Team::BOTH.map(|team| self.groups(team));
        let are_harmless =
            |one, other| self.cannot_hurt(one, other) && self.cannot_hurt(other, one);
        a.iter().chain(&b).all(|group| self.outlasts_drains(group))
            && a.iter().all(|one| b.iter().all(|other| are_harmless(one, other)))
    }

    /// Each member alone, unless a `once` can carry one target's scores into a blow at another.
    fn groups(&self, team: Team) -> Vec<Group> {
        let group = |members: Range<usize>| Group {
            swings: self.swings_without_damage(members.clone()),
            members,
        };
        match self.powers().iter().all(|power| power.own.once.is_empty()) {
            true => self.members(team).map(|member| group(member..member + 1)).collect(),
            false => vec![group(self.members(team))],
        }
    }

    fn outlasts_drains(&self, Group { members, swings }: &Group) -> bool {
        let (health, members) = (self.laws.health, &self.supers[members.clone()]);
        let [fall, _] = swings[health];
        // Only timed effects have a limit, and those cannot finish one who is spared.
        (fall.is_finite() && self.laws.scales[health].is_spared)
            || members.iter().all(|member| f64::from(member.start[health]) > fall)
    }

    fn cannot_hurt(&self, attackers: &Group, defenders: &Group) -> bool {
        let swings = [&*attackers.swings, &*defenders.swings];
        attackers.members.clone().all(|attacker| {
            let actions = self.supers[attacker].choices.iter().map(|choice| &*choice.action);
            actions.filter(|action| action.is_attack()).all(|attack| {
                let sides = [vec![attacker], defenders.members.clone().collect()];
                self.is_harmless(attack, &Ranges::between(self, swings, Some(attack), sides))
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

#[cfg(test)]
mod tests {
    use crate::Design;

    /// A hit needs a `raw` of 7 to deal any damage, and has -10.
    const TANKS: &str = r#"
        teams = { a = ["wall"], b = ["rock"] }
        heroes.wall = { strength = 90, endurance = 200, agility = 0, speed = 50 }
        heroes.rock = { strength = 10, endurance = 200, agility = 0, speed = 50 }
        [powers]
        punch = {}
        rage = { effect = { strength = 10 }, duration = 2 }
        train = { effect = { strength = 1 }, duration = "permanent" }
        sap = { effect = { endurance = -10 }, duration = 2 }
        choke = { effect = { endurance = -100 }, duration = 2 }
        bleed = { effect = { endurance = -1 }, duration = "permanent" }
        mend = { effect = { endurance = 5 }, duration = "permanent" }
    "#;

    fn is_stalemate(settings: &[&str]) -> bool {
        let design = Design::parse(TANKS).unwrap().with_settings(settings).unwrap();
        design.scenario().unwrap().compiled().is_stalemate()
    }

    #[test]
    fn an_effect_counts_only_for_those_whom_it_can_reach() {
        assert!(is_stalemate(&["heroes.rock.powers=punch+rage+mend"]));
        assert!(!is_stalemate(&["heroes.wall.powers=punch+rage"]));
        assert!(is_stalemate(&["heroes.rock.powers=sap"]));
        assert!(!is_stalemate(&["heroes.wall.powers=sap"]));
        assert!(is_stalemate(&["heroes.rock.powers=train"]));
        assert!(!is_stalemate(&["heroes.rock.powers=punch+train"]));
    }

    #[test]
    fn a_once_may_read_another_target_than_the_one_that_is_struck() {
        let design = Design::parse(
            r#"
            rules.health = "hp"
            attributes = { hp = 5, armour = 0 }
            powers.arc = { type = "multiple", once.charge = "b.armour", damage = "charge - b.armour" }
            heroes = { mage = { powers = ["arc"] }, knight = { armour = 3 }, page = {} }
            teams = { a = ["mage"], b = ["knight", "page"] }
            "#,
        );
        assert!(!design.unwrap().scenario().unwrap().compiled().is_stalemate());
    }

    #[test]
    fn only_a_timed_drain_cannot_finish_the_spared() {
        let [no_damage, spared] = ["rules.damage_base=-9999", "rules.lethal_drain=false"];
        assert!(!is_stalemate(&[no_damage, "heroes.rock.powers=choke"]));
        assert!(is_stalemate(&[no_damage, spared, "heroes.rock.powers=choke"]));
        assert!(!is_stalemate(&[no_damage, spared, "heroes.rock.powers=bleed"]));
    }
}
