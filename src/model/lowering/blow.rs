//! What a power does to each target: its roll, damage, changes, effect, revival and summons.

use crate::diagnostic::Problem;
use crate::formula::{Formula, Type};
use crate::model::own::{ByAttribute, Changed, Changes, Side};
use crate::model::power::{Affects, Duration, Power};
use crate::model::program::{
    Adjusted, Amount, Cause, Expression, Lasting, Modifier, Operation, Supplied, slot,
};
use crate::model::rules::Rules;
use crate::model::scope::{Binding, Stage};

type Operations = Vec<Operation>;

/// A list of operations in the making.
pub(super) struct ListBuilder<'a> {
    pub rules: &'a Rules,
    pub binding: Binding<'a>,
    /// The formulas of amounts, which have their slots after those of the names.
    amounts: Operations,
    first_amount: usize,
}

impl<'a> ListBuilder<'a> {
    pub fn new(rules: &'a Rules, binding: Binding<'a>) -> Self {
        let first_amount = slot::FIRST_NAMED + binding.names();
        Self { rules, binding, amounts: Vec::new(), first_amount }
    }

    /// Gives an amount a slot.
    pub fn keep(&mut self, value: Expression) -> usize {
        let slot = self.first_amount + self.amounts.len();
        self.amounts.push(Operation::Let { slot, value });
        slot
    }

    fn number(&mut self, key: &str, stage: Stage, formula: &Formula) -> Result<usize, Problem> {
        self.binding.bind(key, stage, Some(Type::Number), formula).map(|value| self.keep(value))
    }

    /// The names under `once`. Then the list: those under `let`, `formulas`, the amounts, `deeds`.
    pub fn finish(
        self,
        formulas: Operations,
        deeds: Operations,
    ) -> Result<(Operations, Operations), Problem> {
        let [once, mut list] = self.binding.finish()?;
        list.reserve_exact(formulas.len() + self.amounts.len() + deeds.len());
        [formulas, self.amounts, deeds].iter_mut().for_each(|part| list.append(part));
        Ok((once, list))
    }

    /// Its formulas of hit and damage, and what it then does.
    pub fn blow(
        &mut self,
        power: &Power,
        family: Option<usize>,
    ) -> Result<(Operations, Operations), Problem> {
        let (rules, own, is_attack) = (self.rules, &power.own, power.is_attack());
        let inherited = |own: &Option<Formula>, of_rules: &Option<Formula>| {
            own.as_ref().or(of_rules.as_ref().filter(|_| is_attack)).cloned()
        };
        let hit = inherited(&own.overrides.hit, &rules.own.attacks.hit);
        let hit = self.binding.truth("hit", Stage::Blow, &hit)?;
        let hit = if is_attack { rules.or_built_in(hit, Supplied::Hit) } else { hit };
        let damage = inherited(&own.overrides.damage, &rules.own.attacks.damage);
        let [mut formulas, mut deeds] = match self.binding.number("damage", Stage::Blow, &damage)? {
            None if is_attack && !rules.own.game.is_blank() => {
                Supplied::damage(None, rules.damage_rounding)
            }
            None if is_attack || power.affects == Affects::Enemies => {
                [Vec::new(), vec![Operation::Damage(Amount::Steps(0))]]
            }
            None => Default::default(),
            damage => Supplied::damage(damage, rules.damage_rounding),
        };
        if hit.is_some() || !deeds.is_empty() {
            formulas.insert(0, Operation::Test(hit));
        }
        deeds.extend((!deeds.is_empty()).then_some(Operation::Judge(Side::B)));
        if let Some(health) = &own.revive {
            deeds.push(Operation::Revive(self.number("revive", Stage::Hit, health)?));
        }
        let mut changes = if is_attack { rules.own.change.clone() } else { Changes::new() };
        changes.extend(own.change.clone());
        let [of_a, of_b] = self.changes(&changes, Cause::Blow)?;
        deeds.extend(of_b.into_iter().chain(self.effect(power, family)?).chain(of_a));
        if let Some(summon) = &own.summon {
            deeds.push(self.summon(summon)?);
        }
        Ok((formulas, deeds))
    }

