//! What a scenario file says, and its canonical form.

pub(crate) mod adjustable;
pub(crate) mod condition;
pub(crate) mod expectation;
mod fights;
pub(crate) mod glossary;
pub(crate) mod names_read;
pub(crate) mod origin;
pub(crate) mod reach;
mod roster;
pub(crate) mod squads;
pub(crate) mod styles;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};

use expectation::Expectation;
use glossary::Glossary;
use roster::Roster;
use styles::Styles;

use super::keys::Keys;
use super::keys::record::Record;
use crate::diagnostic::{Problem, Span};

use crate::model::Team;
use crate::value::Value;
use crate::value::kind::Field;
use crate::value::name::{self, Section};
use crate::words::quoted;

/// A scenario file, with its includes and sheets merged in.
#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub name: String,
    pub glossary: Arc<Glossary>,
    pub keys: Arc<Keys>,
    pub rules: Record,
    /// By [`Section`].
    pub definitions: [Roster<Record>; 4],
    pub styles: Styles,
    pub teams: Option<Teams>,
    /// If an included file has teams or fights: that they were left out, and what to do.
    pub teams_left_out: Option<String>,
    pub squads: Arc<squads::Squads>,
    pub sweep: Vec<WrittenAxis>,
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug)]
pub(crate) struct Teams {
    /// In a dungeon, team b is the monsters of every fight in turn.
    pub members: [Vec<Member>; 2],
    pub names: [String; 2],
    /// The names of a dungeon's fights.
    pub fights: Vec<String>,
}

/// A hero's place on a team.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    /// What paths call it. With a `count`, the id of its first copy.
    pub id: String,
    /// What its id is numbered from: the `id` that is written, or else its hero's name.
    pub stem: String,
    /// For a monster of a dungeon, its place in [`Teams::fights`]. Ids are unique within a fight.
    pub fight: usize,
    /// Its hero, and what it overrides.
    pub own: Record,
    /// Changes to powers, by name, for this member only.
    pub tweaks: BTreeMap<String, Record>,
    /// `None` if fairfight made up the team.
    pub span: Option<Span>,
}

/// One axis of a sweep, as `--vary` would write it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct WrittenAxis {
    pub path: String,
    pub values: String,
}

impl Default for Teams {
    fn default() -> Self {
        Self {
            members: Default::default(),
            names: ["Team A".into(), "Team B".into()],
            fights: Vec::new(),
        }
    }
}

impl Member {
    pub fn of(hero: &str, keys: &Keys) -> Self {
        let mut member = Self::default();
        member.own.set(keys.member.field("hero"), hero.into());
        member
    }

    /// Empty only in a file that has mistakes.
    pub fn hero(&self) -> &str {
        self.own.get("hero").and_then(|hero| hero.as_text()).unwrap_or_default()
    }

    /// Points a problem at where the member is written.
    pub fn blame(&self, problem: Problem) -> Problem {
        self.span.iter().fold(problem, Problem::at)
    }

    pub fn has_count(&self) -> bool {
        self.own.get("count").is_some()
    }

    fn to_json(&self, is_numbered: bool) -> Json {
        let mut json = self.own.to_json([]);
        json.shift_insert(1, "id".into(), json!(if is_numbered { &self.stem } else { &self.id }));
        for (power, tweak) in &self.tweaks {
            json.entry("tweaks").or_insert(Json::Null)[power] = tweak.to_json([]).into();
        }
        json.into()
    }
}

/// Hands out ids: `titan`, `titan-2`, `titan-3`.
#[derive(Default)]
pub(crate) struct Numbering(HashMap<String, usize>);

impl Numbering {
    pub fn next(&mut self, stem: &str) -> String {
        match *self.0.entry(stem.to_owned()).and_modify(|count| *count += 1).or_insert(1) {
            1 => stem.to_owned(),
            copy => format!("{stem}-{copy}"),
        }
    }
}

