//! The tables of `run` and `sweep`: rows from the tally of each point.

use serde::{Deserialize, Serialize};

use super::{Cell, ColumnSpec, Kind, Rows, TableSpec};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, mean_interval, nearest_rank, score_interval, wilson};
use crate::tally::{Outcomes, PowerTally, Slots, Tally};

const PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Table {
    Summary,
    Supers,
    Powers,
    Damage,
    Rounds,
    Battles,
}

impl Table {
    pub const ALL: [Self; 6] =
        [Self::Summary, Self::Supers, Self::Powers, Self::Damage, Self::Rounds, Self::Battles];

    pub fn name(self) -> &'static str {
        ["summary", "supers", "powers", "damage", "rounds", "battles"][self as usize]
    }

    pub fn needs_actions(self) -> bool {
        matches!(self, Self::Supers | Self::Powers | Self::Damage)
    }

    /// Its columns: `point`, the axes, then its own.
    pub fn spec(self, axes: &[ColumnSpec]) -> TableSpec {
        use Kind::{Int, Real, Text};
        let own: &[(Kind, &str)] = match self {
            Self::Summary => &[(Int, "battles wins_a wins_b draws")],
            Self::Supers => &[
                (Text, "team id"),
                (Real, "survival_rate mean_damage_dealt mean_damage_taken mean_knockouts"),
                (Real, "mean_drain mean_healing"),
            ],
            Self::Powers => &[
                (Text, "team id power"),
                (Int, "uses attempts hits"),
                (Real, "hit_rate mean_damage"),
                (Int, "effects_landed knockouts"),
                (Real, "mean_drain mean_healing"),
                (
                    Int,
                    "damage_min damage_p5 damage_p25 damage_p50 damage_p75 damage_p95 damage_max",
                ),
            ],
            Self::Damage => &[(Text, "team id power"), (Int, "damage hits")],
            Self::Rounds => &[(Int, "rounds wins_a wins_b draws")],
            Self::Battles => {
                &[(Int, "battle"), (Text, "winner"), (Int, "rounds damage_a damage_b")]
            }
        };
        let column = |name: &str, kind| ColumnSpec { name: name.to_owned(), kind };
        let mut columns = vec![column("point", Int)];
        columns.extend_from_slice(axes);
        for &(kind, names) in own {
            columns.extend(names.split(' ').map(|name| column(name, kind)));
        }
        if self == Self::Summary {
            for metric in Summary::METRICS {
                columns.extend(
                    ["", "_low", "_high"].map(|end| column(&format!("{metric}{end}"), Real)),
                );
            }
        }
        TableSpec { name: self.name().to_owned(), columns }
    }

    /// Adds a point's rows. Those of `battles` come from whichever records it now holds.
    pub fn add(self, point: &Point, rows: &mut Rows) {
        let index = Cell::from(point.index);
        let mut row =
            |cells: &[Cell<'_>]| rows.push([&index].into_iter().chain(&point.values).chain(cells));
        match self {
            Self::Summary => point.summary_row(&mut row),
            Self::Supers => point.super_rows(&mut row),
            Self::Powers => point.power_rows(&mut row),
            Self::Damage => point.damage_rows(&mut row),
            Self::Rounds => point.round_rows(&mut row),
            Self::Battles => point.battle_rows(&mut row),
        }
    }
}

/// A point's rates and means, with their 95% intervals.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub win_rate_a: Interval,
    pub win_rate_b: Interval,
    pub draw_rate: Interval,
    pub score_a: Interval,
    pub mean_rounds: Interval,
}

impl Summary {
    pub const METRICS: [&str; 5] =
        ["win_rate_a", "win_rate_b", "draw_rate", "score_a", "mean_rounds"];

    /// In the order of [`Self::METRICS`].
    pub fn metrics(&self) -> [Interval; 5] {
        [self.win_rate_a, self.win_rate_b, self.draw_rate, self.score_a, self.mean_rounds]
    }
}

/// All that the tables need to know of one point, so that they can be written from a checkpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub index: u64,
    /// One for each axis.
    pub values: Vec<Cell<'static>>,
    pub max_rounds: u32,
    pub size_of_a: usize,
    /// Empty unless the tally has actions.
    pub ids: Vec<String>,
    /// The member and the power's name of each of the tally's slots.
    pub slots: Vec<(usize, String)>,
    pub tally: Tally,
}

type Row<'a> = dyn FnMut(&[Cell<'_>]) + 'a;

impl Point {
    pub fn new(index: u64, values: Vec<Cell<'static>>, scenario: &Scenario, tally: Tally) -> Self {
        let (mut ids, mut slots) = (Vec::new(), Vec::new());
        if tally.actions.is_some() {
            ids.extend(scenario.supers().iter().map(|member| member.id.clone()));
            let named =
                |(member, power): (usize, usize)| (member, scenario.powers()[power].name.clone());
            slots.extend(Slots::of(scenario).pairs.into_iter().map(named));
        }
        let (max_rounds, size_of_a) =
            (scenario.rules().max_rounds as u32, scenario.members(Team::A).len());
        Self { index, values, max_rounds, size_of_a, ids, slots, tally }
    }

