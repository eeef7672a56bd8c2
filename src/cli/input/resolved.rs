//! What a file resolves to, as rows for JSON and tables for the terminal.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::attacks::Attacks;
use crate::cli::text_table::TextTable;
use crate::model::{Attribute, Power, Scenario, Super, Team};
use crate::scenario::keys::record::Record;
use crate::scenario::keys::{AsValue, Worded};
use crate::value::Value;
use crate::value::kind::Field;
use crate::value::name::Section;
use crate::words::{counted, listing, printable, shortened};
use crate::{Design, Result};

const LONGEST_FORMULA: usize = 48;
/// With more attributes than this, those that all share are said once, below the table.
const MOST_COLUMNS: usize = 10;

#[derive(Default)]
pub struct Resolved {
    pub members: Vec<MemberRow>,
    /// Each with the scores that it has unless its summoner gives others.
    pub summons: Vec<MemberRow>,
    /// Beside the teams, the heroes whom only `[squads]` brings into play.
    others: Vec<MemberRow>,
    pub statuses: Vec<StatusRow>,
    pub powers: Vec<PowerRow>,
    pub attacks: Attacks,
    attributes: Vec<String>,
    has_space: bool,
    /// `None` for a roster, whose heroes have no team or place.
    team_names: Option<[String; 2]>,
    fights: Vec<String>,
}

#[derive(Serialize)]
pub struct MemberRow {
    team: Option<&'static str>,
    /// Of a dungeon's monster, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    fight: Option<usize>,
    id: String,
    /// The built-in attributes, in a game that has them.
    #[serde(flatten)]
    four: Map<String, Json>,
    /// All attributes, with equipment.
    scores: Map<String, Json>,
    at: Option<[f64; 3]>,
    equipment: Vec<String>,
    powers: Vec<String>,
    /// The statuses that it starts with, `can_target` and `vital`.
    #[serde(skip_serializing_if = "Map::is_empty")]
    keys: Map<String, Json>,
}

