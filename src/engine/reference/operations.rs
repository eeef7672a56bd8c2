//! What each operation does.

use super::scene::Scene;
use super::{Battle, Deed, Event, Observer};
use crate::engine::board::Occurrence;
use crate::engine::dice::Dice;
use crate::formula::down;
use crate::model::Happening;
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES, TEAM_SIZE};
use crate::model::program::{Adjusted, Amount, Cause, Choice, Given, Operation, Scale};

/// What a list of operations leaves for the rest of its use.
pub(super) struct Done {
    pub strikes: u32,
    pub hit: bool,
    pub damage: i32,
}

impl<'a, D: Dice, O: Observer + ?Sized> Battle<'a, D, O> {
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
        let (rule, laws, depth) = (&*choice.rule, self.scenario.laws(), scene.occasion.depth());
        let (sides, by) =
            ([scene.a, scene.b], self.board.cause(scene.occasion, scene.a, rule.power.0));
        let deed = rule.power.0.filter(|_| scene.strike > 0).map(|power| self.deed(scene, power));
        let of_blow = || deed.expect("only a blow has this operation");
        let is_dealt = deed.is_some_and(|it| self.scenario.are_enemies(it.credit, it.target));
        for operation in list {
            match *operation {
                Operation::Let { slot, ref value } => {
                    self.locals[depth][slot] = self.work_out(value, scene)
                }
                Operation::Test(ref holds) => {
                    done.hit = holds.as_ref().is_none_or(|it| self.work_out(it, scene) != 0.0);
                    let (hit, is_attempt) = (done.hit, is_dealt && rule.deals_damage());
                    self.observer.see(Event::Rolled { deed: of_blow(), hit, is_attempt });
                    if !hit && rule.is_attack {
                        self.board.raise(Occurrence::of(Happening::Miss, scene.b, by, 0));
                    }
                    if !hit {
                        return;
                    }
                }
                Operation::Spend { cooldown } => {
                    let clock = choice.clock.expect("a rule that is limited has a clock");
                    self.fighters[scene.a].clocks[clock].spend(self.board.now(scene.a), cooldown);
                }
                Operation::Repeat(slot) => {
                    done.strikes = self.whole(scene, slot, 0, MAX_STRIKES as i32) as u32
                }
                Operation::Damage(amount) => {
                    let amount = match amount {
                        _ if !self.board.stands(scene.b) => 0,
                        Amount::Steps(steps) => steps,
                        Amount::Slot(slot) => self.locals[depth][slot] as i32,
                    };
                    let target = &mut self.fighters[scene.b];
                    let health_before = target.health();
                    target.shift(laws.scales[laws.health], laws.health, (-amount).into());
                    if rule.is_attack {
                        self.board.raise(Occurrence::of(Happening::Hit, scene.b, by, amount));
                    }
                    self.board.raise_change(scene.b, by, [health_before, target.health()]);
                    let (deed, scores) = (of_blow(), &target.current);
                    self.observer.see(Event::Damaged {
                        deed,
                        is_dealt,
                        amount,
                        health_before,
                        scores,
                    });
                    done.damage = amount;
                }
                Operation::Carry(kind, slot) => {
                    self.fighters[scene.b].carried[kind as usize] = self.locals[depth][slot]
                }
                Operation::Adjust { side, .. } | Operation::Give { side, .. }
                    if !self.board.stands(sides[side as usize]) => {}
                Operation::Shift { side, attribute, amount, cause } => {
                    let (member, scale) = (sides[side as usize], laws.scales[attribute]);
                    let is_owed = cause == Cause::Cost && scale.is_paid_by_the_fallen(rule.on);
                    if !self.board.stands(member) && !is_owed {
                        continue;
                    }
                    let asked = match amount {
                        Amount::Steps(steps) => steps.into(),
                        Amount::Slot(slot) => scale.change(self.locals[depth][slot]) as i64,
                    };
                    let fighter = &mut self.fighters[member];
                    let (before, amount) =
                        (fighter.health(), fighter.shift(scale, attribute, asked));
                    if cause != Cause::Cost {
                        self.board.raise_change(member, by, [before, fighter.health()]);
                    }
                    let scores = &fighter.current;
                    self.observer.see(Event::Changed {
                        member,
                        cause,
                        by: deed,
                        attribute,
                        amount,
                        scores,
                    });
                    self.share(member, attribute);
                }
                Operation::Modify { when, ref modifier } => {
                    let lands = when.is_none_or(|slot| self.locals[depth][slot] != 0.0);
                    if lands && self.board.stands(scene.b) {
                        self.land_effect(modifier, of_blow());
                    }
                }
                Operation::Judge(side) => {
                    self.judge(sides[side as usize], by, deed);
                    self.put_down_at_once();
                }
                Operation::Adjust { side, what, slot } => {
                    self.adjust(scene, sides[side as usize], what, slot)
                }
                Operation::Give { side, status, stacks, when, potency } => {
                    let stacks = match stacks {
                        _ if when.is_some_and(|slot| self.locals[depth][slot] == 0.0) => 0,
                        Amount::Steps(steps) => steps as u32,
                        Amount::Slot(slot) => self.whole(scene, slot, 0, MAX_AMOUNT as i32) as u32,
                    };
                    let (giver, member) = (scene.a, sides[side as usize]);
                    if stacks > 0 {
                        let potency = potency.map_or(0.0, |slot| self.locals[depth][slot]);
                        self.board.give([giver, member], status, stacks, potency);
                        let total = self.board.stacks(member, status);
                        self.observer.see(Event::StatusLanded {
                            member,
                            giver,
                            status,
                            stacks,
                            total,
                        });
                    }
                }
                Operation::Revive(slot) => {
                    let health = self.whole(scene, slot, 1, MAX_AMOUNT as i32);
                    let revives = self.board.revive(scene.b, by);
                    if revives {
                        self.active[scene.b].clear();
                        self.fighters[scene.b].revive(&laws.scales, health);
                    }
                    let scores = revives.then_some(&self.fighters[scene.b].current[..]);
                    self.observer.see(Event::Revived { deed: of_blow(), scores });
                }
                Operation::Summon { kind, count, ref scores } => {
                    for _ in 0..self.whole(scene, count, 0, TEAM_SIZE as i32) {
                        self.summon(scene, of_blow(), kind, scores);
                    }
                }
            }
        }
    }

    /// A slot's value, rounded down and then held.
    fn whole(&self, scene: Scene, slot: usize, least: i32, most: i32) -> i32 {
        down(self.locals[scene.occasion.depth()][slot]).clamp(least.into(), most.into()) as i32
    }

    /// Gives a score that is a whole team's to the rest of that team.
    #[inline]
    fn share(&mut self, from: usize, attribute: usize) {
        if self.scenario.laws().scales[attribute].is_team {
            for seat in self.board.seated[self.board.seats[from].team] {
                let [start, current] = [&self.fighters[from].start, &self.fighters[from].current]
                    .map(|it| it[attribute]);
                self.fighters[seat].start_with(attribute, current);
                self.fighters[seat].start[attribute] = start;
            }
        }
    }

    fn adjust(&mut self, scene: Scene, member: usize, what: Adjusted, slot: usize) {
        let (scales, value) =
            (&self.scenario.laws().scales, self.locals[scene.occasion.depth()][slot]);
        let steps = |attribute: usize| (scales[attribute].change(value) as i32).max(-i32::MAX);
        let whole = self.whole(scene, slot, -MAX_AMOUNT as i32, MAX_AMOUNT as i32);
        let amount = match what {
            Adjusted::Start(attribute) => {
                let moved = self.fighters[member].grow(
                    scales[attribute],
                    attribute,
                    steps(attribute).into(),
                );
                self.share(member, attribute);
                moved as f64
            }
            Adjusted::Slot => self.board.push(member, whole).into(),
            Adjusted::Meter => {
                self.board.charge(member, value);
                value
            }
            Adjusted::Stacks(status) => {
                -f64::from(self.board.take(member, status, whole.min(0).unsigned_abs()))
            }
            Adjusted::Aura { attribute, for_each } => {
                let stacks = for_each.map_or(1, |status| self.board.stacks(member, status));
                return self.fighters[member].auras[attribute] +=
                    Scale::aura(steps(attribute), stacks);
            }
        };
        if amount != 0.0 {
            let scores = &self.fighters[member].current;
            self.observer.see(Event::Adjusted { member, what, amount, scores });
        }
    }

    fn summon(&mut self, scene: Scene, deed: Deed, kind: usize, scores: &[Given]) {
        let scales = &self.scenario.laws().scales;
        let member = self.scenario.summoned(self.scenario.team_of(scene.a), kind);
        let cause = self.board.cause(scene.occasion, scene.a, Some(deed.power));
        let Some(seat) = self.board.summon(scene.a, member, cause) else {
            return self.observer.see(Event::Summoned { deed, member, fighter: None });
        };
        self.enter(seat, self.fighters[scene.a].location);
        for &Given { attribute, slot, worn } in scores {
            let steps = scales[attribute].change(self.locals[scene.occasion.depth()][slot]) as i64;
            self.fighters[seat]
                .start_with(attribute, scales[attribute].summoned(steps + i64::from(worn)));
        }
        (0..scales.len()).for_each(|attribute| self.share(scene.a, attribute));
        let (deed, fighter) = (Deed { target: seat, ..deed }, Some(&self.fighters[seat]));
        self.observer.see(Event::Summoned { deed, member, fighter });
    }
}
