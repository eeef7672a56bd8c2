//! What a file resolves to, as rows for JSON and tables for the terminal.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::attacks::Attacks;
use crate::cli::text_table::TextTable;
use crate::model::{Attribute, Power, Scenario, Team};
use crate::scenario::keys::{AsValue, Worded};
use crate::value::Value;
use crate::words::{listing, shortened};
use crate::{Design, Result};

const LONGEST_FORMULA: usize = 48;
/// With more attributes than this, those that all share are said once, below the table.
const MOST_COLUMNS: usize = 10;

#[derive(Default)]
pub struct Resolved {
    pub members: Vec<MemberRow>,
    pub powers: Vec<PowerRow>,
    pub attacks: Attacks,
    attributes: Vec<String>,
    has_space: bool,
    /// `None` for a roster, whose heroes have no team or place.
    team_names: Option<[String; 2]>,
}

#[derive(Serialize)]
pub struct MemberRow {
    team: Option<&'static str>,
    id: String,
    /// The built-in attributes, in a game that has them.
    #[serde(flatten)]
    four: Map<String, Json>,
    /// All attributes, with equipment.
    scores: Map<String, Json>,
    at: Option<[f64; 3]>,
    equipment: Vec<String>,
    powers: Vec<String>,
}

#[derive(Serialize)]
pub struct PowerRow {
    name: String,
    /// Whose it is, if members have different versions of it.
    members: Option<Vec<String>>,
    affects: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    range: f64,
    /// On the built-in attributes, in a game that has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<[i32; 4]>,
    /// The effect, by attribute.
    modifiers: Map<String, Json>,
    duration: Option<Value>,
    stacks: bool,
    /// The keys of own rules that it has.
    #[serde(skip_serializing_if = "Map::is_empty")]
    keys: Map<String, Json>,
}

impl Resolved {
    pub fn new(design: &Design) -> Result<Self> {
        if !design.has_teams() {
            return Self::of_roster(design);
        }
        let (scenario, listed) = (design.scenario()?, design.listed());
        let powers = (0..scenario.powers().len()).map(|it| PowerRow::new(&listed, &scenario, it));
        Ok(Self {
            members: (0..scenario.supers().len()).map(|it| MemberRow::new(&scenario, it)).collect(),
            powers: powers.collect(),
            attacks: Attacks::new(&scenario),
            attributes: scenario.attributes().map(str::to_owned).collect(),
            has_space: scenario.rules().own.has_space(),
            team_names: Some(Team::BOTH.map(|team| scenario.team_name(team).to_owned())),
        })
    }

    /// Resolves each hero by setting it against itself.
    fn of_roster(design: &Design) -> Result<Self> {
        let (mut resolved, mut seen) = (Self::default(), HashSet::new());
        resolved.attributes.extend(design.game().attributes().iter().map(|it| it.name.clone()));
        for hero in design.hero_names().chunks(1) {
            let mirror = design.with_teams(hero, hero)?;
            let scenario = mirror.scenario()?;
            resolved.has_space = scenario.rules().own.has_space();
            resolved.members.push(MemberRow {
                team: None,
                at: None,
                ..MemberRow::new(&scenario, 0)
            });
            let new = (0..).zip(scenario.powers()).filter(|(_, it)| seen.insert(it.name.clone()));
            resolved.powers.extend(new.map(|(power, _)| PowerRow::new(&mirror, &scenario, power)));
        }
        Ok(resolved)
    }

    /// Each a heading and a table.
    pub fn sections(&self) -> Vec<String> {
        let Some(names) = &self.team_names else {
            let heroes = self.member_table(None);
            return vec![
                format!(
                    "Heroes, with equipment (there are no teams, so only `tournament` can use the file)\n{heroes}"
                ),
                self.power_table(),
            ];
        };
        let team = |team: Team| {
            format!(
                "{} ({}), with equipment\n{}",
                names[team as usize],
                team.key(),
                self.member_table(Some(team.key()))
            )
        };
        vec![team(Team::A), team(Team::B), self.power_table(), self.attacks.section()]
    }

