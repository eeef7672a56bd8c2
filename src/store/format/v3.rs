//! Checkpoints of format 3. Where something is stored as in format 2, its type is that format's.
//!
//! These types follow the working ones until `tests/data/formats/3` is released, and never change
//! after that.

use serde::Deserialize;

use super::v2::{Band, Figure, Lengths, PowerTally, Record, Sums};
use super::{each, v1, v2};
use crate::engine::board::Presence;
use crate::engine::tally;
use crate::model::Team;
use crate::{table, verdicts};

#[derive(Deserialize)]
pub struct Findings(v2::Findings, Option<String>, Vec<[String; 2]>);

pub type Wave = v2::WaveOf<Point, Tally>;

#[derive(Deserialize)]
pub struct Point(v2::Point<Tally, Story>, Vec<bool>, Vec<(usize, String)>, v1::Winner, Dungeon);

type Dungeon = (Vec<String>, Vec<(String, f64, [f64; 2])>);

#[derive(Deserialize)]
pub struct Tally(u64, Lengths, Vec<u64>, Option<Actions>, Vec<Record>, [u64; 2], Vec<Fight>);

#[derive(Deserialize)]
struct Fight([[u64; 2]; 3], [u64; 3], Sums, Sums, Vec<(i128, u128)>);

#[derive(Deserialize)]
struct Actions {
    powers: Vec<PowerTally>,
    damage_taken: Vec<u128>,
    uncredited: Vec<[u128; 3]>,
    presence: Vec<([u64; 3], Vec<[u64; 2]>)>,
}

#[derive(Deserialize)]
pub struct Story(u64, u64, [Figure; 7], [usize; 2], u64, Vec<[Sums; 5]>, Vec<u64>, Vec<Band>);

impl From<Findings> for verdicts::Findings {
    fn from(Findings(earlier, headline, suggestions): Findings) -> Self {
        let named = |[purpose, command]: [String; 2]| verdicts::Suggestion { purpose, command };
        Self {
            headline,
            suggestions: suggestions.into_iter().map(named).collect(),
            ..earlier.into()
        }
    }
}

impl From<Point> for table::Point {
    fn from(Point(earlier, are_of_b, statuses, timeout, (fights, supplies)): Point) -> Self {
        let supply = |(name, unit, limits)| table::Supply { name, unit, limits };
        let dungeon =
            table::Dungeon { fights, supplies: supplies.into_iter().map(supply).collect() };
        let summoners = are_of_b.into_iter().map(|it| Team::BOTH[usize::from(it)]).collect();
        Self { summoners, statuses, timeout: timeout.into(), dungeon, ..earlier.into() }
    }
}

impl From<Tally> for tally::Tally {
    fn from(stored: Tally) -> Self {
        let Tally(battles, lengths, survivals, actions, records, [count, first], fights) = stored;
        let (lengths, actions) = (v1::by_length(lengths), actions.map(Into::into));
        Self {
            battles,
            lengths,
            survivals,
            actions,
            records: each(records),
            runaways: tally::Endings { count, first },
            fights: each(fights),
        }
    }
}

impl From<Fight> for tally::FightTally {
    fn from(Fight(endings, at_the_limit, rounds, members, supplies): Fight) -> Self {
        let [rounds, members] =
            [rounds, members].map(|(values, squares)| tally::Sums { values, squares });
        let signed = |(values, squares)| tally::SignedSums { values, squares };
        let supplies = supplies.into_iter().map(signed).collect();
        let endings = endings.map(|[count, first]| tally::Endings { count, first });
        Self { endings, at_the_limit, rounds, members, supplies }
    }
}

impl From<Actions> for tally::Actions {
    fn from(Actions { powers, damage_taken, uncredited, presence }: Actions) -> Self {
        let present = |([arrived, lost, turns], statuses): ([u64; 3], _)| Presence {
            arrived,
            lost,
            turns,
            statuses,
        };
        let named = |[upkeep_damage, upkeep_healing, paid]: [u128; 3]| tally::Uncredited {
            upkeep_damage,
            upkeep_healing,
            paid,
        };
        Self {
            powers: each(powers),
            damage_taken,
            uncredited: uncredited.into_iter().map(named).collect(),
            presence: presence.into_iter().map(present).collect(),
        }
    }
}

impl v2::StoredStory for Story {
    fn told(self) -> Option<tally::Story> {
        let Story(battles, decided, figures, sizes, full_health, members, first_down, health) =
            self;
        let sums = |(values, squares)| tally::Sums { values, squares };
        let band = |(round, undecided, percentiles)| tally::Band { round, undecided, percentiles };
        let figures = figures.map(|(total, example)| (sums(total), example));
        let members = members.into_iter().map(|member| member.map(sums)).collect();
        let health = health.into_iter().map(band).collect();
        Some(tally::Story {
            battles,
            decided,
            figures,
            sizes,
            full_health,
            members,
            first_down,
            health,
        })
    }
}
