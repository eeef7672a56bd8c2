//! A blow: the roll, the damage, the changes, the effect and the reaction.

use super::scene::Scene;
use super::{Battle, Cause, Event, Observer, Roll, Wound};
use crate::engine::dice::layout::HIT_DIE;
use crate::engine::dice::{Dice, site};
use crate::model::{Action, Change, Local, Rule, Side};

impl<D: Dice, O: Observer> Battle<'_, D, O> {
    pub(super) fn blow(&mut self, action: &Action, mut scene: Scene, on_main_target: bool) {
        let (own, deed) = (&action.own, scene.deed(action.id.0));

        // 1. All is worked out before any score changes.
        self.work_out_locals(&own.lets, scene);
        let (hit, roll) = self.roll_to_hit(&own.hit, scene, on_main_target);
        if action.is_attack() || own.hit != Rule::Absent {
            self.observer.see(Event::Rolled { deed, hit, roll });
        }
        if hit {
            let wound;
            (scene.damage, wound) = self.work_out_damage(&own.damage, scene);
            self.work_out_changes(&own.changes, scene);
            let lands = own.effect_when.as_ref().is_none_or(|it| self.work_out(it, scene) != 0.0);

            // 2. Damage.
            if action.is_attack() {
                let (target, amount) = (&mut self.fighters[scene.b], scene.damage);
                let health_before = target.health();
                target.shift(self.scenario, scene.b, self.scenario.laws().health, (-amount).into());
                let scores = &target.current;
                self.observer.see(Event::Damaged { deed, amount, wound, health_before, scores });
                self.check_fall(scene.b, Some(deed));
            }

            // 3. Changes and the effect.
            self.apply_changes(&own.changes, Side::B, scene.b, Cause::Blow(deed));
            if lands && action.has_effect() && self.fighters[scene.b].is_standing() {
                self.land_effect(action, deed);
            }
            self.apply_changes(&own.changes, Side::A, scene.a, Cause::Blow(deed));
        }

        // 4. A reaction, which provokes none.
        if action.is_attack() && scene.struck.is_none() {
            self.react(scene, hit);
        }
    }

    pub(super) fn work_out_locals(&mut self, locals: &[Local], scene: Scene) {
        for Local { slot, value } in locals {
            self.fighters[scene.a].locals[*slot] = self.work_out(value, scene);
        }
    }

    fn roll_to_hit(
        &mut self,
        rule: &Rule,
        scene: Scene,
        on_main_target: bool,
    ) -> (bool, Option<Roll>) {
        let Scene { a, b, moment, .. } = scene;
        let roll = match rule {
            Rule::Absent => return (true, None),
            Rule::Own(hit) => return (self.work_out(hit, scene) != 0.0, None),
            _ if scene.strike > 1 || scene.struck.is_some() => {
                self.roll(moment, site::HIT, HIT_DIE) as i32
            }
            _ if on_main_target => self.dice.to_hit(a),
            _ => self
                .dice
                .to_hit_further(a, b - self.scenario.members(self.scenario.team_of(b)).start),
        };
        let needed =
            self.scenario.rules().needed_to_hit(self.fighters[a].four(), self.fighters[b].four());
        (roll <= needed, Some(Roll { roll, needed }))
    }

    fn work_out_damage(&mut self, rule: &Rule, scene: Scene) -> (i32, Wound) {
        let rules = self.scenario.rules();
        match rule {
            Rule::Absent => (0, Wound::None),
            Rule::BuiltIn => {
                let [attacker, defender] = [scene.a, scene.b].map(|one| self.fighters[one].four());
                let damage = rules.damage(attacker, defender, self.fighters[scene.b].remainder);
                self.fighters[scene.b].remainder = damage.carried_out;
                (damage.amount, Wound::BuiltIn { damage, attacker, defender })
            }
            Rule::Own(damage) => {
                let (exact, carried_in) =
                    (self.work_out(damage, scene), self.fighters[scene.b].fraction);
                let (amount, carried_out) = rules.round_damage(exact, carried_in);
                self.fighters[scene.b].fraction = carried_out;
                (amount as i32, Wound::Own { exact, carried_in, carried_out })
            }
        }
    }

    /// Leaves their amounts for [`Self::apply_changes`].
    pub(super) fn work_out_changes(&mut self, changes: &[Change], scene: Scene) {
        self.amounts.clear();
        for change in changes {
            let amount = self.work_out(&change.amount, scene);
            self.amounts.push(self.scenario.laws().scales[change.attribute].change(amount) as i64);
        }
    }

    /// Gives one side all its changes, if it stands.
    pub(super) fn apply_changes(
        &mut self,
        changes: &[Change],
        side: Side,
        member: usize,
        cause: Cause,
    ) {
        if changes.is_empty() || !self.fighters[member].is_standing() {
            return;
        }
        for (index, change) in changes.iter().enumerate().filter(|(_, change)| change.side == side)
        {
            self.change(member, change.attribute, self.amounts[index], cause);
        }
        self.check_fall(member, if let Cause::Blow(deed) = cause { Some(deed) } else { None });
    }

    pub(super) fn change(&mut self, member: usize, attribute: usize, asked: i64, cause: Cause) {
        let fighter = &mut self.fighters[member];
        let amount = fighter.shift(self.scenario, member, attribute, asked);
        self.observer.see(Event::Changed {
            member,
            cause,
            attribute,
            amount,
            scores: &fighter.current,
        });
    }
}
