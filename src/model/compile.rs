//! From rules, powers and supers with names to what the engines read.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compiled::{
    Action, Change, Choice, Compiled, Extras, Laws, Member, Program, Rule, Scale,
};
use super::game::{Declared, Game};
use super::location::Location;
use super::own::{ByAttribute, OwnRules, Side, Target};
use super::power::{Affects, Power, PowerId};
use super::rules::Rules;
use super::scope::{Binding, Stage};
use super::supers::Super;
use crate::diagnostic::Problem;
use crate::formula::{Aside, Formula, Type};
use crate::words::quoted;

/// Says whom a problem in a formula was met with, as the formula itself may be the rules'.
pub fn met_with(problem: Problem, power: Option<&Power>, member: Option<&str>) -> Problem {
    let power = power.map(|it| format!("in power {}", quoted(&it.name)));
    let whom = power.into_iter().chain(member.map(|id| format!("for {}", quoted(id))));
    whom.fold(problem, |problem, whom| problem.labelled(&whom))
}

/// `choices` has each super's powers, and is never empty.
pub(super) fn compile(
    rules: &Rules,
    powers: &[Power],
    supers: &[Super],
    choices: &[Vec<PowerId>],
    size_of_a: usize,
) -> Result<Compiled, Problem> {
    let own = &rules.own;
    let laws = own.laws(rules.lethal_drain)?;
    let (mut shared, mut families) = (Vec::with_capacity(powers.len()), BTreeMap::new());
    for (id, power) in powers.iter().enumerate() {
        let next = families.len();
        let family = (!power.stacks).then(|| *families.entry(&power.name).or_insert(next));
        let Power { effect, duration, kind, range, affects, .. } = *power;
        let own = own.extras(power).map_err(|mistake| met_with(mistake, Some(power), None))?;
        let action = Action { id: Aside(id), effect, duration, kind, range, affects, family, own };
        shared.push(Arc::new(action));
    }
    let member = |(hero, ids): (&Super, &Vec<PowerId>)| {
        let choice = |&id: &PowerId| {
            let (power, mut action) = (&powers[id], shared[id].clone());
            if hero.own.target.is_some() && action.is_attack() {
                let target = own.target(power, hero.own.target.as_ref());
                Arc::make_mut(&mut action).own.target =
                    target.map_err(|mistake| met_with(mistake, Some(power), Some(&hero.id)))?;
            }
            let is_limited = power.own.cooldown > 0 || power.own.uses.is_some();
            Ok(Choice { action, clock: ids.iter().position(|&first| is_limited && first == id) })
        };
        Ok(Member {
            location: if own.has_space() { hero.location } else { Location::default() },
            start: own.game.starting_steps(hero),
            choices: ids.iter().map(choice).collect::<Result<_, Problem>>()?,
        })
    };
    let supers = supers.iter().zip(choices).map(member).collect::<Result<_, Problem>>()?;
    let rules = Rules { own: OwnRules::default(), ..*rules };
    Ok(Compiled { rules, laws, supers, size_of_a, powers: Aside(shared) })
}

impl Game {
    /// A hero's scores at the start of a battle: its own plus its equipment's, held to the limits.
    pub fn starting_steps(&self, hero: &Super) -> Vec<i32> {
        let four = hero.starting_scores().0;
        let start = |(number, declared): (usize, &Declared)| match four.get(number) {
            Some(&score) if !self.is_blank() => score,
            _ if !declared.labels.is_empty() => {
                self.as_read(declared, self.own_score(hero, number)) as i32
            }
            _ => {
                let worn = hero.equipment.iter().filter_map(|item| item.own_effect.get(&number));
                let sum = self.own_score(hero, number) + worn.sum::<f64>();
                self.steps(number, sum.clamp(declared.min, declared.max))
            }
        };
        self.attributes().iter().enumerate().map(start).collect()
    }

    /// For a number that is written with no more decimals than its attribute has.
    fn steps(&self, attribute: usize, value: f64) -> i32 {
        (value * self.attributes()[attribute].unit()).round() as i32
    }

    fn all_in_steps(&self, parts: &ByAttribute<f64>) -> Vec<(usize, i32)> {
        let steps =
            parts.iter().map(|(&attribute, &part)| (attribute, self.steps(attribute, part)));
        steps.filter(|&(_, steps)| steps != 0).collect()
    }
}

impl OwnRules {
    /// Every mistake in the formulas of these rules, of `powers` and of heroes' `targets`, whether
    /// or not anyone will use them.
    pub fn problems(&self, powers: &[Power], targets: &[&Target]) -> Vec<Problem> {
        // What attacks inherit must suit one at least, even if all have their own.
        let unarmed = Power::plain(Power::UNARMED);
        let attacks =
            || powers.iter().chain([&unarmed]).filter(|it| it.affects == Affects::Enemies);
        let single = [
            ("hit", Type::Truth, &self.attacks.hit),
            ("damage", Type::Number, &self.attacks.damage),
        ];
        let single = single.into_iter().filter_map(|(key, kind, formula)| {
            Some((key.to_owned(), Stage::Blow, Some(kind), formula.as_ref()?))
        });
        let lets = self
            .attacks
            .lets
            .iter()
            .map(|(name, it)| (format!("let.{name}"), Stage::Blow, None, it));
        let aims = targets.iter().copied().chain(&self.attacks.target).filter_map(Target::formula);
        let aims =
            aims.map(|formula| ("target".to_owned(), Stage::Aiming, Some(Type::Number), formula));
        let inherited = single.chain(lets).chain(aims).filter_map(|(key, stage, kind, formula)| {
            let mistake = |power| {
                Binding::new(self, Some(power)).bind(&key, stage, kind.clone(), formula).err()
            };
            attacks().all(|power| mistake(power).is_some()).then(|| attacks().find_map(mistake))?
        });
        let of_rules = self.laws(true).err().into_iter().chain(inherited);
        let of_power = |power| Some(met_with(self.extras(power).err()?, Some(power), None));

        // A mistake in the rules is met with every attack, and told once.
        let mut told: Vec<Problem> = Vec::new();
        for problem in of_rules.chain(powers.iter().filter_map(of_power)) {
            if !told.iter().any(|known| known.is_in_the_place_of(&problem)) {
                told.push(problem);
            }
        }
        told
    }

