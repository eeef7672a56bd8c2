//! From a file's names, overrides and defaults to the model's scenario.

use std::collections::BTreeMap;

use super::file::{Effect, Equipment, File, Hero, Member, Power, Rules};

use super::name::Section;
use super::record::{Record, Word};
use super::value::Value;
use crate::model::{
    self, Affects, Duration, Flaw, Location, PowerId, Scenario, Scores, Super, Team,
};

/// Every name is checked when it is read, so these lookups cannot fail.
impl File {
    pub fn hero(&self, name: &str) -> &Hero {
        self.heroes.get(name).expect("the hero is defined")
    }

    pub fn item(&self, name: &str) -> &Equipment {
        self.equipment.get(name).expect("the equipment is defined")
    }

    pub fn power(&self, name: &str) -> &Power {
        self.powers.get(name).expect("the power is defined")
    }

    pub fn defines(&self, section: Section, name: &str) -> bool {
        match section {
            Section::Powers => self.powers.get(name).is_some(),
            Section::Equipment => self.equipment.get(name).is_some(),
            Section::Heroes => self.heroes.get(name).is_some(),
        }
    }

    fn own_powers<'a>(&'a self, member: &'a Member) -> &'a [String] {
        member.powers.as_ref().unwrap_or_else(|| &self.hero(&member.hero).powers)
    }

    fn worn<'a>(&'a self, member: &'a Member) -> &'a [String] {
        member.equipment.as_ref().unwrap_or_else(|| &self.hero(&member.hero).equipment)
    }

    /// The definitions of one section that a member is made from.
    pub fn used_by<'a>(&'a self, member: &'a Member, section: Section) -> Vec<&'a str> {
        let carried = self.worn(member).iter().flat_map(|item| &self.item(item).powers);
        match section {
            Section::Heroes => vec![&member.hero],
            Section::Equipment => self.worn(member).iter().map(String::as_str).collect(),
            Section::Powers => {
                self.own_powers(member).iter().chain(carried).map(String::as_str).collect()
            }
        }
    }
}

pub(super) fn scenario(file: &File) -> Result<Scenario, Flaw> {
    // Even a power that nobody has must stay valid, or the canonical file could not be read back.
    if let Some((name, _)) = file.powers.changed().find(|(_, power)| power.is_contradictory()) {
        return Err(Flaw::PermanentWithoutStacking { power: name.clone() });
    }
    let rules = file.rules.to_model();
    let mut powers = Powers { file, found: Vec::new(), shared: BTreeMap::new() };
    let teams = Team::BOTH.map(|team| {
        let members = file.team(team).iter().enumerate();
        members
            .map(|(position, member)| powers.equip(member, rules.default_place(team, position)))
            .collect()
    });
    let names = file.teams.as_ref().map(|teams| [teams.names.a.clone(), teams.names.b.clone()]);
    Scenario::new(file.name.clone(), names.unwrap_or_default(), rules, powers.found, teams)
}

/// A member with its hero's values and its default place written out.
pub(super) fn filled_in(file: &File, team: Team, position: usize) -> Member {
    let member = &file.team(team)[position];
    let mut filled = Member::default();
    let [_, y, z] = file.rules.to_model().default_place(team, position).0.map(f64::from);
    let x = if team == Team::A { 0.0 } else { file.rules.start_distance };
    [filled.at.x, filled.at.y, filled.at.z] = [x, y, z].map(Some);
    filled.overlay(file.hero(&member.hero));
    filled.overlay(member);
    filled
}

/// A power as one member has it.
pub(super) fn tweaked(file: &File, member: &Member, name: &str) -> Power {
    let mut power = file.power(name).clone();
    if let Some(tweak) = member.tweaks.get(name) {
        power.overlay(tweak);
        power.inferred &= tweak.affects.is_none();
    }
    power
}

/// The powers of a battle, numbered as members turn out to have them.
struct Powers<'a> {
    file: &'a File,
    found: Vec<model::Power>,
    shared: BTreeMap<&'a str, PowerId>,
}

