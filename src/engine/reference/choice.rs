//! Steps 1 and 2 of a turn or a reaction: whether a super acts, and with which power.

use super::scene::Scene;
use super::{Battle, Crowd, Event, Observer, Obstacle};
use crate::engine::dice::{Dice, share, site};
use crate::formula::down;
use crate::model::limits::MAX_AMOUNT;
use crate::model::{Affects, Choice};

/// A power that is usable now.
#[derive(Clone, Copy)]
pub(super) struct Usable<'a> {
    pub choice: &'a Choice,
    pub candidates: Crowd,
    weight: f64,
}

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub(super) fn choose_power(&mut self, scene: Scene) -> Option<Usable<'a>> {
        let (scenario, actor, is_reaction) = (self.scenario, scene.a, scene.struck.is_some());
        let can_act = scenario.laws().can_act.as_ref();
        let can_act = can_act.is_none_or(|can_act| self.work_out(can_act, scene) != 0.0);

        self.usable.clear();
        let mut highest = i32::MIN;
        for choice in scenario.supers()[actor].choices.iter().filter(|_| can_act) {
            let own = &choice.action.own;
            if own.is_reaction != is_reaction || own.priority < highest {
                continue;
            }
            match self.try_power(choice, scene) {
                Ok(usable) => {
                    if own.priority > highest {
                        highest = own.priority;
                        self.usable.clear();
                    }
                    self.usable.push(usable);
                }
                Err(obstacle) => {
                    self.observer.see(Event::Unusable { actor, power: choice.power(), obstacle });
                }
            }
        }

        match self.usable[..] {
            [] => self.observer.see(Event::Passed { actor, can_act, is_reaction }),
            [only] => return Some(only),
            _ => return self.draw_by_weight(scene),
        }
        None
    }

    fn draw_by_weight(&mut self, scene: Scene) -> Option<Usable<'a>> {
        let total = self.usable.iter().map(|usable| usable.weight).sum();
        let mut drawn = match scene.struck {
            None => self.dice.power(scene.a, total),
            Some(_) => share(self.dice.words(scene.moment, site::POWER, 0)[0], total),
        };
        self.usable.iter().copied().find(|usable| {
            drawn -= usable.weight;
            drawn < 0.0
        })
    }

    fn try_power(&mut self, choice: &'a Choice, scene: Scene) -> Result<Usable<'a>, Obstacle> {
        let (own, power, fighter) = (&choice.action.own, choice.power(), &self.fighters[scene.a]);
        if let Some(clock) = choice.clock.map(|clock| fighter.clocks[clock]) {
            if own.uses.is_some_and(|uses| clock.used >= uses) {
                return Err(Obstacle::UsedUp);
            } else if self.round < clock.ready_in {
                return Err(Obstacle::Cooldown { ready_in: clock.ready_in });
            }
        }
        for &(attribute, cost) in &own.cost {
            let needs = cost + i32::from(attribute == self.scenario.laws().health);
            if fighter.current[attribute] < needs {
                return Err(Obstacle::Cost { attribute, needs, has: fighter.current[attribute] });
            }
        }
        let mut candidates = self.affected(choice, scene);
        if let Some(when) = &own.when {
            candidates =
                candidates.those(|b| self.consider(when, power, Scene { b, ..scene }) != 0.0);
        }
        if candidates.is_empty() {
            return Err(Obstacle::NoCandidate);
        }
        let weight = own.weight.as_ref().map_or(1.0, |it| down(self.consider(it, power, scene)));
        if weight < 1.0 {
            return Err(Obstacle::NoWeight);
        }
        Ok(Usable { choice, candidates, weight: weight.min(MAX_AMOUNT) })
    }

    /// In a reaction, `b` is the attacker.
    fn affected(&self, choice: &Choice, Scene { a, b, struck, .. }: Scene) -> Crowd {
        let team = self.scenario.team_of(a);
        let [allies, enemies] = [team, team.other()].map(|team| self.standing[team as usize]);
        match (choice.action.affects, struck) {
            (Affects::Caster, _) => allies.only(a),
            (Affects::Allies, None) => allies,
            (Affects::Enemies, None) => enemies,
            (Affects::Allies, Some(_)) => Crowd::default(),
            (Affects::Enemies, Some(_)) => self.within(enemies.only(b), a, choice.action.range),
        }
    }
}