    fn laws(&self, lethal_drain: bool) -> Result<Laws, Problem> {
        let (game, mut binding) = (&self.game, Binding::new(self, None));
        let scale = |(number, declared): (usize, &Declared)| {
            let labels = [0, game.labels().len() as i32 - 1];
            let limits = [declared.min, declared.max].map(|limit| game.steps(number, limit));
            let [min, max] = if declared.labels.is_empty() { limits } else { labels };
            let (is_pool, is_health) = (declared.is_pool, number == game.health());
            Scale {
                min,
                max,
                unit: declared.unit(),
                is_pool,
                is_health,
                is_spared: is_health && !lethal_drain,
            }
        };
        let mut upkeep = Vec::new();
        for (&attribute, formula) in &self.upkeep {
            let key = format!("upkeep.{}", game.attributes()[attribute].name);
            let amount = binding.bind(&key, Stage::Turn, Some(Type::Number), formula)?;
            upkeep.push(Change { side: Side::A, attribute, amount });
        }
        Ok(Laws {
            scales: game.attributes().iter().enumerate().map(scale).collect(),
            health: game.health(),
            initiative: self.rule(binding.number("initiative", Stage::Turn, &self.initiative)?),
            reroll_initiative: self.reroll_initiative,
            can_act: binding.truth("can_act", Stage::Turn, &self.can_act)?,
            upkeep,
            deaths: self.deaths,
            pace: self.rule(binding.number("pace", Stage::Moving, &self.pace)?),
        })
    }

    fn rule(&self, program: Option<Program>) -> Rule {
        program.map_or(if self.game.is_blank() { Rule::Absent } else { Rule::BuiltIn }, Rule::Own)
    }

    fn extras(&self, power: &Power) -> Result<Extras, Problem> {
        let (own, mut binding) = (&power.own, Binding::new(self, Some(power)));
        let (hit, damage) = if power.affects == Affects::Enemies {
            let hit = own.overrides.hit.clone().or_else(|| self.attacks.hit.clone());
            let damage = own.overrides.damage.clone().or_else(|| self.attacks.damage.clone());
            let hit = binding.truth("hit", Stage::Blow, &hit)?;
            (self.rule(hit), self.rule(binding.number("damage", Stage::Blow, &damage)?))
        } else {
            let hit = binding.truth("hit", Stage::Blow, &own.overrides.hit)?;
            (hit.map_or(Rule::Absent, Rule::Own), Rule::Absent)
        };
        let mut changes = Vec::new();
        for (&(side, attribute), formula) in &own.change {
            let name = &self.game.attributes()[attribute].name;
            let key = format!("change.{}.{name}", ["a", "b"][side as usize]);
            let amount = binding.bind(&key, Stage::Hit, Some(Type::Number), formula)?;
            changes.push(Change { side, attribute, amount });
        }
        let when = binding.truth("when", Stage::Aiming, &own.when)?;
        let weight = binding.number("weight", Stage::Weighing, &own.weight)?;
        let strikes = binding.number("strikes", Stage::Use, &own.strikes)?;
        let effect_when = binding.truth("effect_when", Stage::Hit, &own.effect_when)?;
        let [once, lets] = binding.finish()?;
        Ok(Extras {
            effect: self.game.all_in_steps(&own.effect),
            target: self.target(power, None)?,
            when,
            priority: own.priority,
            weight,
            cooldown: own.cooldown,
            uses: own.uses,
            cost: self.game.all_in_steps(&own.cost),
            once,
            strikes,
            spread: own.spread,
            radius: own.radius,
            lets,
            hit,
            damage,
            changes,
            effect_when,
            is_reaction: own.is_reaction,
        })
    }

    /// `None` is the nearest.
    fn target(
        &self,
        power: &Power,
        of_hero: Option<&Target>,
    ) -> Result<Option<Target<Program>>, Problem> {
        let inherited = of_hero.or(self.attacks.target.as_ref());
        let inherited = inherited.filter(|_| power.affects == Affects::Enemies);
        let bind = |formula| {
            Binding::new(self, Some(power)).bind(
                "target",
                Stage::Aiming,
                Some(Type::Number),
                formula,
            )
        };
        Ok(match power.own.overrides.target.as_ref().or(inherited) {
            Some(Target::Nearest) => None,
            None if self.has_space() => None,
            None | Some(Target::Random) => Some(Target::Random),
            Some(Target::Lowest(formula)) => Some(Target::Lowest(bind(formula)?)),
            Some(Target::Highest(formula)) => Some(Target::Highest(bind(formula)?)),
        })
    }
}

type Optional = Result<Option<Program>, Problem>;

impl Binding<'_> {
    fn number(&mut self, key: &str, stage: Stage, formula: &Option<Formula>) -> Optional {
        formula.as_ref().map(|it| self.bind(key, stage, Some(Type::Number), it)).transpose()
    }

    fn truth(&mut self, key: &str, stage: Stage, formula: &Option<Formula>) -> Optional {
        formula.as_ref().map(|it| self.bind(key, stage, Some(Type::Truth), it)).transpose()
    }
}
