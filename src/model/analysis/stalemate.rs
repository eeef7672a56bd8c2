//! Proof that no battle of a scenario can end before the round limit.

use std::ops::Range;

use super::ranges::{Ranges, Swing};
use crate::model::program::{Compiled, Operation, Rule};
use crate::model::team::Team;

/// Members of one team, and how far their scores can move while nobody takes damage.
struct Group {
    members: Range<usize>,
    swings: Vec<Swing>,
}

impl Compiled {
    /// For one battle. True only if, whatever the dice, nobody ever takes damage or falls.
    pub fn is_stalemate(&self) -> bool {
        if self.laws.is_eventful {
            return false;
        }
        // Most scenarios show their teeth at once, and should pay for nothing more.
        if self.can_hurt_at_first(self.first_attackers(|seat| seat)) {
            return false;
        }
        // If no attack can deal the first damage, none deals any.
        let [a, b] = Team::BOTH.map(|team| self.groups(team));
        let are_harmless =
            |one, other| self.cannot_hurt(one, other) && self.cannot_hurt(other, one);
        a.iter().chain(&b).all(|group| self.outlasts_drains(group))
            && a.iter().all(|one| b.iter().all(|other| are_harmless(one, other)))
    }

    /// Of each team, as members of the cast, or else its first member. `member` gives the one in a seat.
    pub fn first_attackers(&self, member: impl Fn(usize) -> usize) -> [usize; 2] {
        Team::BOTH.map(|team| {
            let attacks = |&seat: &usize| self.cast[member(seat)].rules().any(Rule::is_hostile);
            member(self.seats_of(team).find(attacks).unwrap_or(self.seats_of(team).start))
        })
    }

    /// Whether one of two enemies may hurt the other as they start. No battle of theirs can then be
    /// proved a stalemate.
    pub fn can_hurt_at_first(&self, enemies: [usize; 2]) -> bool {
        let swings = || vec![Swing::default(); self.laws.scales.len()];
        let [a, b] = enemies.map(|it| Group { members: it..it + 1, swings: swings() });
        !(self.cannot_hurt(&a, &b) && self.cannot_hurt(&b, &a))
    }

    /// Each member alone, unless a `once` can carry one target's scores into a blow at another.
    fn groups(&self, team: Team) -> Vec<Group> {
        let rules = self.rules();
        let group = |members: Range<usize>| Group {
            swings: self.swings_without_damage(&rules, members.clone()),
            members,
        };
        match rules.iter().all(|(rule, _)| rule.kept().next().is_none()) {
            true => self.seats_of(team).map(|member| group(member..member + 1)).collect(),
            false => vec![group(self.seats_of(team))],
        }
    }

    fn outlasts_drains(&self, Group { members, swings }: &Group) -> bool {
        let (health, members) = (self.laws.health, &self.cast[members.clone()]);
        let [fall, _] = swings[health].current;
        // Only timed effects have a limit, and those cannot finish one who is spared.
        (fall.is_finite() && self.laws.scales[health].is_spared)
            || members.iter().all(|member| f64::from(member.start[health]) > fall)
    }

    fn cannot_hurt(&self, attackers: &Group, defenders: &Group) -> bool {
        let swings = [&*attackers.swings, &*defenders.swings];
        attackers.members.clone().all(|attacker| {
            self.cast[attacker].rules().filter(|rule| rule.is_hostile()).all(|attack| {
                let sides = [vec![attacker], defenders.members.clone().collect()];
                is_harmless(attack, &Ranges::between(self, swings, Some(attack), sides))
            })
        })
    }
}

/// Whether a rule's blow never deals damage. What else it does to health is among the swings.
fn is_harmless(attack: &Rule, ranges: &Ranges) -> bool {
    for operation in &attack.blow {
        match operation {
            Operation::Test(Some(hit)) if ranges.value(hit).most == 0.0 => return true,
            Operation::Damage(amount) if ranges.amount(*amount).most > 0.0 => return false,
            Operation::Let { .. }
            | Operation::Test(_)
            | Operation::Spend { .. }
            | Operation::Repeat(_)
            | Operation::Damage(_)
            | Operation::Carry(..)
            | Operation::Shift { .. }
            | Operation::Modify { .. }
            | Operation::Judge(_) => {}
            Operation::Adjust { .. }
            | Operation::Give { .. }
            | Operation::Revive(_)
            | Operation::Summon { .. } => return false,
        }
    }
    true
}