#[derive(Serialize)]
pub struct StatusRow {
    name: String,
    keys: Map<String, Json>,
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
            return Self::of_roster(design, &design.hero_names());
        }
        let (scenario, listed) = (design.scenario()?, design.listed());
        let powers = (0..scenario.powers().len()).map(|it| PowerRow::new(&listed, &scenario, it));
        let summons = scenario.rules().own.summons.iter();
        let mut resolved = Self {
            members: (0..scenario.supers().len()).map(|it| MemberRow::new(&scenario, it)).collect(),
            summons: summons
                .map(|it| MemberRow::of_summon(&scenario, it))
                .collect::<Result<_>>()?,
            others: Vec::new(),
            statuses: StatusRow::all(design),
            powers: powers.collect(),
            attacks: Attacks::new(&scenario),
            attributes: scenario.attributes().map(str::to_owned).collect(),
            has_space: scenario.rules().own.has_space(),
            fights: design.file.fights().to_vec(),
            team_names: Some(Team::BOTH.map(|team| scenario.team_name(team).to_owned())),
        };
        if design.has_squads() {
            resolved.add_others(design)?;
        }
        Ok(resolved)
    }

    fn add_others(&mut self, design: &Design) -> Result<()> {
        let shown: HashSet<_> = self.members.iter().chain(&self.summons).map(|it| &it.id).collect();
        let mut heroes = design.hero_names();
        heroes.retain(|hero| !shown.contains(hero));
        let Self { members, mut powers, .. } = Self::of_roster(design, &heroes)?;
        powers.retain(|power| self.powers.iter().all(|known| known.name != power.name));
        self.powers.append(&mut powers);
        self.others = members;
        Ok(())
    }

    /// Resolves each hero by setting it against itself.
    fn of_roster(design: &Design, heroes: &[String]) -> Result<Self> {
        let (mut resolved, mut seen) = (Self::default(), HashSet::new());
        resolved.statuses = StatusRow::all(design);
        resolved.attributes.extend(design.game().attributes().iter().map(|it| it.name.clone()));
        for hero in heroes.chunks(1) {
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
    pub fn sections(&self, is_verbose: bool) -> Vec<String> {
        let of_team = |team| self.members.iter().filter(move |member| member.team == team);
        let mut sections = match &self.team_names {
            None => vec![format!(
                "Heroes, with equipment (there are no teams, so use `tournament`, `balance`, `best` or `coach`)\n{}",
                self.member_table(of_team(None))
            )],
            Some(names) => Vec::from(Team::BOTH.map(|team| {
                let (name, key) = (&names[team as usize], team.key());
                format!("{name} ({key}), with equipment\n{}", self.member_table(of_team(Some(key))))
            })),
        };
        if !self.fights.is_empty() {
            sections.truncate(1);
            sections.extend((1..).zip(&self.fights).map(|(number, name)| {
                let monsters = self.members.iter().filter(|member| member.fight == Some(number));
                format!("Fight {number}: {name}\n{}", self.member_table(monsters))
            }));
        }
        if !self.others.is_empty() {
            let table = self.member_table(self.others.iter());
            sections.push(format!("Other heroes of the roster, with equipment\n{table}"));
        }
        if !is_verbose {
            return sections;
        }
        if !self.summons.is_empty() {
            let table = self.member_table(self.summons.iter());
            sections
                .push(format!("Summons, unless their summoner gives them other values\n{table}"));
        }
        sections.push(self.power_table());
        sections.extend((!self.statuses.is_empty()).then(|| self.status_table()));
        sections.extend(self.team_names.is_some().then(|| self.attacks.section()));
        sections
    }

    fn status_table(&self) -> String {
        let mut table = TextTable::new(3, ["status", "lasts", "other keys"]);
        for StatusRow { name, keys } in &self.statuses {
            let mut keys = keys.clone();
            let [turns, rounds] = ["turns", "rounds"].map(|key| keys.shift_remove(key)?.as_u64());
            let lasts = match (turns, rounds) {
                (Some(turns), _) => counted(turns as usize, "turn"),
                (_, Some(0)) => "this round".to_owned(),
                (_, Some(rounds)) => format!("this round and {rounds} more"),
                _ => "the fight".to_owned(),
            };
            table.row([name.clone(), lasts, in_a_line(&keys)]);
        }
        format!("Statuses\n{table}")
    }

    fn member_table<'a>(&self, members: impl Iterator<Item = &'a MemberRow> + Clone) -> String {
        let first = self.members.first().map(|member| &member.scores);
        let shared = |name: &str| {
            let score = &first.filter(|_| self.attributes.len() > MOST_COLUMNS)?[name];
            self.members
                .iter()
                .chain(&self.summons)
                .chain(&self.others)
                .all(|member| member.scores[name] == *score)
                .then_some(score)
        };
        let attributes = self.attributes.iter().map(String::as_str);
        let columns: Vec<_> = attributes.clone().filter(|name| shared(name).is_none()).collect();
        let place = members.clone().any(|member| member.at.is_some()).then_some("at");
        let header = ["id", "powers", "equipment"].into_iter().chain(columns.iter().copied());
        let mut table = TextTable::new(3, header.chain(place));
        for member in members.clone() {
            let words =
                [member.id.clone(), member.powers.join("+"), or_none(member.equipment.join("+"))];
            let scores = columns.iter().map(|&name| bare(&member.scores[name]));
            let place = member.at.map(|[x, y, z]| format!("({x}, {y}, {z})"));
            table.row(words.into_iter().chain(scores).chain(place));
        }
        let shared = attributes.filter_map(|name| Some(format!("{name} {}", bare(shared(name)?))));
        let text = match listing(shared, usize::MAX) {
            none if none.is_empty() => table.to_string(),
            all => format!("{table}  All have {all}.\n"),
        };
        let has = |it: &MemberRow| printable(&format!("  {} has {}", it.id, in_a_line(&it.keys)));
        text + &String::from_iter(members.filter(|it| !it.keys.is_empty()).map(|it| has(it) + "\n"))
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
                in_a_line(&power.keys),
            ]));
        }
        format!("Powers\n{table}")
    }
}

fn in_a_line(keys: &Map<String, Json>) -> String {
    let each = keys.iter();
    let each = each.map(|(key, it)| format!("{key} = {}", shortened(&bare(it), LONGEST_FORMULA)));
    Vec::from_iter(each).join("; ")
}

