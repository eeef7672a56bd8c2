//! The types of a scenario file. They write its canonical form, and their doc comments are what
//! an editor shows from the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::name::Section;
use super::record::Word;
use super::roster::Roster;
use super::schema::describe;
use super::value::Value;
use crate::model::{self, Affects, Formation, Movement, PowerType, Rounding, Team};

/// A fairfight scenario: two teams of heroes, and the rules that they fight by.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "fairfight scenario")]
pub(super) struct File {
    /// The title of summaries and charts. By default, the file's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Other TOML files to take heroes, powers and equipment from, relative to this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    pub sheets: Option<Sheets>,
    pub rules: Rules,
    /// Powers, by name.
    #[serde(skip_serializing_if = "Roster::is_empty")]
    #[schemars(with = "BTreeMap<String, Power>")]
    pub powers: Roster<Power>,
    /// Equipment and weapons, by name.
    #[serde(skip_serializing_if = "Roster::is_empty")]
    #[schemars(with = "BTreeMap<String, Equipment>")]
    pub equipment: Roster<Equipment>,
    /// Heroes, by name.
    #[serde(skip_serializing_if = "Roster::is_empty")]
    #[schemars(with = "BTreeMap<String, Hero>")]
    pub heroes: Roster<Hero>,
    pub teams: Option<Teams>,
    /// The axes that `sweep` uses when it has no --vary.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<Sweep>,
    /// What must hold at every point, or `run` and `sweep` exit with 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Expectation>,
}

/// Spreadsheets (CSV or .xlsx) with one definition a row, named relative to this file.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Sheets {
    /// A sheet of powers.
    powers: Option<String>,
    /// A sheet of equipment.
    equipment: Option<String>,
    /// A sheet of heroes.
    heroes: Option<String>,
}

/// The settings of a battle.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = describe::<Self>)]
pub(super) struct Rules {
    /// Initiative is speed plus a roll of 1 to this. 0 means no roll.
    pub initiative_die: i32,
    /// Whether a move is limited by speed.
    pub movement: Word<Movement>,
    /// The chance in 100 that a super hits its equal.
    pub hit_base: i32,
    /// The constant in raw damage.
    pub damage_base: i32,
    /// Added to the attacker's endurance, which then multiplies raw damage.
    pub damage_offset: i32,
    /// What damage is divided by.
    pub damage_divisor: i32,
    /// What becomes of a hit's fraction. "carry" adds it to the next hit on the same defender.
    pub damage_rounding: Word<Rounding>,
    /// The least that a hit deals.
    pub min_damage: i32,
    /// Whether timed effects alone can put a super down.
    pub lethal_drain: bool,
    /// "shuffled" deals each team's places to its members anew for each battle.
    pub formation: Word<Formation>,
    /// A battle that outlasts this round is a draw.
    pub max_rounds: i32,
    /// How far apart the teams start, for members without `at`.
    pub start_distance: f64,
}

/// A modifier to each attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct Effect {
    pub strength: Option<i32>,
    pub endurance: Option<i32>,
    pub agility: Option<i32>,
    pub speed: Option<i32>,
}

/// An attack, a boost or a heal.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = describe::<Self>)]
pub(super) struct Power {
    /// What it does to a target's strength, endurance, agility and speed.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: Effect,
    /// Whole rounds that the effect lasts after this one, or "permanent". By default 0.
    pub duration: Option<Value>,
    /// "single" (the default) reaches one target, and "multiple" everyone in range.
    #[serde(rename = "type")]
    pub kind: Option<Word<PowerType>>,
    /// How far it reaches. By default 1.
    pub range: Option<f64>,
    /// By default a pure gain affects "self" ("allies" when multiple), and all else "enemies".
    pub affects: Option<Word<Affects>>,
    /// When false, landing it again only restarts the duration. By default true.
    pub stacks: Option<bool>,
    /// Whether `affects` came from the effect and not from the user.
    #[serde(skip)]
    pub inferred: bool,
}

/// Something worn or wielded. It needs an effect, a power, or both.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = describe::<Self>)]
pub(super) struct Equipment {
    /// Always on, for the wearer.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: Effect,
    /// The powers that it gives its wearer.
    pub powers: Vec<String>,
}

