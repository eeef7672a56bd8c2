//! Checkpoints of format 1. Never change these types: change only what they turn into.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::each;
use crate::engine::tally;
use crate::{store, table, verdicts};

#[derive(Deserialize)]
pub struct Findings {
    title: String,
    team_names: [String; 2],
    verdict: String,
    notes: Vec<String>,
    warnings: Vec<String>,
    answered: bool,
    battles: u64,
    /// Each path, and the scenario's own value.
    axes: Vec<(String, Option<String>)>,
    zipped: bool,
}

#[derive(Deserialize)]
pub struct Wave(Vec<Point>, Option<Point>, Vec<Tally>);

#[derive(Deserialize)]
struct Point {
    index: u64,
    values: Vec<Cell>,
    max_rounds: u32,
    size_of_a: usize,
    ids: Vec<String>,
    slots: Vec<(usize, String)>,
    tally: Tally,
}

#[derive(Deserialize)]
pub enum Cell {
    Null,
    Int(i64),
    Real(f64),
    Bool(bool),
    Text(String),
}

#[derive(Deserialize)]
struct Tally {
    battles: u64,
    /// For each length and winner, the count of battles and the first of them.
    lengths: Vec<(u32, [(u64, u64); 3])>,
    survivals: Vec<u64>,
    /// Each slot's tally, and the damage that each member took.
    actions: Option<(Vec<PowerTally>, Vec<u128>)>,
    /// Each battle's number, winner, rounds, and damage by team.
    records: Vec<(u64, Winner, u32, [u64; 2])>,
}

#[derive(Deserialize)]
pub enum Winner {
    A,
    B,
    Draw,
}

#[derive(Deserialize)]
struct PowerTally {
    uses: u64,
    attempts: u64,
    damage: BTreeMap<u32, u64>,
    damage_sum: u128,
    effects_landed: u64,
    knockouts: u64,
    drain: u128,
    healing: u128,
}

pub fn by_length(lengths: Vec<(u32, [(u64, u64); 3])>) -> BTreeMap<u32, [tally::Endings; 3]> {
    let endings = |(count, first)| tally::Endings { count, first };
    lengths.into_iter().map(|(rounds, by)| (rounds, by.map(endings))).collect()
}

impl From<Findings> for verdicts::Findings {
    fn from(old: Findings) -> Self {
        let Findings { title, team_names, verdict, notes, warnings, answered, battles, .. } = old;
        let axes =
            old.axes.into_iter().map(|(path, file_value)| verdicts::AxisNote { path, file_value });
        let (axes, zipped) = (axes.collect(), old.zipped);
        let later = Self::default();
        Self {
            title,
            team_names,
            verdict: verdict.into(),
            notes,
            warnings,
            answered,
            battles,
            axes,
            zipped,
            ..later
        }
    }
}

impl From<Wave> for store::Wave {
    fn from(Wave(finished, early_records, open): Wave) -> Self {
        let early_records = early_records.map(Into::into);
        Self { finished: each(finished), early_records, open: each(open) }
    }
}

impl From<Point> for table::Point {
    fn from(Point { index, values, max_rounds, size_of_a, ids, slots, tally }: Point) -> Self {
        Self {
            index,
            values: each(values),
            max_rounds,
            size_of_a,
            ids,
            slots,
            tally: tally.into(),
            story: None,
            summoners: Vec::new(),
            statuses: Vec::new(),
            timeout: tally::Winner::Draw,
            dungeon: Default::default(),
        }
    }
}

impl From<Cell> for table::Cell<'_> {
    fn from(old: Cell) -> Self {
        match old {
            Cell::Null => Self::Null,
            Cell::Int(value) => value.into(),
            Cell::Real(value) => value.into(),
            Cell::Bool(value) => value.into(),
            Cell::Text(value) => value.into(),
        }
    }
}

impl From<Winner> for tally::Winner {
    fn from(old: Winner) -> Self {
        [Self::A, Self::B, Self::Draw][old as usize]
    }
}

impl From<Tally> for tally::Tally {
    fn from(Tally { battles, lengths, survivals, actions, records }: Tally) -> Self {
        let lengths = by_length(lengths);
        let actions = actions
            .map(|(powers, damage_taken)| tally::Actions::of_blows(each(powers), damage_taken));
        let record = |(battle, winner, rounds, damage): (_, Winner, _, _)| {
            let winner = winner.into();
            tally::Record { battle, winner, rounds, damage, survivors: Default::default() }
        };
        Self {
            battles,
            lengths,
            survivals,
            actions,
            records: records.into_iter().map(record).collect(),
            runaways: Default::default(),
            fights: Vec::new(),
        }
    }
}

impl From<PowerTally> for tally::PowerTally {
    fn from(old: PowerTally) -> Self {
        let PowerTally { uses, attempts, damage, damage_sum, effects_landed, knockouts, .. } = old;
        let (drain, healing) = (old.drain, old.healing);
        // Format 1 knows them only as they were binned.
        let extremes =
            damage.keys().next().zip(damage.keys().last()).map(|(&least, &most)| [least, most]);
        Self {
            uses,
            attempts,
            damage,
            damage_sum,
            effects_landed,
            knockouts,
            drain,
            healing,
            extremes,
        }
    }
}
