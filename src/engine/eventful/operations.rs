//! What each operation does.

use super::Battle;
use super::cells::of_member;
use super::closures::{Number, Operand};
use super::crowd::{Id, team_of};
use super::deeds::{Deed, Steps};
use super::kit::Move;
use super::queue::{Cause, Event};
use crate::formula::{Op, whole_down};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES, TEAM_SIZE};
use crate::model::program::{self, Adjusted, Given, Scale};
use crate::model::{Happening, Team};

/// What a list of operations leaves for the rest of its use.
#[derive(Clone, Copy)]
pub struct Done {
    pub strikes: u32,
    pub hit: bool,
    pub damage: i32,
}

impl<'a> Battle<'a> {
    /// `sides` are `a` and `b`, who have their roles already.
    pub(super) fn perform(
        &mut self,
        used: &Move,
        list: &'a [Deed],
        sides: [Id; 2],
        cause: Cause,
    ) -> Done {
        let ([a, b], mut done) = (sides, Done { strikes: 1, hit: true, damage: 0 });
        for deed in list {
            match *deed {
                Deed::Let { cell, ref value } => self.cells[cell] = value(self),
                Deed::Test(ref holds) => {
                    if !holds(self) {
                        self.miss(used, b, cause);
                        return Done { hit: false, ..done };
                    }
                }
                Deed::Spend { cooldown } => {
                    let now = self.now(a);
                    self.fighters[a].clocks[used.clock].spend(now, cooldown);
                }
                Deed::Repeat(ref count) => {
                    done.strikes = self.whole(count, 0.0, MAX_STRIKES.into()) as u32
                }
                Deed::Damage(ref amount) => {
                    done.damage = if self.standing.has(b) { amount.get(self) as i32 } else { 0 };
                    self.deal_damage(used, b, done.damage, cause);
                }
                Deed::Carry(kind, ref value) => {
                    let cell = self.cell(b, of_member::CARRIED + kind);
                    self.cells[cell] = value.get(self);
                }
                Deed::Shift { side, attribute, ref amount, cause: why } => {
                    let (id, scale) =
                        (sides[side as usize], &self.plan.attributes[attribute].scale);
                    let is_owed =
                        || why == program::Cause::Cost && scale.is_paid_by_the_fallen(used.rule.on);
                    if self.standing.has(id) || is_owed() {
                        let by = match amount {
                            Steps::Known(steps) => *steps,
                            Steps::Of(number) => steps(scale, number.get(self)),
                        };
                        let (moved, currents) = self.shift(id, attribute, by);
                        if scale.is_health {
                            self.note_a_change_of_health(id, (why, cause), moved, currents);
                        }
                        self.share(id, attribute);
                    }
                }
                Deed::Modify { ref when, ref modifier } => {
                    if when.get(self) != 0.0 && self.standing.has(b) {
                        self.land_effect(b, modifier, cause);
                    }
                }
                Deed::Judge(side) => self.judge_a_deed(sides[side as usize], cause),
                Deed::Adjust { side, .. } | Deed::Give { side, .. }
                    if !self.standing.has(sides[side as usize]) => {}
                Deed::Adjust { side, what, ref value } => {
                    self.adjust(sides[side as usize], what, value)
                }
                Deed::Give { side, status, ref stacks, ref when, ref potency } => {
                    let stacks = self.whole(stacks, 0.0, MAX_AMOUNT) as u32;
                    if stacks > 0 && when.get(self) != 0.0 {
                        let potency = potency.get(self);
                        self.give([a, sides[side as usize]], status, stacks, potency);
                    }
                }
                Deed::Revive(ref health) => {
                    let health = self.whole(health, 1.0, MAX_AMOUNT);
                    self.revive(b, health, cause);
                }
                Deed::Summon { kind, ref count, ref scores } => {
                    let member = self.plan.scenario.summoned(Team::BOTH[team_of(a)], kind);
                    for _ in 0..self.whole(count, 0.0, TEAM_SIZE as f64) {
                        if let Some(id) = self.summon(a, member, cause) {
                            self.outfit(id, a, scores);
                        }
                    }
                }
            }
        }
        done
    }

