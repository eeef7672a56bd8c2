//! What each key of the rules and of a power means, in the terms of the rules program.

use super::game::{Declared, Game};
use super::own::{ByAttribute, Side, Target};
use super::power::{Affects, Duration, Power, PowerId, PowerType};
use super::program::{
    Among, Amount, Area, Cause, Expression, Lasting, Laws, Modifier, Need, Occasion, Operation,
    Rule, Scale, Selection, Settings, Supplied, slot,
};
use super::rules::{Movement, Rules};
use super::scope::{Binding, Stage};
use crate::diagnostic::Problem;
use crate::formula::{Aside, Formula, Type};

/// A change whose amount is bound.
type Change = (Side, usize, Expression);

impl Rules {
    pub(super) fn laws(&self) -> Result<Laws, Problem> {
        let (own, game) = (&self.own, &self.own.game);
        let mut binding = Binding::new(own, None);
        let scale = |(number, declared): (usize, &Declared)| {
            let labels = [0, game.labels().len() as i32 - 1];
            let limits = [declared.min, declared.max].map(|limit| game.steps(number, limit));
            let [min, max] = if declared.labels.is_empty() { limits } else { labels };
            let (is_pool, is_health) = (declared.is_pool, number == game.health());
            let is_spared = is_health && !self.lethal_drain;
            Scale { min, max, unit: declared.unit(), is_pool, is_health, is_spared }
        };
        let initiative = binding.number("initiative", Stage::Turn, &own.initiative)?;
        let rolls_the_die = initiative.is_none() && !game.is_blank();
        let can_act = binding.truth("can_act", Stage::Turn, &own.can_act)?;
        let pace = binding.number("pace", Stage::Moving, &own.pace)?;
        Ok(Laws {
            scales: game.attributes().iter().enumerate().map(scale).collect(),
            health: game.health(),
            settings: Settings {
                hit_base: self.hit_base,
                damage_base: self.damage_base,
                damage_offset: self.damage_offset,
                damage_divisor: self.damage_divisor,
                rounding_bias: self.rounding_bias(),
                min_damage: self.min_damage,
            },
            initiative: self.or_built_in(initiative, Supplied::Speed),
            initiative_die: if rolls_the_die { self.initiative_die } else { 0 },
            reroll_initiative: own.reroll_initiative,
            can_act,
            pace: self
                .or_built_in(pace, Supplied::Speed)
                .filter(|_| self.movement == Movement::Speed),
            deaths: own.deaths,
            max_rounds: self.max_rounds as u32,
        })
    }

    fn or_built_in(&self, own: Option<Expression>, built_in: Supplied) -> Option<Expression> {
        own.or_else(|| (!self.own.game.is_blank()).then(|| built_in.expression()))
    }

    /// The rule that everyone has, if there is any upkeep.
    pub(super) fn upkeep(&self) -> Result<Option<Rule>, Problem> {
        let (game, mut binding) = (&self.own.game, Binding::new(&self.own, None));
        let mut changes = Vec::new();
        for (&attribute, formula) in &self.own.upkeep {
            let key = format!("upkeep.{}", game.attributes()[attribute].name);
            let amount = binding.bind(&key, Stage::Turn, Some(Type::Number), formula)?;
            changes.push((Side::A, attribute, amount));
        }
        let [amounts, shifts, _] = self.changes(changes, slot::FIRST_NAMED, Cause::Upkeep);
        Ok((!amounts.is_empty()).then(|| Rule {
            power: Aside(None),
            on: Occasion::Upkeep,
            priority: 0,
            weight: None,
            needs: Vec::new(),
            selection: Selection {
                among: Among::Owner,
                when: None,
                main: Target::Nearest,
                range: 0.0,
                area: Area::None,
                spreads: false,
            },
            payment: Vec::new(),
            opening: [amounts, shifts].concat(),
            blow: Vec::new(),
            provokes: false,
        }))
    }

