//! What each operation does.

use super::Battle;
use super::cells::{CARRIED, Column, ID, Role, role};
use super::crowd::Id;
use super::filters::Filter;
use super::numbers::Number;
use super::queue::Cause;
use super::scores::{Attribute, Plain, Shifted, exactly};
use super::term::{Reader, Term};
use crate::formula::{Bounds, Op};
use crate::model::limits::{MAX_AMOUNT, TEAM_SIZE};
use crate::model::program::{self, Adjusted, Amount, Given, Operation, Scale};
use crate::model::{Happening, Side};

/// An operation on whoever has a role, with the number that it is given.
pub struct Deed {
    role: Role,
    amount: Number,
    does: Does,
}

#[repr(u8)]
enum Does {
    /// Adds to a score that has no layers, and is neither health nor a team's.
    Shift(Plain),
    Damage(Damage),
    Other(Other),
}

struct Damage {
    health: Attribute,
    raises_hit: bool,
    raises_hurt: bool,
}

#[repr(u8)]
enum Other {
    Keep(Column),
    /// It does nothing to one who no longer stands or has less than this in a column, or with an
    /// amount of 0.
    IfItStands((Column, f64), Call),
    Rare(Rare),
}

#[repr(u8)]
enum Rare {
    /// Unless it holds, the blow misses.
    Test {
        holds: Box<Filter>,
        is_an_attempt: bool,
        is_attack: bool,
    },
    Always(Call),
}

type Call = Box<dyn Fn(&mut Battle, Id, f64, Cause) + Send + Sync>;

fn if_it_stands(deed: impl Fn(&mut Battle, Id, f64, Cause) + Send + Sync + 'static) -> Does {
    Does::Other(Other::IfItStands((ID, 0.0), Box::new(deed)))
}

fn always(deed: impl Fn(&mut Battle, Id, f64, Cause) + Send + Sync + 'static) -> Does {
    Does::Other(Other::Rare(Rare::Always(Box::new(deed))))
}

