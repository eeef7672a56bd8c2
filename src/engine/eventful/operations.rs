//! What each operation does, as a closure.

use super::Battle;
use super::cells::of_member;
use super::closures::{Number, Operand};
use super::crowd::Id;
use super::kit::Move;
use super::queue::{Cause, Event};
use super::scores::{Attribute, Shifted, exactly};
use super::term::{Reader, Term};
use crate::formula::{Op, whole_down};
use crate::model::limits::{MAX_AMOUNT, MAX_STRIKES, TEAM_SIZE};
use crate::model::program::{self, Adjusted, Amount, Given, Operation, Rule, Scale};
use crate::model::{Happening, Side};

/// It says whether the rest of its list is to be done.
pub type Deed = Box<dyn for<'a> Fn(&mut Battle<'a>, &mut Blow<'a>) -> bool + Send + Sync>;

/// What a list of operations is about, and what it leaves for the rest of its use.
pub struct Blow<'a> {
    used: &'a Move,
    sides: [Id; 2],
    cause: Cause,
    pub strikes: u32,
    pub damage: i32,
}

impl<'a> Blow<'a> {
    #[inline(always)]
    pub fn new(used: &'a Move, sides: [Id; 2], cause: Cause) -> Self {
        Self { used, sides, cause, strikes: 1, damage: 0 }
    }

    #[inline(always)]
    fn side(&self, side: Side) -> Id {
        self.sides[side as usize]
    }

    /// Its sides have their roles already. Says whether it hit.
    #[inline(always)]
    pub fn perform(&mut self, battle: &mut Battle<'a>, list: &[Deed]) -> bool {
        list.iter().all(|deed| deed(battle, self))
    }
}

/// A number that is held between two limits, and then counted in whole steps.
struct Steps {
    number: Number,
    limits: [f64; 2],
    /// How many steps make 1, unless it is whole as it is.
    unit: Option<f64>,
}

impl Steps {
    fn known(&self) -> Option<f64> {
        if let Number::Constant(value) = self.number { Some(self.of(value)) } else { None }
    }

    #[inline(always)]
    fn of(&self, value: f64) -> f64 {
        let held = Op::Clamp.apply(value, self.limits[0], self.limits[1]);
        match self.unit {
            None => held,
            Some(1.0) => whole_down(held) as f64,
            Some(unit) => whole_down(held * unit + 0.5) as f64,
        }
    }
}

impl Operand for Steps {
    #[inline(always)]
    fn get(&self, battle: &mut Battle) -> f64 {
        self.of(self.number.get(battle))
    }
}

/// Repeats some code for steps that are known, and for those that are not.
macro_rules! known_or_not {
    ($steps:ident => $code:expr) => {
        match $steps.known() {
            Some($steps) => $code,
            None => $code,
        }
    };
}

fn always(deed: impl for<'a> Fn(&mut Battle<'a>, &mut Blow<'a>) + Send + Sync + 'static) -> Deed {
    Box::new(move |battle, blow| {
        deed(battle, blow);
        true
    })
}

/// A deed that does nothing to one who no longer stands.
fn on(side: Side, deed: impl Fn(&mut Battle, &Blow, Id) + Send + Sync + 'static) -> Deed {
    always(move |battle, blow| {
        if battle.standing.has(blow.side(side)) {
            deed(battle, blow, blow.side(side));
        }
    })
}

