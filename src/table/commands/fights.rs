//! The tables of a dungeon: where parties are stopped, and what they reach each fight with.

use serde::Serialize;

use crate::engine::tally::{FightTally, Winner};
use crate::model::program::{Adjusted, Operation, Rule};
use crate::model::{Scenario, Team};
use crate::stats::{Interval, leaders, wilson};
use crate::table::{Point, tables};

tables! {
    /// What is optional is over the battles that reached the fight.
    FightRow = "fights" {
        /// From 1.
        fight: u64,
        name: String,
        reached: u64,
        wins_a: u64,
        wins_b: u64,
        draws: u64,
        reached_rate: Interval as Rate,
        /// The share of all battles in which it was lost or drawn.
        stopped_rate: Interval as Rate,
        win_rate_a: Option<Interval> as Rate,
        mean_rounds: Option<Interval>,
        /// On arrival, here and in the next.
        mean_members: Option<Interval>,
        health_rate: Option<Interval> as Rate,
        /// The first that was lost in it, or else drawn.
        example_battle: Option<u64>,
    }

    /// What those of the party who stand have between them on arrival.
    PoolRow = "fight_pools" {
        fight: u64,
        name: String,
        attribute: String,
        at_start: f64,
        mean_left: Option<Interval>,
        /// There is none unless the party starts with some.
        left_rate: Option<Interval> as Rate,
    }
}

impl FightRow {
    /// The fights that no other clearly outdoes in stopping parties. None if all get through.
    pub fn deadliest(rows: &[Self]) -> Vec<&Self> {
        leaders(rows.iter().filter(|row| row.wins_a < row.reached), |row| row.stopped_rate)
    }
}

/// The names that go with a tally's fights. It is empty unless the scenario is a dungeon.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dungeon {
    pub fights: Vec<String>,
    /// Health comes first.
    pub supplies: Vec<Supply>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Supply {
    pub name: String,
    /// How many steps make 1.
    pub unit: f64,
    /// The least and the most that a party can have, in steps.
    pub limits: [f64; 2],
}

impl Dungeon {
    pub fn of(scenario: &Scenario) -> Self {
        let (compiled, laws) = (scenario.compiled(), scenario.compiled().laws());
        let supply = |attribute: usize| {
            let scale = laws.scales[attribute];
            let rules = compiled.cast().iter().flat_map(|member| member.rules());
            let grows = rules.flat_map(Rule::operations).any(|it| {
                matches!(it, Operation::Adjust { what, .. } if *what == Adjusted::Start(attribute))
            });
            let size = if scale.is_team { 1 } else { scenario.members(Team::A).len() };
            let most = compiled.cast()[..size].iter().map(|member| match scale.is_pool && !grows {
                true => f64::from(member.start[attribute].max(0)),
                false => f64::from(scale.max.max(0)),
            });
            let limits = [size as f64 * f64::from(scale.min.min(0)), most.sum()];
            let name = scenario.game().attributes()[attribute].name.clone();
            Supply { name, unit: scale.unit, limits }
        };
        Self {
            fights: scenario.fights().iter().map(|fight| fight.name.clone()).collect(),
            supplies: laws.supplies().filter(|_| scenario.is_dungeon()).map(supply).collect(),
        }
    }
}

impl Point {
    fn each_fight(&self) -> impl Iterator<Item = ((u64, &String), &FightTally)> {
        (1..).zip(&self.dungeon.fights).zip(&self.tally.fights)
    }

    pub fn fights(&self) -> impl Iterator<Item = FightRow> {
        self.each_fight().map(|((fight, name), tally)| {
            let (battles, reached) = (self.tally.battles, tally.reached());
            let [wins_a, wins_b, draws] = tally.endings.map(|it| it.count);
            let stops = [Winner::B, Winner::Draw].map(|it| tally.endings[it as usize]);
            let if_reached = |mean: &dyn Fn() -> Interval| (reached > 0).then(mean);
            let from_one = |mean: Interval| mean.within(1.0, f64::INFINITY);
            FightRow {
                fight,
                name: name.clone(),
                reached,
                wins_a,
                wins_b,
                draws,
                reached_rate: if fight == 1 {
                    Interval::around(1.0, 0.0)
                } else {
                    wilson(reached, battles)
                },
                stopped_rate: wilson(wins_b + draws, battles),
                win_rate_a: if_reached(&|| wilson(wins_a, reached)),
                mean_rounds: if_reached(&|| {
                    from_one(tally.rounds.mean(reached, self.max_rounds.into()))
                }),
                mean_members: if_reached(&|| {
                    from_one(tally.members.mean(reached, self.size_of_a as f64))
                }),
                health_rate: self.pool(fight, name, tally, 0).left_rate,
                example_battle: stops.iter().find(|it| it.count > 0).map(|it| it.first),
            }
        })
    }

    pub fn pools(&self) -> impl Iterator<Item = PoolRow> {
        self.each_fight().flat_map(move |((fight, name), tally)| {
            (0..self.dungeon.supplies.len())
                .map(move |supply| self.pool(fight, name, tally, supply))
        })
    }

    fn pool(&self, fight: u64, name: &str, tally: &FightTally, supply: usize) -> PoolRow {
        let Supply { name: attribute, unit, limits: [least, most] } =
            &self.dungeon.supplies[supply];
        // Every party comes to the first fight alike.
        let full = (self.tally.fights[0].supplies[supply].values
            / i128::from(self.tally.battles.max(1))) as f64;
        let left = (tally.reached() > 0)
            .then(|| tally.supplies[supply].mean(tally.reached()).within(*least, *most));
        let over = |whole: f64| {
            left.map(|it| Interval {
                estimate: it.estimate / whole,
                low: it.low / whole,
                high: it.high / whole,
            })
        };
        PoolRow {
            fight,
            name: name.to_owned(),
            attribute: attribute.clone(),
            at_start: full / unit,
            mean_left: over(*unit),
            left_rate: over(full).filter(|_| full > 0.0),
        }
    }
}