impl Reader<'_> {
    pub fn keeping(&self, cell: Column, term: &Term) -> Deed {
        Deed {
            role: role::BATTLE,
            amount: self.maker().number(term),
            does: Does::Other(Other::Keep(cell)),
        }
    }

    fn slot(&self, slot: usize) -> Term {
        self.locals[&slot].clone()
    }

    fn optional(&self, slot: Option<usize>, usual: f64) -> Term {
        slot.map_or(Term::constant(usual), |slot| self.slot(slot))
    }

    /// Held between two limits, and then rounded down.
    fn whole(&self, amount: Amount, limits: [f64; 2]) -> Term {
        let term = match amount {
            Amount::Steps(steps) => Term::constant(steps.into()),
            Amount::Slot(slot) => self.slot(slot),
        };
        term.then(Op::Clamp, &limits).then(Op::Floor, &[])
    }

    /// As [`Scale::change`] gives it.
    fn change(&self, amount: Amount, attribute: usize) -> (Attribute, Term) {
        let (it, limits) = (self.plan.attributes[attribute], [-MAX_AMOUNT, MAX_AMOUNT]);
        let steps = match amount {
            Amount::Steps(steps) => Term::constant(steps.into()),
            Amount::Slot(_) if it.scale.unit == 1.0 => self.whole(amount, limits),
            Amount::Slot(slot) => {
                let held = self.slot(slot).then(Op::Clamp, &limits);
                held.then(Op::Multiply, &[it.scale.unit]).then(Op::Round, &[])
            }
        };
        (it, steps)
    }

    /// Of the rule at a place in its member's list. `None` if it does nothing.
    pub fn deed(&self, place: usize, operation: &Operation) -> Option<Deed> {
        let (choice, nothing) = (&self.member.choices[place], Term::constant(0.0));
        let (rule, hears) = (&*choice.rule, |it| self.plan.hears(it));
        let (side, amount, does) = match *operation {
            Operation::Let { .. } | Operation::Repeat(_) => return None,
            Operation::Test(ref holds) => {
                let holds = Some(self.term_or_true(holds)).filter(|it| it.value() != Some(1.0))?;
                let test = Rare::Test {
                    holds: self.maker().condition(&holds).into(),
                    is_an_attempt: rule.deals_damage(),
                    is_attack: rule.is_attack,
                };
                (Side::B, nothing, Does::Other(Other::Rare(test)))
            }
            Operation::Spend { cooldown } => {
                let clock = choice.clock?;
                let spend = always(move |battle, a, _, _| {
                    let now = battle.now(a);
                    battle.fighters[a].clocks[clock].spend(now, cooldown);
                });
                (Side::A, nothing, spend)
            }
            Operation::Damage(amount) => {
                let (raises_hit, raises_hurt) =
                    (rule.is_attack && hears(Happening::Hit), hears(Happening::Hurt));
                let damage =
                    Does::Damage(Damage { health: *self.plan.health(), raises_hit, raises_hurt });
                (Side::B, self.whole(amount, [0.0, MAX_AMOUNT]), damage)
            }
            Operation::Carry(kind, slot) => {
                (Side::B, self.slot(slot), Does::Other(Other::Keep(CARRIED[kind as usize])))
            }
            Operation::Shift { side, attribute, amount, cause } => {
                let (it, by) = self.change(amount, attribute);
                let is_owed =
                    cause == program::Cause::Cost && it.scale.is_paid_by_the_fallen(rule.on);
                (side, by, shifting(it, cause, is_owed))
            }
            Operation::Modify { when, .. } => {
                let land = if_it_stands(move |battle, b, _, cause| {
                    let a = battle.fighters[battle.roles[role::A].into()].kit.member;
                    let modifier = battle.plan.scenario.cast()[a].choices[place].rule.modifier();
                    modifier.into_iter().for_each(|it| battle.land_effect(b, it, cause));
                });
                (Side::B, self.optional(when, 1.0), land)
            }
            Operation::Judge(side) => {
                let health = self.plan.health().current.column;
                let is_out = Term::read(side as Role, health, Bounds::ANY).then(Op::AtMost, &[0.0]);
                (side, is_out, if_it_stands(|battle, id, _, cause| battle.fell(id, cause)))
            }
            Operation::Adjust { side, what, slot } => {
                let (amount, does) = self.adjust(what, slot)?;
                (side, amount, does)
            }
            Operation::Give { side, status, stacks, when, potency } => {
                let stacks = self.whole(stacks, [0.0, self.plan.statuses[status].law.max.into()]);
                let when = self.maker().condition(&self.optional(when, 1.0));
                let potency = self.maker().number(&self.optional(potency, 0.0));
                let give = if_it_stands(move |battle, id, stacks, _| {
                    if battle.holds(&when) {
                        let (giver, potency) =
                            (battle.roles[role::A].into(), battle.number(&potency));
                        battle.give([giver, id], status, exactly(stacks) as u32, potency);
                    }
                });
                (side, Some(stacks).filter(|it| it.value() != Some(0.0))?, give)
            }
            Operation::Revive(slot) => {
                let revive =
                    always(|battle, b, health, cause| battle.revive(b, exactly(health), cause));
                (Side::B, self.whole(Amount::Slot(slot), [1.0, MAX_AMOUNT]), revive)
            }
            Operation::Summon { kind, count, ref scores } => (
                Side::A,
                self.whole(Amount::Slot(count), [0.0, TEAM_SIZE as f64]),
                self.summon(kind, scores),
            ),
        };
        Some(Deed {
            role: [role::A, role::B][side as usize],
            amount: self.maker().number(&amount),
            does,
        })
    }

    fn adjust(&self, what: Adjusted, slot: usize) -> Option<(Term, Does)> {
        let amount = Amount::Slot(slot);
        let in_32_bits = |attribute| {
            let (it, by) = self.change(amount, attribute);
            (it, by.then(Op::Clamp, &[(-i32::MAX).into(), i32::MAX.into()]))
        };
        Some(match what {
            Adjusted::Start(attribute) => {
                let (it, by) = in_32_bits(attribute);
                let grow = move |battle: &mut Battle, id, by, _| {
                    if battle.standing.has(id) {
                        battle.grow(id, &it, exactly(by));
                    }
                };
                (by, always(grow))
            }
            Adjusted::Slot => (
                self.whole(amount, [-MAX_AMOUNT, MAX_AMOUNT]),
                if_it_stands(|battle, id, places, _| battle.push(id, exactly(places))),
            ),
            Adjusted::Meter => (
                self.slot(slot).then(Op::Clamp, &[-MAX_AMOUNT, MAX_AMOUNT]),
                if_it_stands(|battle, id, by, _| battle.clock.add(id, by)),
            ),
            Adjusted::Stacks(_) if self.slot(slot).bounds.least >= 0.0 => return None,
            Adjusted::Stacks(status) => {
                let take = Box::new(move |battle: &mut Battle, id, stacks, _| {
                    battle.take(id, status, -exactly(stacks) as u32)
                });
                let take = Other::IfItStands((self.plan.statuses[status].column, 1.0), take);
                (self.whole(amount, [-MAX_AMOUNT, 0.0]), Does::Other(take))
            }
            Adjusted::Aura { attribute, for_each } => {
                let (it, by) = in_32_bits(attribute);
                let place = it.layers?;
                let add = if_it_stands(move |battle, id, by, _| {
                    let stacks = for_each.map_or(1, |status| battle.stacks(id, status));
                    battle.fighters[id].layers[place].next_auras +=
                        Scale::aura(exactly(by) as i32, stacks);
                });
                (by, add)
            }
        })
    }

    fn summon(&self, kind: usize, scores: &[Given]) -> Does {
        let member = self.plan.scenario.summoned(self.member.team, kind);
        let given = Vec::from_iter(scores.iter().map(|it| {
            let (attribute, steps) = self.change(Amount::Slot(it.slot), it.attribute);
            (attribute, self.maker().number(&steps.then(Op::Add, &[it.worn.into()])))
        }));
        let of_the_team =
            Vec::from_iter(self.plan.attributes.iter().copied().filter(|it| it.scale.is_team));
        always(move |battle, a, count, cause| {
            for _ in 0..exactly(count) {
                let Some(id) = battle.summon(a, member, cause) else { continue };
                for (it, steps) in &given {
                    let score = it.scale.summoned(exactly(battle.number(steps)));
                    battle.set_score(id, it, score, score.into());
                }
                of_the_team.iter().for_each(|it| battle.share(a, it));
                battle.test_a_newcomer(id);
            }
        })
    }
}

