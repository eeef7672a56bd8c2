//! The tables of `run` and `sweep`, and their rows from the tally of each point.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use crate::engine::tally::{PowerTally, Slots, Story, Tally, Winner};
use crate::model::program::Rule;
use crate::model::{Scenario, Team};
use crate::stats::{Interval, Outcomes, mean_interval, nearest_rank, wilson};
use crate::table::{Cell, Column, Dungeon, Unit, tables};

/// The column that opens each of these tables. The axes follow it.
pub const POINT: Column<u64> = Column::new("point", Unit::Plain);

tables! {
    SummaryRow = "summary" {
        battles: u64,
        wins_a: u64,
        wins_b: u64,
        draws: u64,
        win_rate_a: Interval as Rate,
        win_rate_b: Interval as Rate,
        draw_rate: Interval as Rate,
        score_a: Interval as Rate,
        mean_rounds: Interval,
    }
    SuperRow = "supers" {
        team: Team,
        id: String,
        /// A summon has none, and nor has a monster of a dungeon.
        survival_rate: Option<f64> as Rate,
        mean_damage_dealt: f64,
        /// From hits and from upkeep.
        mean_damage_taken: f64,
        mean_knockouts: f64,
        mean_drain: f64,
        mean_healing: f64,
        mean_upkeep_damage: Option<f64>,
        mean_upkeep_healing: Option<f64>,
        mean_health_paid: Option<f64>,
    }
    PowerRow = "powers" {
        team: Team,
        id: String,
        power: String,
        uses: u64,
        attempts: u64,
        hits: u64,
        hit_rate: Option<f64> as Rate,
        mean_damage: Option<f64>,
        effects_landed: u64,
        knockouts: u64,
        mean_drain: f64,
        mean_healing: f64,
        damage_min: Option<u64>,
        damage_p5: Option<u64>,
        damage_p25: Option<u64>,
        damage_p50: Option<u64>,
        damage_p75: Option<u64>,
        damage_p95: Option<u64>,
        damage_max: Option<u64>,
    }
    DamageRow = "damage" { team: Team, id: String, power: String, damage: u64, hits: u64 }
    RoundRow = "rounds" { rounds: u64, wins_a: u64, wins_b: u64, draws: u64 }
    BattleRow = "battles" {
        battle: u64,
        winner: Winner,
        rounds: u64,
        damage_a: u64,
        damage_b: u64,
        survivors_a: Option<u64>,
        survivors_b: Option<u64>,
    }
}

impl SummaryRow {
    /// For team a.
    pub fn outcomes(&self) -> Outcomes {
        Outcomes { losses: self.wins_b, draws: self.draws, wins: self.wins_a }
    }

    /// Won by a, won by b, and drawn.
    pub fn rates(&self) -> [Interval; 3] {
        [self.win_rate_a, self.win_rate_b, self.draw_rate]
    }
}

impl SuperRow {
    /// What upkeep took and gave, and what costs took. They are 0 where nobody counted them.
    pub fn uncredited(&self) -> [f64; 3] {
        [self.mean_upkeep_damage, self.mean_upkeep_healing, self.mean_health_paid]
            .map(Option::unwrap_or_default)
    }
}

/// All that the tables need to know of one point, so that they can be written from a checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Point {
    pub index: u64,
    /// One for each axis.
    pub values: Vec<Cell<'static>>,
    pub max_rounds: u32,
    pub size_of_a: usize,
    /// Of the cast. Empty unless the tally has actions, or there is a story.
    pub ids: Vec<String>,
    /// The member and the power's name of each of the tally's slots.
    pub slots: Vec<(usize, String)>,
    pub tally: Tally,
    pub story: Option<Story>,
    /// The team of each hero that is summoned. They are the last of `ids`.
    #[serde(serialize_with = "serialize_teams")]
    pub summoners: Vec<Team>,
    /// The number and name of each status that somebody can give.
    pub statuses: Vec<(usize, String)>,
    /// How a battle ends when the rounds run out.
    pub timeout: Winner,
    pub dungeon: Dungeon,
}

fn serialize_teams<S: Serializer>(teams: &[Team], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(teams.iter().map(|&team| team == Team::B))
}

