//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::choice::Usable;
use super::scene::{Scene, Struck};
use super::{Battle, Cause, Event, Observer};
use crate::engine::dice::Dice;
use crate::formula::down;
use crate::model::Attribute::Speed;
use crate::model::limits::MAX_STRIKES;
use crate::model::{Choice, Movement, Rule, Side, Walk};

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    pub(super) fn take_turn(&mut self, actor: usize) {
        let scene = Scene::of_turn(self.round, actor);
        self.fighters[actor].targets.clear();

        // 1 and 2. Power. 3. Main target.
        if let Some(usable) = self.choose_power(scene)
            && let Some(b) = self.main_target(&usable.choice.action, usable.candidates, scene)
        {
            let scene = Scene { b, ..scene };
            self.observer.see(Event::Chose(scene.deed(usable.choice.power())));

            // 4. Move. 5 and 6. Spend, and strike.
            if self.move_into_range(scene, usable.choice.action.range) {
                self.use_power(usable, scene);
            }
        }

        // 7. Upkeep.
        if self.fighters[actor].is_standing() && !self.is_decided() {
            let upkeep = &self.scenario.laws().upkeep;
            self.work_out_changes(upkeep, scene);
            self.apply_changes(upkeep, Side::A, actor, Cause::Upkeep);
        }
    }

    /// Lets the target of the blow in `scene` answer it.
    pub(super) fn react(&mut self, Scene { a, b, moment, strike, damage, .. }: Scene, hit: bool) {
        let reacts = self.scenario.supers()[b].choices.iter().any(|it| it.action.own.is_reaction);
        if !reacts || self.must_stop(b) {
            return;
        }
        let struck = Some(Struck { number: strike, hit, damage });
        let scene = Scene { a: b, b: a, moment: moment.reaction(), strike: 0, damage: 0, struck };
        if let Some(usable) = self.choose_power(scene)
            && let Some(b) = { usable.candidates }.next()
        {
            let scene = Scene { b, ..scene };
            self.observer.see(Event::Reacted(scene.deed(usable.choice.power())));
            self.use_power(usable, scene);
        }
    }

    /// Moves if necessary, and says whether the target is then in range.
    fn move_into_range(&mut self, scene: Scene, range: f32) -> bool {
        let [from, goal] = [scene.a, scene.b].map(|member| self.fighters[member].location);
        if from.is_in_range(goal, range) {
            return true;
        }
        let pace = match (self.scenario.rules().movement, &self.scenario.laws().pace) {
            (Movement::Unlimited, _) | (_, Rule::Absent) => f32::INFINITY,
            (_, Rule::BuiltIn) => self.fighters[scene.a].four()[Speed] as f32,
            (_, Rule::Own(pace)) => self.work_out(pace, scene).max(0.0) as f32,
        };
        let Walk { to, step, gap, arrived } = from.walk(goal, range, pace);
        self.fighters[scene.a].location = to;
        self.observer.see(Event::Moved { actor: scene.a, from, to, step, gap, arrived });
        arrived
    }

    fn use_power(&mut self, Usable { choice, mut candidates, .. }: Usable<'a>, mut scene: Scene) {
        let (action, actor, power) = (&*choice.action, scene.a, choice.power());

        // 5. Spend.
        self.observer.see(Event::Used { actor, power });
        self.spend(choice, actor);
        self.work_out_locals(&action.own.once, scene);
        let strikes = action.own.strikes.as_ref().map_or(1.0, |it| down(self.work_out(it, scene)));

        // 6. Each strike.
        let (team, mut unstruck) = (self.scenario.team_of(scene.b) as usize, candidates);
        for strike in 1..=strikes.clamp(0.0, MAX_STRIKES.into()) as u32 {
            (scene.strike, candidates) = (strike, candidates & self.standing[team]);
            if !candidates.has(scene.b) || (action.own.spread && strike > 1) {
                let among = if action.own.spread { candidates & unstruck } else { candidates };
                let among = self.within(among, actor, action.range);
                let Some(next) = self.main_target(action, among, scene) else { return };
                scene.b = next;
            }
            self.list_targets(action, actor, scene.b, candidates);
            let targets = &self.fighters[actor].targets;
            self.observer.see(Event::Targeted { actor, power, strike, targets });

            for index in 0..targets.len() {
                let b = self.fighters[actor].targets[index];
                unstruck = unstruck.without(b);
                if self.fighters[b].is_standing() && !(action.is_attack() && self.must_stop(actor))
                {
                    self.blow(
                        action,
                        Scene { b, moment: scene.moment.blow(strike, b), ..scene },
                        index == 0,
                    );
                }
            }
            if self.must_stop(actor) {
                return;
            }
        }
    }

    fn spend(&mut self, choice: &Choice, actor: usize) {
        let own = &choice.action.own;
        if let Some(clock) = choice.clock {
            self.fighters[actor].clocks[clock].spend(self.round, own.cooldown);
        }
        if self.fighters[actor].is_standing() {
            for &(attribute, cost) in &own.cost {
                self.change(actor, attribute, (-cost).into(), Cause::Cost);
            }
        }
    }

    fn must_stop(&self, member: usize) -> bool {
        self.fighters[member].is_down || self.is_decided()
    }
}