fn shifting(it: Attribute, why: program::Cause, is_owed: bool) -> Does {
    if !(is_owed || it.scale.is_health || it.scale.is_team || it.layers.is_some()) {
        return Does::Shift(it.plain());
    }
    always(move |battle, id, by, cause| {
        if is_owed || battle.standing.has(id) {
            let Shifted { moved, currents: [before, after] } = battle.shift(id, &it, by);
            if it.scale.is_health {
                if why != program::Cause::Cost && before != after {
                    let happening = if after < before { Happening::Hurt } else { Happening::Heal };
                    battle.raise(happening, id as u8, cause, (after - before).abs());
                }
                battle.count_a_change(why, cause, id, moved);
            }
            battle.share(id, &it);
        }
    })
}

impl Battle<'_> {
    /// `a` and `b` have their roles already. Says whether it hit.
    #[inline(never)]
    pub(super) fn perform(&mut self, deeds: &[Deed], cause: Cause) -> bool {
        self.perform_in_place(deeds, cause)
    }

    /// The same without a call.
    #[inline(always)]
    pub(super) fn perform_in_place(&mut self, deeds: &[Deed], cause: Cause) -> bool {
        for Deed { role, amount, does } in deeds {
            let id = self.roles[*role].into();
            match does {
                Does::Shift(it) => {
                    if self.standing.has(id) {
                        let by = self.number(amount);
                        self.shift_a_cell(id, it, by);
                    }
                }
                Does::Damage(damage) => {
                    let amount = self.number(amount);
                    self.deal(damage, id, amount, cause);
                }
                Does::Other(Other::Keep(column)) => self.cells[(*column, id)] = self.number(amount),
                Does::Other(Other::IfItStands(gate, call)) => {
                    if self.cells[(gate.0, id)] >= gate.1 && self.standing.has(id) {
                        let amount = self.number(amount);
                        if amount != 0.0 {
                            call(self, id, amount, cause);
                        }
                    }
                }
                Does::Other(Other::Rare(Rare::Test { holds, is_an_attempt, is_attack })) => {
                    if !self.holds(holds) {
                        self.miss(id, cause, *is_an_attempt, *is_attack);
                        return false;
                    }
                }
                Does::Other(Other::Rare(Rare::Always(call))) => {
                    let amount = self.number(amount);
                    call(self, id, amount, cause);
                }
            }
        }
        true
    }

    /// It judges too.
    #[inline(always)]
    fn deal(
        &mut self,
        Damage { health, raises_hit, raises_hurt }: &Damage,
        b: Id,
        amount: f64,
        cause: Cause,
    ) {
        let amount = if self.standing.has(b) { amount } else { 0.0 };
        let ([before, after], damage) = (self.hurt(b, health, amount), exactly(amount) as i32);
        self.latest_damage = damage;
        self.count_a_hit(cause, b, damage);
        if *raises_hit {
            self.raise_a_heard(Happening::Hit, b as u8, cause, damage);
        }
        if *raises_hurt && after < before {
            self.raise_a_heard(Happening::Hurt, b as u8, cause, exactly(before - after) as i32);
        }
        if after <= 0.0 {
            self.fell(b, cause);
        }
    }

    #[inline(never)]
    fn miss(&mut self, b: Id, cause: Cause, is_an_attempt: bool, is_attack: bool) {
        let is_hostile = self.is_hostile(cause, b);
        if let Some(power) = self.counter.power(cause) {
            power.attempts += u64::from(is_an_attempt && is_hostile);
        }
        if is_attack {
            self.raise(Happening::Miss, b as u8, cause, 0);
        }
    }

    /// A deed has left someone without health.
    #[inline(never)]
    fn fell(&mut self, id: Id, cause: Cause) {
        if self.fall(id, cause) {
            let is_hostile = self.is_hostile(cause, id);
            if let Some(power) = self.counter.power(cause) {
                power.knockouts += u64::from(is_hostile);
            }
            self.put_down_if_due(None);
        }
    }
}