    /// What some changes do to `a`, and to `b`.
    pub fn changes(&mut self, changes: &Changes, cause: Cause) -> Result<[Operations; 2], Problem> {
        let (rules, game) = (self.rules, &self.rules.own.game);
        let (mut first, mut gifts, mut judged) = ([vec![], vec![]], [vec![], vec![]], [None, None]);
        for (&(side, changed), formula) in changes {
            let (group, stage) = match cause {
                Cause::Upkeep => ("upkeep", Stage::Turn),
                Cause::Blow | Cause::Cost => (["change.a", "change.b"][side as usize], Stage::Hit),
            };
            let key = format!("{group}.{}", game.name_of(changed));
            let value = self.binding.bind(&key, stage, Some(Type::Number), formula)?;
            let (known, slot) = (value.constant(), self.keep(value));
            let (first, adjust) =
                (&mut first[side as usize], |what| Operation::Adjust { side, what, slot });
            match changed {
                Changed::Start(attribute) => first.push(adjust(Adjusted::Start(attribute))),
                Changed::Score(attribute) => first.push(Operation::Shift {
                    side,
                    attribute,
                    amount: Amount::Slot(slot),
                    cause,
                }),
                Changed::Slot => first.push(adjust(Adjusted::Slot)),
                Changed::Meter => first.push(adjust(Adjusted::Meter)),
                Changed::Status(status) => {
                    first.extend(
                        known.is_none_or(|it| it < 0.0).then(|| adjust(Adjusted::Stacks(status))),
                    );
                    if known.is_none_or(|it| it > 0.0) {
                        let [when, potency] = rules
                            .landing_formulas(status, side)?
                            .map(|it| it.map(|it| self.keep(it)));
                        let stacks = Amount::Slot(slot);
                        gifts[side as usize].push(Operation::Give {
                            side,
                            status,
                            stacks,
                            when,
                            potency,
                        });
                    }
                }
                Changed::Tag(tag) => {
                    let statuses =
                        game.tags().nth(tag).into_iter().flat_map(|(_, statuses)| statuses);
                    first.extend(statuses.map(|&status| adjust(Adjusted::Stacks(status))));
                }
            }
            if [Changed::Start(game.health()), Changed::Score(game.health())].contains(&changed) {
                judged[side as usize] = Some(Operation::Judge(side));
            }
        }
        for ((first, judged), gifts) in first.iter_mut().zip(judged).zip(gifts) {
            first.extend(judged.into_iter().chain(gifts));
        }
        Ok(first)
    }

    fn effect(&mut self, power: &Power, family: Option<usize>) -> Result<Operations, Problem> {
        let game = &self.rules.own.game;
        let when = self.binding.truth("effect_when", Stage::Hit, &power.own.effect_when)?;
        let when = when.map(|it| self.keep(it));
        let four = power.effect.0.into_iter().enumerate().filter(|&(_, part)| part != 0);
        let parts = Vec::from_iter(four.chain(game.all_in_steps(&power.own.effect)));
        if parts.is_empty() {
            return Ok(Vec::new());
        }
        let may_fell = parts.iter().any(|&(attribute, _)| attribute == game.health());
        let lasting = match power.duration {
            Duration::Permanent => Lasting::Permanent,
            Duration::Rounds(rounds) => Lasting::Timed { rounds, family },
        };
        let landing = Operation::Modify { when, modifier: Modifier { parts, lasting } };
        Ok([landing].into_iter().chain(may_fell.then_some(Operation::Judge(Side::B))).collect())
    }

    /// `for_each` is the status whose effect it is.
    pub fn aura(
        &mut self,
        group: &str,
        stage: Stage,
        parts: &ByAttribute<Formula>,
        for_each: Option<usize>,
    ) -> Result<Operations, Problem> {
        let part = |(&attribute, formula): (&usize, &Formula)| {
            let key = format!("{group}.{}", self.rules.own.game.attributes()[attribute].name);
            let (what, slot) =
                (Adjusted::Aura { attribute, for_each }, self.number(&key, stage, formula)?);
            Ok(Operation::Adjust { side: Side::B, what, slot })
        };
        parts.iter().map(part).collect()
    }
}