/// Gives each member without an id its hero's name, with `-2`, `-3` for later copies. In a team
/// that has a `count`, written ids are numbered too, and each member passes over its copies' ids.
pub(crate) fn give_ids(members: &mut [Member], counts: &[usize]) {
    let (mut numbering, all) = (Numbering::default(), members.iter().any(Member::has_count));
    for (position, member) in members.iter_mut().enumerate() {
        member.stem = if member.id.is_empty() { member.hero() } else { &member.id }.to_owned();
        if all || member.id.is_empty() {
            member.id = numbering.next(&member.stem);
            (1..counts.get(position).map_or(1, |&count| count))
                .for_each(|_| drop(numbering.next(&member.stem)));
        }
    }
}

impl File {
    /// A team's members: none if the file has no teams.
    pub fn team(&self, team: Team) -> &[Member] {
        self.teams.as_ref().map_or(&[], |teams| &teams.members[team as usize])
    }

    pub fn team_mut(&mut self, team: Team) -> &mut [Member] {
        self.teams.as_mut().map_or(&mut [], |teams| &mut teams.members[team as usize])
    }

    /// Every member, with its team and its position there.
    pub fn members(&self) -> impl Iterator<Item = (Team, usize, &Member)> {
        Team::BOTH.into_iter().flat_map(|team| {
            (0..).zip(self.team(team)).map(move |(position, member)| (team, position, member))
        })
    }

    /// In alphabetical order, but statuses as declared: their triggers are used in that order.
    pub fn names(&self, section: Section) -> Vec<&str> {
        match section {
            Section::Statuses => self.glossary.statuses.iter().map(|(name, _)| &**name).collect(),
            _ => self.definitions[section as usize].names().collect(),
        }
    }

    pub fn defines(&self, section: Section, name: &str) -> bool {
        self.definitions[section as usize].get(name).is_some()
    }

    /// Checks that something of this name is defined.
    pub fn require(&self, section: Section, name: &str) -> Result<(), Problem> {
        if self.defines(section, name) {
            return Ok(());
        }
        let problem = Problem::unknown([section.noun(), section.key()], name, self.names(section));
        Err(match Section::ALL.into_iter().find(|&other| self.defines(other, name)) {
            Some(other) => {
                problem.help(format!("{} is defined under `{}`", quoted(name), other.key()))
            }
            None if name == name::NONE => {
                problem.help("an empty list is `[]` in TOML, and `none` alone elsewhere")
            }
            None => problem,
        })
    }

    /// Every name is checked when it is read, so this cannot fail.
    pub fn definition(&self, section: Section, name: &str) -> &Record {
        self.definitions[section as usize].get(name).expect("the name is defined")
    }

    /// A member's own powers or its equipment.
    pub fn list<'a>(&'a self, member: &'a Member, of: Section) -> impl Iterator<Item = &'a str> {
        let of_hero = || self.definition(Section::Heroes, member.hero()).names(of.key());
        member.own.names(of.key()).or_else(of_hero).into_iter().flatten()
    }

