//! The rows that both kinds of tournament give, and their tables.

use crate::stats::{Interval, Standing};
use crate::study::answers::inquiry::{NAMED, is_stalemate};
use crate::table::{MatchupRow, RatingRow};
use crate::words::{listing, percent};

pub struct Entry<'a> {
    pub name: &'a str,
    pub rating: Interval,
    /// Against everyone that it met.
    pub standing: Standing,
    pub nash_share: f64,
    pub dominated_by: Option<&'a str>,
}

pub struct Matchup<'a> {
    pub entrant: &'a str,
    pub opponent: &'a str,
    pub standing: Standing,
}

impl Entry<'_> {
    pub fn score(&self) -> f64 {
        self.standing.score().estimate
    }

    /// `titan (61.2%)`.
    pub fn with_score(&self) -> String {
        format!("{} ({})", self.name, percent(self.score()))
    }

    pub fn row(&self) -> RatingRow {
        RatingRow {
            entrant: self.name.to_owned(),
            rating: self.rating,
            nash_share: self.nash_share,
            mean_score: self.score(),
            dominated_by: self.dominated_by.map(str::to_owned),
        }
    }
}

impl Matchup<'_> {
    pub fn row(&self) -> MatchupRow {
        MatchupRow {
            entrant: self.entrant.to_owned(),
            opponent: self.opponent.to_owned(),
            score: self.standing.score(),
            draw_rate: self.standing.draw_rate(),
            battles: self.standing.trials(),
        }
    }
}

/// Places from the best score to the worst. In a round robin that is the order of the ratings too.
pub fn ranking(standings: &[Standing]) -> Vec<usize> {
    let scores: Vec<_> = standings.iter().map(|standing| standing.score().estimate).collect();
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    order
}

/// Names the matchups whose even scores are made of draws.
pub fn stalemate_note<'a>(matchups: impl Iterator<Item = &'a Matchup<'a>>) -> Option<String> {
    let drawn = matchups.filter(|matchup| is_stalemate(matchup.standing));
    let drawn = listing(drawn.map(|m| format!("{} against {}", m.entrant, m.opponent)), NAMED / 2);
    (!drawn.is_empty())
        .then(|| format!("Mostly draws, so a stalemate whatever the score: {drawn}."))
}
