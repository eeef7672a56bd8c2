//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::choice::Usable;
use super::operations::Done;
use super::scene::{Scene, Struck};
use super::{Battle, Event, Observer};
use crate::engine::dice::Dice;
use crate::model::Walk;
use crate::model::program::Occasion;

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub(super) fn take_turn(&mut self, actor: usize) {
        let scene = Scene::of_turn(self.round, actor);
        self.fighters[actor].targets.clear();

        // 1 to 6.
        self.act(Occasion::Turn, scene);

        // 7. Upkeep.
        if self.has_rule(actor, Occasion::Upkeep) && !self.is_decided() {
            self.act(Occasion::Upkeep, scene);
        }
    }

    fn act(&mut self, occasion: Occasion, scene: Scene) {
        // 1 and 2. Power. 3. Main target.
        let Some(usable) = self.choose(occasion, scene) else { return };
        let rule = &*usable.choice.rule;
        let Some(b) = self.main_target(rule, usable.candidates, scene) else { return };
        let scene = Scene { b, ..scene };
        if let Some(deed) = rule.power.0.map(|power| scene.deed(power)) {
            let is_turn = occasion == Occasion::Turn;
            self.observer.see(if is_turn { Event::Chose(deed) } else { Event::Reacted(deed) });
        }

        // 4. Move. 5 and 6. Spend, and strike.
        if occasion != Occasion::Turn || self.move_into_range(scene, rule.selection.range) {
            self.use_rule(usable, scene);
        }
    }

    /// Moves if necessary, and says whether the target is then in range.
    fn move_into_range(&mut self, scene: Scene, range: f32) -> bool {
        let [from, goal] = [scene.a, scene.b].map(|member| self.fighters[member].location);
        if from.is_in_range(goal, range) {
            return true;
        }
        let pace = self.scenario.laws().pace.as_ref();
        let pace = pace.map_or(f32::INFINITY, |pace| self.work_out(pace, scene).max(0.0) as f32);
        let Walk { to, step, gap, arrived } = from.walk(goal, range, pace);
        self.fighters[scene.a].location = to;
        self.observer.see(Event::Moved { actor: scene.a, from, to, step, gap, arrived });
        arrived
    }

    fn use_rule(&mut self, Usable { choice, mut candidates, .. }: Usable<'a>, mut scene: Scene) {
        let (rule, actor) = (&*choice.rule, scene.a);

        // 5. Spend.
        if let Some(power) = rule.power.0 {
            self.observer.see(Event::Used { actor, power });
        }
        self.perform(choice, &rule.payment, scene);
        let Done { strikes, .. } = self.perform(choice, &rule.opening, scene);
        let Some(power) = rule.power.0 else { return };

        // 6. Each strike.
        let (team, mut unstruck) = (self.scenario.team_of(scene.b) as usize, candidates);
        let spreads = rule.selection.spreads;
        for strike in 1..=strikes {
            (scene.strike, candidates) = (strike, candidates & self.standing[team]);
            if !candidates.has(scene.b) || (spreads && strike > 1) {
                let among = if spreads { candidates & unstruck } else { candidates };
                let among = self.within(among, actor, rule.selection.range);
                let Some(next) = self.main_target(rule, among, scene) else { return };
                scene.b = next;
            }
            self.list_targets(rule.selection.area, scene, candidates);
            let targets = &self.fighters[actor].targets;
            self.observer.see(Event::Targeted { actor, power, strike, targets });

            for index in 0..targets.len() {
                let b = self.fighters[actor].targets[index];
                unstruck = unstruck.without(b);
                if self.stands(b) && !(rule.is_hostile() && self.must_stop(actor)) {
                    let moment = scene.moment.blow(strike, b);
                    let blow = Scene { b, moment, is_further: index > 0, ..scene };
                    let Done { hit, damage, .. } = self.perform(choice, &rule.blow, blow);
                    if rule.provokes {
                        self.react(blow, Struck { number: strike, hit, damage });
                    }
                }
            }
            if self.must_stop(actor) {
                return;
            }
        }
    }

    /// Lets the target of a blow answer it.
    fn react(&mut self, Scene { a, b, moment, .. }: Scene, struck: Struck) {
        if self.has_rule(b, Occasion::Struck) && !self.must_stop(b) {
            let (moment, struck) = (moment.reaction(), Some(struck));
            let scene = Scene { a: b, b: a, moment, strike: 0, is_further: false, struck };
            self.act(Occasion::Struck, scene);
        }
    }

    fn has_rule(&self, member: usize, occasion: Occasion) -> bool {
        self.fighters[member].has_rule[occasion as usize]
    }

    fn must_stop(&self, member: usize) -> bool {
        self.fighters[member].is_down || self.is_decided()
    }
}
