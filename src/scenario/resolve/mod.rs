//! From a file's names, overrides and defaults to the model's scenario.

pub(crate) mod condition;
pub(crate) mod review;
pub(crate) mod scenario_errors;

use std::collections::BTreeMap;

use scenario_errors::{Fault, check_power, check_rules};

use super::file::{File, Member, Numbering};
use super::keys::record::Record;
use crate::formula::{Mistake, Type, down, shown};
use crate::model::{Equipment, Flaw, Power, PowerId, Rules, Scenario, Super, Team, limits};
use crate::value::Value;
use crate::value::name::Section;

pub(crate) fn scenario(file: &File) -> Result<Scenario, Fault> {
    check_rules(file).map_err(|(_, problem)| problem)?;
    // Even a power that nobody has must stay valid, or the canonical file could not be read back.
    for (name, power) in file.definitions[Section::Powers as usize].changed() {
        check_power(name, power)?;
    }
    let rules = rules(file);
    let mut powers = Powers { file, found: Vec::new(), shared: BTreeMap::new() };
    let teams = [powers.team(Team::A, &rules)?, powers.team(Team::B, &rules)?];
    let names = file.teams.as_ref().map(|teams| teams.names.clone());
    Scenario::new(file.name.clone(), names.unwrap_or_default(), rules, powers.found, teams)
        .map_err(|flaw| Fault::Flaw(flaw, Team::BOTH.map(|team| counts(file, team))))
}

pub(crate) fn rules(file: &File) -> Rules {
    let mut rules = file.keys.rules.build(&file.rules);
    rules.own.game = file.glossary.game.clone();
    rules
}

/// A hero's scores and target. Scores that are formulas are still to be worked out.
pub(crate) fn hero(file: &File, record: &Record) -> Super {
    let mut hero = file.keys.hero.build(&file.glossary.defaults);
    file.keys.hero.fill(&mut hero, record);
    hero
}

/// Likewise, with what a member overrides.
pub(crate) fn member(file: &File, member: &Member) -> Super {
    let mut fighter = hero(file, file.definition(Section::Heroes, member.hero()));
    file.keys.member.fill(&mut fighter, &member.own);
    fighter
}

pub(crate) fn power(file: &File, name: &str, record: &Record) -> Power {
    Power { name: name.to_owned(), ..file.keys.power.build(record) }
}

/// How many supers a member stands for.
pub(crate) fn count(file: &File, of: &Member) -> Result<usize, Mistake> {
    let formula = match of.own.get("count") {
        Some(Value::Formula(formula)) => formula,
        plain => return Ok(plain.and_then(Value::as_f64).map_or(1, |count| count as usize)),
    };
    let count = down(file.glossary.game.work_out(formula, Type::Number, &member(file, of))?);
    if (0.0..=limits::TEAM_SIZE as f64).contains(&count) {
        return Ok(count as usize);
    }
    let title = format!("`count` comes to {}, outside 0..={}", shown(count), limits::TEAM_SIZE);
    Err(Mistake::new(title)
        .help("keep it inside with `clamp`")
        .within(formula, 0..formula.text().len()))
}

/// Of each member of a team. One whose count has a mistake stands for one.
pub(crate) fn counts(file: &File, team: Team) -> Vec<usize> {
    file.team(team).iter().map(|member| count(file, member).unwrap_or(1)).collect()
}

/// The powers of a battle, numbered as members turn out to have them.
struct Powers<'a> {
    file: &'a File,
    found: Vec<Power>,
    shared: BTreeMap<&'a str, PowerId>,
}

impl<'a> Powers<'a> {
    fn team(&mut self, team: Team, rules: &Rules) -> Result<Vec<Super>, Fault> {
        let (file, members) = (self.file, self.file.team(team));
        let mut numbering = members.iter().any(Member::has_count).then(Numbering::default);
        let mut supers: Vec<Super> = Vec::with_capacity(members.len());
        for (position, member) in members.iter().enumerate() {
            let copies = count(file, member).map_err(|mistake| Fault::of(mistake, &member.id))?;
            if copies == 0 {
                continue;
            }
            for mut fighter in std::iter::repeat_n(self.equip(member)?, copies) {
                let place = rules.default_place(team, supers.len());
                for (axis, key) in ["at.x", "at.y", "at.z"].into_iter().enumerate() {
                    if member.own.get(key).is_none() {
                        fighter.location.0[axis] = place.0[axis];
                    }
                }
                fighter.id = numbering
                    .as_mut()
                    .map_or_else(|| member.id.clone(), |it| it.next(&member.stem));
                if numbering.is_some() && supers.iter().any(|other| other.id == fighter.id) {
                    return Err(Fault::SameId { team, position, id: fighter.id });
                }
                supers.push(fighter);
            }
            if supers.len() > limits::TEAM_SIZE {
                let size = counts(file, team).into_iter().sum();
                return Err(Fault::Flaw(Flaw::TeamSize { team, size }, Default::default()));
            }
        }
        Ok(supers)
    }

    fn equip(&mut self, of: &'a Member) -> Result<Super, Fault> {
        let (file, mut own) = (self.file, BTreeMap::new());
        let mut number = |name: &'a str| {
            let known = if of.tweaks.contains_key(name) { &mut own } else { &mut self.shared };
            if let Some(&id) = known.get(name) {
                return Ok(id);
            }
            let record = file.power_of(of, name);
            if of.tweaks.contains_key(name) {
                check_power(name, &record)?;
            }
            known.insert(name, self.found.len());
            self.found.push(power(file, name, &record));
            Ok::<_, Fault>(self.found.len() - 1)
        };
        let mut fighter = member(file, of);
        fighter.powers =
            file.list(of, Section::Powers).map(&mut number).collect::<Result<_, _>>()?;
        for name in file.list(of, Section::Equipment) {
            fighter.equipment.push(Equipment {
                name: name.to_owned(),
                powers: file.given_by(name).map(&mut number).collect::<Result<_, _>>()?,
                ..file.keys.equipment.build(file.definition(Section::Equipment, name))
            });
        }
        Ok(fighter)
    }
}
