//! The integer totals of many battles. Merging them is exact, so how battles were shared out
//! among threads, engines and machines leaves no trace.
//!
//! Checkpoints store these types field by field: see `store/format`.

mod actions;
mod battle_trace;
mod fights;
mod runaway;
mod scalar;
mod story;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

pub use actions::{Actions, PowerTally, Slots, Uncredited};
pub use battle_trace::{BattleTrace, Sums, Traces};
pub use fights::{FightTally, SignedSums};
pub use runaway::Runaway;
pub use scalar::play_scalar;
pub use story::{Band, Figure, Story};

pub use crate::engine::board::Presence;
use crate::model::{Compiled, Team, limits};
use crate::stats::Outcomes;

/// What to count besides outcomes, lengths and survival. Each costs time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    pub actions: bool,
    pub records: bool,
}

/// Some battles of one line-up.
#[derive(Clone, Debug)]
pub struct Bout {
    /// For each seat, a member of the cast.
    pub line_up: Vec<usize>,
    pub battles: Range<u64>,
}

impl Bout {
    pub fn size(&self) -> u64 {
        self.battles.end - self.battles.start
    }
}

/// How a battle ended. The order is that of [`Tally::lengths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Winner {
    A,
    B,
    Draw,
}

impl Winner {
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::Draw];

    pub fn key(self) -> &'static str {
        ["a", "b", "draw"][self as usize]
    }
}

impl From<Option<Team>> for Winner {
    fn from(team: Option<Team>) -> Self {
        team.map_or(Self::Draw, |team| Self::ALL[team as usize])
    }
}

/// The battles that ended one way in one round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Endings {
    pub count: u64,
    /// The lowest of their numbers, to replay. Meaningless while `count` is 0.
    pub first: u64,
}

impl Endings {
    #[inline]
    pub fn add(&mut self, other: Self) {
        if self.count == 0 || (other.count > 0 && other.first < self.first) {
            self.first = other.first;
        }
        self.count += other.count;
    }
}

/// One battle on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Record {
    pub battle: u64,
    pub winner: Winner,
    pub rounds: u32,
    /// Dealt by team a and by team b.
    pub damage: [u64; 2],
    pub survivors: Survivors,
}

/// A bit for each listed seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Survivors(pub [u64; limits::SUPERS / 64]);

impl Survivors {
    #[inline]
    pub fn set(&mut self, member: usize, survived: bool) {
        self.0[member / 64] |= u64::from(survived) << (member % 64);
    }

    /// How many are among the first `size_of_a` members, and how many among the rest.
    pub fn by_team(&self, size_of_a: usize) -> [u64; 2] {
        let all: u32 = self.0.iter().map(|bits| bits.count_ones()).sum();
        let of_a = (0..size_of_a).filter(|&member| self.contains(member)).count() as u64;
        [of_a, u64::from(all) - of_a]
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub battles: u64,
    /// For each length that occurred, the battles by [`Winner`].
    pub lengths: BTreeMap<u32, [Endings; 3]>,
    /// For each listed member, and in a dungeon only for those of team a.
    pub survivals: Vec<u64>,
    pub actions: Option<Actions>,
    /// In battle order. Empty unless [`Detail::records`] was asked for.
    pub records: Vec<Record>,
    /// The draws that ended because triggers or turns went on and on.
    pub runaways: Endings,
    /// Empty unless it is a dungeon.
    pub fights: Vec<FightTally>,
}

impl Tally {
    pub fn empty(scenario: &Compiled, detail: Detail) -> Self {
        let seats = scenario.seats();
        Self {
            survivals: vec![
                0;
                if seats.is_dungeon() { seats.size_of_a } else { scenario.seat_count() }
            ],
            fights: FightTally::blank(scenario),
            actions: detail.actions.then(|| Actions::empty(scenario)),
            ..Self::default()
        }
    }

    /// For an engine whose battles end in any order: each record is there, to be filled in.
    pub fn with_blank_records(scenario: &Compiled, battles: &Range<u64>, detail: Detail) -> Self {
        let survivors = Survivors::default();
        let blank =
            |battle| Record { battle, winner: Winner::Draw, rounds: 0, damage: [0; 2], survivors };
        let records =
            if detail.records { battles.clone().map(blank).collect() } else { Vec::new() };
        Self { records, ..Self::empty(scenario, detail) }
    }

