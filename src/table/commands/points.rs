//! The tables of `run` and `sweep`, and their rows from the tally of each point.

use serde::Serialize;

use crate::engine::tally::{PowerTally, Slots, Story, Tally, Winner};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, Outcomes, mean_interval, nearest_rank, wilson};
use crate::table::{Cell, Column, Unit, tables};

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
        survival_rate: f64 as Rate,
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
    /// Empty unless the tally has actions, or there is a story.
    pub ids: Vec<String>,
    /// The member and the power's name of each of the tally's slots.
    pub slots: Vec<(usize, String)>,
    pub tally: Tally,
    pub story: Option<Story>,
}

impl Point {
    pub fn new(index: u64, values: Vec<Cell<'static>>, scenario: &Scenario, tally: Tally) -> Self {
        let (mut ids, mut slots) = (Vec::new(), Vec::new());
        if tally.actions.is_some() {
            ids.extend(scenario.supers().iter().map(|member| member.id.clone()));
            let named =
                |(member, power): (usize, usize)| (member, scenario.powers()[power].name.clone());
            slots.extend(Slots::of(scenario.compiled()).pairs.into_iter().map(named));
        }
        let (max_rounds, size_of_a) =
            (scenario.rules().max_rounds as u32, scenario.members(Team::A).len());
        Self { index, values, max_rounds, size_of_a, ids, slots, tally, story: None }
    }

    pub fn tell(&mut self, scenario: &Scenario, story: Story) {
        self.ids = scenario.supers().iter().map(|member| member.id.clone()).collect();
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
        mean_interval(self.tally.battles, sum, sum_of_squares).within(1.0, self.max_rounds.into())
    }

    pub(super) fn team(&self, member: usize) -> Team {
        Team::BOTH[usize::from(member >= self.size_of_a)]
    }

    fn a_battle(&self, total: u128) -> f64 {
        total as f64 / self.tally.battles as f64
    }

    /// Each slot's member and power, with its tally.
    fn tallies(&self) -> impl Iterator<Item = (usize, &String, &PowerTally)> {
        let tallies = self.tally.actions.iter().flat_map(|actions| &actions.powers);
        self.slots.iter().zip(tallies).map(|((member, power), tally)| (*member, power, tally))
    }

    pub fn supers(&self) -> impl Iterator<Item = SuperRow> {
        let actions = self.tally.actions.iter();
        let taken = actions.flat_map(|it| it.damage_taken.iter().zip(&it.uncredited));
        let mut tallies = vec![Vec::new(); self.ids.len()];
        self.tallies().for_each(|(member, _, tally)| tallies[member].push(tally));
        tallies.into_iter().zip(taken).enumerate().map(|(member, (tallies, (hits, other)))| {
            let mean = |of: fn(&&PowerTally) -> u128| self.a_battle(tallies.iter().map(of).sum());
            SuperRow {
                team: self.team(member),
                id: self.ids[member].clone(),
                survival_rate: self.a_battle(self.tally.survivals[member].into()),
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