    fn member_table(&self, team: Option<&str>) -> String {
        let first = self.members.first().map(|member| &member.scores);
        let shared = |name: &str| {
            let score = &first.filter(|_| self.attributes.len() > MOST_COLUMNS)?[name];
            self.members.iter().all(|member| member.scores[name] == *score).then_some(score)
        };
        let attributes = self.attributes.iter().map(String::as_str);
        let columns: Vec<_> = attributes.clone().filter(|name| shared(name).is_none()).collect();
        let place = (team.is_some() && self.has_space).then_some("at");
        let header = ["id", "powers", "equipment"].into_iter().chain(columns.iter().copied());
        let mut table = TextTable::new(3, header.chain(place));
        for member in self.members.iter().filter(|member| member.team == team) {
            let words =
                [member.id.clone(), member.powers.join("+"), or_none(member.equipment.join("+"))];
            let scores = columns.iter().map(|&name| bare(&member.scores[name]));
            let place = member.at.map(|[x, y, z]| format!("({x}, {y}, {z})"));
            table.row(words.into_iter().chain(scores).chain(place));
        }
        let shared = attributes.filter_map(|name| Some(format!("{name} {}", bare(shared(name)?))));
        match listing(shared, usize::MAX) {
            none if none.is_empty() => table.to_string(),
            all => format!("{table}  All have {all}.\n"),
        }
    }

    fn power_table(&self) -> String {
        let has_keys = self.powers.iter().any(|power| !power.keys.is_empty());
        let header =
            ["power", "affects", "type", "effect", "range", "duration", "stacks", "other keys"];
        let shown = [true, true, true, true, self.has_space, true, true, has_keys];
        let chosen =
            |cells: [String; 8]| cells.into_iter().zip(shown).filter(|it| it.1).map(|it| it.0);
        let mut table =
            TextTable::new(if has_keys { 8 } else { 4 }, chosen(header.map(str::to_owned)));
        for power in &self.powers {
            let parts = power.modifiers.iter();
            let parts =
                parts.map(|(name, part)| format!("{:+} {name}", part.as_f64().unwrap_or_default()));
            let keys = power.keys.iter();
            let keys = keys.map(|(key, value)| {
                format!("{key} = {}", shortened(&bare(value), LONGEST_FORMULA))
            });
            table.row(chosen([
                power.members.as_ref().map_or(power.name.clone(), |members| {
                    format!("{} ({})", power.name, listing(members, 2))
                }),
                power.affects.to_owned(),
                power.kind.to_owned(),
                or_none(Vec::from_iter(parts).join(", ")),
                power.range.to_string(),
                bare(&json!(power.duration)),
                power.stacks.to_string(),
                Vec::from_iter(keys).join("; "),
            ]));
        }
        format!("Powers\n{table}")
    }
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}

/// Text without its quotes.
fn bare(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The number as it was typed: 0.1, not the 0.10000000149 that widening gives.
fn as_typed(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

impl MemberRow {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let member = &scenario.supers()[index];
        let score = |name: &str| match scenario.label(index, name) {
            Some(label) => (name.to_owned(), json!(label)),
            None => {
                (name.to_owned(), json!(scenario.starting_score(index, name).map(Value::number)))
            }
        };
        let built_in = if scenario.game().is_blank() { 0 } else { Attribute::ALL.len() };
        let powers = scenario.choices(index).iter().map(|&it| scenario.powers()[it].name.clone());
        Self {
            team: Some(scenario.team_of(index).key()),
            id: member.id.clone(),
            four: scenario.attributes().take(built_in).map(score).collect(),
            scores: scenario.attributes().map(score).collect(),
            at: scenario.rules().own.has_space().then(|| member.location.0.map(as_typed)),
            equipment: member.equipment.iter().map(|item| item.name.clone()).collect(),
            powers: powers.collect(),
        }
    }
}

impl PowerRow {
    fn new(design: &Design, scenario: &Scenario, index: usize) -> Self {
        let Power { name, effect, duration, kind, range, affects, stacks, own } =
            &scenario.powers()[index];
        let has_versions = scenario.powers().iter().filter(|other| other.name == *name).count() > 1;
        let holders = (0..scenario.supers().len())
            .filter(|&member| scenario.choices(member).contains(&index));
        let keys = holders.clone().take(1).flat_map(|member| {
            let team = scenario.team_of(member);
            design.own_keys(team, member - scenario.members(team).start, name)
        });
        let holders = holders.map(|member| {
            format!("{}.{}", scenario.team_of(member).key(), scenario.supers()[member].id)
        });
        let parts = (0..).zip(effect.0.map(f64::from)).chain(own.effect.clone());
        let named = |(number, part): (usize, f64)| {
            (scenario.game().attributes()[number].name.clone(), json!(Value::number(part)))
        };
        Self {
            name: name.clone(),
            members: has_versions.then(|| holders.collect()),
            affects: affects.word(),
            kind: kind.word(),
            range: as_typed(*range),
            effect: (!scenario.game().is_blank()).then_some(effect.0),
            modifiers: parts.filter(|&(_, part)| part != 0.0).map(named).collect(),
            duration: duration.to_value(),
            stacks: *stacks,
            keys: keys.map(|(key, value)| (key, json!(value))).collect(),
        }
    }
}