    /// Battles in which everyone stands unhurt until the round limit. Their actions are unknown.
    pub fn of_stalemates(scenario: &Compiled, battles: Range<u64>, detail: Detail) -> Self {
        let (rounds, count) = (scenario.laws().max_rounds, battles.end - battles.start);
        let (mut tally, mut everyone) =
            (Self::with_blank_records(scenario, &battles, detail), Survivors::default());
        let winner = scenario.laws().timeout.into();
        if count > 0 {
            tally.add_endings(rounds, winner, Endings { count, first: battles.start });
        }
        tally.survivals.fill(count);
        (0..tally.survivals.len()).for_each(|member| everyone.set(member, true));
        tally
            .records
            .iter_mut()
            .for_each(|record| *record = Record { winner, rounds, survivors: everyone, ..*record });
        tally
    }

    /// Those of all its battles, by length from 0 and by [`Winner`].
    pub fn set_endings(&mut self, endings: &[[Endings; 3]]) {
        let count = |by_winner: &[Endings; 3]| by_winner.iter().map(|it| it.count).sum::<u64>();
        let mut lengths = Vec::from_iter((0..).zip(endings.iter().copied()));
        lengths.retain(|(_, by_winner)| count(by_winner) > 0);
        self.battles = endings.iter().map(count).sum();
        self.lengths = lengths.into_iter().collect();
    }

    pub fn add_endings(&mut self, rounds: u32, winner: Winner, endings: Endings) {
        self.battles += endings.count;
        self.lengths.entry(rounds).or_default()[winner as usize].add(endings);
    }

    /// Adds the tally of the next battles of the same scenario.
    pub fn merge(&mut self, later: Self) {
        if self.battles == 0 {
            *self = later;
            return;
        }
        for (rounds, endings) in later.lengths {
            for winner in Winner::ALL {
                self.add_endings(rounds, winner, endings[winner as usize]);
            }
        }
        self.survivals.iter_mut().zip(later.survivals).for_each(|(sum, more)| *sum += more);
        if let (Some(actions), Some(more)) = (&mut self.actions, later.actions) {
            actions.merge(more);
        }
        self.records.extend(later.records);
        self.runaways.add(later.runaways);
        self.fights.iter_mut().zip(later.fights).for_each(|(sum, more)| sum.merge(more));
    }

    /// The battles that ended so in the last round that a fight may have.
    pub fn at_the_limit(&self, max_rounds: u32, winner: Winner) -> u64 {
        match (self.fights.last(), winner) {
            (None, _) => self.lengths.get(&max_rounds).map_or(0, |by| by[winner as usize].count),
            (Some(last), Winner::A) => last.at_the_limit[winner as usize],
            _ => self.fights.iter().map(|fight| fight.at_the_limit[winner as usize]).sum(),
        }
    }

    /// For team a.
    pub fn outcomes(&self) -> Outcomes {
        let add = |sums: [u64; 3], by: &[Endings; 3]| [0, 1, 2].map(|at| sums[at] + by[at].count);
        let [wins, losses, draws] = self.lengths.values().fold([0; 3], add);
        Outcomes { losses, draws, wins }
    }

    /// The sum of the battles' lengths, and of their squares.
    pub fn length_sums(&self) -> (u128, u128) {
        self.lengths.iter().fold((0, 0), |(sum, squares), (&rounds, endings)| {
            let count = u128::from(endings.iter().map(|one| one.count).sum::<u64>());
            let rounds = u128::from(rounds);
            (sum + count * rounds, squares + count * rounds * rounds)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::model::samples::random_scenario;

    #[test]
    fn the_tallies_of_parts_merge_into_that_of_the_whole() {
        let (detail, go_on) = (Detail { actions: true, records: true }, AtomicBool::new(false));
        for seed in 0..30 {
            let scenario = random_scenario(seed, 4);
            let play =
                |battles| play_scalar(scenario.compiled(), seed, battles, detail, &go_on).unwrap();
            let mut merged = Tally::default();
            [0..7, 7..7, 7..20].into_iter().for_each(|part| merged.merge(play(part)));
            assert_eq!(merged, play(0..20), "seed {seed}");

            let actions = merged.actions.unwrap();
            let dealt: u128 = actions.powers.iter().map(|power| power.damage_sum).sum();
            let recorded = merged.records.iter().flat_map(|record| record.damage);
            assert_eq!(dealt, actions.damage_taken.iter().sum::<u128>());
            assert_eq!(dealt, recorded.map(u128::from).sum::<u128>());
        }
    }
}
