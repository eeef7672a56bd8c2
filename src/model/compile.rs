//! From rules, powers and supers with names to the rules program, and the mistakes on the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::game::{Declared, Game};
use super::own::{OwnRules, Target};
use super::power::{Affects, Power, PowerId};
use super::program::{Choice, Compiled, Deal, Member, Rule, Seats};
use super::rules::{Formation, Rules};
use super::scope::{Binding, Stage};
use super::supers::Super;
use super::team::Team;
use crate::diagnostic::Problem;
use crate::formula::Type;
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
    let laws = rules.laws()?;
    let upkeep = rules.upkeep()?.map(Arc::new);
    let (mut shared, mut families) = (Vec::with_capacity(powers.len()), BTreeMap::new());
    for (id, power) in powers.iter().enumerate() {
        let next = families.len();
        let family = (!power.stacks).then(|| *families.entry(&power.name).or_insert(next));
        let rule = rules.rule(power, id, family);
        shared.push(Arc::new(rule.map_err(|mistake| met_with(mistake, Some(power), None))?));
    }
    let member = |(seat, (hero, ids)): (usize, (&Super, &Vec<PowerId>))| {
        let choice = |&id: &PowerId| {
            let (power, mut rule): (_, Arc<Rule>) = (&powers[id], shared[id].clone());
            if hero.own.target.is_some() && rule.is_hostile() {
                let target = rules.target(power, hero.own.target.as_ref());
                Arc::make_mut(&mut rule).selection.main =
                    target.map_err(|mistake| met_with(mistake, Some(power), Some(&hero.id)))?;
            }
            let clock = ids.iter().position(|&first| rule.is_limited() && first == id);
            Ok(Choice { rule, clock })
        };
        let common = upkeep.iter().map(|rule| Ok(Choice { rule: rule.clone(), clock: None }));
        Ok(Arc::new(Member {
            team: if seat < size_of_a { Team::A } else { Team::B },
            start: rules.own.game.starting_steps(hero),
            choices: ids.iter().map(choice).chain(common).collect::<Result<_, Problem>>()?,
        }))
    };
    let cast = supers.iter().zip(choices).enumerate().map(member);
    let place =
        |hero: &Super| if rules.own.has_space() { hero.location } else { Default::default() };
    let deal = match rules.formation {
        Formation::Listed => Deal::Nothing,
        Formation::Shuffled => Deal::Places,
    };
    Ok(Compiled {
        laws: laws.into(),
        cast: cast.collect::<Result<_, Problem>>()?,
        seats: Seats { places: supers.iter().map(place).collect(), size_of_a, deals: [deal; 2] }
            .into(),
    })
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
}

impl OwnRules {
    /// Every mistake in the formulas of these rules, of `powers` and of heroes' `targets`, whether
    /// or not anyone will use them.
    pub fn problems(&self, powers: &[Power], targets: &[&Target]) -> Vec<Problem> {
        let rules = Rules { own: self.clone(), ..Rules::default() };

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
        let of_rules = rules.upkeep().err().into_iter().chain(rules.laws().err()).chain(inherited);
        let of_power = |power| Some(met_with(rules.rule(power, 0, None).err()?, Some(power), None));

        // A mistake in the rules is met with every attack, and told once.
        let mut told: Vec<Problem> = Vec::new();
        for problem in of_rules.chain(powers.iter().filter_map(of_power)) {
            if !told.iter().any(|known| known.is_in_the_place_of(&problem)) {
                told.push(problem);
            }
        }
        told
    }
}
