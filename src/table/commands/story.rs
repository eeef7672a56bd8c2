//! The tables that tell how a point's first battles went.

use crate::engine::tally::Figure;
use crate::model::Team;
use crate::model::limits::RUNAWAY;
use crate::stats::{Interval, wilson};
use crate::table::{Point, tables, words};

tables! {
    /// A figure has no value if no battle had a winner.
    StoryRow = "story" {
        metric: Figure,
        value: Option<Interval>,
        /// Those that were watched and had a winner.
        battles: u64,
        /// The first that counts towards a rate.
        example_battle: Option<u64>,
    }
    RoleRow = "story_supers" {
        team: Team,
        id: String,
        battles: u64,
        falls_first_rate: Interval as Rate,
        mean_turns_walking: Interval,
        mean_turns_idle: Interval,
        mean_damage_without_overkill: Interval,
    }
    HealthRow = "story_health" {
        team: Team,
        round: u64,
        undecided_rate: f64 as Rate,
        health_p10: f64 as Rate,
        health_p25: f64 as Rate,
        health_p50: f64 as Rate,
        health_p75: f64 as Rate,
        health_p90: f64 as Rate,
    }
}

words!(Figure, Figure::ALL, "a figure of the story");

impl Point {
    pub(super) fn figures(&self) -> impl Iterator<Item = StoryRow> {
        self.story.iter().flat_map(|story| {
            Figure::ALL.map(|metric| StoryRow {
                metric,
                value: story.estimate(metric),
                battles: story.decided,
                example_battle: story.example(metric).map(|(battle, _)| battle),
            })
        })
    }

    pub fn roles(&self) -> impl Iterator<Item = RoleRow> {
        self.story.iter().flat_map(move |story| {
            // With triggers, summons or a clock, only a runaway bounds what a member does in a round.
            let is_eventful = self.tally.actions.as_ref().is_some_and(|it| !it.presence.is_empty());
            let a_round = if is_eventful { RUNAWAY * self.ids.len() } else { 1 };
            let turns = self.most_rounds() * a_round as f64;
            let battles = story.battles;
            let mut dealt = self.supers().map(|row| row.mean_damage_dealt);
            self.members().map(|it| (it, &story.members[it])).map(
                move |(member, [walking, idle, ..])| RoleRow {
                    team: self.team(member),
                    id: self.ids[member].clone(),
                    battles,
                    falls_first_rate: wilson(story.first_down[member], battles),
                    mean_turns_walking: walking.mean(battles, turns),
                    mean_turns_idle: idle.mean(battles, turns),
                    mean_damage_without_overkill: story.without_overkill(
                        member,
                        dealt.next(),
                        turns * story.full_health as f64,
                    ),
                },
            )
        })
    }

    pub(super) fn health(&self) -> impl Iterator<Item = HealthRow> {
        let of_team = move |team: Team| {
            self.story.iter().flat_map(move |story| {
                story.health.iter().map(move |band| {
                    let [health_p10, health_p25, health_p50, health_p75, health_p90] = band
                        .percentiles[team as usize]
                        .map(|thousandths| f64::from(thousandths) / 1000.0);
                    let (round, undecided_rate) =
                        (band.round.into(), band.undecided as f64 / story.battles as f64);
                    HealthRow {
                        team,
                        round,
                        undecided_rate,
                        health_p10,
                        health_p25,
                        health_p50,
                        health_p75,
                        health_p90,
                    }
                })
            })
        };
        Team::BOTH.into_iter().flat_map(of_team)
    }
}