    /// `family` numbers the power's name, if it doesn't stack.
    pub(super) fn rule(
        &self,
        power: &Power,
        id: PowerId,
        family: Option<usize>,
    ) -> Result<Rule, Problem> {
        let (own, game) = (&power.own, &self.own.game);
        let (is_attack, mut binding) =
            (power.affects == Affects::Enemies, Binding::new(&self.own, Some(power)));
        let inherited = |own: &Option<Formula>, of_rules: &Option<Formula>| {
            own.as_ref().or(of_rules.as_ref().filter(|_| is_attack)).cloned()
        };
        let hit = inherited(&own.overrides.hit, &self.own.attacks.hit);
        let hit = binding.truth("hit", Stage::Blow, &hit)?;
        let damage = inherited(&own.overrides.damage, &self.own.attacks.damage);
        let damage = binding.number("damage", Stage::Blow, &damage.filter(|_| is_attack))?;
        let mut changes = Vec::new();
        for (&(side, attribute), formula) in &own.change {
            let name = &game.attributes()[attribute].name;
            let key = format!("change.{}.{name}", ["a", "b"][side as usize]);
            let amount = binding.bind(&key, Stage::Hit, Some(Type::Number), formula)?;
            changes.push((side, attribute, amount));
        }
        let when = binding.truth("when", Stage::Aiming, &own.when)?;
        let weight = binding.number("weight", Stage::Weighing, &own.weight)?;
        let strikes = binding.number("strikes", Stage::Use, &own.strikes)?;
        let effect_when = binding.truth("effect_when", Stage::Hit, &own.effect_when)?;
        let [mut opening, mut blow] = binding.finish()?;
        let first_free = slot::FIRST_NAMED + opening.len() + blow.len();

        if let Some(value) = strikes {
            opening.push(Operation::Let { slot: slot::STRIKES, value });
            opening.push(Operation::Repeat(slot::STRIKES));
        }
        let hit = if is_attack { self.or_built_in(hit, Supplied::Hit) } else { hit };
        blow.extend((is_attack || hit.is_some()).then_some(Operation::Test(hit)));
        let [working_out, dealing] = match damage {
            None if !is_attack => Default::default(),
            None if game.is_blank() => [Vec::new(), vec![Operation::Damage(Amount::Steps(0))]],
            damage => Supplied::damage(damage, self.damage_rounding),
        };
        let [amounts, of_a, of_b] = self.changes(changes, first_free, Cause::Blow);
        let landing = self.landing(power, family, effect_when.is_some());
        blow.extend(working_out.into_iter().chain(amounts));
        blow.extend(effect_when.map(|value| Operation::Let { slot: slot::LANDS, value }));
        blow.extend(dealing.into_iter().chain(is_attack.then_some(Operation::Judge(Side::B))));
        blow.extend(of_b.into_iter().chain(landing).chain(of_a));

        let (needs, payment) = self.price(power);
        Ok(Rule {
            power: Aside(Some(id)),
            on: if own.is_reaction { Occasion::Struck } else { Occasion::Turn },
            priority: own.priority,
            weight,
            needs,
            selection: self.selection(power, when)?,
            payment,
            opening,
            blow,
            provokes: is_attack && !own.is_reaction,
        })
    }

    /// The formulas of some changes, in slots from `first` on, and what they do to `a` and to `b`.
    fn changes(&self, changes: Vec<Change>, first: usize, cause: Cause) -> [Vec<Operation>; 3] {
        let (mut amounts, mut shifts) = (Vec::new(), [Vec::new(), Vec::new()]);
        let mut judged = [None, None];
        for ((side, attribute, value), slot) in changes.into_iter().zip(first..) {
            let amount = Amount::Slot(slot);
            amounts.push(Operation::Let { slot, value });
            shifts[side as usize].push(Operation::Shift { side, attribute, amount, cause });
            if attribute == self.own.game.health() {
                judged[side as usize] = Some(Operation::Judge(side));
            }
        }
        shifts.iter_mut().zip(judged).for_each(|(shifts, judge)| shifts.extend(judge));
        let [of_a, of_b] = shifts;
        [amounts, of_a, of_b]
    }