/// A summon goes by its hero's name, unless a listed member of its team has that.
fn ids(scenario: &Scenario) -> Vec<String> {
    let id = |member| {
        let (id, listed) = (scenario.id_of(member), scenario.members(scenario.team_of(member)));
        let is_taken =
            !listed.contains(&member) && listed.into_iter().any(|it| scenario.id_of(it) == id);
        if is_taken { format!("{id} (summoned)") } else { id.to_owned() }
    };
    (0..scenario.compiled().cast().len()).map(id).collect()
}

impl Point {
    pub fn new(index: u64, values: Vec<Cell<'static>>, scenario: &Scenario, tally: Tally) -> Self {
        let (compiled, (mut ids, mut slots, mut statuses)) =
            (scenario.compiled(), <(Vec<_>, Vec<_>, Vec<_>)>::default());
        if tally.actions.is_some() {
            ids = self::ids(scenario);
            let rules = compiled.cast().iter().flat_map(|member| member.rules());
            let given = BTreeSet::from_iter(rules.flat_map(Rule::gives));
            statuses
                .extend(given.into_iter().map(|it| (it, scenario.game().statuses()[it].clone())));
            let named =
                |(member, power): (usize, usize)| (member, scenario.powers()[power].name.clone());
            slots.extend(Slots::of(compiled).pairs.into_iter().map(named));
        }
        let (max_rounds, size_of_a) =
            (scenario.rules().max_rounds as u32, scenario.members(Team::A).len());
        let summoners = compiled.summons().map(|member| scenario.team_of(member)).collect();
        let timeout = compiled.laws().timeout.into();
        Self {
            index,
            values,
            max_rounds,
            size_of_a,
            ids,
            slots,
            tally,
            story: None,
            summoners,
            statuses,
            timeout,
            dungeon: Dungeon::of(scenario),
        }
    }

    pub fn tell(&mut self, scenario: &Scenario, story: Story) {
        self.ids = ids(scenario);
        self.story = Some(story);
    }

    pub fn summary(&self) -> SummaryRow {
        let (outcomes, battles) = (self.tally.outcomes(), self.tally.battles);
        let Outcomes { wins: wins_a, losses: wins_b, draws } = outcomes;
        SummaryRow {
            battles,
            wins_a,
            wins_b,
            draws,
            win_rate_a: wilson(wins_a, battles),
            win_rate_b: wilson(wins_b, battles),
            draw_rate: wilson(draws, battles),
            score_a: outcomes.score(),
            mean_rounds: self.mean_rounds(),
        }
    }

    pub(super) fn mean_rounds(&self) -> Interval {
        let (sum, sum_of_squares) = self.tally.length_sums();
        mean_interval(self.tally.battles, sum, sum_of_squares).within(1.0, self.most_rounds())
    }

    pub(super) fn team(&self, member: usize) -> Team {
        self.summoner(member).unwrap_or(Team::BOTH[usize::from(member >= self.size_of_a)])
    }

    /// A member's team, if it is summoned.
    pub(super) fn summoner(&self, member: usize) -> Option<Team> {
        Some(self.summoners[(member + self.summoners.len()).checked_sub(self.ids.len())?])
    }

    /// The round in which battles that are undecided become draws, unless a team wins those.
    pub fn draws_after(&self) -> Option<u32> {
        (self.timeout == Winner::Draw).then_some(self.max_rounds)
    }

    /// The share of battles that the team which `rules.timeout` favours won in the last round.
    pub fn timeout_rate(&self) -> f64 {
        match self.timeout {
            Winner::Draw => 0.0,
            team => self.a_battle(self.tally.at_the_limit(self.max_rounds, team).into()),
        }
    }

    /// That a battle can have.
    pub(super) fn most_rounds(&self) -> f64 {
        f64::from(self.max_rounds) * self.tally.fights.len().max(1) as f64
    }

    pub(super) fn a_battle(&self, total: u128) -> f64 {
        total as f64 / self.tally.battles as f64
    }

    /// Each slot's member and power, with its tally.
    fn tallies(&self) -> impl Iterator<Item = (usize, &String, &PowerTally)> {
        let tallies = self.tally.actions.iter().flat_map(|actions| &actions.powers);
        let all = self.slots.iter().zip(tallies);
        let of_team = move |team| all.clone().filter(move |(slot, _)| self.team(slot.0) == team);
        Team::BOTH
            .into_iter()
            .flat_map(of_team)
            .map(|((member, power), tally)| (*member, power, tally))
    }