impl<'a> Powers<'a> {
    fn equip(&mut self, member: &'a Member, default_place: Location) -> Super {
        let (file, hero) = (self.file, self.file.hero(&member.hero));
        let scores = Scores([
            member.strength.unwrap_or(hero.strength),
            member.endurance.unwrap_or(hero.endurance),
            member.agility.unwrap_or(hero.agility),
            member.speed.unwrap_or(hero.speed),
        ]);
        let at = [member.at.x, member.at.y, member.at.z];
        let place = std::array::from_fn(|k| at[k].map_or(default_place.0[k], |given| given as f32));
        let mut own = BTreeMap::new();
        let mut number = |names: &'a [String]| {
            let number_one = |name: &'a String| {
                let known =
                    if member.tweaks.contains_key(name) { &mut own } else { &mut self.shared };
                *known.entry(name).or_insert_with(|| {
                    self.found.push(tweaked(file, member, name).to_model(name));
                    self.found.len() - 1
                })
            };
            names.iter().map(number_one).collect()
        };
        let powers = number(file.own_powers(member));
        let equipment = file.worn(member).iter().map(|name| {
            let item = file.item(name);
            model::Equipment {
                name: name.clone(),
                effect: item.effect.to_model(),
                powers: number(&item.powers),
            }
        });
        Super {
            powers,
            equipment: equipment.collect(),
            ..Super::new(&member.id, scores, Location(place))
        }
    }
}

impl Effect {
    pub fn to_model(self) -> model::Effect {
        model::Effect(
            [self.strength, self.endurance, self.agility, self.speed]
                .map(Option::unwrap_or_default),
        )
    }

    /// Writes out the parts that were left at zero.
    pub fn settle(&mut self) {
        [self.strength, self.endurance, self.agility, self.speed] = self.to_model().0.map(Some);
    }
}

impl Power {
    pub fn to_model(&self, name: &str) -> model::Power {
        let plain = model::Power::plain(name);
        let effect = self.effect.to_model();
        let kind = self.kind.map_or(plain.kind, |word| word.0);
        let duration = |value: &Value| {
            value.as_f64().map_or(Duration::Permanent, |rounds| Duration::Rounds(rounds as u32))
        };
        model::Power {
            effect,
            kind,
            duration: self.duration.as_ref().map_or(plain.duration, duration),
            range: self.range.map_or(plain.range, |range| range as f32),
            affects: self.affects.map_or(Affects::inferred(effect, kind), |word| word.0),
            stacks: self.stacks.unwrap_or(plain.stacks),
            ..plain
        }
    }

    /// Whether it is permanent and yet must not stack.
    pub fn is_contradictory(&self) -> bool {
        self.stacks == Some(false) && self.to_model("").duration == Duration::Permanent
    }

    /// Writes out every default. From here on no change of effect can alter whom it affects.
    pub fn settle(&mut self) {
        let power = self.to_model("");
        self.effect.settle();
        self.inferred = self.affects.is_none();
        self.duration.get_or_insert(Value::Int(0));
        self.range.get_or_insert(power.range.into());
        (self.kind, self.affects) = (Some(Word(power.kind)), Some(Word(power.affects)));
        self.stacks = Some(power.stacks);
    }
}

impl Rules {
    fn to_model(&self) -> model::Rules {
        model::Rules {
            initiative_die: self.initiative_die,
            movement: self.movement.0,
            hit_base: self.hit_base,
            damage_base: self.damage_base,
            damage_offset: self.damage_offset,
            damage_divisor: self.damage_divisor,
            damage_rounding: self.damage_rounding.0,
            min_damage: self.min_damage,
            lethal_drain: self.lethal_drain,
            formation: self.formation.0,
            max_rounds: self.max_rounds,
            start_distance: self.start_distance as f32,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        let usual = model::Rules::default();
        Self {
            initiative_die: usual.initiative_die,
            movement: Word(usual.movement),
            hit_base: usual.hit_base,
            damage_base: usual.damage_base,
            damage_offset: usual.damage_offset,
            damage_divisor: usual.damage_divisor,
            damage_rounding: Word(usual.damage_rounding),
            min_damage: usual.min_damage,
            lethal_drain: usual.lethal_drain,
            formation: Word(usual.formation),
            max_rounds: usual.max_rounds,
            start_distance: usual.start_distance.into(),
        }
    }
}
