//! How each fight of a dungeon went, and what the party came to it with.

use serde::Serialize;

use super::{Endings, Sums, Winner};
use crate::engine::board::Outcome;
use crate::model::{Compiled, Team};
use crate::stats::{Interval, mean_interval};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FightTally {
    /// The battles that reached it, by how it ended: see [`Winner`].
    pub endings: [Endings; 3],
    /// Those of them in which it lasted `max_rounds`.
    pub at_the_limit: [u64; 3],
    pub rounds: Sums,
    /// The members of the party who stood on arrival.
    pub members: Sums,
    /// What they had between them, for each of [`Laws::supplies`](crate::model::program::Laws).
    pub supplies: Vec<SignedSums>,
}

/// Of a whole number over battles, which may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SignedSums {
    pub values: i128,
    pub squares: u128,
}

impl SignedSums {
    fn merge(&mut self, other: Self) {
        self.values += other.values;
        self.squares += other.squares;
    }

    pub fn mean(self, battles: u64) -> Interval {
        let size = mean_interval(battles, self.values.unsigned_abs(), self.squares);
        size.mapped(if self.values < 0 { -1.0 } else { 1.0 }, 0.0)
    }
}

impl FightTally {
    /// One for each fight, and none unless it is a dungeon.
    pub fn blank(scenario: &Compiled) -> Vec<Self> {
        let blank = || Self {
            supplies: scenario.laws().supplies().map(|_| SignedSums::default()).collect(),
            ..Self::default()
        };
        scenario.seats().fights.iter().map(|_| blank()).collect()
    }

    pub fn reached(&self) -> u64 {
        self.endings.iter().map(|it| it.count).sum()
    }

    /// `current` gives a seat's value of an attribute in steps, before any status or aura.
    pub fn arrive(&mut self, scenario: &Compiled, current: impl Fn(usize, usize) -> i32) {
        let laws = scenario.laws();
        let standing = scenario.seats_of(Team::A).filter(|&seat| current(seat, laws.health) > 0);
        self.members.add(standing.clone().count() as u64);
        for (sums, attribute) in self.supplies.iter_mut().zip(laws.supplies()) {
            let bearers = if laws.scales[attribute].is_team { 1 } else { usize::MAX };
            let values = standing.clone().take(bearers).map(|seat| current(seat, attribute));
            let total: i128 = values.map(i128::from).sum();
            sums.merge(SignedSums { values: total, squares: total.unsigned_abs().pow(2) });
        }
    }

    /// `outcome` is that of this fight alone.
    pub fn end(&mut self, scenario: &Compiled, battle: u64, outcome: Outcome) {
        let winner = Winner::from(outcome.winner) as usize;
        self.endings[winner].add(Endings { count: 1, first: battle });
        self.at_the_limit[winner] += u64::from(outcome.rounds == scenario.laws().max_rounds);
        self.rounds.add(outcome.rounds.into());
    }

    pub(super) fn merge(&mut self, other: Self) {
        for winner in 0..Winner::ALL.len() {
            self.endings[winner].add(other.endings[winner]);
            self.at_the_limit[winner] += other.at_the_limit[winner];
        }
        self.rounds.merge(other.rounds);
        self.members.merge(other.members);
        self.supplies.iter_mut().zip(other.supplies).for_each(|(sums, more)| sums.merge(more));
    }
}