    /// The cast in the order of the tables: each team's listed members, and then its summons.
    pub(super) fn members(&self) -> impl Iterator<Item = usize> + Clone {
        let of_team = move |team| (0..self.ids.len()).filter(move |&it| self.team(it) == team);
        Team::BOTH.into_iter().flat_map(of_team)
    }

    pub fn supers(&self) -> impl Iterator<Item = SuperRow> {
        let mut tallies = vec![Vec::new(); self.ids.len()];
        self.tallies().for_each(|(member, _, tally)| tallies[member].push(tally));
        let counted = self.members().filter_map(|it| Some((it, self.tally.actions.as_ref()?)));
        counted.map(move |(member, actions)| {
            let (hits, other) = (actions.damage_taken[member], actions.uncredited[member]);
            let (tallies, survivals) = (&tallies[member], self.tally.survivals.get(member));
            let mean = |of: fn(&&PowerTally) -> u128| self.a_battle(tallies.iter().map(of).sum());
            SuperRow {
                team: self.team(member),
                id: self.ids[member].clone(),
                survival_rate: survivals.map(|&count| self.a_battle(count.into())),
                mean_damage_dealt: mean(|tally| tally.damage_sum),
                mean_damage_taken: self.a_battle(hits + other.upkeep_damage),
                mean_knockouts: mean(|tally| tally.knockouts.into()),
                mean_drain: mean(|tally| tally.drain),
                mean_healing: mean(|tally| tally.healing),
                mean_upkeep_damage: Some(self.a_battle(other.upkeep_damage)),
                mean_upkeep_healing: Some(self.a_battle(other.upkeep_healing)),
                mean_health_paid: Some(self.a_battle(other.paid)),
            }
        })
    }

    pub fn powers(&self) -> impl Iterator<Item = PowerRow> {
        self.tallies().map(|(member, power, tally)| {
            let sorted: Vec<_> =
                tally.damage.iter().map(|(&damage, &hits)| (damage.into(), hits)).collect();
            let mean = |total: u128, count: u64| (count > 0).then(|| total as f64 / count as f64);
            let extremes = tally.extremes.map(|extremes| extremes.map(u64::from));
            let percentile = |percent| {
                let [least, most] = extremes?;
                nearest_rank(&sorted, percent).map(|binned: u64| binned.clamp(least, most))
            };
            PowerRow {
                team: self.team(member),
                id: self.ids[member].clone(),
                power: power.clone(),
                uses: tally.uses,
                attempts: tally.attempts,
                hits: tally.hits(),
                hit_rate: mean(tally.hits().into(), tally.attempts),
                mean_damage: mean(tally.damage_sum, tally.hits()),
                effects_landed: tally.effects_landed,
                knockouts: tally.knockouts,
                mean_drain: self.a_battle(tally.drain),
                mean_healing: self.a_battle(tally.healing),
                damage_min: extremes.map(|[least, _]| least),
                damage_p5: percentile(5),
                damage_p25: percentile(25),
                damage_p50: percentile(50),
                damage_p75: percentile(75),
                damage_p95: percentile(95),
                damage_max: extremes.map(|[_, most]| most),
            }
        })
    }

    /// Lends each row, as there are too many to copy the names for each.
    pub(super) fn each_damage(&self, mut visit: impl FnMut(&DamageRow)) {
        for (member, power, tally) in self.tallies() {
            let (team, id, power) = (self.team(member), self.ids[member].clone(), power.clone());
            let mut row = DamageRow { team, id, power, damage: 0, hits: 0 };
            for (&damage, &hits) in &tally.damage {
                (row.damage, row.hits) = (damage.into(), hits);
                visit(&row);
            }
        }
    }

    pub(super) fn rounds(&self) -> impl Iterator<Item = RoundRow> {
        self.tally.lengths.iter().map(|(&rounds, endings)| {
            let [wins_a, wins_b, draws] = endings.map(|endings| endings.count);
            RoundRow { rounds: rounds.into(), wins_a, wins_b, draws }
        })
    }

    pub(super) fn battles(&self) -> impl Iterator<Item = BattleRow> {
        self.tally.records.iter().map(|record| {
            let (rounds, [damage_a, damage_b]) = (record.rounds.into(), record.damage);
            let [survivors_a, survivors_b] = record.survivors.by_team(self.size_of_a).map(Some);
            BattleRow {
                battle: record.battle,
                winner: record.winner,
                rounds,
                damage_a,
                damage_b,
                survivors_a,
                survivors_b,
            }
        })
    }
}
