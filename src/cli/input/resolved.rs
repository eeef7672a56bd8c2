//! What a file resolves to, as rows for JSON and tables for the terminal.

use std::collections::HashSet;

use serde::Serialize;

use crate::cli::text::Table;
use crate::config::{Opening, Stored, Value, Worded};
use crate::model::{Attribute, Power, Scenario, Team};
use crate::words::listing;
use crate::{Design, Result};

#[derive(Default)]
pub struct Resolved {
    pub members: Vec<MemberRow>,
    pub powers: Vec<PowerRow>,
    pub pairings: Vec<PairingRow>,
    /// `None` for a roster, whose heroes have no team or place.
    team_names: Option<[String; 2]>,
}

#[derive(Serialize)]
pub struct MemberRow {
    team: Option<&'static str>,
    id: String,
    /// With equipment.
    strength: i32,
    endurance: i32,
    agility: i32,
    speed: i32,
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
    effect: [i32; 4],
    duration: Value,
    stacks: bool,
}

#[derive(Serialize)]
pub struct PairingRow {
    /// The attacker's.
    team: &'static str,
    attacker: String,
    defender: String,
    hit_chance: f64,
    damage: f64,
}

impl Resolved {
    pub fn new(design: &Design) -> Result<Self> {
        if !design.has_teams() {
            return Self::of_roster(design);
        }
        let scenario = design.scenario()?;
        let everyone = 0..scenario.supers().len();
        let pairings = everyone.clone().flat_map(|attacker| {
            scenario
                .members(scenario.team_of(attacker).other())
                .map(move |defender| (attacker, defender))
        });
        Ok(Self {
            members: everyone.map(|member| MemberRow::new(&scenario, member)).collect(),
            powers: (0..scenario.powers().len())
                .map(|power| PowerRow::new(&scenario, power))
                .collect(),
            pairings: pairings.map(|pair| PairingRow::new(&scenario, pair)).collect(),
            team_names: Some(Team::BOTH.map(|team| scenario.team_name(team).to_owned())),
        })
    }

    /// Resolves each hero by setting it against itself.
    fn of_roster(design: &Design) -> Result<Self> {
        let (mut resolved, mut seen) = (Self::default(), HashSet::new());
        for hero in design.hero_names().chunks(1) {
            let scenario = design.with_teams(hero, hero)?.scenario()?;
            resolved.members.push(MemberRow {
                team: None,
                at: None,
                ..MemberRow::new(&scenario, 0)
            });
            let powers = (0..scenario.powers().len()).map(|power| PowerRow::new(&scenario, power));
            resolved.powers.extend(powers.filter(|power| seen.insert(power.name.clone())));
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
        vec![team(Team::A), team(Team::B), self.power_table(), self.pairing_table()]
    }

    fn member_table(&self, team: Option<&str>) -> Table {
        let place = team.map(|_| "at");
        let header =
            ["id", "powers", "equipment"].into_iter().chain(Attribute::ALL.map(Attribute::name));
        let mut table = Table::new(3, header.chain(place));
        for member in self.members.iter().filter(|member| member.team == team) {
            let equipment = if member.equipment.is_empty() {
                "none".to_owned()
            } else {
                member.equipment.join("+")
            };
            let words = [member.id.clone(), member.powers.join("+"), equipment];
            let place = member.at.map(|[x, y, z]| format!("({x}, {y}, {z})"));
            table.row(
                words
                    .into_iter()
                    .chain(member.scores().map(|score| score.to_string()))
                    .chain(place),
            );
        }
        table
    }

    fn power_table(&self) -> String {
        let mut table =
            Table::new(4, ["power", "affects", "type", "effect", "range", "duration", "stacks"]);
        for power in &self.powers {
            let parts = Attribute::ALL.iter().zip(power.effect).filter(|&(_, part)| part != 0);
            let parts: Vec<_> =
                parts.map(|(attribute, part)| format!("{part:+} {}", attribute.name())).collect();
            table.row([
                power.members.as_ref().map_or(power.name.clone(), |members| {
                    format!("{} ({})", power.name, listing(members, 2))
                }),
                power.affects.to_owned(),
                power.kind.to_owned(),
                if parts.is_empty() { "none".to_owned() } else { parts.join(", ") },
                power.range.to_string(),
                power.duration.to_string(),
                power.stacks.to_string(),
            ]);
        }
        format!("Powers\n{table}")
    }

    /// Members of a team with the same scores share a row.
    fn pairing_table(&self) -> String {
        let label = |team: &str, id: &str| {
            let of_team = || self.members.iter().filter(|member| member.team == Some(team));
            let scores = of_team().find(|member| member.id == id)?.scores();
            let alike: Vec<_> = of_team()
                .filter(|member| member.scores() == scores)
                .map(|member| member.id.as_str())
                .collect();
            (alike[0] == id).then(|| format!("{team}: {}", listing(alike, 2)))
        };
        let mut table = Table::new(2, ["attacker", "defender", "hit chance", "damage"]);
        for pairing in &self.pairings {
            let other = if pairing.team == "a" { "b" } else { "a" };
            if let (Some(attacker), Some(defender)) =
                (label(pairing.team, &pairing.attacker), label(other, &pairing.defender))
            {
                let damage = (pairing.damage * 1e4).round() / 1e4;
                table.row([
                    attacker,
                    defender,
                    format!("{:.0}%", 100.0 * pairing.hit_chance),
                    damage.to_string(),
                ]);
            }
        }
        format!("Attacks at starting scores\n{table}")
    }
}

/// The number as it was typed: 0.1, not the 0.10000000149 that widening gives.
fn as_typed(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

impl MemberRow {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let member = &scenario.supers()[index];
        let [strength, endurance, agility, speed] = member.starting_scores().0;
        Self {
            team: Some(scenario.team_of(index).key()),
            id: member.id.clone(),
            strength,
            endurance,
            agility,
            speed,
            at: Some(member.location.0.map(as_typed)),
            equipment: member.equipment.iter().map(|item| item.name.clone()).collect(),
            powers: scenario
                .choices(index)
                .iter()
                .map(|&power| scenario.powers()[power].name.clone())
                .collect(),
        }
    }

    fn scores(&self) -> [i32; 4] {
        [self.strength, self.endurance, self.agility, self.speed]
    }
}

impl PowerRow {
    fn new(scenario: &Scenario, index: usize) -> Self {
        let Power { name, effect, duration, kind, range, affects, stacks, .. } =
            &scenario.powers()[index];
        let has_versions = scenario.powers().iter().filter(|other| other.name == *name).count() > 1;
        let holders = (0..scenario.supers().len())
            .filter(|&member| scenario.choices(member).contains(&index));
        let holders = holders.map(|member| {
            format!("{}.{}", scenario.team_of(member).key(), scenario.supers()[member].id)
        });
        Self {
            name: name.clone(),
            members: has_versions.then(|| holders.collect()),
            affects: affects.word(),
            kind: kind.word(),
            range: as_typed(*range),
            effect: effect.0,
            duration: duration.to_value(),
            stacks: *stacks,
        }
    }
}

impl PairingRow {
    fn new(scenario: &Scenario, (attacker, defender): (usize, usize)) -> Self {
        let Opening { hit_chance, damage, .. } = Opening::new(scenario, attacker, defender);
        let team = scenario.team_of(attacker).key();
        let [attacker, defender] =
            [attacker, defender].map(|member| scenario.supers()[member].id.clone());
        Self { team, attacker, defender, hit_chance: f64::from(hit_chance) / 100.0, damage }
    }
}
