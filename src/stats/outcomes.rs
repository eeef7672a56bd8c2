//! Wins, draws and losses.

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{Confidence, Interval, bounded_mean, wilson_at};

/// How a battle ends for one side. Its number is the half-points that it scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Loss,
    Draw,
    Win,
}

/// How some battles ended for one side. Checkpoints store it field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Outcomes {
    pub losses: u64,
    pub draws: u64,
    pub wins: u64,
}

impl Outcomes {
    /// From counts in the order of [`Outcome`].
    pub fn from_counts([losses, draws, wins]: [u64; 3]) -> Self {
        Self { losses, draws, wins }
    }

    /// In the order of [`Outcome`].
    pub fn counts(self) -> [u64; 3] {
        [self.losses, self.draws, self.wins]
    }

    pub fn count(self, outcome: Outcome) -> u64 {
        self.counts()[outcome as usize]
    }

    pub fn battles(self) -> u64 {
        self.losses + self.draws + self.wins
    }

    /// The share of battles won, with a draw as half a win.
    pub fn score(self) -> Interval {
        self.score_at(Confidence::USUAL)
    }

    pub fn score_at(self, confidence: Confidence) -> Interval {
        match self.draws {
            0 => self.rate_at(Outcome::Win, confidence),
            _ => {
                bounded_mean(&[(0.0, self.losses), (0.5, self.draws), (1.0, self.wins)], confidence)
            }
        }
    }

    pub fn rate(self, outcome: Outcome) -> f64 {
        self.count(outcome) as f64 / self.battles() as f64
    }

    pub fn rate_at(self, outcome: Outcome, confidence: Confidence) -> Interval {
        wilson_at(self.count(outcome), self.battles(), confidence)
    }

    pub fn draw_rate(self) -> f64 {
        self.rate(Outcome::Draw)
    }

    /// As the other side sees them.
    pub fn reversed(self) -> Self {
        Self { losses: self.wins, wins: self.losses, ..self }
    }
}

impl Add for Outcomes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            wins: self.wins + other.wins,
        }
    }
}

impl Sum for Outcomes {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
