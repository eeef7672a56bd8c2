//! What each key means, in the terms of the rules program.
//!
//! | file | lowers |
//! | --- | --- |
//! | this one | the keys of `[rules]` and of statuses |
//! | `power` | when a power is used, on whom, and at what price |
//! | `blow` | what it then does |
//! | `style` | what a team's style of play makes of that |
//! | `summon` | the scores that a summon is given |

mod blow;
mod power;
mod style;
mod summon;

use blow::ListBuilder;

use super::game::{Declared, Game};
use super::own::{ByAttribute, Changed, Changes, Order, Side, Status, Target, Timeout};
use super::power::Power;
use super::program::{
    Amount, Cause, Expression, Laws, Occasion, Operation, Party, Priority, Rule, Scale, Settings,
    Stacking, Supplied,
};
use super::rules::{Movement, Rules};
use super::scope::{Binding, Stage};
use super::supers::Super;
use super::team::Team;
use crate::diagnostic::Problem;
use crate::formula::{Formula, Type};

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
            Scale {
                min,
                max,
                unit: declared.unit(),
                is_pool,
                is_team: declared.is_team,
                is_health,
                is_spared,
            }
        };
        let initiative = binding.number("initiative", Stage::Turn, &own.initiative)?;
        let rolls_the_die = initiative.is_none() && !game.is_blank();
        let can_act = binding.truth("can_act", Stage::Turn, &own.can_act)?;
        let pace = binding.number("pace", Stage::Moving, &own.pace)?;
        let stacking = |&Status { turns, rounds, max, is_separate, .. }: &Status| Stacking {
            turns,
            rounds,
            max,
            is_separate,
        };
        if own.order == Order::Clock && own.tempo.is_none() {
            let mistake = Problem::new("the clock needs a `tempo`");
            return Err(
                mistake.help("say under [rules] how fast a meter fills: `tempo = \"a.speed\"`")
            );
        }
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
            timeout: match own.timeout {
                Timeout::Draw => None,
                Timeout::A => Some(Team::A),
                Timeout::B => Some(Team::B),
            },
            order: own.order,
            tempo: binding.number("tempo", Stage::Moving, &own.tempo)?,
            actions: binding.number("actions", Stage::Turn, &own.actions)?,
            cover: binding.truth("cover", Stage::Aiming, &own.cover)?,
            statuses: own.statuses.iter().map(stacking).collect(),
            tags: game.tags().map(|(_, statuses)| statuses.to_vec()).collect(),
            default_attributes: game.power_attributes_of(None),
            is_eventful: false,
        })
    }

    fn or_built_in(&self, own: Option<Expression>, built_in: Supplied) -> Option<Expression> {
        own.or_else(|| (!self.own.game.is_blank()).then(|| built_in.expression()))
    }

    /// The rule that everyone has, if there is any upkeep.
    pub(super) fn upkeep(&self) -> Result<Option<Rule>, Problem> {
        if self.own.upkeep.is_empty() {
            return Ok(None);
        }
        let entry = |(&at, it): (&usize, &Formula)| ((Side::A, Changed::Score(at)), it.clone());
        let changes: Changes = self.own.upkeep.iter().map(entry).collect();
        let mut list = ListBuilder::new(self, Binding::new(&self.own, None));
        let [shifts, _] = list.changes(&changes, Cause::Upkeep)?;
        let opening = list.finish(Vec::new(), shifts)?.1;
        Ok(Some(Rule { opening, ..Rule::on(Occasion::Upkeep) }))
    }

    /// A status's `effect`, which is an aura on its bearer.
    pub(super) fn status_effect(&self, status: usize) -> Result<Option<Rule>, Problem> {
        let (effect, name) = (&self.own.statuses[status].effect, &self.own.game.statuses()[status]);
        let mut list = ListBuilder::new(self, Binding::new(&self.own, None));
        let key = format!("statuses.{name}.effect");
        let adjustments = list.aura(&key, Stage::Moving, effect, Some(status))?;
        let blow = list.finish(Vec::new(), adjustments)?.1;
        let rule = Rule { status: Some(status), blow, ..Rule::on(Occasion::Always) };
        Ok((!effect.is_empty()).then_some(rule))
    }

    pub(super) fn starting_statuses(&self, hero: &Super) -> Result<Option<Rule>, Problem> {
        let (mut list, mut gifts) =
            (ListBuilder::new(self, Binding::new(&self.own, None)), Vec::new());
        for (&status, &stacks) in hero.own.statuses.iter().filter(|(_, stacks)| **stacks > 0) {
            let [_, potency] = self.landing_formulas(status, Side::A)?;
            let (stacks, potency) = (Amount::Steps(stacks as i32), potency.map(|it| list.keep(it)));
            gifts.push(Operation::Give { side: Side::A, status, stacks, when: None, potency });
        }
        if gifts.is_empty() {
            return Ok(None);
        }
        Ok(Some(Rule { opening: list.finish(Vec::new(), gifts)?.1, ..Rule::on(Occasion::Arrival) }))
    }

    /// A status's `when` and `potency`, where `a` gives it to the `bearer`.
    fn landing_formulas(
        &self,
        status: usize,
        bearer: Side,
    ) -> Result<[Option<Expression>; 2], Problem> {
        let (Status { when, potency, .. }, name) =
            (&self.own.statuses[status], &self.own.game.statuses()[status]);
        let mut binding = Binding::new(&self.own, None);
        binding.b = [Party::A, Party::B][bearer as usize];
        let key = |key| format!("statuses.{name}.{key}{}", [" on its giver", ""][bearer as usize]);
        let when = binding.truth(&key("when"), Stage::Aiming, when)?;
        Ok([when, binding.number(&key("potency"), Stage::Aiming, potency)?])
    }

    pub(super) fn check_status(&self, status: usize) -> Result<(), Problem> {
        self.landing_formulas(status, Side::B).and(self.status_effect(status)).map(drop)
    }
}

impl Game {
    /// For a number that is written with no more decimals than its attribute has.
    pub(super) fn steps(&self, attribute: usize, value: f64) -> i32 {
        (value * self.attributes()[attribute].unit()).round() as i32
    }

    /// As formulas read them. One that has neither a value nor a default is never read.
    fn power_attributes_of(&self, power: Option<&Power>) -> Vec<f64> {
        let value = |(place, declared): (usize, &Declared)| {
            let given = power.and_then(|power| power.own.attributes.get(&place).copied());
            self.as_read(declared, given.or(declared.default).unwrap_or_default())
        };
        self.power_attributes.iter().enumerate().map(value).collect()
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

    fn priority(&mut self, formula: &Option<Formula>) -> Result<Option<Priority>, Problem> {
        let priority = self.number("priority", Stage::Aiming, formula)?;
        Ok(priority.map(|it| it.constant().map_or(Priority::Highest(it), Priority::Fixed)))
    }

    fn target(&mut self, target: &Target) -> Result<Target<Expression>, Problem> {
        let mut bind = |it| self.bind("target", Stage::Aiming, Some(Type::Number), it);
        Ok(match target {
            Target::Nearest => Target::Nearest,
            Target::Random => Target::Random,
            Target::Lowest(formula) => Target::Lowest(bind(formula)?),
            Target::Highest(formula) => Target::Highest(bind(formula)?),
        })
    }

    fn truth(&mut self, key: &str, stage: Stage, formula: &Option<Formula>) -> Optional {
        formula.as_ref().map(|it| self.bind(key, stage, Some(Type::Truth), it)).transpose()
    }
}