    fn landing(&self, power: &Power, family: Option<usize>, is_asked: bool) -> Vec<Operation> {
        let four = power.effect.0.into_iter().enumerate().filter(|&(_, part)| part != 0);
        let parts = Vec::from_iter(four.chain(self.own.game.all_in_steps(&power.own.effect)));
        if parts.is_empty() {
            return Vec::new();
        }
        let may_fell = parts.iter().any(|&(attribute, _)| attribute == self.own.game.health());
        let lasting = match power.duration {
            Duration::Permanent => Lasting::Permanent,
            Duration::Rounds(rounds) => Lasting::Timed { rounds, family },
        };
        let (when, modifier) = (is_asked.then_some(slot::LANDS), Modifier { parts, lasting });
        let judge = may_fell.then_some(Operation::Judge(Side::B));
        [Operation::Modify { when, modifier }].into_iter().chain(judge).collect()
    }

    /// What a power needs, and what it pays.
    fn price(&self, Power { own, .. }: &Power) -> (Vec<Need>, Vec<Operation>) {
        let (mut needs, mut payment) = (Vec::new(), Vec::new());
        if own.cooldown > 0 || own.uses.is_some() {
            needs.push(Need::Ready { uses: own.uses });
            payment.push(Operation::Spend { cooldown: own.cooldown });
        }
        for (attribute, cost) in self.own.game.all_in_steps(&own.cost) {
            let (least, amount) =
                (cost + i32::from(attribute == self.own.game.health()), Amount::Steps(-cost));
            needs.push(Need::Score { attribute, least });
            payment.push(Operation::Shift { side: Side::A, attribute, amount, cause: Cause::Cost });
        }
        (needs, payment)
    }

    fn selection(&self, power: &Power, when: Option<Expression>) -> Result<Selection, Problem> {
        let (among, when) = match (power.affects, power.own.is_reaction) {
            (Affects::Caster, _) => (Among::Owner, when),
            (Affects::Enemies, false) => (Among::Enemies, when),
            (Affects::Allies, false) => (Among::Allies, when),
            (Affects::Enemies, true) => (Among::Attacker, when),
            (Affects::Allies, true) => (Among::Owner, Some(Supplied::Never.expression())),
        };
        let has_area =
            power.kind == PowerType::Multiple && matches!(among, Among::Enemies | Among::Allies);
        let area = match power.own.radius {
            _ if !has_area => Area::None,
            Some(radius) => Area::Around(Side::B, radius),
            None => Area::Around(Side::A, power.range),
        };
        let main = self.target(power, None)?;
        Ok(Selection { among, when, main, range: power.range, area, spreads: power.own.spread })
    }

    pub(super) fn target(
        &self,
        power: &Power,
        of_hero: Option<&Target>,
    ) -> Result<Target<Expression>, Problem> {
        let inherited = of_hero.or(self.own.attacks.target.as_ref());
        let inherited = inherited.filter(|_| power.affects == Affects::Enemies);
        let bind = |formula| {
            let mut binding = Binding::new(&self.own, Some(power));
            binding.bind("target", Stage::Aiming, Some(Type::Number), formula)
        };
        Ok(match power.own.overrides.target.as_ref().or(inherited) {
            Some(Target::Nearest) => Target::Nearest,
            None if self.own.has_space() => Target::Nearest,
            None | Some(Target::Random) => Target::Random,
            Some(Target::Lowest(formula)) => Target::Lowest(bind(formula)?),
            Some(Target::Highest(formula)) => Target::Highest(bind(formula)?),
        })
    }
}

impl Game {
    /// For a number that is written with no more decimals than its attribute has.
    pub(super) fn steps(&self, attribute: usize, value: f64) -> i32 {
        (value * self.attributes()[attribute].unit()).round() as i32
    }

    fn all_in_steps(&self, parts: &ByAttribute<f64>) -> impl Iterator<Item = (usize, i32)> {
        let steps =
            parts.iter().map(|(&attribute, &part)| (attribute, self.steps(attribute, part)));
        steps.filter(|&(_, steps)| steps != 0)
    }
}

type Optional = Result<Option<Expression>, Problem>;

impl Binding<'_> {
    fn number(&mut self, key: &str, stage: Stage, formula: &Option<Formula>) -> Optional {
        formula.as_ref().map(|it| self.bind(key, stage, Some(Type::Number), it)).transpose()
    }

    fn truth(&mut self, key: &str, stage: Stage, formula: &Option<Formula>) -> Optional {
        formula.as_ref().map(|it| self.bind(key, stage, Some(Type::Truth), it)).transpose()
    }
}
