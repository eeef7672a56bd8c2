//! What a scenario file says, and its canonical form.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::keys::Keys;
use super::name::Section;
use super::record::Record;
use super::roster::Roster;
use crate::model::Team;

/// A scenario file, with its includes and sheets merged in.
#[derive(Clone, Debug, Default)]
pub(super) struct File {
    pub name: String,
    pub keys: Arc<Keys>,
    pub rules: Record,
    /// By [`Section`].
    pub definitions: [Roster<Record>; 3],
    pub teams: Option<Teams>,
    pub sweep: Vec<Sweep>,
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug)]
pub(super) struct Teams {
    pub members: [Vec<Member>; 2],
    pub names: [String; 2],
}

/// A hero's place on a team.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub id: String,
    /// Its hero, and what it overrides.
    pub own: Record,
    /// Changes to powers, by name, for this member only.
    pub tweaks: BTreeMap<String, Record>,
}

/// One axis of a sweep, as `--vary` would write it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Sweep {
    pub path: String,
    pub values: String,
}

/// Bounds on one number in the summary table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Expectation {
    pub metric: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

impl Expectation {
    #[rustfmt::skip]
    pub(super) const METRICS: &[&str] = &[
        "win_rate_a", "win_rate_a_low", "win_rate_a_high",
        "win_rate_b", "win_rate_b_low", "win_rate_b_high",
        "draw_rate", "draw_rate_low", "draw_rate_high",
        "score_a", "score_a_low", "score_a_high",
        "mean_rounds", "mean_rounds_low", "mean_rounds_high",
    ];
}

impl Default for Teams {
    fn default() -> Self {
        Self { members: Default::default(), names: ["Team A".into(), "Team B".into()] }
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

    fn to_json(&self) -> Json {
        let mut json = self.own.to_json(&[]);
        json.shift_insert(1, "id".into(), json!(self.id));
        for (power, tweak) in &self.tweaks {
            json.entry("tweaks").or_insert(Json::Null)[power] = tweak.to_json(&[]).into();
        }
        json.into()
    }
}

/// Gives each member without an id its hero's name, with `-2`, `-3` for later copies.
pub(super) fn give_ids(members: &mut [Member]) {
    let mut copies = HashMap::new();
    for member in members.iter_mut().filter(|member| member.id.is_empty()) {
        let hero = member.hero().to_owned();
        member.id = match *copies.entry(hero.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => hero,
            copy => format!("{hero}-{copy}"),
        };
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

    /// In alphabetical order.
    pub fn names(&self, section: Section) -> Vec<&str> {
        self.definitions[section as usize].names().collect()
    }

    pub fn defines(&self, section: Section, name: &str) -> bool {
        self.definitions[section as usize].get(name).is_some()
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
        }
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

    /// Self-contained, and with the defaults of the built-in game's keys written out.
    pub fn to_json(&self) -> Json {
        let mut json = json!({});
        if !self.name.is_empty() {
            json["name"] = json!(self.name);
        }
        json["rules"] = self.rules.to_json(&self.keys.rules.fields).into();
        for section in Section::ALL {
            for name in self.names(section) {
                let table = self.definition(section, name).to_json(self.keys.of(section));
                json[section.key()][name] = table.into();
            }
        }
        if let Some(Teams { members, names }) = &self.teams {
            let [a, b] =
                members.each_ref().map(|team| Json::from_iter(team.iter().map(Member::to_json)));
            json["teams"] = json!({ "a": a, "b": b, "names": { "a": names[0], "b": names[1] } });
        }
        for (key, tables) in [("sweep", json!(self.sweep)), ("expect", json!(self.expect))] {
            if tables != json!([]) {
                json[key] = tables;
            }
        }
        json
    }
}
