//! An attack on one enemy: the roll, the damage, and going down.

use super::{Battle, Deed, Event, Observer};
use crate::dice::Dice;
use crate::model::Attribute::Endurance;

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn attack(&mut self, deed: Deed, on_main_target: bool) {
        let rules = self.scenario.rules();
        let [attacker, defender] = [deed.actor, deed.target].map(|one| self.fighters[one].current);

        let roll = if on_main_target {
            self.dice.to_hit(deed.actor)
        } else {
            let team = self.scenario.members(self.scenario.team_of(deed.target));
            self.dice.to_hit_further(deed.actor, deed.target - team.start)
        };
        let needed = rules.needed_to_hit(attacker, defender);
        self.observer.see(Event::Rolled { deed, roll, needed });
        if roll > needed {
            return;
        }

        let victim = &mut self.fighters[deed.target];
        let damage = rules.damage(attacker, defender, victim.carried);
        victim.carried = damage.carried_out;
        victim.base[Endurance] -= damage.amount;
        victim.settle(rules);
        let scores = victim.current;
        self.observer.see(Event::Damaged { deed, damage, attacker, defender, scores });

        if victim.is_standing() {
            self.land_effect(deed);
        } else {
            self.fall(deed.target, Some(deed));
        }
    }

    pub(super) fn fall(&mut self, member: usize, by: Option<Deed>) {
        self.standing[self.scenario.team_of(member) as usize] -= 1;
        self.observer.see(Event::Down { member, by });
    }
}