fn keys_of(record: &Record, is_shown: fn(&Field) -> bool) -> Map<String, Json> {
    let shown = record.iter().filter(|(field, _)| is_shown(field));
    shown.map(|(field, value)| (field.key.clone(), json!(value))).collect()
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

impl StatusRow {
    fn all(Design { file, .. }: &Design) -> Vec<Self> {
        let row = |name: &str| Self {
            name: name.to_owned(),
            keys: keys_of(file.definition(Section::Statuses, name), |_| true),
        };
        file.names(Section::Statuses).into_iter().map(row).collect()
    }
}

impl MemberRow {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let member = &scenario.supers()[index];
        let is_a_monster = scenario.is_dungeon() && scenario.team_of(index) == Team::B;
        Self {
            fight: is_a_monster.then(|| scenario.compiled().seats().fight_of(index) + 1),
            team: Some(scenario.team_of(index).key()),
            at: scenario.rules().own.has_space().then(|| member.location.0.map(as_typed)),
            ..Self::of(scenario, member)
        }
    }

    fn of_summon(scenario: &Scenario, hero: &Super) -> Result<Self> {
        let mut hero = hero.clone();
        scenario.game().work_out_scores(&mut hero)?;
        hero.own.is_vital = false;
        Ok(Self::of(scenario, &hero))
    }

    /// With no team or place.
    fn of(scenario: &Scenario, hero: &Super) -> Self {
        let (game, own) = (scenario.game(), &hero.own);
        let scores = game.attributes().iter().zip(game.starting_steps(hero)).map(|(it, steps)| {
            let score = match it.labels.is_empty() {
                true => json!(Value::number(f64::from(steps) / it.unit())),
                false => json!(game.labels()[steps as usize]),
            };
            (it.name.clone(), score)
        });
        let built_in = if game.is_blank() { 0 } else { Attribute::ALL.len() };
        let stacks = own.statuses.iter().filter(|(_, stacks)| **stacks > 0);
        let keys = (stacks
            .map(|(&status, stacks)| (game.statuses()[status].clone(), json!(stacks))))
        .chain(own.can_target.iter().map(|it| ("can_target".into(), json!(it.text()))))
        .chain(own.is_vital.then(|| ("vital".into(), json!(true))));
        let powers = scenario.powers_of(hero).into_iter();
        Self {
            team: None,
            fight: None,
            id: hero.id.clone(),
            four: scores.clone().take(built_in).collect(),
            scores: scores.collect(),
            at: None,
            equipment: hero.equipment.iter().map(|item| item.name.clone()).collect(),
            powers: powers.map(|it| scenario.powers()[it].name.clone()).collect(),
            keys: keys.collect(),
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
        let file = &design.file;
        let record = file.defines(Section::Powers, name).then(|| match holders.clone().next() {
            Some(member) => {
                let team = scenario.team_of(member);
                file.power_of(&file.team(team)[member - scenario.members(team).start], name)
            }
            None => Cow::Borrowed(file.definition(Section::Powers, name)),
        });
        let keys = record.map(|it| keys_of(&it, |it| !it.basic && !it.key.starts_with("effect.")));
        let holders = holders.map(|member| {
            format!("{}.{}", scenario.team_of(member).key(), scenario.supers()[member].id)
        });
        let parts = (0..).zip(effect.0.map(f64::from)).chain(own.effect.clone());
        let named = |(number, part): (usize, f64)| {
            (scenario.game().attributes()[number].name.clone(), json!(Value::number(part)))
        };
        Self {
            name: name.clone(),
            members: has_versions.then(|| Vec::from_iter(holders)).filter(|it| !it.is_empty()),
            affects: affects.word(),
            kind: kind.word(),
            range: as_typed(*range),
            effect: (!scenario.game().is_blank()).then_some(effect.0),
            modifiers: parts.filter(|&(_, part)| part != 0.0).map(named).collect(),
            duration: duration.to_value(),
            stacks: *stacks,
            keys: keys.unwrap_or_default(),
        }
    }
}
