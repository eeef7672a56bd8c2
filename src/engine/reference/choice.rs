//! Steps 1 and 2 of a turn or a reaction: whether a super acts, and by which rule.

use super::scene::Scene;
use super::{Battle, Crowd, Event, Observer, Obstacle};
use crate::engine::dice::{Dice, share, site};
use crate::formula::down;
use crate::model::limits::MAX_AMOUNT;
use crate::model::program::{Among, Choice, Need, Occasion, Selection};

/// A rule that is usable now.
#[derive(Clone, Copy)]
pub(super) struct Usable<'a> {
    pub choice: &'a Choice,
    pub candidates: Crowd,
    weight: f64,
}

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub(super) fn choose(&mut self, occasion: Occasion, scene: Scene) -> Option<Usable<'a>> {
        let (scenario, actor) = (self.scenario, scene.a);
        let can_act = scenario.laws().can_act.as_ref().filter(|_| occasion.is_an_act());
        let can_act = can_act.is_none_or(|can_act| self.work_out(can_act, scene) != 0.0);

        self.usable.clear();
        let mut highest = i32::MIN;
        for choice in scenario.cast()[actor].choices.iter().filter(|_| can_act) {
            let rule = &*choice.rule;
            if rule.on != occasion || rule.priority < highest {
                continue;
            }
            match (self.try_rule(choice, scene), rule.power.0) {
                (Ok(usable), _) => {
                    if rule.priority > highest {
                        highest = rule.priority;
                        self.usable.clear();
                    }
                    self.usable.push(usable);
                }
                (Err(obstacle), Some(power)) => {
                    self.observer.see(Event::Unusable { actor, power, obstacle })
                }
                (Err(_), None) => {}
            }
        }

        match self.usable[..] {
            [] if occasion.is_an_act() => {
                let is_reaction = occasion == Occasion::Struck;
                self.observer.see(Event::Passed { actor, can_act, is_reaction })
            }
            [] => {}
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

    fn try_rule(&mut self, choice: &'a Choice, scene: Scene) -> Result<Usable<'a>, Obstacle> {
        let (rule, fighter) = (&*choice.rule, &self.fighters[scene.a]);
        for &need in &rule.needs {
            match need {
                Need::Ready { uses } => {
                    let clock = choice.clock.map(|clock| fighter.clocks[clock]).unwrap_or_default();
                    if uses.is_some_and(|uses| clock.used >= uses) {
                        return Err(Obstacle::UsedUp);
                    } else if self.round < clock.ready_in {
                        return Err(Obstacle::Cooldown { ready_in: clock.ready_in });
                    }
                }
                Need::Score { attribute, least } => {
                    let has = fighter.current[attribute];
                    if has < least {
                        return Err(Obstacle::Cost { attribute, needs: least, has });
                    }
                }
            }
        }
        let mut candidates = self.among(&rule.selection, scene);
        if let Some(when) = &rule.selection.when {
            candidates =
                candidates.those(|b| self.consider(when, rule, Scene { b, ..scene }) != 0.0);
        }
        if candidates.is_empty() {
            return Err(Obstacle::NoCandidate);
        }
        let weight = rule.weight.as_ref().map_or(1.0, |it| down(self.consider(it, rule, scene)));
        if weight < 1.0 {
            return Err(Obstacle::NoWeight);
        }
        Ok(Usable { choice, candidates, weight: weight.min(MAX_AMOUNT) })
    }

    /// In a reaction, `b` is the attacker.
    fn among(&self, selection: &Selection, Scene { a, b, .. }: Scene) -> Crowd {
        let team = self.standing[selection.among.team(self.scenario.team_of(a)) as usize];
        match selection.among {
            Among::Enemies | Among::Allies => team,
            Among::Owner => team.only(a),
            Among::Attacker => self.within(team.only(b), a, selection.range),
        }
    }
}