/// Someone who can be put on a team.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = describe::<Self>)]
pub(super) struct Hero {
    /// Adds to damage.
    pub strength: i32,
    /// Health. It also adds to damage, and softens hits taken.
    pub endurance: i32,
    /// Helps to hit and to dodge, and softens hits taken.
    pub agility: i32,
    /// Helps to go first, move, hit and dodge, and adds to damage.
    pub speed: i32,
    /// Each turn uses one at random. One listed twice is chosen twice as often.
    #[serde(default)]
    pub powers: Vec<String>,
    /// What the hero wears and wields.
    #[serde(default)]
    pub equipment: Vec<String>,
}

/// Who fights. A tournament needs no teams.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Teams {
    /// The first team: heroes' names, or tables that say more.
    #[schemars(with = "Vec<Written<String, Member>>", length(min = 1, max = model::limits::TEAM_SIZE))]
    pub a: Vec<Member>,
    /// The second team.
    #[schemars(with = "Vec<Written<String, Member>>", length(min = 1, max = model::limits::TEAM_SIZE))]
    pub b: Vec<Member>,
    #[serde(default)]
    pub names: TeamNames,
}

/// What summaries and charts call the teams.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TeamNames {
    pub a: String,
    pub b: String,
}

/// A hero's place on a team. Any of the hero's keys may be overridden here.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = describe::<Self>)]
pub(super) struct Member {
    /// Who fills this place.
    pub hero: String,
    /// Its name in paths and results. By default the hero's, with -2, -3 for later copies.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Where it starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Place,
    pub strength: Option<i32>,
    pub endurance: Option<i32>,
    pub agility: Option<i32>,
    pub speed: Option<i32>,
    pub powers: Option<Vec<String>>,
    pub equipment: Option<Vec<String>>,
    /// Changes to powers, by name, for this member only.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tweaks: BTreeMap<String, Power>,
}

/// A coordinate that is left out keeps its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct Place {
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub z: Option<f64>,
}

/// One axis of a sweep.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Sweep {
    /// The setting to vary, such as "heroes.titan.strength".
    pub path: String,
    /// "FROM..TO", "FROM..TO:STEP", "a,b,c" or an array.
    #[schemars(with = "Written<String, Vec<Written<Value, Vec<String>>>>")]
    pub values: String,
}

/// Bounds on one number in the summary table. It needs `min`, `max` or both.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    /// A rate or mean in the summary table. Rates are fractions of 1.
    #[schemars(extend("enum" = Expectation::METRICS))]
    pub metric: String,
    /// The least that passes.
    pub min: Option<f64>,
    /// The most that passes.
    pub max: Option<f64>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "only describes a key that has two forms")]
enum Written<Short, Long> {
    Short(Short),
    Long(Long),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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

impl Default for TeamNames {
    fn default() -> Self {
        Self { a: "Team A".into(), b: "Team B".into() }
    }
}

impl File {
    /// A team's members: none if the file has no teams.
    pub fn team(&self, team: Team) -> &[Member] {
        self.teams.as_ref().map_or(&[], |teams| [&teams.a, &teams.b][team as usize])
    }

    pub fn team_mut(&mut self, team: Team) -> &mut [Member] {
        match (&mut self.teams, team) {
            (Some(teams), Team::A) => &mut teams.a,
            (Some(teams), Team::B) => &mut teams.b,
            (None, _) => &mut [],
        }
    }

    /// Every member, with its team and its position there.
    pub fn members(&self) -> impl Iterator<Item = (Team, usize, &Member)> {
        Team::BOTH.into_iter().flat_map(|team| {
            self.team(team)
                .iter()
                .enumerate()
                .map(move |(position, member)| (team, position, member))
        })
    }

    pub fn names(&self, section: Section) -> Vec<&str> {
        match section {
            Section::Powers => self.powers.names().collect(),
            Section::Equipment => self.equipment.names().collect(),
            Section::Heroes => self.heroes.names().collect(),
        }
    }
}
