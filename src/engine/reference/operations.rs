//! What each operation does.

use super::scene::Scene;
use super::{Battle, Event, Observer};
use crate::engine::dice::Dice;
use crate::formula::down;
use crate::model::limits::MAX_STRIKES;
use crate::model::program::{Amount, Choice, Operation};

/// What a list of operations leaves for the rest of its use.
pub(super) struct Done {
    pub strikes: u32,
    pub hit: bool,
    pub damage: i32,
}

impl<'a, D: Dice, O: Observer> Battle<'a, D, O> {
    #[inline(always)]
    pub(super) fn perform(&mut self, choice: &Choice, list: &'a [Operation], scene: Scene) -> Done {
        let mut done = Done { strikes: 1, hit: true, damage: 0 };
        if !list.is_empty() {
            self.go_through(choice, list, scene, &mut done);
        }
        done
    }

    fn go_through(
        &mut self,
        choice: &Choice,
        list: &'a [Operation],
        scene: Scene,
        done: &mut Done,
    ) {
        let (scenario, depth, sides) = (self.scenario, scene.depth(), [scene.a, scene.b]);
        let deed = choice.rule.power.0.filter(|_| scene.strike > 0).map(|power| scene.deed(power));
        let of_blow = || deed.expect("only a blow has this operation");
        for operation in list {
            match *operation {
                Operation::Let { slot, ref value } => {
                    self.locals[depth][slot] = self.work_out(value, scene)
                }
                Operation::Test(ref holds) => {
                    done.hit = holds.as_ref().is_none_or(|it| self.work_out(it, scene) != 0.0);
                    self.observer.see(Event::Rolled { deed: of_blow(), hit: done.hit });
                    if !done.hit {
                        return;
                    }
                }
                Operation::Spend { cooldown } => {
                    let clock = choice.clock.expect("a rule that is limited has a clock");
                    self.fighters[scene.a].clocks[clock].spend(self.round, cooldown);
                }
                Operation::Repeat(slot) => {
                    let strikes = down(self.locals[depth][slot]);
                    done.strikes = strikes.clamp(0.0, MAX_STRIKES.into()) as u32;
                }
                Operation::Damage(amount) => {
                    let amount = match amount {
                        Amount::Steps(steps) => steps,
                        Amount::Slot(slot) => self.locals[depth][slot] as i32,
                    };
                    let target = &mut self.fighters[scene.b];
                    let health_before = target.health();
                    target.shift(scenario, scene.b, scenario.laws().health, (-amount).into());
                    let (deed, scores) = (of_blow(), &target.current);
                    self.observer.see(Event::Damaged { deed, amount, health_before, scores });
                    done.damage = amount;
                }
                Operation::Carry(kind, slot) => {
                    self.fighters[scene.b].carried[kind as usize] = self.locals[depth][slot]
                }
                Operation::Shift { side, .. } if !self.stands(sides[side as usize]) => {}
                Operation::Shift { side, attribute, amount, cause } => {
                    let asked = match amount {
                        Amount::Steps(steps) => steps.into(),
                        Amount::Slot(slot) => scenario.laws().scales[attribute]
                            .change(self.locals[depth][slot])
                            as i64,
                    };
                    let (member, by) = (sides[side as usize], deed);
                    let fighter = &mut self.fighters[member];
                    let amount = fighter.shift(scenario, member, attribute, asked);
                    let scores = &fighter.current;
                    self.observer.see(Event::Changed {
                        member,
                        cause,
                        by,
                        attribute,
                        amount,
                        scores,
                    });
                }
                Operation::Modify { when, ref modifier } => {
                    let lands = when.is_none_or(|slot| self.locals[depth][slot] != 0.0);
                    if lands && self.stands(scene.b) {
                        self.land_effect(modifier, of_blow());
                    }
                }
                Operation::Judge(side) => self.judge(sides[side as usize], deed),
            }
        }
    }
}
