//! From a file's names, overrides and defaults to the model's scenario.

use std::collections::BTreeMap;

use super::file::{File, Member};
use super::kind::PERMANENT;
use super::name::Section;
use super::record::Record;
use super::value::Value;
use crate::model::{Equipment, Flaw, Location, Power, PowerId, Scenario, Super, Team};

pub(super) fn scenario(file: &File) -> Result<Scenario, Flaw> {
    // Even a power that nobody has must stay valid, or the canonical file could not be read back.
    let mut changed = file.definitions[Section::Powers as usize].changed();
    if let Some((name, _)) = changed.find(|(_, power)| is_contradictory(power)) {
        return Err(Flaw::PermanentWithoutStacking { power: name.clone() });
    }
    let rules = file.keys.rules.build(&file.rules);
    let mut powers = Powers { file, found: Vec::new(), shared: BTreeMap::new() };
    let teams = Team::BOTH.map(|team| {
        let members = file.team(team).iter().enumerate();
        members
            .map(|(position, member)| powers.equip(member, rules.default_place(team, position)))
            .collect()
    });
    let names = file.teams.as_ref().map(|teams| teams.names.clone());
    Scenario::new(file.name.clone(), names.unwrap_or_default(), rules, powers.found, teams)
}

/// Whether a power is permanent and yet must not stack.
pub(super) fn is_contradictory(power: &Record) -> bool {
    power.get("stacks") == Some(&Value::Bool(false))
        && power.get("duration").and_then(Value::as_text) == Some(PERMANENT)
}

/// A power as one member has it.
fn power(file: &File, member: &Member, name: &str) -> Power {
    let mut power = file.keys.power.build(file.definition(Section::Powers, name));
    member.tweaks.get(name).into_iter().for_each(|tweak| file.keys.power.fill(&mut power, tweak));
    Power { name: name.to_owned(), ..power }
}

/// The powers of a battle, numbered as members turn out to have them.
struct Powers<'a> {
    file: &'a File,
    found: Vec<Power>,
    shared: BTreeMap<&'a str, PowerId>,
}

impl<'a> Powers<'a> {
    fn equip(&mut self, member: &'a Member, default_place: Location) -> Super {
        let (file, mut own) = (self.file, BTreeMap::new());
        let mut number = |name: &'a str| {
            let known = if member.tweaks.contains_key(name) { &mut own } else { &mut self.shared };
            *known.entry(name).or_insert_with(|| {
                self.found.push(power(file, member, name));
                self.found.len() - 1
            })
        };
        let mut fighter = file.keys.hero.build(file.definition(Section::Heroes, member.hero()));
        (fighter.id, fighter.location) = (member.id.clone(), default_place);
        file.keys.member.fill(&mut fighter, &member.own);
        fighter.powers = file.list(member, Section::Powers).map(&mut number).collect();
        fighter.equipment.extend(file.list(member, Section::Equipment).map(|name| Equipment {
            name: name.to_owned(),
            effect: file.keys.equipment.build(file.definition(Section::Equipment, name)),
            powers: file.given_by(name).map(&mut number).collect(),
            own_effect: BTreeMap::new(),
        }));
        fighter
    }
}
