//! Checkpoints of format 2. Never change these types: change only what they turn into.
//!
//! postcard stores a struct as it does a tuple, so the names stand only where they are unpacked.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{each, v1};
use crate::engine::tally;
use crate::{store, table, verdicts};

/// The step of a tournament, for each matchup: its results, and the sums of its rounds and of
/// their squares.
pub type Outcome = ([u64; 3], u128, u128);

/// The step of a tournament in one slot, for each hero.
pub type Joint = [[u64; 3]; 3];

/// The step of `balance`: the intervals of the battle, of each hero and of the field.
pub type Measured = (BTreeMap<String, [f64; 3]>, Vec<[[f64; 3]; 2]>, [[f64; 3]; 3]);

#[derive(Deserialize)]
pub struct Findings(v1::Findings, Option<String>);

pub type Wave = WaveOf<Point<Tally, Story>, Tally>;

/// Format 3 has the same wave, with other points `P` and tallies `T` in it.
#[derive(Deserialize)]
pub struct WaveOf<P, T>(Vec<P>, Option<P>, Vec<T>);

#[derive(Deserialize)]
pub struct Point<T, S>(u64, Vec<v1::Cell>, u32, usize, Vec<String>, Slots, T, Option<S>);
type Slots = Vec<(usize, String)>;

#[derive(Deserialize)]
pub struct Tally(u64, Lengths, Vec<u64>, Option<(Vec<PowerTally>, Vec<u128>)>, Vec<Record>);
pub type Lengths = Vec<(u32, [(u64, u64); 3])>;

#[derive(Deserialize)]
pub struct Record(u64, v1::Winner, u32, [u64; 2], [u64; 4]);

#[derive(Deserialize)]
pub struct PowerTally(u64, u64, BTreeMap<u32, u64>, u128, Option<[u32; 2]>, u64, u64, u128, u128);

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is read only to be passed over")]
pub struct Story(u64, u64, [Figure; 7], [usize; 2], u64, Vec<[Sums; 3]>, Vec<u64>, Vec<Band>);
pub type Figure = (Sums, Option<(u64, u32)>);
pub type Sums = (u128, u128);
pub type Band = (u32, u64, [[u16; 5]; 2]);

impl From<Findings> for verdicts::Findings {
    fn from(Findings(earlier, sample): Findings) -> Self {
        Self { sample, ..earlier.into() }
    }
}

impl<P: Into<table::Point>, T: Into<tally::Tally>> From<WaveOf<P, T>> for store::Wave {
    fn from(WaveOf(finished, early_records, open): WaveOf<P, T>) -> Self {
        let early_records = early_records.map(Into::into);
        Self { finished: each(finished), early_records, open: each(open) }
    }
}

impl<T: Into<tally::Tally>, S: StoredStory> From<Point<T, S>> for table::Point {
    fn from(old: Point<T, S>) -> Self {
        let Point(index, values, max_rounds, size_of_a, ids, slots, tally, story) = old;
        let (values, tally, story) = (each(values), tally.into(), story.and_then(S::told));
        let (summoners, statuses, timeout) = (Vec::new(), Vec::new(), tally::Winner::Draw);
        Self {
            index,
            values,
            max_rounds,
            size_of_a,
            ids,
            slots,
            tally,
            story,
            summoners,
            statuses,
            timeout,
            dungeon: Default::default(),
        }
    }
}

impl From<Tally> for tally::Tally {
    fn from(Tally(battles, lengths, survivals, actions, records): Tally) -> Self {
        let actions = actions
            .map(|(powers, damage_taken)| tally::Actions::of_blows(each(powers), damage_taken));
        Self {
            battles,
            lengths: v1::by_length(lengths),
            survivals,
            actions,
            records: each(records),
            runaways: Default::default(),
            fights: Vec::new(),
        }
    }
}

impl From<Record> for tally::Record {
    fn from(Record(battle, winner, rounds, damage, survivors): Record) -> Self {
        let (winner, survivors) = (winner.into(), tally::Survivors(survivors));
        Self { battle, winner, rounds, damage, survivors }
    }
}

impl From<PowerTally> for tally::PowerTally {
    fn from(old: PowerTally) -> Self {
        Self {
            uses: old.0,
            attempts: old.1,
            damage: old.2,
            damage_sum: old.3,
            extremes: old.4,
            effects_landed: old.5,
            knockouts: old.6,
            drain: old.7,
            healing: old.8,
        }
    }
}

pub trait StoredStory {
    /// `None` if it has to be told again.
    fn told(self) -> Option<tally::Story>;
}

/// It lacks the members' overkill.
impl StoredStory for Story {
    fn told(self) -> Option<tally::Story> {
        None
    }
}