impl Reader<'_> {
    pub fn keeping(&self, cell: u16, term: &Term) -> Deed {
        let value = self.maker().number(term);
        always(move |battle, _| battle.cells[cell] = value.get(battle))
    }

    fn slot(&self, slot: usize) -> Number {
        self.maker().number(&self.locals[&slot])
    }

    fn optional(&self, slot: Option<usize>, usual: f64) -> Number {
        slot.map_or(Number::Constant(usual), |slot| self.slot(slot))
    }

    fn steps(&self, amount: Amount, limits: [f64; 2], unit: f64) -> Steps {
        match amount {
            Amount::Steps(steps) => Steps {
                number: Number::Constant(steps.into()),
                limits: [f64::MIN, f64::MAX],
                unit: None,
            },
            Amount::Slot(slot) => {
                let unit =
                    Some(unit).filter(|_| unit != 1.0 || !self.locals[&slot].bounds.is_whole);
                Steps { number: self.slot(slot), limits, unit }
            }
        }
    }

    fn whole(&self, slot: usize, limits: [f64; 2]) -> Steps {
        self.steps(Amount::Slot(slot), limits, 1.0)
    }

    /// As [`Scale::change`] gives it.
    fn change(&self, amount: Amount, attribute: usize) -> (Attribute, Steps) {
        let it = self.plan.attributes[attribute];
        (it, self.steps(amount, [-MAX_AMOUNT, MAX_AMOUNT], it.scale.unit))
    }

    /// `None` if it does nothing.
    pub fn deed(&self, rule: &Rule, operation: &Operation) -> Option<Deed> {
        Some(match *operation {
            Operation::Let { .. } | Operation::Test(None) => return None,
            Operation::Test(Some(ref holds)) => {
                let holds = self.maker().truth(&self.term(holds));
                let (is_an_attempt, is_attack) = (rule.deals_damage(), rule.is_attack);
                Box::new(move |battle, blow| {
                    holds(battle) || battle.miss(blow, is_an_attempt, is_attack)
                })
            }
            Operation::Spend { cooldown } => always(move |battle, blow| {
                let (a, now) = (blow.side(Side::A), battle.now(blow.side(Side::A)));
                battle.fighters[a].clocks[blow.used.clock].spend(now, cooldown);
            }),
            Operation::Repeat(slot) => {
                let strikes = self.whole(slot, [0.0, MAX_STRIKES.into()]);
                always(move |battle, blow| blow.strikes = strikes.get(battle) as u32)
            }
            Operation::Damage(amount) => self.damage(amount, rule.is_attack),
            Operation::Carry(kind, slot) => {
                let value = self.slot(slot);
                always(move |battle, blow| {
                    let cell = battle.cell(blow.side(Side::B), of_member::CARRIED + kind as u16);
                    battle.cells[cell] = value.get(battle);
                })
            }
            Operation::Shift { side, attribute, amount, cause } => {
                self.shift(rule, side, self.change(amount, attribute), cause)
            }
            Operation::Modify { when, .. } => {
                let when = self.optional(when, 1.0);
                always(move |battle, blow| {
                    let (b, modifier) = (blow.side(Side::B), blow.used.rule.modifier());
                    if let Some(modifier) = modifier
                        && battle.standing.has(b)
                        && when.get(battle) != 0.0
                    {
                        battle.land_effect(b, modifier, blow.cause);
                    }
                })
            }
            Operation::Judge(side) => {
                always(move |battle, blow| battle.judge_a_deed(blow.side(side), blow.cause))
            }
            Operation::Adjust { side, what, slot } => self.adjust(side, what, slot)?,
            Operation::Give { side, status, stacks, when, potency } => {
                if matches!(stacks, Amount::Slot(slot) if self.locals[&slot].bounds.most <= 0.0) {
                    return None;
                }
                let stacks = self.steps(stacks, [0.0, MAX_AMOUNT], 1.0);
                let (when, potency) = (self.optional(when, 1.0), self.optional(potency, 0.0));

                on(side, move |battle, blow, id| {
                    let stacks = stacks.get(battle);
                    if stacks > 0.0 && when.get(battle) != 0.0 {
                        let potency = potency.get(battle);
                        battle.give(
                            [blow.side(Side::A), id],
                            status,
                            exactly(stacks) as u32,
                            potency,
                        );
                    }
                })
            }
            Operation::Revive(slot) => {
                let health = self.whole(slot, [1.0, MAX_AMOUNT]);
                always(move |battle, blow| {
                    let health = exactly(health.get(battle));
                    battle.revive(blow.side(Side::B), health, blow.cause);
                })
            }
            Operation::Summon { kind, count, ref scores } => self.summon(kind, count, scores),
        })
    }

    /// It judges `b` too.
    fn damage(&self, amount: Amount, is_attack: bool) -> Deed {
        let (health, hears) = (*self.plan.health(), |it| self.plan.hears(it));
        let (raises_hit, raises_hurt) =
            (is_attack && hears(Happening::Hit), hears(Happening::Hurt));
        let amount = self.steps(amount, [0.0, MAX_AMOUNT], 1.0);
        always(move |battle, blow| {
            let (b, cause) = (blow.side(Side::B), blow.cause);
            let amount = if battle.standing.has(b) { amount.get(battle) } else { 0.0 };
            let [before, after] = battle.shift(b, &health, -amount).currents;
            blow.damage = exactly(amount) as i32;
            if raises_hit {
                battle.enqueue(Event::of(Happening::Hit, b, cause, blow.damage));
            }
            if raises_hurt && after < before {
                battle.enqueue(Event::of(Happening::Hurt, b, cause, before - after));
            }
            battle.counter.count_a_hit(cause, b, battle.fighters[b].member, blow.damage);
            if after <= 0 {
                battle.judge_a_deed(b, cause);
            }
        })
    }

    fn shift(
        &self,
        rule: &Rule,
        side: Side,
        (it, by): (Attribute, Steps),
        why: program::Cause,
    ) -> Deed {
        let is_owed = why == program::Cause::Cost && it.scale.is_paid_by_the_fallen(rule.on);
        if !(is_owed || it.scale.is_health || it.scale.is_team) {
            return known_or_not!(by => on(side, move |battle, _, id| {
                let by = by.get(battle);
                battle.shift(id, &it, by);
            }));
        }
        always(move |battle, blow| {
            let id = blow.side(side);
            if is_owed || battle.standing.has(id) {
                let by = by.get(battle);
                let Shifted { moved, currents } = battle.shift(id, &it, by);
                if it.scale.is_health {
                    if why != program::Cause::Cost {
                        battle.raise_change(id, blow.cause, currents);
                    }
                    battle.counter.count_a_change(
                        (why, blow.cause),
                        battle.fighters[id].member,
                        moved,
                    );
                }
                battle.share(id, &it);
            }
        })
    }

    fn adjust(&self, side: Side, what: Adjusted, slot: usize) -> Option<Deed> {
        let in_32_bits = |steps: f64| exactly(steps).clamp((-i32::MAX).into(), i32::MAX.into());
        Some(match what {
            Adjusted::Start(attribute) => {
                let (it, by) = self.change(Amount::Slot(slot), attribute);
                on(side, move |battle, _, id| {
                    let by = in_32_bits(by.get(battle));
                    battle.grow(id, &it, by);
                })
            }
            Adjusted::Slot => {
                let places = self.whole(slot, [-MAX_AMOUNT, MAX_AMOUNT]);
                on(side, move |battle, _, id| {
                    let places = exactly(places.get(battle));
                    battle.push(id, places);
                })
            }
            Adjusted::Meter => {
                let amount = self.slot(slot);
                on(side, move |battle, _, id| {
                    let amount = amount.get(battle).clamp(-MAX_AMOUNT, MAX_AMOUNT);
                    *battle.order.clock.meter(id) += amount;
                })
            }
            Adjusted::Stacks(status) => {
                let (change, cell) =
                    (self.whole(slot, [-MAX_AMOUNT, 0.0]), self.plan.layout.stacks(status));
                if self.locals[&slot].bounds.least >= 0.0 {
                    return None;
                }
                on(side, move |battle, _, id| {
                    if battle.read(id, cell) > 0.0 {
                        let stacks = -exactly(change.get(battle));
                        battle.take(id, status, stacks as u32);
                    }
                })
            }
            Adjusted::Aura { attribute, for_each } => {
                let (it, by) = self.change(Amount::Slot(slot), attribute);
                let place = it.layers?;
                on(side, move |battle, _, id| {
                    let stacks = for_each.map_or(1, |status| battle.stacks(id, status));
                    let more = Scale::aura(in_32_bits(by.get(battle)) as i32, stacks);
                    battle.fighters[id].layers[place].next_auras += more;
                })
            }
        })
    }

    fn summon(&self, kind: usize, count: usize, scores: &[Given]) -> Deed {
        let member = self.plan.scenario.summoned(self.member.team, kind);
        let count = self.whole(count, [0.0, TEAM_SIZE as f64]);
        let given =
            |it: &Given| (self.change(Amount::Slot(it.slot), it.attribute), i64::from(it.worn));
        let scores = Vec::from_iter(scores.iter().map(given));
        let of_the_team =
            Vec::from_iter(self.plan.attributes.iter().copied().filter(|it| it.scale.is_team));
        always(move |battle, blow| {
            for _ in 0..exactly(count.get(battle)) {
                let Some(id) = battle.summon(blow.side(Side::A), member, blow.cause) else {
                    continue;
                };
                for ((it, steps), worn) in &scores {
                    let score = it.scale.summoned(exactly(steps.get(battle)) + worn);
                    battle.set_score(id, it, score, score.into());
                }
                of_the_team.iter().for_each(|it| battle.share(blow.side(Side::A), it));
            }
        })
    }
}

impl Battle<'_> {
    /// Nothing more of the blow is done.
    fn miss(&mut self, blow: &Blow, is_an_attempt: bool, is_attack: bool) -> bool {
        let (b, cause) = (blow.side(Side::B), blow.cause);
        if let Some(power) = self.counter.power(cause) {
            power.attempts += u64::from(is_an_attempt && cause.is_hostile_to(b));
        }
        if is_attack {
            self.raise(Event::of(Happening::Miss, b, cause, 0));
        }
        false
    }

    #[inline(never)]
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
}