    /// The powers that a piece of equipment gives.
    pub fn given_by<'a>(&'a self, item: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.definition(Section::Equipment, item).names("powers").into_iter().flatten()
    }

    /// The definitions of one section that a member is made from.
    pub fn used_by<'a>(&'a self, member: &'a Member, section: Section) -> Vec<&'a str> {
        let carried = self.list(member, Section::Equipment).flat_map(|item| self.given_by(item));
        match section {
            Section::Heroes => vec![member.hero()],
            Section::Equipment => self.list(member, section).collect(),
            Section::Powers => self.list(member, section).chain(carried).collect(),
            Section::Statuses => Vec::new(),
        }
    }

    /// A power as one member has it.
    pub fn power_of(&self, member: &Member, name: &str) -> Cow<'_, Record> {
        let mut power = Cow::Borrowed(self.definition(Section::Powers, name));
        member.tweaks.get(name).into_iter().for_each(|tweak| power.to_mut().overlay(tweak));
        power
    }

    /// The `health` that the rules name.
    pub fn health(&self) -> Option<&str> {
        self.rules.get("health")?.as_text()
    }

    pub fn has_space(&self) -> bool {
        let written = self.rules.get("space");
        written.map_or(!self.glossary.game.is_blank(), |space| *space == Value::Bool(true))
    }

    /// False for a setting that feeds a built-in formula which is gone.
    pub fn has_use_for(&self, rule: &Field) -> bool {
        rule.feeds.is_empty()
            || (!self.glossary.game.is_blank() && self.rules.get(rule.feeds).is_none())
    }

    /// Every setting that is written, declarations aside.
    pub fn written(&self) -> impl Iterator<Item = (&Arc<Field>, &Value)> {
        let defined = Section::ALL.into_iter().flat_map(move |section| {
            self.names(section).into_iter().map(move |name| self.definition(section, name))
        });
        let members = self.members().flat_map(|(.., it)| it.tweaks.values().chain([&it.own]));
        [&self.rules]
            .into_iter()
            .chain(defined)
            .chain(members)
            .chain(self.styles.records())
            .flat_map(Record::iter)
    }

    /// Whether it declares anything, or has a key or a formula that the built-in game lacks.
    pub fn has_own_rules(&self) -> bool {
        // An item's slot and price change no battle.
        let is_own = |(field, value): (&Arc<Field>, &Value)| {
            !(field.basic || ["slot", "price"].contains(&field.key.as_str()))
                || value.formula().is_some()
        };
        !self.glossary.is_empty() || self.is_dungeon() || self.written().any(is_own)
    }

    /// Whether it has a status, or a key that [yields](Field::yields).
    pub fn has_later_keys(&self) -> bool {
        !self.glossary.statuses.is_empty() || self.written().any(|(field, _)| field.yields)
    }

    /// The tweaks of powers that their members don't have.
    pub fn idle_tweaks(&self) -> Vec<(Team, usize, String)> {
        let tweaking = self.members().filter(|(.., member)| !member.tweaks.is_empty());
        let idle = tweaking.flat_map(|(team, position, member)| {
            let held = self.used_by(member, Section::Powers);
            let lacks = move |power: &&String| !held.contains(&power.as_str());
            member.tweaks.keys().filter(lacks).map(move |power| (team, position, power.clone()))
        });
        idle.collect()
    }

    /// Self-contained. Unless the game is blank, the defaults of the built-in keys are written out.
    pub fn to_json(&self) -> Json {
        let mut json = json!({});
        if !self.name.is_empty() {
            json["name"] = json!(self.name);
        }
        self.glossary.write(&mut json);
        let is_shown =
            |field: &&Arc<Field>| !self.glossary.game.is_blank() && self.has_use_for(field);
        json["rules"] = self.rules.to_json(self.keys.rules.fields.iter().filter(is_shown)).into();
        for section in Section::ALL {
            for name in self.names(section) {
                let table = self
                    .definition(section, name)
                    .to_json(self.keys.of(section).iter().filter(is_shown));
                json[section.key()][name] = table.into();
            }
        }
        if let Some(Teams { members, names, fights }) = &self.teams {
            let list = |team: &[Member]| {
                let is_numbered = team.iter().any(Member::has_count);
                Json::from_iter(team.iter().map(|member| member.to_json(is_numbered)))
            };
            json["teams"] = json!({ "a": list(&members[0]) });
            if fights.is_empty() {
                json["teams"]["b"] = list(&members[1]);
            } else {
                let fight =
                    |(name, places)| json!({ "name": name, "b": list(&members[1][places]) });
                json["fights"] = fights.iter().zip(self.groups(Team::B)).map(fight).collect();
            }
            json["teams"]["names"] = json!({ "a": names[0], "b": names[1] });
        }
        if *self.squads != squads::Squads::default() {
            json["squads"] = self.squads.to_json(self);
        }
        self.styles.write(&mut json);
        for (key, tables) in [
            ("sweep", json!(self.sweep)),
            ("expect", self.expect.iter().map(Expectation::to_json).collect()),
        ] {
            if tables != json!([]) {
                json[key] = tables;
            }
        }
        json
    }
}
