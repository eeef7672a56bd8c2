//! The rows that both kinds of tournament give, and their tables.

use polars::frame::DataFrame;

use crate::stats::{Interval, Standing};
use crate::study::answers::columns::Columns;
use crate::study::answers::inquiry::{NAMED, is_stalemate};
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

/// One step of a counter cycle.
pub struct Link<'a> {
    pub cycle: i64,
    pub matchup: Matchup<'a>,
}

impl Entry<'_> {
    pub fn score(&self) -> f64 {
        self.standing.score().estimate
    }

    /// `titan (61.2%)`.
    pub fn with_score(&self) -> String {
        format!("{} ({})", self.name, percent(self.score()))
    }
}

/// Places from the best score to the worst. In a round robin that is the order of the ratings too.
pub fn ranking(standings: &[Standing]) -> Vec<usize> {
    let scores: Vec<_> = standings.iter().map(|standing| standing.score().estimate).collect();
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    order
}

pub fn ratings_table(entries: &[Entry]) -> DataFrame {
    Columns::of(entries)
        .with("entrant", |entry| entry.name.to_owned())
        .with_interval("rating", |entry| entry.rating)
        .with("nash_share", |entry| entry.nash_share)
        .with("mean_score", Entry::score)
        .with("dominated_by", |entry| entry.dominated_by.map(str::to_owned))
        .finish()
}

pub fn matchup_columns<'a, 'b>(matchups: &'a [Matchup<'b>]) -> Columns<'a, Matchup<'b>> {
    Columns::of(matchups)
        .with("entrant", |matchup| matchup.entrant.to_owned())
        .with("opponent", |matchup| matchup.opponent.to_owned())
        .with_interval("score", |matchup| matchup.standing.score())
        .with("draw_rate", |matchup| matchup.standing.draw_rate())
        .with("battles", |matchup| matchup.standing.trials() as i64)
}

pub fn cycles_table(links: &[Link]) -> DataFrame {
    Columns::of(links)
        .with("cycle", |link| link.cycle)
        .with("entrant", |link| link.matchup.entrant.to_owned())
        .with("beats", |link| link.matchup.opponent.to_owned())
        .with("score", |link| link.matchup.standing.score().estimate)
        .finish()
}

/// Names the matchups whose even scores are made of draws.
pub fn stalemate_note<'a>(matchups: impl Iterator<Item = &'a Matchup<'a>>) -> Option<String> {
    let drawn = matchups.filter(|matchup| is_stalemate(matchup.standing));
    let drawn = listing(drawn.map(|m| format!("{} against {}", m.entrant, m.opponent)), NAMED / 2);
    (!drawn.is_empty())
        .then(|| format!("Mostly draws, so a stalemate whatever the score: {drawn}."))
}