    /// Held between two whole numbers, and rounded down.
    #[inline(always)]
    fn whole(&mut self, number: &Number, least: f64, most: f64) -> i64 {
        whole_down(held(number.get(self), least, most))
    }

    fn miss(&mut self, used: &Move, b: Id, cause: Cause) {
        if let Some(power) = self.counter.power(cause) {
            power.attempts += u64::from(cause.is_hostile_to(b) && used.rule.deals_damage());
        }
        if used.rule.is_attack {
            self.raise(Event::of(Happening::Miss, b, cause, 0));
        }
    }

    #[inline(always)]
    fn deal_damage(&mut self, used: &Move, b: Id, amount: i32, cause: Cause) {
        let (_, currents) = self.shift(b, self.laws.health, (-amount).into());
        if used.rule.is_attack {
            self.raise(Event::of(Happening::Hit, b, cause, amount));
        }
        self.raise_change(b, cause, currents);
        self.counter.count_a_hit(cause, b, self.fighters[b].kit.member, amount);
        if currents[1] <= 0 {
            self.judge_a_deed(b, cause);
        }
    }

    fn note_a_change_of_health(
        &mut self,
        id: Id,
        (why, cause): (program::Cause, Cause),
        moved: i64,
        currents: [i32; 2],
    ) {
        if why != program::Cause::Cost {
            self.raise_change(id, cause, currents);
        }
        self.counter.count_a_change((why, cause), self.fighters[id].kit.member, moved);
    }

    fn judge_a_deed(&mut self, id: Id, cause: Cause) {
        if self.judge(id, cause) {
            if cause.power != Cause::NOBODYS.power
                && let Some(power) = self.counter.power(cause)
            {
                power.knockouts += u64::from(cause.is_hostile_to(id));
            }
            self.put_down_if_due(None);
        }
    }

    #[inline(always)]
    fn adjust(&mut self, id: Id, what: Adjusted, value: &Number) {
        let scales = &self.laws.scales;
        let steps = |attribute: usize, value| {
            steps(&scales[attribute], value).clamp((-i32::MAX).into(), i32::MAX.into())
        };
        match what {
            Adjusted::Start(attribute) => {
                let by = steps(attribute, value.get(self));
                self.grow(id, attribute, by);
            }
            Adjusted::Slot => {
                let places = self.whole(value, -MAX_AMOUNT, MAX_AMOUNT);
                self.push(id, places);
            }
            Adjusted::Meter => {
                let cell = self.cell(id, of_member::METER);
                self.cells[cell] += held(value.get(self), -MAX_AMOUNT, MAX_AMOUNT);
            }
            Adjusted::Stacks(status) if self.has_status(id, status) => {
                let stacks = self.whole(value, -MAX_AMOUNT, 0.0).unsigned_abs();
                self.take(id, status, stacks as u32);
            }
            Adjusted::Stacks(_) => {}
            Adjusted::Aura { attribute, for_each } => {
                let stacks = for_each.map_or(1, |status| self.stacks(id, status));
                let more = Scale::aura(steps(attribute, value.get(self)) as i32, stacks);
                self.fighters[id].scores[attribute].auras += more;
            }
        }
    }

    /// Gives a summon the scores that it is summoned with, and those of its team.
    fn outfit(&mut self, id: Id, summoner: Id, scores: &[(Given, Number)]) {
        for (Given { attribute, worn, .. }, value) in scores {
            let scale = &self.laws.scales[*attribute];
            let score = scale.summoned(steps(scale, value.get(self)) + i64::from(*worn));
            self.set_score(id, *attribute, [score; 2]);
        }
        (0..self.laws.scales.len()).for_each(|attribute| self.share(summoner, attribute));
    }
}

#[inline(always)]
fn held(value: f64, least: f64, most: f64) -> f64 {
    Op::Clamp.apply(value, least, most)
}

/// [`Scale::change`].
#[inline(always)]
fn steps(scale: &Scale, value: f64) -> i64 {
    let value = held(value, -MAX_AMOUNT, MAX_AMOUNT);
    whole_down(if scale.unit == 1.0 { value } else { value * scale.unit + 0.5 })
}
