//! A turn, in the seven steps of the rules, and a reaction, which is four of them.

use super::choice::Usable;
use super::operations::Done;
use super::scene::{Scene, Struck};
use super::{Battle, Event, Observer};
use crate::engine::board::{Crowd, Occurrence, Settling};
use crate::engine::dice::Dice;
use crate::formula::down;
use crate::model::limits::MAX_ACTIONS;
use crate::model::program::{Choice, Occasion, Rule};
use crate::model::{Happening, Walk};

impl<'a, D: Dice, O: Observer + ?Sized> Battle<'a, D, O> {
    pub(super) fn take_turn(&mut self, actor: usize) {
        let laws = self.scenario.laws();
        self.fighters[actor].targets.clear();
        if laws.is_eventful {
            self.observer.see(Event::TurnBegan { actor, elapsed: self.board.elapsed() });
            self.settle(Settling::Usual);
        }

        // 1 to 6, for each action.
        let actions = laws.actions.as_ref().filter(|_| self.goes_on(actor));
        let actions =
            actions.map_or(1.0, |it| down(self.work_out(it, self.scene(Occasion::Turn, actor))));
        if actions < 1.0 {
            self.observer.see(Event::Passed { actor, can_act: false, is_reaction: false });
        }
        for action in 1..=actions.clamp(0.0, MAX_ACTIONS.into()) as u32 {
            if self.goes_on(actor) {
                (self.board.action, self.board.seats[actor].went_down) = (action, false);
                self.act(self.scene(Occasion::Turn, actor));
            }
        }
        self.board.action = 1;

        // 7. Upkeep, and the end of the turn.
        if self.goes_on(actor) {
            if self.has_rule(actor, Occasion::Upkeep) {
                self.act(self.scene(Occasion::Upkeep, actor));
            }
            if laws.is_eventful {
                self.board.raise(Occurrence::of(Happening::TurnEnd, actor, Default::default(), 0));
                self.settle(Settling::Usual);
                self.end_statuses(actor, true);
            }
        }
        self.settle(Settling::LastOfTurn);
    }

    fn goes_on(&self, actor: usize) -> bool {
        self.board.is_up(actor) && !self.board.is_decided
    }

    /// 1 and 2. Power.
    fn act(&mut self, scene: Scene) {
        if let Some(usable) = self.choose(scene) {
            self.aim_and_use(usable, scene);
        }
    }

    pub(super) fn aim_and_use(&mut self, usable: Usable<'a>, scene: Scene) {
        // 3. Main target.
        let rule = &*usable.choice.rule;
        let Some(b) = self.main_target(rule, usable.mains, scene) else { return };
        let (scene, call) = (Scene { b, ..scene }, self.board.call);
        if let Some(deed) = rule.power.0.map(|power| self.deed(scene, power)) {
            self.observer.see(match scene.occasion {
                Occasion::Struck => Event::Reacted(deed),
                Occasion::Event => Event::Triggered { deed, cue: rule.cues[call.cue], call },
                _ => Event::Chose(deed),
            });
        }

        // 4. Move. 5 and 6. Spend, and strike.
        if scene.occasion != Occasion::Turn || self.move_into_range(scene, rule.selection.range) {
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

    fn use_rule(&mut self, Usable { choice, candidates, .. }: Usable<'a>, mut scene: Scene) {
        let (rule, actor, depth) = (&*choice.rule, scene.a, scene.occasion.depth());
        let it = &mut self.board.uses[depth];
        (it.candidates, it.struck, it.main) = (candidates, Crowd::default(), scene.b);

        // 5. Spend.
        if let Some(deed) = rule.power.0.map(|power| self.deed(scene, power)) {
            self.observer.see(Event::Used { actor, power: deed.power, credit: deed.credit });
        }
        self.perform(choice, &rule.payment, scene);
        let Done { strikes, .. } = self.perform(choice, &rule.opening, scene);
        if rule.power.0.is_none() {
            return;
        }

        // 6. Each strike.
        for strike in 1..=strikes {
            scene.strike = strike;
            if strike > 1 {
                let Some(next) = self.next_main_target(rule, scene) else { return };
                scene.b = next;
            }
            let b = self.cover(rule, scene);
            self.strike(choice, Scene { b, ..scene });
            if scene.occasion == Occasion::Turn {
                self.settle(Settling::Usual);
            }
            if self.board.must_stop(scene.occasion, actor) {
                return;
            }
        }
    }

    /// `b` is that of the last strike.
    fn next_main_target(&mut self, rule: &Rule, scene: Scene) -> Option<usize> {
        let (selection, depth) = (&rule.selection, scene.occasion.depth());
        if selection.retargets {
            self.board.uses[depth].candidates = self.candidates(rule, scene);
        }
        let it = &self.board.uses[depth];
        let among = it.candidates & self.board.among(rule, scene.a, scene.b);
        if among.has(scene.b) && !selection.spreads && !selection.retargets {
            return Some(scene.b);
        }
        let among = if selection.spreads { among.but(it.struck) } else { among };
        let among = self.within(among, scene.a, selection.range);
        let among = self.passing(among, &selection.can_target, rule, scene);
        self.main_target(rule, among, scene)
    }

    fn strike(&mut self, choice: &'a Choice, scene: Scene) {
        let (rule, actor, depth, strike) =
            (&*choice.rule, scene.a, scene.occasion.depth(), scene.strike);
        self.list_targets(rule, scene);
        let (targets, power) = (&self.board.uses[depth].targets, rule.power.0.unwrap_or_default());
        self.fighters[actor].targets.clone_from(targets);
        self.observer.see(Event::Targeted { actor, power, strike, targets });

        if rule.is_attack && self.scenario.laws().is_eventful {
            let cause = self.board.cause(scene.occasion, actor, rule.power.0);
            self.board.raise(Occurrence::of(Happening::Attack, scene.b, cause, 0));
            self.answer();
            if self.board.must_stop(scene.occasion, actor) {
                return;
            }
        }
        for index in 0..self.board.uses[depth].targets.len() {
            let b = self.board.uses[depth].targets[index];
            self.board.uses[depth].struck.add(b);
            if self.board.gets_a_blow(rule, actor, b) {
                let blow = Scene { is_further: index > 0, ..scene.about(b) };
                let Done { hit, damage, .. } = self.perform(choice, &rule.blow, blow);
                self.welcome_newcomers();
                if rule.provokes() {
                    self.react(blow, Struck { number: strike, hit, damage });
                }
            }
        }
    }

    /// Lets the target of a blow answer it.
    fn react(&mut self, Scene { a, b, moment, .. }: Scene, struck: Struck) {
        if self.has_rule(b, Occasion::Struck) && !self.board.must_stop(Occasion::Struck, b) {
            self.act(Scene {
                b: a,
                moment: moment.reaction(),
                struck,
                ..self.scene(Occasion::Struck, b)
            });
        }
    }

    fn has_rule(&self, seat: usize, occasion: Occasion) -> bool {
        self.fighters[seat].has_rule[occasion as usize]
    }
}