    pub fn summary(&self) -> Summary {
        let (Outcomes { wins_a, wins_b, draws }, battles) =
            (self.tally.outcomes(), self.tally.battles);
        let (sum, sum_of_squares) = self.tally.length_sums();
        Summary {
            win_rate_a: wilson(wins_a, battles),
            win_rate_b: wilson(wins_b, battles),
            draw_rate: wilson(draws, battles),
            score_a: score_interval(wins_a, draws, wins_b),
            mean_rounds: mean_interval(battles, sum, sum_of_squares)
                .within(1.0, self.max_rounds.into()),
        }
    }

    fn team(&self, member: usize) -> &'static str {
        Team::BOTH[usize::from(member >= self.size_of_a)].key()
    }

    fn a_battle(&self, total: u128) -> Cell<'static> {
        mean(total, self.tally.battles)
    }

    /// Each slot's `team`, `id` and `power` cells, with its tally.
    fn powers(&self) -> impl Iterator<Item = ([Cell<'_>; 3], &PowerTally)> {
        let labels = self
            .slots
            .iter()
            .map(|(member, power)| [self.team(*member), &self.ids[*member], power].map(Cell::from));
        labels.zip(self.tally.actions.iter().flat_map(|actions| &actions.powers))
    }

    fn summary_row(&self, row: &mut Row<'_>) {
        let Outcomes { wins_a, wins_b, draws } = self.tally.outcomes();
        let mut cells = Vec::from([self.tally.battles, wins_a, wins_b, draws].map(Cell::from));
        for Interval { estimate, low, high } in self.summary().metrics() {
            cells.extend([estimate, low, high].map(Cell::from));
        }
        row(&cells);
    }

    fn super_rows(&self, row: &mut Row<'_>) {
        let Some(actions) = &self.tally.actions else { return };
        let mut done = vec![[0; 4]; self.ids.len()];
        for ((member, _), power) in self.slots.iter().zip(&actions.powers) {
            let more = [power.damage_sum, power.knockouts.into(), power.drain, power.healing];
            done[*member].iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        for (member, [dealt, knockouts, drain, healing]) in done.into_iter().enumerate() {
            row(&[
                self.team(member).into(),
                self.ids[member].as_str().into(),
                self.a_battle(self.tally.survivals[member].into()),
                self.a_battle(dealt),
                self.a_battle(actions.damage_taken[member]),
                self.a_battle(knockouts),
                self.a_battle(drain),
                self.a_battle(healing),
            ]);
        }
    }

    fn power_rows(&self, row: &mut Row<'_>) {
        for (labels, power) in self.powers() {
            let hits = power.hits();
            let sorted: Vec<_> =
                power.damage.iter().map(|(&damage, &hits)| (damage.into(), hits)).collect();
            let mut cells = Vec::from(labels);
            cells.extend([power.uses, power.attempts, hits].map(Cell::from));
            cells.extend([mean(hits.into(), power.attempts), mean(power.damage_sum, hits)]);
            cells.extend([power.effects_landed, power.knockouts].map(Cell::from));
            cells.extend([power.drain, power.healing].map(|total| self.a_battle(total)));
            cells.push(sorted.first().map(|least| least.0).into());
            cells.extend(PERCENTILES.map(|percent| nearest_rank(&sorted, percent).into()));
            cells.push(sorted.last().map(|most| most.0).into());
            row(&cells);
        }
    }

    fn damage_rows(&self, row: &mut Row<'_>) {
        for ([team, id, name], power) in self.powers() {
            let mut cells = [team, id, name, Cell::Null, Cell::Null];
            for (&damage, &hits) in &power.damage {
                [cells[3], cells[4]] = [damage.into(), hits].map(Cell::from);
                row(&cells);
            }
        }
    }

    fn round_rows(&self, row: &mut Row<'_>) {
        for (&rounds, [wins_a, wins_b, draws]) in &self.tally.lengths {
            row(&[rounds.into(), wins_a.count, wins_b.count, draws.count].map(Cell::from));
        }
    }

    fn battle_rows(&self, row: &mut Row<'_>) {
        for record in &self.tally.records {
            let [damage_a, damage_b] = record.damage.map(Cell::from);
            let rounds = u64::from(record.rounds).into();
            row(&[record.battle.into(), record.winner.key().into(), rounds, damage_a, damage_b]);
        }
    }
}

/// A mean of nothing is null.
fn mean(total: u128, count: u64) -> Cell<'static> {
    (count > 0).then(|| total as f64 / count as f64).into()
}
